//! Dissimilarities and neighbour search against their definitions.

mod metrics;
mod neighbours;
mod sources;

use clust_core::distance::{Dissimilarity, Metric};

/// Every metric that takes any number of columns.
const METRICS: [Metric; 11] = [
    Metric::Euclidean,
    Metric::SquaredEuclidean,
    Metric::Manhattan,
    Metric::Chebyshev,
    Metric::Minkowski(3.0),
    Metric::Minkowski(1.5),
    Metric::Minkowski(f64::INFINITY),
    Metric::Cosine,
    Metric::Correlation,
    Metric::Hamming,
    Metric::Jaccard,
];

fn full_matrix(source: &dyn Dissimilarity) -> Vec<f64> {
    let rows: Vec<usize> = (0..source.n_rows()).collect();
    let mut matrix = vec![f64::NAN; rows.len() * source.n_targets()];
    source.fill(&rows, 0..source.n_targets(), &mut matrix).unwrap();
    matrix
}
