//! Any kind of input.

use std::borrow::Cow;
use std::fmt::{self, Debug};

use crate::distance::{Dissimilarity, Metric, Source};
use crate::sparse::{SparseDistances, SparseRows};
use crate::table::{Gower, Table};
use crate::{AnyPoints, Error, Points};

/// What a method is fitted on, or a model labels.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Data<'a> {
    /// Rows of numbers, which are Euclidean to a method that needs only dissimilarities.
    Points(AnyPoints<'a>),
    /// Rows of mostly zeros, which are Euclidean too.
    Sparse(&'a SparseRows),
    /// Typed columns with gaps, which such a method compares by Gower's dissimilarity.
    Table(&'a Table),
    /// Points under a metric, a weighted Gower, a matrix or a closure.
    Distances(&'a dyn Dissimilarity),
}

/// The kind of [`Data`] that a model labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataKind {
    /// Complete rows of numbers.
    Points,
    /// A table, which may have categories and gaps.
    Table,
    /// Distances from the new rows to the training rows.
    Distances,
}

impl<'a> Data<'a> {
    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        match self {
            Self::Points(points) => points.n_rows(),
            Self::Sparse(rows) => rows.n_rows(),
            Self::Table(table) => table.n_rows(),
            Self::Distances(source) => source.n_rows(),
        }
    }

    /// The rows as numbers, whatever metric they came with.
    pub fn points(self) -> Result<AnyPoints<'a>, Error> {
        match self {
            Self::Points(points) => Ok(points),
            Self::Table(table) => Ok(table.points()?.into()),
            Self::Sparse(_) => {
                Err(Error::parameter("the input", "sparse", "dense for this method"))
            }
            Self::Distances(source) if let Some(source) = source.as_sparse() => {
                Self::Sparse(source.rows()).points()
            }
            Self::Distances(source) => (source.as_points().map(|source| source.points()))
                .ok_or_else(|| Error::parameter("the input", "distances", "rows of numbers")),
        }
    }

    /// The rows if they are sparse, whatever metric they came with.
    pub fn sparse(self) -> Option<&'a SparseRows> {
        match self {
            Self::Sparse(rows) => Some(rows),
            Self::Distances(source) => source.as_sparse().map(SparseDistances::rows),
            _ => None,
        }
    }

    /// The rows as a table.
    pub fn table(self) -> Result<&'a Table, Error> {
        match self {
            Self::Table(table) => Ok(table),
            Self::Sparse(_) => Err(Error::parameter("the input", "sparse", "a table")),
            Self::Points(_) => Err(Error::parameter("the input", "points", "a table")),
            Self::Distances(_) => Err(Error::parameter("the input", "distances", "a table")),
        }
    }
}

impl Debug for Data<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => points.fmt(formatter),
            Self::Sparse(rows) => rows.fmt(formatter),
            Self::Table(table) => table.fmt(formatter),
            Self::Distances(source) => write!(formatter, "Distances({} rows)", source.n_rows()),
        }
    }
}

impl<'a> From<AnyPoints<'a>> for Data<'a> {
    fn from(points: AnyPoints<'a>) -> Self {
        Self::Points(points)
    }
}

impl<'a, T> From<Points<'a, T>> for Data<'a> {
    fn from(points: Points<'a, T>) -> Self {
        Self::Points(points.into())
    }
}

impl<'a> From<&'a SparseRows> for Data<'a> {
    fn from(rows: &'a SparseRows) -> Self {
        Self::Sparse(rows)
    }
}

impl<'a> From<&'a SparseRows> for Source<'a> {
    fn from(rows: &'a SparseRows) -> Self {
        Self::owning(SparseDistances::unchecked(Cow::Borrowed(rows), None, Metric::Euclidean))
    }
}

impl<'a> From<&'a Table> for Data<'a> {
    fn from(table: &'a Table) -> Self {
        Self::Table(table)
    }
}

impl<'a, D: Dissimilarity> From<&'a D> for Data<'a> {
    fn from(source: &'a D) -> Self {
        Self::Distances(source)
    }
}

impl<'a, 'b: 'a> From<&'a (dyn Dissimilarity + 'b)> for Data<'a> {
    fn from(source: &'a (dyn Dissimilarity + 'b)) -> Self {
        Self::Distances(source)
    }
}

impl<'a> From<Data<'a>> for Source<'a> {
    fn from(data: Data<'a>) -> Self {
        match data {
            Data::Points(points) => points.into(),
            Data::Sparse(rows) => rows.into(),
            Data::Table(table) => table.into(),
            Data::Distances(source) => source.into(),
        }
    }
}

impl<'a> From<&'a Table> for Source<'a> {
    fn from(table: &'a Table) -> Self {
        Self::owning(Gower::new(table))
    }
}
