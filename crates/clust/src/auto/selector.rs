//! Scores a candidate from its evidence, by the mean of a few small networks.
//!
//! In each, one layer reads each cluster and two more read the pooled outputs.
//! `cargo xtask refit` fits the weights, on generated data alone.

use std::sync::LazyLock;

use serde::Deserialize;

use super::evidence::Evidence;

#[derive(Deserialize)]
struct Layer {
    /// For each output, a weight for each input.
    weights: Vec<Vec<f32>>,
    biases: Vec<f32>,
}

impl Layer {
    fn apply<'a>(&'a self, inputs: &'a [f32]) -> impl Iterator<Item = f32> {
        let outputs = self.weights.iter().zip(&self.biases);
        outputs.map(move |(weights, bias)| {
            assert_eq!(weights.len(), inputs.len(), "the selector fits the evidence");
            weights.iter().zip(inputs).fold(*bias, |sum, (weight, input)| sum + weight * input)
        })
    }
}

#[derive(Deserialize)]
struct Network {
    cluster: Layer,
    candidate: Layer,
    /// One score for when k is free, and one for when it is given.
    score: Layer,
}

static NETWORKS: LazyLock<Vec<Network>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("selector.json")).expect("the weights are well formed")
});

/// Among the candidates of one data set, a score is the logarithm of the odds of being the best.
pub(super) fn score(evidence: &Evidence, is_k_given: bool) -> f64 {
    let scores = NETWORKS.iter().map(|network| score_by(network, evidence, is_k_given));
    scores.sum::<f64>() / NETWORKS.len() as f64
}

fn score_by(network: &Network, evidence: &Evidence, is_k_given: bool) -> f64 {
    let Network { cluster, candidate, score } = network;
    let mut pooled = vec![0.0; 2 * cluster.biases.len()];
    let (by_rows, by_clusters) = pooled.split_at_mut(cluster.biases.len());
    for (measures, share) in evidence.clusters.iter().zip(&evidence.shares) {
        for (unit, output) in cluster.apply(measures).enumerate() {
            by_rows[unit] += output.max(0.0) * share;
            by_clusters[unit] += output.max(0.0) / evidence.shares.len() as f32;
        }
    }
    pooled.extend(&evidence.context);
    let hidden: Vec<f32> = candidate.apply(&pooled).map(|output| output.max(0.0)).collect();
    score.apply(&hidden).nth(usize::from(is_k_given)).expect("there are two scores").into()
}
