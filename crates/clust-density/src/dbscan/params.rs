//! The settings of DBSCAN, their defaults and their checks.

use clust_core::distance::{Dissimilarity, Source};
use clust_core::{AnyPoints, Control, Error, Exemplars, Values, parallel};
use serde::{Deserialize, Serialize};

use super::expand::{Found, expand};
use super::{DbscanModel, EpsChoice};
use crate::checks;

/// The settings of a [DBSCAN](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dbscan {
    pub(super) eps: f64,
    pub(super) min_samples: usize,
}

impl Default for Dbscan {
    fn default() -> Self {
        Self::new(0.5)
    }
}

impl Dbscan {
    /// Rows at most `eps` apart are neighbours.
    pub fn new(eps: f64) -> Self {
        Self { eps, min_samples: 5 }
    }

    /// Changes the radius.
    #[must_use]
    pub fn eps(self, eps: f64) -> Self {
        Self { eps, ..self }
    }

    /// The rows, itself included, that make a row core; 5 by default.
    #[must_use]
    pub fn min_samples(self, min_samples: usize) -> Self {
        Self { min_samples, ..self }
    }

    /// Clusters the rows of `source`. The weights of points count towards `min_samples`.
    ///
    /// As in scikit-learn, a row of weight 0 is still core if its neighbours weigh enough.
    pub fn fit<'a>(&self, source: impl Into<Source<'a>>) -> Result<DbscanModel, Error> {
        self.fit_with(source, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        source: impl Into<Source<'a>>,
        control: &Control,
    ) -> Result<DbscanModel, Error> {
        let source = source.into();
        self.model(&*source, own_weights(&*source), control)
    }

    /// As [`Self::fit_with`], with weights for a source that has none of its own.
    pub fn fit_weighted<'a>(
        &self,
        source: impl Into<Source<'a>>,
        weights: &[f64],
        control: &Control,
    ) -> Result<DbscanModel, Error> {
        let source = source.into();
        // Points check weights, so some stand in for the rows.
        AnyPoints::new(Values::F32(&vec![0.0; source.n_rows()]), 1)?.weighted(weights)?;
        self.model(&*source, Some(weights), control)
    }

    /// Suggests an `eps` for `source` at these settings' `min_samples`.
    pub fn choose_eps<'a>(
        &self,
        source: impl Into<Source<'a>>,
        control: &Control,
    ) -> Result<EpsChoice, Error> {
        super::eps::choose(self, &*source.into(), control)
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        checks::search_cost(n_rows, n_columns) / 4
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        checks::not_negative("eps", self.eps)?;
        checks::at_least("min_samples", self.min_samples, 1)
    }

    pub(super) fn run(
        &self,
        source: &dyn Dissimilarity,
        weights: Option<&[f64]>,
        control: &Control,
    ) -> Result<Found, Error> {
        self.check()?;
        let n_columns = checks::points_of(source).map_or(64, |points| points.n_columns());
        parallel::enter(self.cost(source.n_rows(), n_columns), || {
            expand(source, self, weights, None, control)
        })
    }

    fn model(
        &self,
        source: &dyn Dissimilarity,
        weights: Option<&[f64]>,
        control: &Control,
    ) -> Result<DbscanModel, Error> {
        let Found { labels, is_core } = self.run(source, weights, control)?;
        let rows: Vec<usize> = (0..labels.len()).filter(|&row| is_core[row]).collect();
        let core_labels = rows.iter().map(|&row| labels[row]).collect();
        let core = Exemplars::new(source, rows, core_labels);
        Ok(DbscanModel { settings: self.clone(), n_clusters: core.n_clusters(), core, labels })
    }
}

pub(super) fn own_weights(source: &dyn Dissimilarity) -> Option<&[f64]> {
    checks::points_of(source)?.weights()
}
