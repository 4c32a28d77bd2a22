//! Distances between sparse rows.
//!
//! Two rows that share no column are as far apart as their sizes add up to. An
//! index from each column to its rows finds what the shared columns take off that
//! sum. Where too little is left to trust the subtraction, the pair is walked in full.

use std::borrow::Cow;
use std::ops::Range;

use super::SparseRows;
use crate::Error;
use crate::distance::{Dissimilarity, Metric};

/// Below this share of the two sizes, a difference has lost over four bits.
const TRUSTED_SHARE: f64 = 1.0 / 16.0;

/// Sparse rows under a metric: any but correlation and haversine.
pub struct SparseDistances<'a> {
    rows: Side<'a>,
    /// `None` when the targets are the rows.
    targets: Option<Side<'a>>,
    /// The targets that have each column.
    index: SparseRows,
    metric: Metric,
}

struct Side<'a> {
    given: Cow<'a, SparseRows>,
    /// Under cosine, the rows at unit length.
    unit: Option<SparseRows>,
    /// Each row's [`key`] against a row of zeros.
    sizes: Vec<f64>,
}

impl<'a> Side<'a> {
    fn new(given: Cow<'a, SparseRows>, metric: Metric) -> Self {
        let mut unit = (metric == Metric::Cosine).then(|| given.as_ref().clone());
        unit.iter_mut().for_each(SparseRows::normalise);
        let rows = unit.as_ref().unwrap_or(&given);
        let size = |row| key(metric, rows.row(row).1.iter().map(|&value| (value, 0.0)));
        Self { sizes: (0..rows.n_rows()).map(size).collect(), given, unit }
    }

    fn rows(&self) -> &SparseRows {
        self.unit.as_ref().unwrap_or(&self.given)
    }
}

impl<'a> SparseDistances<'a> {
    /// Among `rows`. Under cosine, an all-zero row is an error.
    pub fn new(rows: &'a SparseRows, metric: Metric) -> Result<Self, Error> {
        check(rows, metric)?;
        Ok(Self::unchecked(Cow::Borrowed(rows), None, metric))
    }

    /// As [`Self::new`], taking over the rows.
    pub fn owning(rows: SparseRows, metric: Metric) -> Result<Self, Error> {
        check(&rows, metric)?;
        Ok(Self::unchecked(Cow::Owned(rows), None, metric))
    }

    /// From new `rows` to `targets`, such as training rows or medoids.
    pub fn between(
        rows: Cow<'a, SparseRows>,
        targets: Cow<'a, SparseRows>,
        metric: Metric,
    ) -> Result<Self, Error> {
        Error::check_count("columns, as in the model", targets.n_columns(), rows.n_columns())?;
        check(&rows, metric)?;
        check(&targets, metric)?;
        Ok(Self::unchecked(rows, Some(targets), metric))
    }

    pub(crate) fn unchecked(
        rows: Cow<'a, SparseRows>,
        targets: Option<Cow<'a, SparseRows>>,
        metric: Metric,
    ) -> Self {
        let (rows, targets) =
            (Side::new(rows, metric), targets.map(|rows| Side::new(rows, metric)));
        let index = targets.as_ref().unwrap_or(&rows).rows().transposed();
        Self { rows, targets, index, metric }
    }

    /// The rows.
    pub fn rows(&self) -> &SparseRows {
        &self.rows.given
    }

