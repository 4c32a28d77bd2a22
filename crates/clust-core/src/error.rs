//! What can go wrong, and what deserves a word although a result exists.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// Why there is no result. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    #[error("the data is empty; at least one row and one column are needed")]
    Empty,
    #[error("{len} values do not make whole rows of {n_columns} columns")]
    Ragged { len: usize, n_columns: usize },
    #[error(
        "row {row}, column {column} (from 0) is {value}; drop the row or fill in the value before fitting"
    )]
    NotFinite { row: usize, column: usize, value: f64 },
    #[error(
        "row {row}, column {column} (from 0) is {value:e}, beyond the limit of 1e100; drop the row or rescale the column"
    )]
    OutOfRange { row: usize, column: usize, value: f64 },
    #[error("row {row} (from 0) {problem}")]
    Row { row: usize, problem: String },
    #[error("column {column:?} {problem}")]
    Column { column: String, problem: String },
    #[error("row {row} (from 0) of column {column:?} {problem}")]
    Cell { row: usize, column: String, problem: String },
    #[error("rows {row} and {other} (from 0) {problem}")]
    Pair { row: usize, other: usize, problem: String },
    #[error("{name} is {value}, but must be {expected}")]
    Parameter { name: &'static str, value: String, expected: String },
    #[error("cannot make {k} clusters from {n_rows} rows; ask for at most {n_rows}")]
    TooFewRows { k: usize, n_rows: usize },
    #[error("expected {expected} {what}, but found {found}")]
    Mismatch { what: &'static str, expected: usize, found: usize },
    #[error("{what} is undefined: {reason}")]
    Undefined { what: &'static str, reason: String },
    #[error("{what} would need {:.1} GB of memory, more than is available; {alternative}", *bytes as f64 / 1e9)]
    TooLarge { what: &'static str, bytes: u128, alternative: &'static str },
    #[error("not a valid clust model: {reason}")]
    InvalidModel { reason: String },
    /// A failure outside clust: of a file, or of a method or index of the user's own.
    #[error("{message}")]
    External { message: String },
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// An [`Error::Parameter`]; `expected` completes "must be ...".
    pub fn parameter(name: &'static str, value: impl Display, expected: impl Display) -> Self {
        Self::Parameter { name, value: value.to_string(), expected: expected.to_string() }
    }

    /// The error for rows whose weights are all zero.
    pub fn weightless() -> Self {
        Self::parameter("every weight", "zero", "positive for at least one row")
    }

    /// The error of a block of rows, with rows counted from the start of the whole data.
    #[must_use]
    pub fn in_block(mut self, first_row: usize) -> Self {
        if let Self::NotFinite { row, .. }
        | Self::OutOfRange { row, .. }
        | Self::Row { row, .. }
        | Self::Cell { row, .. } = &mut self
        {
            *row += first_row;
        }
        self
    }

    /// Fails with [`Error::Mismatch`] unless two counts of `what` agree.
    pub fn check_count(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Mismatch { what, expected, found }) }
    }
}

/// Something to know about a result that is still usable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Warning {
    #[error("not converged after {iterations} iterations; allow more to go on")]
    NotConverged { iterations: usize },
    #[error(
        "Number of distinct clusters ({found}) is below the {k} asked for; the data may have too few distinct rows"
    )]
    FewerClusters { k: usize, found: usize },
    #[error("{count} all-zero rows have no direction under cosine and were left unclustered")]
    ZeroRows { count: usize },
    #[error("only {found} of the {k} centres are apart; lower m, or ask for fewer clusters")]
    CoincidingCentres { k: usize, found: usize },
}
