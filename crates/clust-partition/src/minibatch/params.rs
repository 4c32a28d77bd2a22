//! The settings of mini-batch k-means, their defaults and their checks.

use clust_core::{Control, Data, Error};
use serde::{Deserialize, Serialize};

use super::MiniBatchModel;
use crate::{Init, KMeans, KMeansMetric, checks};

/// The settings of a [mini-batch k-means](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MiniBatch {
    pub(super) k: usize,
    pub(super) init: Init,
    pub(super) n_init: Option<usize>,
    pub(super) init_size: Option<usize>,
    pub(super) batch_size: usize,
    pub(super) max_iter: usize,
    pub(super) patience: Option<usize>,
    pub(super) tol: f64,
    pub(super) reassignment_ratio: f64,
    pub(super) metric: KMeansMetric,
    pub(super) seed: u64,
}

impl Default for MiniBatch {
    fn default() -> Self {
        Self::new(8)
    }
}

impl MiniBatch {
    /// The default settings for `k` clusters.
    pub fn new(k: usize) -> Self {
        Self {
            k,
            init: Init::default(),
            n_init: None,
            init_size: None,
            batch_size: 1024,
            max_iter: 100,
            patience: Some(10),
            tol: 0.0,
            reassignment_ratio: 0.01,
            metric: KMeansMetric::default(),
            seed: 0,
        }
    }

    setters! {
        /// Changes the number of clusters.
        k: usize;
        /// Where the fit on the sample starts. Given centres are taken as they are.
        init: Init;
        /// The plain starts of the fit on the sample, which by default refines one.
        n_init: Some(usize);
        /// The rows of the sample; by default three batches, and at least 3 k.
        init_size: Some(usize);
        /// The rows of a batch; 1,024 by default.
        batch_size: usize;
        /// The most rows drawn, in multiples of all rows; 100 by default.
        max_iter: usize;
        /// Stops after this many batches with no new low in the smoothed SSE; 10 by default.
        patience: Option<usize>;
        /// Stops once a batch shifts the centres, in sum of squares, by at most `tol` times
        /// the columns' mean variance. The default, 0, never does.
        tol: f64;
        /// A centre is rarely nearest if it has less than this share of the busiest one's
        /// rows; 0.01 by default.
        reassignment_ratio: f64;
        /// What "near" means; Euclidean by default.
        metric: KMeansMetric;
        /// The seed of every random choice; 0 by default.
        seed: u64;
    }

    /// Clusters points or sparse rows, which are drawn in proportion to their weights.
    pub fn fit<'a>(&self, rows: impl Into<Data<'a>>) -> Result<MiniBatchModel, Error> {
        self.fit_with(rows, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        rows: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<MiniBatchModel, Error> {
        super::fit::fit(self, rows.into(), control)
    }

    /// Learns from all `rows` as one batch, going on from `model` if there is one.
    /// The result's labels and SSE are those of `rows`.
    ///
    /// The first batch sets the start, so it needs k rows and should be like the rest.
    pub fn partial_fit<'a>(
        &self,
        model: Option<&MiniBatchModel>,
        rows: impl Into<Data<'a>>,
    ) -> Result<MiniBatchModel, Error> {
        self.partial_fit_with(model, rows, &Control::new())
    }

    /// As [`Self::partial_fit`], with progress and cancellation.
    pub fn partial_fit_with<'a>(
        &self,
        model: Option<&MiniBatchModel>,
        rows: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<MiniBatchModel, Error> {
        super::fit::partial_fit(self, model, rows.into(), control)
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        KMeans::new(self.k).cost(n_rows, n_columns)
    }

    /// The fit that gives the start.
    pub(super) fn starter(&self, seed: u64) -> KMeans {
        let plain = KMeans::new(self.k).init(self.init.clone()).metric(self.metric).seed(seed);
        self.n_init.into_iter().fold(plain, KMeans::n_init)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        checks::positive("batch_size", self.batch_size)?;
        checks::positive("max_iter", self.max_iter)?;
        checks::not_negative("tol", self.tol)?;
        checks::not_negative("reassignment_ratio", self.reassignment_ratio)
    }
}
