//! The settings of a mixture, their defaults and their checks.

use clust_core::{AnyPoints, Control, Error, memory};
use clust_partition::KMeans;
use serde::{Deserialize, Serialize};

use super::components::check_weights;
use super::{Covariance, MixtureIteration, MixtureModel};
use crate::blocks::{Engine, Holder, Shares};
use crate::checks;

/// How the rows are first shared among the components, unless means are given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MixtureInit {
    /// By k-means.
    #[default]
    #[serde(rename = "kmeans")]
    KMeans,
    /// Each to the nearest of k rows that are far from each other.
    #[serde(rename = "k-means++")]
    PlusPlus,
    /// Each to the nearest of k random rows.
    RandomFromData,
    /// In random proportions.
    Random,
}

/// The settings of a [Gaussian mixture](super).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GaussianMixture {
    pub(super) k: usize,
    pub(super) covariance: Covariance,
    pub(super) reg_covar: Option<f64>,
    pub(super) init: MixtureInit,
    pub(super) start_weights: Option<Vec<f64>>,
    pub(super) start_means: Option<Vec<f64>>,
    pub(super) start_precisions: Option<Vec<f64>>,
    pub(super) n_init: usize,
    pub(super) max_iter: usize,
    pub(super) tol: f64,
    pub(super) seed: u64,
}

impl Default for GaussianMixture {
    fn default() -> Self {
        Self::new(1)
    }
}

impl GaussianMixture {
    /// The default settings for `k` components.
    pub fn new(k: usize) -> Self {
        Self {
            k,
            covariance: Covariance::default(),
            reg_covar: None,
            init: MixtureInit::default(),
            start_weights: None,
            start_means: None,
            start_precisions: None,
            n_init: 1,
            max_iter: 100,
            tol: 1e-3,
            seed: 0,
        }
    }

    /// Changes the number of components.
    #[must_use]
    pub fn k(self, k: usize) -> Self {
        Self { k, ..self }
    }

    /// The components' shapes; full by default.
    #[must_use]
    pub fn covariance(self, covariance: Covariance) -> Self {
        Self { covariance, ..self }
    }

    /// Adds this to every variance, so that no component collapses.
    ///
    /// By default each column gets 1e-6 of its variance within the starting clusters, which
    /// follows its unit. If that is 0, its whole variance stands in, or else the others' mean.
    #[must_use]
    pub fn reg_covar(self, reg_covar: f64) -> Self {
        Self { reg_covar: Some(reg_covar), ..self }
    }

    /// How the rows are first shared; by k-means by default.
    #[must_use]
    pub fn init(self, init: MixtureInit) -> Self {
        Self { init, ..self }
    }

    /// Starts from these k weights, which sum to 1.
    #[must_use]
    pub fn start_weights(self, weights: Vec<f64>) -> Self {
        Self { start_weights: Some(weights), ..self }
    }

    /// Starts, once, from these k means. What else is not given comes from their nearest rows.
    #[must_use]
    pub fn start_means(self, means: Vec<f64>) -> Self {
        Self { start_means: Some(means), ..self }
    }

    /// Starts from these inverse covariances, stored as [`Covariance`] says.
    #[must_use]
    pub fn start_precisions(self, precisions: Vec<f64>) -> Self {
        Self { start_precisions: Some(precisions), ..self }
    }

    /// Runs this many starts and keeps the likeliest; 1 by default.
    #[must_use]
    pub fn n_init(self, n_init: usize) -> Self {
        Self { n_init, ..self }
    }

    /// The most iterations of one run; 100 by default. At 0, the start is the result.
    #[must_use]
    pub fn max_iter(self, max_iter: usize) -> Self {
        Self { max_iter, ..self }
    }

    /// Stops once the mean log-likelihood changes by less than this; 1e-3 by default.
    #[must_use]
    pub fn tol(self, tol: f64) -> Self {
        Self { tol, ..self }
    }

    /// The seed of the starts; 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Fits `points`, honouring their [weights](clust_core::Points::weighted).
    pub fn fit<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<MixtureModel, Error> {
        self.fit_with(points, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<MixtureModel, Error> {
        super::fit::fit(self, None, points.into(), control)
    }

    /// Goes on from where an `earlier` fit stopped, in place of any start.
    pub fn resume<'a>(
        &self,
        earlier: &MixtureModel,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<MixtureModel, Error> {
        super::fit::fit(self, Some(earlier), points.into(), control)
    }

    /// Fits rows that an `engine` holds [in blocks](crate::blocks). The model has no labels.
    pub fn fit_blocks(&self, engine: Engine<'_>, control: &Control) -> Result<MixtureModel, Error> {
        let rows = Holder::elsewhere(engine, self.k)?;
        self.check(rows.n_columns())?;
        super::fit::fit_held(self, None, rows, control)
    }

    /// One run to drive [block by block](crate::blocks). Rows start with the nearest of `centres`.
    pub fn iteration(&self, centres: &[f64], n_columns: usize) -> Result<MixtureIteration, Error> {
        self.check(n_columns)?;
        checks::centres("init", centres, self.k, n_columns)?;
        MixtureIteration::new(self, Shares::Nearest(centres.to_vec()), centres.to_vec(), n_columns)
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        let row = self.covariance.shape().len(n_columns.max(1)) + 16;
        let factors = [n_rows + 64, row, self.k, self.max_iter.saturating_add(8), self.n_init];
        factors.into_iter().fold(1, usize::saturating_mul) / 16
    }

    pub(super) fn check(&self, n_columns: usize) -> Result<(), Error> {
        checks::at_least_one("k", self.k)?;
        checks::at_least_one("the number of columns", n_columns)?;
        checks::not_negative("tol", self.tol)?;
        checks::not_negative("reg_covar", self.reg_covar.unwrap_or(0.0))?;
        if !(1..=KMeans::MAX_STARTS).contains(&self.n_init) {
            return Err(Error::parameter("n_init", self.n_init, "from 1 to 1000000"));
        }
        if let Some(weights) = &self.start_weights {
            Error::check_count("starting weights", self.k, weights.len())?;
            check_weights("start_weights", weights)?;
        }
        if let Some(means) = &self.start_means {
            checks::centres("start_means", means, self.k, n_columns)?;
        }
        if let Some(precisions) = &self.start_precisions {
            self.covariance.check_count("starting precisions", precisions, self.k, n_columns)?;
        }
        // A few copies of the matrices, and half a copy for each thread.
        let n_copies = 16 + clust_core::parallel::threads() as u128;
        let len = self.covariance.shape().len(n_columns) as u128;
        let bytes = (8 * n_copies * len).saturating_mul(self.k as u128);
        let alternative = "use diagonal covariances, or fewer columns or components";
        match memory::is_available(bytes) {
            true => Ok(()),
            false => Err(Error::TooLarge { what: "the covariances", bytes, alternative }),
        }
    }
}
