//! The settings of ISODATA, their defaults and their checks.

use clust_core::{AnyPoints, Control, Error};
use serde::{Deserialize, Serialize};

use super::IsodataModel;
use crate::{Init, KMeans, checks};

/// The settings of an [ISODATA](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Isodata {
    pub(super) k: usize,
    pub(super) init: Init,
    pub(super) min_size: usize,
    pub(super) max_sd: Option<f64>,
    pub(super) min_dist: Option<f64>,
    pub(super) max_merges: usize,
    pub(super) max_iter: usize,
    pub(super) seed: u64,
}

impl Default for Isodata {
    fn default() -> Self {
        Self::new(8)
    }
}

impl Isodata {
    /// The default settings for a target of `k` clusters. The result may have more or fewer.
    pub fn new(k: usize) -> Self {
        let (init, max_sd, min_dist) = Default::default();
        Self { k, init, min_size: 1, max_sd, min_dist, max_merges: 2, max_iter: 20, seed: 0 }
    }

    setters! {
        /// Changes the target number of clusters.
        k: usize;
        /// Where the centres start; k-means++ by default. Given centres may be of any number.
        init: Init;
        /// A cluster of fewer rows is discarded; 1 by default.
        min_size: usize;
        /// A cluster may split if a column's standard deviation in it is greater.
        /// The default is half the greatest of the columns' standard deviations.
        max_sd: Some(f64);
        /// Centres that are closer may merge; `max_sd` by default.
        min_dist: Some(f64);
        /// The most pairs that merge in a round; 2 by default.
        max_merges: usize;
        /// The most rounds; 20 by default.
        max_iter: usize;
        /// The seed of every random choice; 0 by default.
        seed: u64;
    }

    /// Clusters `points`. Their weights count in means and spreads, and not in sizes.
    pub fn fit<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<IsodataModel, Error> {
        self.fit_with(points, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<IsodataModel, Error> {
        super::fit::fit(self, points.into(), control)
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        KMeans::new(self.k).cost(n_rows, n_columns)
    }

    pub(super) fn check(&self, n_rows: usize) -> Result<(), Error> {
        checks::clusters(self.k, n_rows)?;
        checks::positive("min_size", self.min_size)?;
        checks::positive("max_iter", self.max_iter)?;
        checks::not_negative("max_sd", self.max_sd.unwrap_or(0.0))?;
        checks::not_negative("min_dist", self.min_dist.unwrap_or(0.0))
    }
}
