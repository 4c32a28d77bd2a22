//! What a block answers, and how answers merge.

use clust_core::Error;
use clust_core::kernel::{ClusterSums, Rows, squared_distance};
use serde::{Deserialize, Serialize};

/// A block's answer to a [`Step`](super::Step).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statistics(pub(super) Answer);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Answer {
    Survey(Survey),
    /// At most `count` rows, by key.
    Picks {
        count: usize,
        picks: Vec<Pick>,
    },
    Sums(ClusterSums),
    Sse(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Survey {
    pub n_rows: usize,
    pub n_zero_rows: usize,
    pub has_weight: bool,
    pub magnitude: f64,
    pub mean: Vec<f64>,
    /// The summed squared distances from the mean.
    pub squares: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pick {
    pub key: f64,
    pub row: usize,
    pub values: Vec<f64>,
}

impl Statistics {
    /// Adds what the same step gave for other rows.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        match (&mut self.0, &other.0) {
            (Answer::Survey(own), Answer::Survey(other)) => own.merge(other)?,
            (Answer::Picks { count, picks }, Answer::Picks { picks: others, .. }) => {
                picks.extend_from_slice(others);
                picks.sort_by(|a, b| a.key.total_cmp(&b.key).then(a.row.cmp(&b.row)));
                picks.truncate(*count);
            }
            (Answer::Sums(own), Answer::Sums(other)) if own.matches(other) => own.merge(other),
            (Answer::Sse(own), Answer::Sse(other)) => *own += other,
            _ => return Err(foreign()),
        }
        Ok(())
    }
}

impl Survey {
    pub fn new(rows: &Rows<'_>) -> Self {
        let ((mean, squares), all) = (rows.scatter(), || 0..rows.n_rows());
        Self {
            n_rows: rows.n_rows(),
            n_zero_rows: all().filter(|&row| rows.lacks_direction(row)).count(),
            has_weight: all().any(|row| rows.weight(row) > 0.0),
            magnitude: rows.magnitude(),
            mean,
            squares,
        }
    }

    fn merge(&mut self, other: &Self) -> Result<(), Error> {
        Error::check_count("columns in every block", self.mean.len(), other.mean.len())?;
        let share = other.n_rows as f64 / (self.n_rows + other.n_rows) as f64;
        let between = squared_distance(&self.mean, &other.mean) * self.n_rows as f64 * share;
        self.squares += other.squares + between;
        self.mean
            .iter_mut()
            .zip(&other.mean)
            .for_each(|(own, other)| *own += share * (other - *own));
        self.n_rows += other.n_rows;
        self.n_zero_rows += other.n_zero_rows;
        self.has_weight |= other.has_weight;
        self.magnitude = self.magnitude.max(other.magnitude);
        Ok(())
    }
}

/// The error for statistics that answer another step.
pub fn foreign() -> Error {
    Error::parameter("the statistics", "of another step", "of the step that was given")
}
