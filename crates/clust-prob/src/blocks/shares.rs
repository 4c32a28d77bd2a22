//! The rules by which a row is shared among clusters.

use clust_core::simd::{Eight, Vector};
use clust_core::{Random, with_vectors};
use serde::{Deserialize, Serialize};

use super::block::{BLOCK_ROWS, Block, Panel, TILE};
use super::scaled_distances;
use crate::mixture::Components;

/// A value for each row of a block.
type Line<V> = [V; BLOCK_ROWS / 8];

/// A share of a row below e^-70 of its largest is 0, which spares the work on it.
const NEGLIGIBLE: f64 = -70.0;
/// Squared distances stop here, so that a log density is finite however far the row.
const FARTHEST: f64 = 1e300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shares {
    /// All to the nearest of these centres.
    Nearest(Vec<f64>),
    /// The fuzzy memberships of these centres.
    Fuzzy(Vec<f64>),
    /// The components' probabilities.
    Mixture(Components),
    /// In proportion to uniform numbers from this seed.
    Random(u64),
    /// In proportion to a matrix that comes with the rows.
    Given,
}

impl Shares {
    /// Fills `block.shares`, and with an `m`, `block.raised`.
    pub(crate) fn fill(&self, block: &mut Block, k: usize, m: Option<f64>, given: &[f64]) {
        let (first, n_rows) = (block.rows.start, block.rows.len());
        match self {
            Self::Nearest(centres) => {
                scaled_distances(block, centres, None);
                let nearest = block.best(&vec![0.0; k]);
                with_vectors!(block.level, |zero| mark(zero, &nearest, &mut block.shares));
            }
            Self::Fuzzy(centres) => {
                scaled_distances(block, centres, None);
                let Block { level, shares, raised, .. } = block;
                raised.shape_like(k, shares);
                let m = m.unwrap_or(2.0);
                return with_vectors!(*level, |zero| memberships(zero, m, shares, raised));
            }
            Self::Mixture(components) => components.share(block),
            Self::Random(seed) => {
                let mut random = Random::new(Random::new(*seed).seed() ^ first as u64);
                let draws: Vec<f64> = (0..n_rows * k).map(|_| 1.0 - random.uniform()).collect();
                block.shares.load((&draws, k), n_rows, |at| at);
            }
            Self::Given => block.shares.load((given, k), n_rows, |at| first + at),
        }
        let Block { level, shares, raised, .. } = block;
        if matches!(self, Self::Random(_) | Self::Given) {
            with_vectors!(*level, |zero| _ = normalise(zero, shares));
        }
        if let Some(m) = m {
            raised.shape_like(k, shares);
            with_vectors!(*level, |zero| raise(zero, m, shares, raised));
        }
    }
}

impl Block {
    /// Each row's first cluster with the most of its constant less half its squared distance.
    pub(crate) fn best(&self, constants: &[f64]) -> Line<Eight> {
        with_vectors!(self.level, |zero| best(zero, constants, &self.shares))
    }

    /// Turns squared distances into probabilities, and fills the log densities.
    pub(crate) fn weigh(&mut self, constants: &[f64]) {
        let Self { level, shares, log_densities, .. } = self;
        log_densities.shape_like(1, shares);
        with_vectors!(*level, |zero| probabilities(zero, constants, shares, log_densities))
    }

    /// The weighted sum of the log densities.
    pub(crate) fn log_likelihood(&self) -> f64 {
        with_vectors!(self.level, |zero| {
            let mut total = zero;
            for (value, weight) in self.log_densities.line(0).iter().zip(self.weights.line(0)) {
                total = zero.load(value).mul_add(zero.load(weight), total);
            }
            total.sum()
        })
    }

    /// The sum of the rows' weights.
    pub(crate) fn weight(&self) -> f64 {
        let lanes = self.weights.line(0).iter();
        let total =
            lanes.fold([0.0; 8], |sums, lanes| std::array::from_fn(|at| sums[at] + lanes.0[at]));
        total.iter().sum()
    }

    /// The weighted sum of the squared shares, or of their squared changes `from` others.
    pub(crate) fn squares(&self, from: Option<&Panel>) -> f64 {
        with_vectors!(self.level, |zero| {
            let mut total = zero;
            for (group, weight) in self.weights.line(0).iter().enumerate() {
                let mut sum = zero;
                for line in 0..self.shares.n_lines() {
                    let mut share = zero.load(&self.shares.line(line)[group]);
                    if let Some(from) = from {
                        share = share - zero.load(&from.line(line)[group]);
                    }
                    sum = share.mul_add(share, sum);
                }
                total = sum.mul_add(zero.load(weight), total);
            }
            total.sum()
        })
    }
}

#[inline(always)]
fn log_density<V: Vector>(zero: V, constant: f64, squared: &Eight) -> V {
    zero.load(squared).min(zero.splat(FARTHEST)).mul_add(zero.splat(-0.5), zero.splat(constant))
}

