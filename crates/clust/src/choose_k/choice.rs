//! The result of trying a range of k.

use crate::metrics::Direction;

/// How each k scored, what each criterion picks, and the recommendation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The recommended k. 1 means that no clusters were found.
    pub k: usize,
    /// The method's labels at that k.
    pub labels: Vec<i32>,
    /// The values of k that were tried, in ascending order.
    pub ks: Vec<usize>,
    /// For each of them, the share of rows that the method left as noise.
    pub noise_shares: Vec<f64>,
    /// `elbow` and `gap` where they apply, and then the indices.
    pub criteria: Vec<Criterion>,
}

impl Choice {
    /// The criterion called `name`, if it was used.
    pub fn criterion(&self, name: &str) -> Option<&Criterion> {
        self.criteria.iter().find(|criterion| criterion.name == name)
    }
}

/// One curve over the values of k.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Criterion {
    /// `elbow`, whose values are the SSE or the method's cost, `gap`, or an index's name.
    pub name: String,
    /// Which values are better. The elbow and the gap pick by the curve's shape instead.
    pub direction: Direction,
    /// A value for each k, or `None` where there is none.
    pub values: Vec<Option<f64>>,
    /// The values' standard errors, which only the gap has.
    pub errors: Option<Vec<f64>>,
    /// The k that it picks.
    pub pick: Option<usize>,
    /// The size of the sample that it was taken on, unless on all rows.
    pub sample_size: Option<usize>,
}

impl Criterion {
    pub(super) fn new(name: &str, direction: Direction, values: Vec<Option<f64>>) -> Self {
        Self { name: name.into(), direction, values, errors: None, pick: None, sample_size: None }
    }
}
