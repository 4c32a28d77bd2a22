//! The settings of k-medoids, their defaults and their checks.

use clust_core::distance::Source;
use clust_core::{Control, Error};
use serde::{Deserialize, Serialize};

use super::KMedoidsModel;
use crate::checks;

/// How the medoids are improved, and where they start unless told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MedoidAlgorithm {
    /// Makes each row's best swap with a medoid at once, if it helps. Starts with
    /// BUILD, on a sample if there are over 512 rows and 10 for each cluster.
    #[default]
    #[serde(rename = "fasterpam")]
    FasterPam,
    /// Makes the best of all swaps while it helps. Starts with BUILD.
    Pam,
    /// Moves each medoid to the middle of its cluster, in turns. Starts with the most central rows.
    ParkJun,
    /// Likewise, from rows whose distances vary least and that lie apart.
    Sd,
}

/// Where the medoids start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MedoidInit {
    /// As the [algorithm](MedoidAlgorithm) has it.
    #[default]
    Auto,
    /// The most central row, then each time the row that lowers the cost most.
    Build,
    /// k distinct rows.
    Random,
    /// These k distinct rows.
    Rows(Vec<usize>),
}

/// The settings of a [k-medoids](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KMedoids {
    pub(super) k: usize,
    pub(super) algorithm: MedoidAlgorithm,
    pub(super) init: MedoidInit,
    pub(super) max_iter: Option<usize>,
    pub(super) sample: Option<usize>,
    pub(super) n_samples: usize,
    pub(super) seed: u64,
}

impl Default for KMedoids {
    fn default() -> Self {
        Self::new(8)
    }
}

impl KMedoids {
    /// The default settings for `k` clusters.
    pub fn new(k: usize) -> Self {
        let (algorithm, init) = Default::default();
        Self { k, algorithm, init, max_iter: None, sample: None, n_samples: 5, seed: 0 }
    }

    setters! {
        /// Changes the number of clusters.
        k: usize;
        /// How the medoids are improved; FasterPAM by default.
        algorithm: MedoidAlgorithm;
        /// Where the medoids start.
        init: MedoidInit;
        /// The most passes over the rows; 100 by default, and for PAM, which swaps once a pass, 100 k.
        max_iter: Some(usize);
        /// Fits on samples of this many rows, and keeps the medoids that suit all rows best (CLARA).
        sample: Some(usize);
        /// How many [samples](Self::sample) are drawn; 5 by default.
        n_samples: usize;
        /// The seed of every random choice; 0 by default.
        seed: u64;
    }

    /// Clusters the rows of any source. Points may have [weights](clust_core::Points::weighted).
    pub fn fit<'a>(&self, source: impl Into<Source<'a>>) -> Result<KMedoidsModel, Error> {
        self.fit_with(source, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        source: impl Into<Source<'a>>,
        control: &Control,
    ) -> Result<KMedoidsModel, Error> {
        super::fit::fit(self, &*source.into(), control)
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        n_rows.saturating_mul(n_rows).saturating_mul(n_columns + 8) / 4
    }

    pub(super) fn passes(&self) -> usize {
        let is_pam = self.algorithm == MedoidAlgorithm::Pam;
        self.max_iter.unwrap_or(if is_pam { 100 * self.k } else { 100 })
    }

    pub(super) fn check(&self, n_rows: usize) -> Result<(), Error> {
        checks::clusters(self.k, n_rows)?;
        checks::positive("max_iter", self.passes())?;
        checks::starts("n_samples", self.n_samples)?;
        if let Some(sample) = self.sample.filter(|&sample| sample < self.k) {
            return Err(Error::parameter("sample", sample, format!("at least k, {}", self.k)));
        }
        let MedoidInit::Rows(rows) = &self.init else { return Ok(()) };
        let mut distinct = rows.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if rows.len() != self.k || distinct.len() != self.k || distinct[self.k - 1] >= n_rows {
            let expected = format!("{} distinct rows below {n_rows}", self.k);
            return Err(Error::parameter("init", format!("{rows:?}"), expected));
        }
        Ok(())
    }
}
