//! Hartigan's method: moving one row at a time, counting how both centres shift.
//!
//! A short text is often the only one in its cluster with some term, and so holds
//! its own centre near. That stops Lloyd early, at a poor result; this does not.

use clust_core::simd::Vector;
use clust_core::{Control, Error, with_vectors};

use super::SparseSpace;
use super::centres::{Centres, LANES, Line, PerCentre, lowest};
use crate::KMeansMetric;

/// A smaller share of the terms in a gain may be rounding.
const LEAST_GAIN: f64 = 1e-10;

struct Clusters<'a> {
    space: &'a SparseSpace<'a>,
    sums: &'a mut Centres,
    weights: Vec<Line>,
    /// Infinite in spare lanes, which no row then joins.
    barriers: Vec<Line>,
    counts: Vec<usize>,
}

/// Improves `labels` until a pass gains at most `rest`. `sums` is scratch space.
pub(super) fn transfer(
    space: &SparseSpace<'_>,
    labels: &mut [u32],
    sums: &mut Centres,
    max_iter: usize,
    rest: f64,
    progress: &Control,
) -> Result<(), Error> {
    let (mut weights, mut counts) = (vec![Line::default(); sums.width], vec![0; sums.k]);
    let mut barriers = vec![Line([f64::INFINITY; LANES]); sums.width];
    for (cluster, weight) in space.add_up(labels, sums).into_iter().enumerate() {
        (*weights.at_mut(cluster), *barriers.at_mut(cluster)) = (weight, 0.0);
    }
    let counted = labels.iter().zip(&space.weights).filter(|(_, weight)| **weight > 0.0);
    counted.for_each(|(&label, _)| counts[label as usize] += 1);
    let mut clusters = Clusters { space, sums, weights, barriers, counts };
    let mut scratch = vec![Line::default(); 2 * clusters.sums.width];
    for pass in 0..max_iter {
        let mut gain = 0.0;
        for (first, labels) in (0..).step_by(4096).zip(labels.chunks_mut(4096)) {
            progress.report("refining", pass, max_iter)?;
            with_vectors!(
                space.control.level(),
                |zero| for (row, label) in (first..).zip(labels) {
                    gain += clusters.offer(zero, row, label, &mut scratch);
                }
            );
        }
        if gain <= rest {
            break;
        }
    }
    Ok(())
}

impl Clusters<'_> {
    /// Writes what joining each cluster costs.
    #[inline(always)]
    fn price(&self, dots: &[Line], costs: &mut [Line], cost: impl Fn((f64, f64, f64)) -> f64) {
        let clusters = self.weights.iter().zip(&self.sums.squares).zip(&self.barriers);
        for ((costs, dots), ((totals, squares), barriers)) in
            costs.iter_mut().zip(dots).zip(clusters)
        {
            let mut found = *barriers;
            for lane in 0..LANES {
                found.0[lane] += cost((totals.0[lane], squares.0[lane], dots.0[lane]));
            }
            *costs = found;
        }
    }

    /// Moves a row to where it costs least, and returns the gain.
    #[inline(always)]
    fn offer<V: Vector>(
        &mut self,
        zero: V,
        row: usize,
        label: &mut u32,
        scratch: &mut [Line],
    ) -> f64 {
        let (space, own) = (self.space, *label as usize);
        let (entries, squared, weight) =
            (space.rows.row(row), space.squares[row], space.weights[row]);
        if weight == 0.0 || self.counts[own] == 1 {
            return 0.0;
        }
        let (dots, costs) = scratch.split_at_mut(self.sums.width);
        self.sums.dots(zero, entries, dots);
        let is_unit = space.metric() == KMeansMetric::Cosine;
        match is_unit {
            true => self.price(dots, costs, |cluster| cosine_cost(cluster, weight, squared)),
            false => self.price(dots, costs, |cluster| euclidean_cost(cluster, weight, squared)),
        }
        *costs.at_mut(own) = f64::INFINITY;
        let cost = lowest(zero, costs);
        let cluster = (self.weights.at(own), self.sums.squares.at(own), dots.at(own));
        let saving = -if is_unit { cosine_cost } else { euclidean_cost }(cluster, -weight, squared);
        if !(saving.is_finite() && saving - cost > LEAST_GAIN * weight * squared) {
            return 0.0;
        }
        let best = (0..self.sums.k).position(|cluster| costs.at(cluster) == cost).unwrap_or(own);
        for (cluster, weight) in [(own, -weight), (best, weight)] {
            self.sums.add(cluster, weight, entries);
            *self.sums.squares.at_mut(cluster) +=
                weight * (2.0 * dots.at(cluster) + weight * squared);
            *self.weights.at_mut(cluster) += weight;
        }
        (self.counts[own], self.counts[best]) = (self.counts[own] - 1, self.counts[best] + 1);
        *label = best as u32;
        saving - cost
    }
}

/// The rise in SSE when a row of this weight and squared length joins a cluster, which is given
/// by its weight, its sum's squared length, and that sum's dot product with the row.
#[inline(always)]
fn euclidean_cost((total, square, dot): (f64, f64, f64), weight: f64, squared: f64) -> f64 {
    let spread = total * (total * squared - 2.0 * dot) + square;
    // Joining an empty cluster costs nothing.
    weight * spread / (total * (total + weight) + f64::MIN_POSITIVE)
}

/// Likewise on the sphere, where the SSE is twice the weight less twice the sums' lengths.
#[inline(always)]
fn cosine_cost((_, square, dot): (f64, f64, f64), weight: f64, squared: f64) -> f64 {
    let joined = square + weight * (2.0 * dot + weight * squared);
    2.0 * (weight + square.abs().sqrt() - joined.abs().sqrt())
}
