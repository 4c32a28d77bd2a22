//! The sums that a pass yields, and the means and covariances that they give.

use clust_core::Error;
use serde::{Deserialize, Serialize};

/// The totals that come before the clusters' sums.
pub(super) const WEIGHT: usize = 0;
pub(super) const LOG_LIKELIHOOD: usize = 1;
pub(super) const CHANGE: usize = 2;
pub(super) const SQUARED_SHARES: usize = 3;
pub(super) const N_TOTALS: usize = 4;

/// A variance this far below its sum of squares has lost four digits.
const IMPRECISE: f64 = 1e-4;
/// A variance this far below its sum of squares is nothing but rounding.
const ROUNDING: f64 = 1e-13;

/// Sums over a block of rows, from [`Step::statistics`](super::Step::statistics).
///
/// They are one list of numbers, and merging is adding such lists. It holds four totals, and then
/// for each cluster its weight, its rows' summed differences from its centre, and their summed
/// squares or, for full and tied covariances, the lower triangle of their summed products.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Statistics(pub(super) Vec<f64>);

impl Statistics {
    /// Adds the statistics that the same step gave for other rows.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        Error::check_count("statistics", self.0.len(), other.0.len())?;
        self.0.iter_mut().zip(&other.0).for_each(|(sum, term)| *sum += term);
        Ok(())
    }

    /// The numbers, to send elsewhere.
    pub fn values(&self) -> &[f64] {
        &self.0
    }

    /// The statistics with these [`values`](Self::values).
    pub fn from_values(values: Vec<f64>) -> Self {
        Self(values)
    }

    pub(crate) fn weight(&self) -> f64 {
        self.0[WEIGHT]
    }

    pub(crate) fn log_likelihood(&self) -> f64 {
        self.0[LOG_LIKELIHOOD]
    }

    /// The squared change of the shares, or at least enough of it to go on.
    pub(crate) fn change(&self) -> f64 {
        self.0[CHANGE]
    }

    pub(crate) fn squared_shares(&self) -> f64 {
        self.0[SQUARED_SHARES]
    }
}

/// Which products of columns are summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    Squares,
    Triangle,
}

impl Shape {
    /// The numbers that one cluster has in the statistics.
    pub(crate) fn len(self, n_columns: usize) -> usize {
        1 + n_columns + self.position(n_columns - 1, n_columns - 1) + 1
    }

    /// Where the product of a column and one not after it is, among the products.
    #[inline(always)]
    pub(super) fn position(self, column: usize, other: usize) -> usize {
        match self {
            Self::Squares => column,
            Self::Triangle => column * (column + 1) / 2 + other,
        }
    }
}

/// One cluster's part of the statistics. With no weight, it stays where it is and has no spread.
pub(crate) struct Moments<'a> {
    pub(crate) weight: f64,
    shape: Shape,
    about: &'a [f64],
    shift: Vec<f64>,
    products: &'a [f64],
}

impl<'a> Moments<'a> {
    pub(super) fn new(shape: Shape, about: &'a [f64], sums: &'a [f64]) -> Self {
        // Below the normal numbers, a quotient has too few digits to be a mean.
        let weight = if sums[0] >= f64::MIN_POSITIVE { sums[0] } else { 0.0 };
        let (differences, products) = sums[1..].split_at(about.len());
        let shift = differences.iter().map(|sum| if weight > 0.0 { sum / weight } else { 0.0 });
        Self { weight, shape, about, shift: shift.collect(), products }
    }

    pub(crate) fn mean(&self) -> impl Iterator<Item = f64> {
        self.about.iter().zip(&self.shift).map(|(about, shift)| about + shift)
    }

    fn mean_product(&self, a: usize, b: usize) -> f64 {
        let product = self.products[self.shape.position(a.max(b), a.min(b))];
        if self.weight > 0.0 { product / self.weight } else { 0.0 }
    }

    /// Only the triangle has those of two different columns.
    pub(crate) fn covariance(&self, a: usize, b: usize) -> f64 {
        let product = self.mean_product(a, b);
        let covariance = product - self.shift[a] * self.shift[b];
        if a == b && covariance <= ROUNDING * product { 0.0 } else { covariance }
    }

    pub(crate) fn variances(&self) -> impl Iterator<Item = f64> {
        (0..self.about.len()).map(|column| self.covariance(column, column))
    }

    /// Whether the mean moved so far that a variance, with its column's floor, is imprecise.
    pub(crate) fn has_strayed(&self, floor: impl Fn(usize) -> f64) -> bool {
        self.variances().zip(self.mean()).enumerate().any(|(column, (variance, mean))| {
            mean != self.about[column]
                && variance + floor(column) < IMPRECISE * self.mean_product(column, column)
        })
    }
}
