//! Indices that compare a clustering with known classes.

mod contingency;
mod information;
mod matching;
mod pairs;
mod sets;

use clust_core::Error;
pub use contingency::Contingency;
pub use information::Average;
pub use pairs::PairCounts;

crate::index::indices! {
    /// An index that compares clusters with known classes. `docs/indices.md` has the formulas.
    External {
        /// Adjusted Rand index: 0 by chance, 1 at best.
        Ari = "ari", Higher;
        /// Adjusted mutual information: 0 by chance, 1 at best.
        Ami = "ami", Higher;
        /// Mutual information over the mean of the two entropies.
        Nmi = "nmi", Higher;
        /// How far each cluster holds one class only.
        Homogeneity = "homogeneity", Higher;
        /// How far each class lies in one cluster only.
        Completeness = "completeness", Higher;
        /// The harmonic mean of homogeneity and completeness.
        VMeasure = "v_measure", Higher;
        /// The share of rows in their cluster's largest class.
        Purity = "purity", Higher;
        /// The entropy of the classes within clusters, in bits.
        Entropy = "entropy", Lower;
        /// The share of rows that the best one-to-one match of clusters to classes gets right.
        Accuracy = "accuracy", Higher;
        /// The precision of each class's best cluster, weighted by class size.
        SetPrecision = "set_precision", Higher;
        /// The recall of each class's best cluster, weighted by class size.
        SetRecall = "set_recall", Higher;
        /// The F measure of each class's best cluster, weighted by class size.
        SetF = "set_f", Higher;
        /// Of the pairs that share a cluster, those that share a class.
        PairPrecision = "pair_precision", Higher;
        /// Of the pairs that share a class, those that share a cluster.
        PairRecall = "pair_recall", Higher;
        /// The harmonic mean of pair precision and recall.
        PairF = "pair_f", Higher;
        /// The share of pairs on which clusters and classes agree.
        Rand = "rand", Higher;
        /// Of the pairs that share a cluster or a class, those that share both.
        Jaccard = "jaccard", Higher;
        /// The geometric mean of pair precision and recall.
        FowlkesMallows = "fowlkes_mallows", Higher;
        /// The mean share of a row's cluster that has its class.
        BCubedPrecision = "bcubed_precision", Higher;
        /// The mean share of a row's class that is in its cluster.
        BCubedRecall = "bcubed_recall", Higher;
        /// The harmonic mean of BCubed precision and recall.
        BCubedF = "bcubed_f", Higher;
        /// Sensitivity and specificity by class; reconstructed from the prose of Xie et al. (2017).
        S2 = "s2", Higher;
        /// Sensitivity and specificity of pairs; reconstructed from the same prose.
        Ps2 = "ps2", Higher;
    }
}

impl Contingency {
    /// The value of one index. Only cancellation makes it fail.
    pub fn score(&self, index: External) -> Result<f64, Error> {
        Ok(match index {
            External::Ari => self.pair_counts().ari(),
            External::Ami => self.ami(Average::Arithmetic)?,
            External::Nmi => self.nmi(Average::Arithmetic),
            External::Homogeneity => self.homogeneity(),
            External::Completeness => self.completeness(),
            External::VMeasure => self.v_measure(1.0),
            External::Purity => self.purity(),
            External::Entropy => self.entropy(),
            External::Accuracy => self.accuracy()?,
            External::SetPrecision => self.set_scores()[0],
            External::SetRecall => self.set_scores()[1],
            External::SetF => self.set_scores()[2],
            External::PairPrecision => self.pair_counts().precision(),
            External::PairRecall => self.pair_counts().recall(),
            External::PairF => self.pair_counts().f(),
            External::Rand => self.pair_counts().rand(),
            External::Jaccard => self.pair_counts().jaccard(),
            External::FowlkesMallows => self.pair_counts().fowlkes_mallows(),
            External::BCubedPrecision => self.bcubed_precision(),
            External::BCubedRecall => self.bcubed_recall(),
            External::BCubedF => harmonic_mean(self.bcubed_precision(), self.bcubed_recall()),
            External::S2 => self.s2()?,
            External::Ps2 => self.pair_counts().ps2(),
        })
    }
}

/// The adjusted Rand index of `labels` against `truth`, with noise in `labels` as singletons.
pub fn ari(truth: &[i32], labels: &[i32]) -> Result<f64, Error> {
    Contingency::new(truth, labels)?.score(External::Ari)
}

fn harmonic_mean(x: f64, y: f64) -> f64 {
    if x + y == 0.0 { 0.0 } else { 2.0 * x * y / (x + y) }
}

/// 0/0 is 1: where there was nothing to get wrong, nothing is wrong.
fn share(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 1.0 } else { part / whole }
}
