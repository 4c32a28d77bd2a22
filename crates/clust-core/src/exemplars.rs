//! Training rows that a model keeps, to label new rows by the nearest of them.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::distance::{Dissimilarity, Metric, PointDistances, Source, fill_listed};
use crate::neighbours::{self, NeighbourLists};
use crate::sparse::{SparseDistances, SparseRows};
use crate::table::GowerRows;
use crate::{Control, Data, DataKind, Error, NOISE, Points};

/// Labelled training rows, with the means to measure new rows against them.
///
/// Points are kept with their metric, and a table's rows with their columns' ranges.
/// Of a matrix or a closure only the rows' numbers are kept, and new rows must come as
/// distances to all training rows. It is validated as it is deserialised.
///
/// ```
/// use clust_core::distance::Source;
/// use clust_core::{Control, Exemplars, Points};
///
/// let source = Source::from(Points::new(&[0.0, 1.0, 9.0], 1)?);
/// let known = Exemplars::new(&*source, vec![0, 2], vec![0, 1]);
/// assert_eq!(known.predict(Points::new(&[7.0], 1)?.into(), &Control::new())?, [1]);
/// # Ok::<(), clust_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Exemplars {
    n_training: usize,
    /// `None` when all training rows are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<Vec<usize>>,
    labels: Vec<i32>,
    kept: Kept,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kept {
    Points { metric: Metric, n_columns: usize, values: Vec<f64> },
    Sparse { metric: Metric, rows: SparseRows },
    Table(GowerRows),
    Nothing,
}

#[derive(Deserialize)]
struct Unchecked {
    n_training: usize,
    rows: Option<Vec<usize>>,
    labels: Vec<i32>,
    kept: Kept,
}

impl Exemplars {
    /// Keeps the given `rows` of a square source, which may be none, with a label each.
    ///
    /// Panics unless there are as many labels, or if there is no such row.
    pub fn new(source: &dyn Dissimilarity, rows: Vec<usize>, labels: Vec<i32>) -> Self {
        assert_eq!(rows.len(), labels.len(), "each exemplar has a label");
        let kept = Kept::new(source, rows.iter().copied());
        Self { n_training: source.n_rows(), rows: Some(rows), labels, kept }
    }

    /// Keeps every row of a square source. Panics unless each has a label.
    pub fn all(source: &dyn Dissimilarity, labels: Vec<i32>) -> Self {
        assert_eq!(source.n_rows(), labels.len(), "each exemplar has a label");
        let kept = Kept::new(source, 0..labels.len());
        Self { n_training: labels.len(), rows: None, labels, kept }
    }

    /// The same rows under other labels. Panics unless there are as many.
    #[must_use]
    pub fn relabelled(self, labels: Vec<i32>) -> Self {
        assert_eq!(self.labels.len(), labels.len(), "each exemplar has a label");
        Self { labels, ..self }
    }

    /// Each exemplar's label.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// Which training rows were kept, unless [all](Self::all) were.
    pub fn rows(&self) -> Option<&[usize]> {
        self.rows.as_deref()
    }

    /// One more than the greatest label.
    pub fn n_clusters(&self) -> usize {
        self.labels.iter().max().map_or(0, |&top| (i64::from(top) + 1) as usize)
    }

    /// What new rows are given as.
    pub fn takes(&self) -> DataKind {
        match self.kept {
            Kept::Points { .. } | Kept::Sparse { .. } => DataKind::Points,
            Kept::Table(_) => DataKind::Table,
            Kept::Nothing => DataKind::Distances,
        }
    }

    /// The metric and the values, row by row, of exemplars that are points.
    pub fn points(&self) -> Option<(Metric, &[f64])> {
        match &self.kept {
            Kept::Points { metric, values, .. } => Some((*metric, values)),
            _ => None,
        }
    }

    /// The length of a new row: its columns, or its distances to the training rows.
    pub fn n_columns(&self) -> usize {
        match &self.kept {
            Kept::Points { n_columns, .. } => *n_columns,
            Kept::Sparse { rows, .. } => rows.n_columns(),
            Kept::Table(rows) => rows.n_columns(),
            Kept::Nothing => self.n_training,
        }
    }

    /// The dissimilarities from new rows to the exemplars, of which there must be some.
    pub fn distances<'a>(&'a self, data: Data<'a>) -> Result<Source<'a>, Error> {
        match (&self.kept, data) {
            (Kept::Table(rows), Data::Table(table)) => Ok(Source::owning(rows.distances(table)?)),
            (_, Data::Distances(source)) if !is_rows_alone(source) => {
                let what = "distances in each row, one per training row";
                Error::check_count(what, self.n_training, source.n_targets())?;
                Ok(match &self.rows {
                    Some(targets) => Source::owning(SomeTargets { source, targets }),
                    None => source.into(),
                })
            }
            (Kept::Sparse { metric, rows: targets }, _) => {
                let rows = match data.sparse() {
                    Some(rows) => Cow::Borrowed(rows),
                    None => Cow::Owned(SparseRows::from_points(data.points()?)),
                };
                SparseDistances::between(rows, Cow::Borrowed(targets), *metric).map(Source::owning)
            }
            (Kept::Points { metric, n_columns, values }, _) if let Some(rows) = data.sparse() => {
                let targets = Cow::Owned(SparseRows::from_points(Points::new(values, *n_columns)?));
                SparseDistances::between(Cow::Borrowed(rows), targets, *metric).map(Source::owning)
            }
            (Kept::Points { metric, n_columns, values }, _) => {
                let (rows, targets) = (data.points()?, Points::new(values, *n_columns)?);
                Error::check_count("columns, as in the model", *n_columns, rows.n_columns())?;
                Ok(Source::owning(PointDistances::between(rows, targets, *metric)?))
            }
            (Kept::Table(_), _) => Err(misfit("a table, as in the fit")),
            (Kept::Nothing, _) => Err(misfit("distances to the training rows, as in the fit")),
        }
    }

