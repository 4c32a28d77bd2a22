//! Bounds that let a group of nearby rows skip centres as these move.
//!
//! A centre's *slack* is a lower bound, over the group's rows, on how much
//! farther it is than the row's nearest centre. This is Elkan's (2003) use of
//! the triangle inequality, but kept for a group, so that what is left to
//! compute is still whole tiles and the bounds take less room than the rows.

use super::nearest::{Scratch, Search};
use super::pack::Block;
use super::tile::{Strip, each, load, strips};
use crate::simd::Lanes;

/// Covers the rounding of the few `f32` operations on a bound.
const SAFETY: f32 = 1e-5;

/// How far each centre has moved, in packed units, rounded up.
pub(super) fn drifts(search: &Search<'_>, before: &[f64]) -> Vec<f32> {
    let width = search.rows.n_columns();
    let pairs = search.centres.chunks_exact(width).zip(before.chunks_exact(width));
    let drift = |(now, before)| {
        let squared = super::squared_distance(now, before);
        let drift = (squared.sqrt() * search.frame.scale) as f32;
        if squared > 0.0 { drift.max(f32::MIN_POSITIVE) * (1.0 + SAFETY) } else { 0.0 }
    };
    pairs.map(drift).collect()
}

/// Lowers a group's slack by the centres' `drifts`, and lists those that may now be nearest.
#[inline(always)]
pub(super) fn candidates<S: Lanes>(
    simd: S,
    slack: &mut [f32],
    drifts: &[f32],
    list: &mut Vec<u32>,
) {
    // Every row's nearest centre is among those without slack. Drifts order as their bits do.
    let mut own = 0;
    for (&slack, &drift) in slack.iter().zip(drifts) {
        own = own.max(if slack <= 0.0 { drift.to_bits() } else { 0 });
    }
    for (slack, drift) in slack.iter_mut().zip(drifts) {
        *slack = *slack * (1.0 - 2.0 * f32::EPSILON) - (drift + f32::from_bits(own));
    }
    list.clear();
    let (vectors, rest) = S::as_simd_f32s(slack);
    for (first, &slack) in (0..).step_by(S::F32_LANES).zip(vectors) {
        for lane in super::lanes_of(simd.at_most_bits(slack, simd.splat_f32s(0.0))) {
            list.push(first + lane as u32);
        }
    }
    let numbered = ((slack.len() - rest.len()) as u32..).zip(rest);
    list.extend(numbered.filter(|&(_, &slack)| slack <= 0.0).map(|(centre, _)| centre));
}

/// Gathers, block by block, what is needed to renew a group's slack.
pub(super) struct Gaps<S: Lanes> {
    /// For each listed centre, the least excess of its score over a row's ceiling.
    least: Vec<S::f32s>,
    /// At least each row's squared distance to its nearest centre.
    radius: S::f32s,
    roots: Vec<f32>,
}

impl<S: Lanes> Gaps<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { least: Vec::new(), radius: simd.splat_f32s(0.0), roots: Vec::new() }
    }

    #[inline(always)]
    pub fn start(&mut self, simd: S, list: &[u32]) {
        self.least.clear();
        self.least.resize(list.len(), simd.splat_f32s(f32::INFINITY));
        self.radius = simd.splat_f32s(0.0);
    }

    /// Takes in the block that has just been searched.
    #[inline(always)]
    pub fn add(&mut self, simd: S, block: Block<'_>, scratch: &Scratch) {
        for strip in strips::<S>() {
            let ceilings: Strip<S::f32s> = load(&scratch.ceilings, strip);
            let lengths: Strip<S::f32s> = load(block.lengths, strip);
            for v in 0..ceilings.len() {
                let squared = simd.mul_add_e_f32s(lengths[v], lengths[v], ceilings[v]);
                self.radius = simd.max_f32s(self.radius, squared);
            }
            for (least, line) in self.least.iter_mut().zip(scratch.scores.lines::<f32>()) {
                let scores: Strip<S::f32s> = load(line, strip);
                let [a, b, c, d] = each!(|v| simd.sub_f32s(scores[v], ceilings[v]));
                let gap = simd.min_f32s(simd.min_f32s(a, b), simd.min_f32s(c, d));
                *least = simd.min_f32s(*least, gap);
            }
        }
    }

    /// Renews the slack of the listed centres.
    #[inline(always)]
    pub fn finish(&mut self, simd: S, search: &Search<'_>, list: &[u32], slack: &mut [f32]) {
        let squared_radius = simd.reduce_max_f32s(self.radius) * (1.0 + SAFETY);
        let radius = squared_radius.sqrt();
        let sure = (1.0 - SAFETY) / (1.0 + search.frame.bound.growth());
        self.roots.clear();
        for &least in &self.least {
            self.roots.push(simd.reduce_min_f32s(least));
        }
        // A gap in squared distance is worth least to the row farthest from its centre.
        for root in &mut self.roots {
            let gap = if *root > 0.0 { *root * sure } else { 0.0 };
            *root = (squared_radius + gap).sqrt() * (1.0 - SAFETY) - radius;
        }
        for (&centre, &root) in list.iter().zip(&self.roots) {
            slack[centre as usize] = root;
        }
    }
}
