//! The settings of k-means, their defaults and their checks.

use clust_core::kernel::Rows;
use clust_core::{AnyPoints, Control, Data, Error, Points};
use serde::{Deserialize, Serialize};

use super::KMeansModel;
use crate::checks;

/// Where the centres start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Init {
    /// Greedy k-means++: rows that are far from each other.
    #[default]
    #[serde(rename = "k-means++")]
    PlusPlus,
    /// k distinct rows, drawn in proportion to their weights.
    Random,
    /// These k centres, row by row. They are run once, by plain Lloyd.
    Centres(Vec<f64>),
}

/// What "near" means to k-means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KMeansMetric {
    /// Straight-line distance.
    #[default]
    Euclidean,
    /// Direction alone (spherical k-means): rows and centres are scaled to
    /// unit length. All-zero rows are left unclustered.
    Cosine,
}

impl KMeansMetric {
    pub(crate) fn rows<'a>(self, points: AnyPoints<'a>, control: &Control) -> Rows<'a> {
        match self {
            Self::Euclidean => Rows::new(points, control),
            Self::Cosine => Rows::unit(points, control),
        }
    }
}

/// The settings of a [k-means](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KMeans {
    pub(super) k: usize,
    pub(super) init: Init,
    pub(super) n_init: Option<usize>,
    pub(super) max_iter: usize,
    pub(super) tol: f64,
    pub(super) metric: KMeansMetric,
    pub(super) seed: u64,
}

impl Default for KMeans {
    fn default() -> Self {
        Self::new(8)
    }
}

impl KMeans {
    /// The most starts that can be asked for.
    pub const MAX_STARTS: usize = checks::MAX_STARTS;

    /// The default settings for `k` clusters.
    pub fn new(k: usize) -> Self {
        let (init, metric) = Default::default();
        Self { k, init, n_init: None, max_iter: 300, tol: 1e-4, metric, seed: 0 }
    }

    /// Changes the number of clusters.
    #[must_use]
    pub fn k(self, k: usize) -> Self {
        Self { k, ..self }
    }

    /// Where the centres start; k-means++ by default.
    #[must_use]
    pub fn init(self, init: Init) -> Self {
        Self { init, ..self }
    }

    /// Runs this many plain starts and keeps the lowest SSE, instead of refining one.
    #[must_use]
    pub fn n_init(self, n_init: usize) -> Self {
        Self { n_init: Some(n_init), ..self }
    }

    /// The most iterations of one run of Lloyd; 300 by default.
    #[must_use]
    pub fn max_iter(self, max_iter: usize) -> Self {
        Self { max_iter, ..self }
    }

    /// Stops once the centres' squared shifts sum to at most `tol` times the
    /// columns' mean variance; 1e-4 by default. At 0, runs until the labels repeat.
    #[must_use]
    pub fn tol(self, tol: f64) -> Self {
        Self { tol, ..self }
    }

    /// What "near" means; Euclidean by default.
    #[must_use]
    pub fn metric(self, metric: KMeansMetric) -> Self {
        Self { metric, ..self }
    }

    /// The seed of every random choice; 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Clusters points or sparse rows, honouring their [weights](Points::weighted).
    pub fn fit<'a>(&self, rows: impl Into<Data<'a>>) -> Result<KMeansModel, Error> {
        self.fit_with(rows, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        rows: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<KMeansModel, Error> {
        super::fit::fit(self, rows.into(), control)
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        let runs = match (&self.init, self.n_init) {
            (Init::Centres(_), _) => 1,
            (_, n_init) => n_init.unwrap_or(4),
        };
        let factors = [n_rows, n_columns + 8, self.k.saturating_add(16), runs];
        factors.into_iter().fold(1, usize::saturating_mul) / 4
    }

    /// Given centres as the metric has them.
    pub(crate) fn given(&self, centres: &[f64], n_columns: usize) -> Result<Vec<f64>, Error> {
        Ok(KMeansModel::from_centres(centres.to_vec(), n_columns, self.metric)?.centres)
    }

    /// Checks the settings for rows of this shape, and returns the largest value of given centres.
    pub(crate) fn check(&self, n_rows: usize, n_columns: usize) -> Result<f64, Error> {
        checks::clusters(self.k, n_rows)?;
        checks::positive("max_iter", self.max_iter)?;
        checks::starts("n_init", self.n_init.unwrap_or(1))?;
        if !(self.tol >= 0.0 && self.tol.is_finite()) {
            return Err(Error::parameter("tol", self.tol, "finite and at least 0"));
        }
        let Init::Centres(centres) = &self.init else { return Ok(0.0) };
        let expected = self.k * n_columns;
        Error::check_count(
            "values of starting centres (k times the columns)",
            expected,
            centres.len(),
        )?;
        let checked = Points::new(centres, n_columns)
            .map_err(|error| Error::parameter("init", format!("faulty ({error})"), "finite"))?;
        Ok(AnyPoints::from(checked).magnitude())
    }
}