    /// The `k` exemplars nearest to each new row, by their places among the exemplars.
    pub fn nearest(
        &self,
        data: Data<'_>,
        k: usize,
        control: &Control,
    ) -> Result<NeighbourLists, Error> {
        neighbours::nearest(&*self.distances(data)?, k, control)
    }

    /// The label of each new row's nearest exemplar, the first among equals.
    pub fn predict(&self, data: Data<'_>, control: &Control) -> Result<Vec<i32>, Error> {
        self.predict_within(data, f64::INFINITY, control)
    }

    /// As [`Self::predict`], but a row with no exemplar within `radius` is noise.
    pub fn predict_within(
        &self,
        data: Data<'_>,
        radius: f64,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        if self.labels.is_empty() {
            if let (Kept::Points { n_columns, .. }, Data::Points(rows)) = (&self.kept, data) {
                Error::check_count("columns, as in the model", *n_columns, rows.n_columns())?;
            }
            return Ok(vec![NOISE; data.n_rows()]);
        }
        let lists = self.nearest(data, 1, control)?;
        let label = |row| match lists.distances(row)[0] <= radius {
            true => self.labels[lists.targets(row)[0] as usize],
            false => NOISE,
        };
        Ok((0..lists.n_rows()).map(label).collect())
    }
}

/// Whether a source stands for its rows, rather than for their distances to training rows.
fn is_rows_alone(source: &dyn Dissimilarity) -> bool {
    source.as_points().is_some_and(PointDistances::is_square)
        || source.as_sparse().is_some()
        || source.as_gower().is_some()
}

fn misfit(expected: &str) -> Error {
    Error::parameter("the input", "of another kind", expected)
}

impl Kept {
    fn new(source: &dyn Dissimilarity, rows: impl Iterator<Item = usize>) -> Self {
        if let Some(source) = source.as_points() {
            let (metric, points) = (source.metric(), source.points());
            return Self::Points {
                metric,
                n_columns: points.n_columns(),
                values: points.gather(rows),
            };
        }
        if let Some(source) = source.as_sparse() {
            let (metric, rows) = (source.metric(), source.rows().select(rows));
            // Sparse rows cannot be none.
            return match rows.n_rows() {
                0 => Self::Points { metric, n_columns: rows.n_columns(), values: Vec::new() },
                _ => Self::Sparse { metric, rows },
            };
        }
        source.as_gower().map_or(Self::Nothing, |gower| Self::Table(GowerRows::new(gower, rows)))
    }
}

impl TryFrom<Unchecked> for Exemplars {
    type Error = Error;

    fn try_from(Unchecked { n_training, rows, labels, kept }: Unchecked) -> Result<Self, Error> {
        let len = rows.as_ref().map_or(n_training, Vec::len);
        Error::check_count("labels, one for each kept row", len, labels.len())?;
        if let Some(row) = rows.iter().flatten().find(|&&row| row >= n_training) {
            return Err(Error::parameter("a kept row", row, format!("below {n_training}")));
        }
        let is_possible = |label: i32| label == NOISE || (label as usize) < n_training;
        if let Some(label) = labels.iter().find(|&&label| !is_possible(label)) {
            return Err(Error::parameter(
                "a label",
                label,
                format!("from -1 to below {n_training}"),
            ));
        }
        match &kept {
            Kept::Points { metric, n_columns, values } => {
                Error::check_count("kept values", len.saturating_mul(*n_columns), values.len())?;
                if len > 0 {
                    PointDistances::new(Points::new(values, *n_columns)?, *metric)?;
                }
            }
            Kept::Sparse { metric, rows } => {
                Error::check_count("kept rows", len, rows.n_rows())?;
                SparseDistances::new(rows, *metric)?;
            }
            Kept::Table(rows) => rows.check(len)?,
            Kept::Nothing => {}
        }
        Ok(Self { n_training, rows, labels, kept })
    }
}

/// The distances to some of a source's targets.
struct SomeTargets<'a> {
    source: &'a dyn Dissimilarity,
    targets: &'a [usize],
}

impl Dissimilarity for SomeTargets<'_> {
    fn n_rows(&self) -> usize {
        self.source.n_rows()
    }

    fn n_targets(&self) -> usize {
        self.targets.len()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        fill_listed(self.source, rows, &self.targets[targets], block)
    }
}