#[inline(always)]
fn best<V: Vector>(zero: V, constants: &[f64], squared: &Panel) -> Line<Eight> {
    let mut clusters = [Eight::default(); _];
    for (group, out) in clusters.iter_mut().enumerate().take(squared.n_groups()) {
        let (mut top, mut best) = (zero.splat(f64::NEG_INFINITY), zero);
        for (cluster, &constant) in constants.iter().enumerate() {
            let value = log_density(zero, constant, &squared.line(cluster)[group]);
            best = top.if_below(value, zero.splat(cluster as f64), best);
            top = top.if_below(value, value, top);
        }
        *out = best.store();
    }
    clusters
}

#[inline(always)]
fn mark<V: Vector>(zero: V, clusters: &Line<Eight>, shares: &mut Panel) {
    let one = zero.splat(1.0);
    for cluster in 0..shares.n_lines() {
        for (share, own) in shares.line_mut(cluster).iter_mut().zip(clusters) {
            let apart = zero.load(own) - zero.splat(cluster as f64);
            *share = (apart * apart).if_below(one, one, zero).store();
        }
    }
}

/// Divides each row's shares by their sum, and returns the sums.
#[inline(always)]
fn normalise<V: Vector>(zero: V, shares: &mut Panel) -> Line<V> {
    let mut totals = [zero; _];
    for first in (0..shares.n_groups()).step_by(TILE) {
        let mut sums = [zero; TILE];
        for line in 0..shares.n_lines() {
            for (sum, share) in sums.iter_mut().zip(shares.tile::<TILE>(line, first)) {
                *sum = *sum + zero.load(share);
            }
        }
        totals[first..][..TILE].copy_from_slice(&sums);
        for sum in &mut sums {
            *sum = zero.splat(1.0) / *sum;
        }
        for line in 0..shares.n_lines() {
            for (share, factor) in shares.line_mut(line)[first..][..TILE].iter_mut().zip(sums) {
                *share = (zero.load(share) * factor).store();
            }
        }
    }
    totals
}

#[inline(always)]
fn probabilities<V: Vector>(zero: V, constants: &[f64], shares: &mut Panel, logs: &mut Panel) {
    let mut tops: Line<V> = [zero.splat(f64::NEG_INFINITY); _];
    for (cluster, &constant) in constants.iter().enumerate() {
        for (share, top) in shares.line_mut(cluster).iter_mut().zip(&mut tops) {
            let value = log_density(zero, constant, share);
            (*share, *top) = (value.store(), top.if_below(value, value, *top));
        }
    }
    for cluster in 0..constants.len() {
        for (share, &top) in shares.line_mut(cluster).iter_mut().zip(&tops) {
            let below = zero.load(share) - top;
            *share = below.if_below(zero.splat(NEGLIGIBLE), zero, below.exp()).store();
        }
    }
    let totals = normalise(zero, shares);
    for ((log, &top), total) in logs.line_mut(0).iter_mut().zip(&tops).zip(&totals) {
        *log = (top + total.ln()).store();
    }
}

#[inline(always)]
fn power<V: Vector>(base: V, exponent: f64) -> V {
    match exponent {
        1.0 => base,
        2.0 => base * base,
        0.5 => base.sqrt(),
        _ => (base.ln() * base.splat(exponent)).exp(),
    }
}

#[inline(always)]
fn raise<V: Vector>(zero: V, m: f64, shares: &Panel, raised: &mut Panel) {
    for line in 0..shares.n_lines() {
        for (raised, share) in raised.line_mut(line).iter_mut().zip(shares.line(line)) {
            *raised = power(zero.load(share), m).store();
        }
    }
}

/// With q the least squared distance over a centre's own, its membership u is q^(1/(m-1)) over
/// the row's sum S of those. So nothing overflows, and u^m is u q / S^(m-1), with no second power.
#[inline(always)]
fn memberships<V: Vector>(zero: V, m: f64, shares: &mut Panel, raised: &mut Panel) {
    let (one, exponent) = (zero.splat(1.0), (m - 1.0).recip());
    let mut leasts: Line<V> = [zero.splat(f64::INFINITY); _];
    for line in 0..shares.n_lines() {
        for (least, squared) in leasts.iter_mut().zip(shares.line(line)) {
            *least = zero.load(squared).min(*least);
        }
    }
    // Two loops, since short chains of steps overlap better than one long chain.
    for line in 0..shares.n_lines() {
        let (shares, ratios) = (shares.line_mut(line), raised.line_mut(line));
        for ((ratio, squared), &least) in ratios.iter_mut().zip(&*shares).zip(&leasts) {
            let squared = zero.load(squared);
            *ratio = least.if_below(squared, least / squared, one).store();
        }
        for (share, ratio) in shares.iter_mut().zip(&*ratios) {
            *share = power(zero.load(ratio), exponent).store();
        }
    }
    let mut factors = normalise(zero, shares);
    for factor in &mut factors[..shares.n_groups()] {
        *factor = power(one / *factor, m - 1.0);
    }
    for line in 0..shares.n_lines() {
        let pairs = raised.line_mut(line).iter_mut().zip(shares.line(line));
        for ((raised, share), &factor) in pairs.zip(&factors) {
            *raised = (zero.load(raised) * zero.load(share) * factor).store();
        }
    }
}
