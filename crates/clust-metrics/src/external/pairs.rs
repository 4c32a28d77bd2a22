//! Indices that count pairs of rows, in exact integers.

use super::{Contingency, harmonic_mean, share};

/// The unordered pairs of rows, by what they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PairCounts {
    /// A class and a cluster: true positives.
    pub both: u64,
    /// A cluster only: false positives.
    pub cluster_only: u64,
    /// A class only: false negatives.
    pub class_only: u64,
    /// Neither: true negatives.
    pub neither: u64,
}

impl Contingency {
    /// Counts the pairs of rows.
    pub fn pair_counts(&self) -> PairCounts {
        let pairs = |size: usize| size as u64 * (size as u64 - 1) / 2;
        let both: u64 = self.cells.iter().map(|cell| pairs(cell.count as usize)).sum();
        let only = |sizes: &[usize]| sizes.iter().map(|&size| pairs(size)).sum::<u64>() - both;
        let (cluster_only, class_only) = (only(&self.cluster_sizes), only(&self.class_sizes));
        let neither = pairs(self.n_rows) - both - cluster_only - class_only;
        PairCounts { both, cluster_only, class_only, neither }
    }
}

impl PairCounts {
    pub(super) fn precision(self) -> f64 {
        share_of(self.both, self.cluster_only)
    }

    pub(super) fn recall(self) -> f64 {
        share_of(self.both, self.class_only)
    }

    pub(super) fn f(self) -> f64 {
        harmonic_mean(self.precision(), self.recall())
    }

    pub(super) fn rand(self) -> f64 {
        share_of(self.both + self.neither, self.cluster_only + self.class_only)
    }

    pub(super) fn jaccard(self) -> f64 {
        share_of(self.both, self.cluster_only + self.class_only)
    }

    pub(super) fn fowlkes_mallows(self) -> f64 {
        if self.both == 0 { 0.0 } else { (self.precision() * self.recall()).sqrt() }
    }

    pub(super) fn ps2(self) -> f64 {
        harmonic_mean(self.recall(), share_of(self.neither, self.cluster_only))
    }

    pub(super) fn ari(self) -> f64 {
        // Products of pair counts pass 64 bits near 100,000 rows.
        let [tp, fp, fn_, tn] =
            [self.both, self.cluster_only, self.class_only, self.neither].map(i128::from);
        let whole = (tp + fn_) * (fn_ + tn) + (tp + fp) * (fp + tn);
        share((2 * (tp * tn - fp * fn_)) as f64, whole as f64)
    }
}

fn share_of(right: u64, wrong: u64) -> f64 {
    share(right as f64, (right + wrong) as f64)
}
