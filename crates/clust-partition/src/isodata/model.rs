//! The centres that ISODATA ended with, and how it came to them.

use serde::{Deserialize, Serialize};

use crate::KMeansModel;

/// What one round did. Clusters are numbered as they were when each step began.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Round {
    /// The clusters that were too small, in the order of their going.
    pub discarded: Vec<usize>,
    /// The clusters that split. Their twins come after all others.
    pub split: Vec<usize>,
    /// The pairs that merged, each into the place of its first.
    pub merged: Vec<[usize; 2]>,
    /// The number of clusters after the round.
    pub n_clusters: usize,
}

/// The result of [`Isodata::fit`](super::Isodata::fit).
///
/// The centres are the means of the last round's clusters. If rows were still
/// moving then, `predict` gives a few of them another label.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IsodataModel {
    pub(super) kmeans: KMeansModel,
    pub(super) max_sd: f64,
    pub(super) min_dist: f64,
    pub(super) rounds: Vec<Round>,
}

impl IsodataModel {
    like_kmeans!();

    /// What each round did. The record ends early once no later round could change anything.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// The standard deviation above which clusters could split.
    pub fn max_sd(&self) -> f64 {
        self.max_sd
    }

    /// The distance below which centres could merge.
    pub fn min_dist(&self) -> f64 {
        self.min_dist
    }
}
