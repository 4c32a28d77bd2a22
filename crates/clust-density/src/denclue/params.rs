//! The settings of DENCLUE, their defaults and their checks.

use clust_core::{AnyPoints, Control, Error, MAX_MAGNITUDE, parallel};
use serde::{Deserialize, Serialize};

use super::DenclueModel;
use crate::checks;

/// What makes a cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// The rows of one attractor.
    #[default]
    #[serde(alias = "center")]
    Centre,
    /// The rows of attractors that a path joins. Each of its steps links two attractors or
    /// rows at most 2 h apart, and reaches the threshold at its ends and quarter points.
    Arbitrary,
}

/// The settings of a [DENCLUE](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Denclue {
    pub(super) bandwidth: Option<f64>,
    pub(super) min_density: f64,
    pub(super) shape: Shape,
    pub(super) max_iter: usize,
}

impl Default for Denclue {
    fn default() -> Self {
        Self { bandwidth: None, min_density: 0.0, shape: Shape::default(), max_iter: 1000 }
    }
}

impl Denclue {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The kernel's standard deviation h. By default it is the columns' mean standard
    /// deviation over the (p + 4)-th root of n.
    #[must_use]
    pub fn bandwidth(self, bandwidth: f64) -> Self {
        Self { bandwidth: Some(bandwidth), ..self }
    }

    /// The threshold xi, on a density that integrates to 1; 0 by default.
    #[must_use]
    pub fn min_density(self, min_density: f64) -> Self {
        Self { min_density, ..self }
    }

    /// What makes a cluster; one attractor by default.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// The most steps in a climb, which otherwise ends at a step of 1e-6 h; 1,000 by default.
    #[must_use]
    pub fn max_iter(self, max_iter: usize) -> Self {
        Self { max_iter, ..self }
    }

    /// Clusters `points`.
    pub fn fit<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<DenclueModel, Error> {
        self.fit_with(points, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<DenclueModel, Error> {
        let points = points.into();
        self.check()?;
        checks::unweighted(Some(points), "DENCLUE")?;
        let cost = self.cost(points.n_rows(), points.n_columns());
        parallel::enter(cost, || super::fit::fit(self, points, control))
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        checks::search_cost(n_rows, n_columns).saturating_mul(100)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let is_valid = |bandwidth: f64| bandwidth > 0.0 && bandwidth <= MAX_MAGNITUDE;
        if let Some(bandwidth) = self.bandwidth.filter(|&bandwidth| !is_valid(bandwidth)) {
            return Err(Error::parameter("bandwidth", bandwidth, "above 0 and at most 1e100"));
        }
        checks::not_negative("min_density", self.min_density)?;
        checks::at_least("max_iter", self.max_iter, 1)
    }
}
