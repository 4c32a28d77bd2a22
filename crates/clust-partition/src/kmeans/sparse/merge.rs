//! Merging spare clusters away, each time the two that cost least together.

use clust_core::with_vectors;

use super::SparseSpace;
use super::centres::{Centres, Line, PerCentre};
use crate::KMeansMetric;
use crate::reduce::first_least;

struct Clusters {
    is_unit: bool,
    weights: Vec<f64>,
    /// The dot products of the clusters' sums.
    products: Vec<Vec<f64>>,
    /// The cluster that each has become part of, which is itself while it lasts.
    homes: Vec<usize>,
}

/// Renumbers `labels` to `k` clusters. `sums` is scratch space for as many as there are now.
pub(super) fn merge(space: &SparseSpace<'_>, labels: &mut [u32], sums: &mut Centres, k: usize) {
    let (n_clusters, weights) = (sums.k, space.add_up(labels, sums));
    let (mut products, mut dots) =
        (vec![vec![0.0; n_clusters]; n_clusters], vec![Line::default(); sums.width]);
    with_vectors!(space.control.level(), |zero| for (row, &label) in labels.iter().enumerate() {
        sums.dots(zero, space.rows.row(row), &mut dots);
        for (other, product) in products[label as usize].iter_mut().enumerate() {
            *product += space.weights[row] * dots.at(other);
        }
    });
    let (is_unit, homes) = (space.metric() == KMeansMetric::Cosine, (0..n_clusters).collect());
    let mut clusters = Clusters { is_unit, weights, products, homes };
    let mut offers: Vec<(f64, usize)> = (0..n_clusters).map(|at| clusters.offer(at)).collect();
    for _ in k..n_clusters {
        let kept = first_least(offers.iter().map(|offer| offer.0));
        let gone = offers[kept].1;
        clusters.join(kept, gone);
        for (at, offer) in offers.iter_mut().enumerate() {
            if [at, offer.1].iter().any(|&cluster| cluster == kept || cluster == gone) {
                *offer = clusters.offer(at);
            }
        }
    }
    let left: Vec<usize> = (0..n_clusters).filter(|&at| clusters.homes[at] == at).collect();
    for label in labels {
        *label = left.partition_point(|&at| at < clusters.homes[*label as usize]) as u32;
    }
}

impl Clusters {
    /// How far below a constant the SSE of a cluster is, given its sum's squared length.
    fn merit(&self, square: f64, weight: f64) -> f64 {
        if self.is_unit { square.abs().sqrt() } else { square / weight.max(f64::MIN_POSITIVE) }
    }

    /// The least cost of merging a cluster with another, and that other; infinite if it is gone.
    fn offer(&self, a: usize) -> (f64, usize) {
        let own = |at: usize| self.merit(self.products[at][at], self.weights[at]);
        let cost = |b: usize| {
            if a == b || self.homes[a] != a || self.homes[b] != b {
                return f64::INFINITY;
            }
            let square = self.products[a][a] + self.products[b][b] + 2.0 * self.products[a][b];
            // Huge weights can overflow, and some pair must still be chosen.
            (own(a) + own(b) - self.merit(square, self.weights[a] + self.weights[b])).min(f64::MAX)
        };
        let best = first_least((0..self.homes.len()).map(cost));
        (cost(best), best)
    }

    fn join(&mut self, kept: usize, gone: usize) {
        self.weights[kept] += self.weights[gone];
        let row = self.products[gone].clone();
        self.products[kept].iter_mut().zip(row).for_each(|(product, other)| *product += other);
        self.products.iter_mut().for_each(|row| row[kept] += row[gone]);
        self.homes.iter_mut().filter(|home| **home == gone).for_each(|home| *home = kept);
    }
}
