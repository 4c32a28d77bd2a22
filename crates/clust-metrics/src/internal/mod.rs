//! Indices that judge a clustering by the data alone.

mod centroids;
mod dbcv;
mod fuzzy;
mod pairwise;
mod sample;
mod scorer;
mod sweep;

use clust_core::distance::Source;
use clust_core::{AnyPoints, Error};
pub use fuzzy::fuzzy_xie_beni;
pub use scorer::Scorer;

crate::index::indices! {
    /// An index that judges clusters by the data alone. `docs/indices.md` has the formulas.
    ///
    /// All but SSE need at least two clusters, and fewer clusters than rows.
    Internal {
        /// The summed squared distance to the clusters' means. It alone uses the rows' weights.
        Sse = "sse", Lower;
        /// How much nearer rows are to their own cluster than to the next, from -1 to 1.
        Silhouette = "silhouette", Higher;
        /// The mean of each cluster's worst ratio of spread to separation.
        DaviesBouldin = "davies_bouldin", Lower;
        /// The variance between clusters over that within them.
        CalinskiHarabasz = "calinski_harabasz", Higher;
        /// The least distance between clusters over the largest diameter.
        Dunn = "dunn", Higher;
        /// The mean squared error over the least squared distance between means.
        XieBeni = "xie_beni", Lower;
        /// In-group proportion: the share of rows whose nearest row is in their cluster.
        Igp = "igp", Higher;
        /// Between-within proportion: like the silhouette, on squared distances.
        Bwp = "bwp", Higher;
        /// Density-based validation, from -1 to 1, for clusters of any shape. Noise and
        /// clusters of one row count as 0.
        Dbcv = "dbcv", Higher;
        /// The variance of the means over the clusters' summed variances;
        /// reconstructed from the prose of Xie et al. (2017).
        Stdi = "stdi", Higher;
        /// STDI on distances that are not squared, the other reading of that prose.
        StdiUnsquared = "stdi_unsquared", Higher;
    }
}

impl Internal {
    /// Whether it comes from the dissimilarities of all pairs, and so can be sampled.
    /// The other indices need means, which only Euclidean points have.
    pub fn is_pairwise(self) -> bool {
        matches!(self, Self::Silhouette | Self::Dunn | Self::Igp | Self::Bwp | Self::Dbcv)
    }
}

/// The summed squared distance from rows to their cluster's mean, with noise left out.
pub fn sse<'a>(points: impl Into<AnyPoints<'a>>, labels: &[i32]) -> Result<f64, Error> {
    Scorer::new(points.into()).score(Internal::Sse, labels)
}

/// The mean silhouette over all rows but noise, in memory linear in the rows.
pub fn silhouette<'a>(source: impl Into<Source<'a>>, labels: &[i32]) -> Result<f64, Error> {
    Scorer::new(source).score(Internal::Silhouette, labels)
}

/// x/0 is infinite, and 0/0 is 0.
fn ratio(above: f64, below: f64) -> f64 {
    if above == 0.0 { 0.0 } else { above / below }
}