    /// The metric.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    fn targets(&self) -> &Side<'a> {
        self.targets.as_ref().unwrap_or(&self.rows)
    }

    /// Adds up, for each target, `overlap` of the values in the columns that it shares with `row`.
    #[inline(always)]
    fn overlaps(
        &self,
        row: usize,
        first: usize,
        line: &mut [f64],
        overlap: impl Fn(f64, f64) -> f64,
    ) {
        line.fill(0.0);
        for (column, x) in self.rows.rows().entries(row) {
            let (targets, values) = self.index.row(column as usize);
            let start = targets.partition_point(|&target| (target as usize) < first);
            for (&target, &y) in targets[start..].iter().zip(&values[start..]) {
                let Some(sum) = line.get_mut(target as usize - first) else { break };
                *sum += overlap(x, y);
            }
        }
    }

    /// The key of one pair, by plain differences in column order.
    fn walk(&self, row: usize, target: usize) -> f64 {
        let ((a, x), (b, y)) = (self.rows.rows().row(row), self.targets().rows().row(target));
        let (mut i, mut j) = (0, 0);
        let pairs = std::iter::from_fn(move || {
            let column = *a.get(i).into_iter().chain(b.get(j)).min()?;
            let take = |columns: &[u32], values: &[f64], at: &mut usize| {
                let is_here = columns.get(*at) == Some(&column);
                *at += usize::from(is_here);
                if is_here { values[*at - 1] } else { 0.0 }
            };
            Some((take(a, x, &mut i), take(b, y, &mut j)))
        });
        key(self.metric, pairs)
    }

    fn fill_line(&self, row: usize, targets: Range<usize>, line: &mut [f64]) {
        let (size, sizes) = (self.rows.sizes[row], &self.targets().sizes[targets.clone()]);
        let first = targets.start;
        match self.metric {
            Metric::Chebyshev | Metric::Minkowski(_) => {
                return line
                    .iter_mut()
                    .zip(targets)
                    .for_each(|(out, at)| *out = self.walk(row, at));
            }
            Metric::Jaccard => {
                self.overlaps(row, first, line, |_, _| 1.0);
                for (shared, other) in line.iter_mut().zip(sizes) {
                    let union = size + other - *shared;
                    *shared = (union - *shared) / union.max(1.0);
                }
                return;
            }
            Metric::Hamming => self.overlaps(row, first, line, |x, y| 1.0 + f64::from(x == y)),
            Metric::Manhattan => {
                self.overlaps(row, first, line, |x, y| x.abs() + y.abs() - (x - y).abs())
            }
            _ => self.overlaps(row, first, line, |x, y| 2.0 * (x * y)),
        }
        let mut has_close = false;
        for (key, other) in line.iter_mut().zip(sizes) {
            *key = size + other - *key;
            has_close |= *key < TRUSTED_SHARE * (size + other);
        }
        if has_close {
            let pairs = line.iter_mut().zip(sizes).zip(targets);
            let close = pairs.filter(|((key, other), _)| **key < TRUSTED_SHARE * (size + **other));
            close.for_each(|((key, _), target)| *key = self.walk(row, target));
        }
        let n_columns = self.index.n_rows() as f64;
        match self.metric {
            Metric::Euclidean => line.iter_mut().for_each(|key| *key = key.sqrt()),
            Metric::Cosine => line.iter_mut().for_each(|key| *key /= 2.0),
            Metric::Hamming => line.iter_mut().for_each(|key| *key /= n_columns),
            _ => {}
        }
    }
}

fn check(rows: &SparseRows, metric: Metric) -> Result<(), Error> {
    if matches!(metric.check()?, Metric::Correlation | Metric::Haversine | Metric::Kilometres) {
        return Err(Error::parameter(
            "the metric",
            metric,
            "another for sparse rows, such as cosine",
        ));
    }
    match (0..rows.n_rows()).find(|&row| metric == Metric::Cosine && rows.row(row).0.is_empty()) {
        Some(row) => {
            let problem = "is all zero, so it has no direction under cosine; drop the row".into();
            Err(Error::Row { row, problem })
        }
        None => Ok(()),
    }
}

/// What pairs of values add up to, short of the metric's last root or division.
fn key(metric: Metric, pairs: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let differences = pairs.map(|(x, y)| (x - y).abs());
    let top = || differences.clone().fold(0.0, f64::max);
    match metric {
        Metric::Chebyshev | Metric::Minkowski(f64::INFINITY) => top(),
        Metric::Minkowski(power) => {
            // In units of the largest difference, so that no power overflows.
            let top = top().max(f64::MIN_POSITIVE);
            let sum = differences.fold(0.0, |sum, difference| sum + (difference / top).powf(power));
            top * sum.powf(power.recip())
        }
        Metric::Manhattan => differences.fold(0.0, |sum, difference| sum + difference),
        Metric::Hamming | Metric::Jaccard => differences.filter(|&step| step > 0.0).count() as f64,
        _ => differences.fold(0.0, |sum, difference| sum + difference * difference),
    }
}

impl Dissimilarity for SparseDistances<'_> {
    fn n_rows(&self) -> usize {
        self.rows.sizes.len()
    }

    fn n_targets(&self) -> usize {
        self.targets().sizes.len()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        for (&row, line) in rows.iter().zip(block.chunks_exact_mut(targets.len().max(1))) {
            self.fill_line(row, targets.clone(), line);
        }
        Ok(())
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Dissimilarity + '_> {
        let selected = Cow::Owned(self.rows().select(rows.iter().copied()));
        Box::new(SparseDistances::unchecked(selected, None, self.metric))
    }

    fn as_sparse(&self) -> Option<&SparseDistances<'_>> {
        self.targets.is_none().then_some(self)
    }
}
