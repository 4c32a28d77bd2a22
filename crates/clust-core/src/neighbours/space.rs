//! The coordinates that a search works in.

use super::order;
use crate::distance::Metric;
use crate::distance::tile::Formula;
use crate::{AnyPoints, Control, Error, Points, parallel, with_values};

/// A metric's coordinates, without the columns that cannot affect a distance.
pub(crate) struct Space {
    metric: Metric,
    /// The columns that are kept, unless all are.
    kept: Option<Vec<usize>>,
    pub(crate) n_columns: usize,
    pub(crate) formula: Formula,
}

/// Rows in a [`Space`], sorted so that close ones are together.
pub(crate) struct Sorted {
    /// The original index of each row.
    pub(crate) ids: Vec<u32>,
    /// The coordinates, row by row.
    pub(crate) values: Vec<f64>,
}

impl Space {
    /// A space for any rows of `n_columns`.
    pub(crate) fn new(metric: Metric, n_columns: usize) -> Self {
        let formula = metric.formula(n_columns);
        Self { metric, kept: None, n_columns: metric.embedded_len(n_columns), formula }
    }

    /// A space for `rows` and `targets` only, which lets it drop their constant columns.
    pub(crate) fn spanning(metric: Metric, rows: AnyPoints<'_>, targets: AnyPoints<'_>) -> Self {
        let whole = Self::new(metric, rows.n_columns());
        if metric.moves_rows() {
            return whole;
        }
        let first = targets.gather([0]);
        let mut constant: Vec<usize> = (0..first.len()).collect();
        for points in [rows, targets] {
            with_values!(points.values(), |values| {
                for row in values.chunks_exact(first.len()) {
                    constant.retain(|&column| f64::from(row[column]) == first[column]);
                    if constant.is_empty() {
                        return whole;
                    }
                }
            });
        }
        // One column stays even if all are constant.
        constant.truncate(first.len() - 1);
        let kept: Vec<usize> =
            (0..first.len()).filter(|at| constant.binary_search(at).is_err()).collect();
        Self { n_columns: kept.len(), kept: Some(kept), ..whole }
    }

    /// The coordinates of the rows that `ids` names, row by row.
    pub(crate) fn place(&self, points: AnyPoints<'_>, ids: &[u32]) -> Result<Vec<f64>, Error> {
        let (len, alternative) =
            (ids.len() * self.n_columns, "fit on a sample, then predict the rest");
        let mut values =
            crate::memory::zeros(len as u128, "a sorted copy of the rows", alternative)?;
        let chunk_len = parallel::chunk_len(self.n_columns);
        let chunks = ids.chunks(chunk_len).zip(values.chunks_mut(chunk_len * self.n_columns));
        parallel::map(chunks, |(ids, values)| {
            for (&id, out) in ids.iter().zip(values.chunks_exact_mut(self.n_columns)) {
                match &self.kept {
                    None => self.metric.embed(points.row(id as usize), out),
                    Some(kept) => with_values!(points.row(id as usize), |row| {
                        out.iter_mut().zip(kept).for_each(|(out, &at)| *out = row[at].into());
                    }),
                }
            }
        });
        Ok(values)
    }

    pub(crate) fn sort(&self, points: AnyPoints<'_>, control: &Control) -> Result<Sorted, Error> {
        let ids = if self.metric.moves_rows() {
            let placed = self.place(points, &(0..points.n_rows() as u32).collect::<Vec<_>>())?;
            order::spatial(Points::new(&placed, self.n_columns)?.into(), control)?
        } else {
            order::spatial(points, control)?
        };
        Ok(Sorted { values: self.place(points, &ids)?, ids })
    }
}
