//! Centres, and what is needed to go on learning.

use clust_core::Error;
use serde::{Deserialize, Serialize};

use crate::KMeansModel;

/// The result of [`MiniBatch::fit`](super::MiniBatch::fit).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct MiniBatchModel {
    pub(super) kmeans: KMeansModel,
    pub(super) counts: Vec<f64>,
    pub(super) n_steps: usize,
    pub(super) n_unreviewed: usize,
}

#[derive(Deserialize)]
struct Unchecked {
    kmeans: KMeansModel,
    counts: Vec<f64>,
    n_steps: usize,
    n_unreviewed: usize,
}

impl TryFrom<Unchecked> for MiniBatchModel {
    type Error = Error;

    fn try_from(
        Unchecked { kmeans, counts, n_steps, n_unreviewed }: Unchecked,
    ) -> Result<Self, Error> {
        Error::check_count("counts, one for each centre", kmeans.n_clusters(), counts.len())?;
        match counts.iter().find(|count| !(0.0..1e200).contains(*count)) {
            Some(count) => Err(Error::parameter("a centre's count", count, "from 0 to 1e200")),
            None => Ok(Self { kmeans, counts, n_steps, n_unreviewed }),
        }
    }
}

impl MiniBatchModel {
    like_kmeans!();

    /// The batches so far.
    pub fn n_steps(&self) -> usize {
        self.n_steps
    }
}
