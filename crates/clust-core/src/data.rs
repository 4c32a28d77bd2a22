//! Any kind of input.

use std::fmt::{self, Debug};

use crate::distance::{Dissimilarity, Source};
use crate::table::{Gower, Table};
use crate::{AnyPoints, Error, Points};

/// What a method is fitted on, or a model labels.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Data<'a> {
    /// Rows of numbers, which are Euclidean to a method that needs only dissimilarities.
    Points(AnyPoints<'a>),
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
            Self::Table(table) => table.n_rows(),
            Self::Distances(source) => source.n_rows(),
        }
    }

    /// The rows as numbers, whatever metric they came with.
    pub fn points(self) -> Result<AnyPoints<'a>, Error> {
        match self {
            Self::Points(points) => Ok(points),
            Self::Table(table) => Ok(table.points()?.into()),
            Self::Distances(source) => (source.as_points().map(|source| source.points()))
                .ok_or_else(|| Error::parameter("the input", "distances", "rows of numbers")),
        }
    }

    /// The rows as a table.
    pub fn table(self) -> Result<&'a Table, Error> {
        match self {
            Self::Table(table) => Ok(table),
            Self::Points(_) => Err(Error::parameter("the input", "points", "a table")),
            Self::Distances(_) => Err(Error::parameter("the input", "distances", "a table")),
        }
    }
}

impl Debug for Data<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => points.fmt(formatter),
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
