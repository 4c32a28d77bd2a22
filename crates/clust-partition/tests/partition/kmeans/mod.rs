mod behaviour;
mod naive;
mod oracle;
mod pitfalls;

use clust_core::Points;
use clust_partition::{Init, KMeans};

fn column(values: &[f64]) -> Points<'_, f64> {
    Points::new(values, 1).unwrap()
}

fn from_start(start: &[f64], n_columns: usize) -> KMeans {
    KMeans::new(start.len() / n_columns).init(Init::Centres(start.to_vec()))
}

fn sorted_sizes(labels: &[i32], k: i32) -> Vec<usize> {
    let size = |cluster| labels.iter().filter(|&&label| label == cluster).count();
    let mut sizes: Vec<usize> = (0..k).map(size).collect();
    sizes.sort_unstable();
    sizes
}
