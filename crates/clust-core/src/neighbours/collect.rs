//! What a search keeps of the targets that it meets.

use std::collections::BinaryHeap;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Neighbour;
use crate::distance::tile::{Line, WIDTH, lesser};
use crate::simd::{Eight, Lanes};

/// Up to this many neighbours, shifting sorted lists with vectors beats a heap for each row.
const MAX_SORTED: usize = 64;

/// Above every target, yet small enough for sums of targets to be exact.
const NO_TARGET: f64 = (1_u64 << 32) as f64;

/// What a search looks for.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    Nearest(usize),
    /// Every target with at most this key.
    Within(f64),
}

/// The findings for a block of rows, one row a lane. Targets are held as `f64`, which
/// is exact, so that one mask serves keys and targets alike.
pub(super) struct Collector {
    goal: Goal,
    /// The key and target that a newcomer must be less than.
    limits: [Line; 2],
    /// For a small k, the keys and targets of each rank.
    ranks: Vec<[Line; 2]>,
    /// For a large k.
    heaps: Vec<Best>,
    /// For a radius. The distances are still keys.
    found: Vec<Vec<Neighbour>>,
}

impl Collector {
    pub(super) fn new(goal: Goal) -> Self {
        let (mut ranks, mut heaps, mut found) = (Vec::new(), Vec::new(), Vec::new());
        match goal {
            Goal::Nearest(k) if k <= MAX_SORTED => ranks.resize(k, [[0.0; WIDTH]; 2]),
            Goal::Nearest(k) => heaps.resize(WIDTH, Best::new(k)),
            Goal::Within(_) => found.resize(WIDTH, Vec::new()),
        }
        Self { goal, limits: [[0.0; WIDTH]; 2], ranks, heaps, found }
    }

    /// Starts afresh for `n_rows`; the other lanes then want nothing.
    pub(super) fn reset(&mut self, n_rows: usize) {
        self.limits = [[-1.0; WIDTH], [NO_TARGET; WIDTH]];
        self.limits[0][..n_rows].fill(match self.goal {
            Goal::Nearest(_) => f64::INFINITY,
            Goal::Within(key) => key,
        });
        self.ranks.fill(self.limits);
        self.found.iter_mut().for_each(Vec::clear);
    }

    /// Each lane's greatest key that may still be wanted.
    #[inline(always)]
    pub(super) fn limits(&self) -> &Line {
        &self.limits[0]
    }

    /// The bits of the least of `keys` that would be wanted with `target`, or `u64::MAX`.
    #[inline(always)]
    pub(super) fn least_wanted(&self, keys: &Line, target: u32) -> u64 {
        let ([limits, targets], target) = (&self.limits, f64::from(target));
        // Floats, since only AVX-512 has the minimum of 64-bit integers.
        let mut least = [f64::INFINITY; 8];
        for first in (0..WIDTH).step_by(8) {
            for (lane, least) in (first..).zip(&mut least) {
                let is_tie_won = (keys[lane] == limits[lane]) & (target < targets[lane]);
                let is_wanted = (keys[lane] < limits[lane]) | is_tie_won;
                *least = lesser(*least, if is_wanted { keys[lane] } else { f64::INFINITY });
            }
        }
        let least = Eight(least).least();
        if least < f64::INFINITY { least.to_bits() } else { u64::MAX }
    }

    /// Offers `target` to every row, at that row's key.
    #[inline(always)]
    pub(super) fn offer<S: Lanes>(&mut self, simd: S, keys: &Line, target: u32) {
        let (vectors, limits) = (cast_slice::<_, S::f64s>(keys), cast_slice(&self.limits[0]));
        let mut is_close = simd.less_than_or_equal_f64s(vectors[0], limits[0]);
        for at in 1..WIDTH / S::F64_LANES {
            is_close =
                simd.or_m64s(is_close, simd.less_than_or_equal_f64s(vectors[at], limits[at]));
        }
        if simd.first_true_m64s(is_close) == S::F64_LANES {
            return;
        }
        if self.ranks.is_empty() {
            self.offer_by_lane(keys, target);
        } else {
            self.insert(simd, keys, target);
        }
    }

    /// Carries the newcomer down the ranks, swapping it for each pair that it is less than.
    #[inline(always)]
    fn insert<S: Lanes>(&mut self, simd: S, keys: &Line, target: u32) {
        // With narrow vectors, it pays to pass over the lanes that keep what they have.
        let n_lanes = if S::F64_LANES >= 8 { WIDTH } else { 8 };
        let (new_keys, limits) = (cast_slice::<_, S::f64s>(keys), cast_slice(&self.limits[0]));
        let mut close = 0;
        for at in 0..WIDTH / S::F64_LANES {
            close |= simd.doubles_at_most_bits(new_keys[at], limits[at]) << (at * S::F64_LANES);
        }
        for first in (0..WIDTH).step_by(n_lanes) {
            if close >> first & ((1 << n_lanes) - 1) != 0 {
                self.carry(simd, keys, target, first / S::F64_LANES, n_lanes / S::F64_LANES);
            }
        }
        self.limits = self.ranks[self.ranks.len() - 1];
    }

    /// [`Self::insert`] in `len` vectors from the `first`.
    #[inline(always)]
    fn carry<S: Lanes>(&mut self, simd: S, keys: &Line, target: u32, first: usize, len: usize) {
        let (mut new_keys, mut new_targets) =
            ([simd.splat_f64s(0.0); 8], [simd.splat_f64s(target.into()); 8]);
        for (at, &key) in cast_slice::<_, S::f64s>(keys)[first..][..len].iter().enumerate() {
            // NaN, which no row wants, becomes the greatest pair.
            let is_number = simd.equal_f64s(key, key);
            new_keys[at] = simd.select_f64s(is_number, key, simd.splat_f64s(f64::INFINITY));
            new_targets[at] =
                simd.select_f64s(is_number, new_targets[at], simd.splat_f64s(NO_TARGET));
        }
        for rank in &mut self.ranks {
            let [keys, targets] =
                rank.each_mut().map(|line| &mut cast_slice_mut::<_, S::f64s>(line)[first..][..len]);
            for at in 0..len {
                let (key, target, new_key, new_target) =
                    (keys[at], targets[at], new_keys[at], new_targets[at]);
                let is_tie_won = simd.and_m64s(
                    simd.equal_f64s(new_key, key),
                    simd.less_than_f64s(new_target, target),
                );
                let is_less = simd.or_m64s(simd.less_than_f64s(new_key, key), is_tie_won);
                new_keys[at] = simd.select_f64s(is_less, key, new_key);
                new_targets[at] = simd.select_f64s(is_less, target, new_target);
                // Selections would become masked stores, which are very slow on AMD before Zen 4.
                keys[at] = simd.min_f64s(new_key, key);
                targets[at] = simd.sub_f64s(simd.add_f64s(target, new_target), new_targets[at]);
            }
        }
    }

    #[inline(always)]
    fn offer_by_lane(&mut self, keys: &Line, target: u32) {
        let close = (0..WIDTH)
            .fold(0, |mask, lane| mask | u32::from(keys[lane] <= self.limits[0][lane]) << lane);
        for lane in crate::kernel::lanes_of(close.into()) {
            if let Some(best) = self.heaps.get_mut(lane) {
                best.offer(keys[lane], target);
                let limit = best.limit();
                (self.limits[0][lane], self.limits[1][lane]) = (limit.0, limit.1.into());
            } else {
                self.found[lane].push(Neighbour { target: target as usize, distance: keys[lane] });
            }
        }
    }

    /// Writes out one row's nearest, least first.
    pub(super) fn drain_into(&mut self, lane: usize, keys: &mut [f64], targets: &mut [u32]) {
        if let Some(best) = self.heaps.get_mut(lane) {
            best.drain_into(keys, targets);
        }
        for ((key, target), rank) in keys.iter_mut().zip(targets).zip(&self.ranks) {
            (*key, *target) = (rank[0][lane], rank[1][lane] as u32);
        }
    }

    /// One row's targets within the radius, with keys for distances.
    pub(super) fn found(&mut self, lane: usize) -> &mut Vec<Neighbour> {
        &mut self.found[lane]
    }
}

/// The `k` least pairs of key and target seen so far.
#[derive(Clone)]
pub(super) struct Best {
    k: usize,
    /// Keys are not negative, so they order as their bits do.
    heap: BinaryHeap<(u64, u32)>,
}

impl Best {
    pub(super) fn new(k: usize) -> Self {
        Self { k, heap: BinaryHeap::with_capacity(k) }
    }

    /// The pair that a newcomer must be less than.
    #[inline(always)]
    pub(super) fn limit(&self) -> (f64, u32) {
        match self.heap.peek() {
            Some(&(bits, target)) if self.heap.len() == self.k => (f64::from_bits(bits), target),
            _ => (f64::INFINITY, u32::MAX),
        }
    }

    #[inline]
    pub(super) fn offer(&mut self, key: f64, target: u32) {
        let pair = (key.abs().to_bits(), target);
        if self.heap.len() < self.k {
            self.heap.push(pair);
        } else if let Some(mut worst) = self.heap.peek_mut().filter(|worst| pair < **worst) {
            *worst = pair;
        }
    }

    /// Writes the pairs out, least first, and forgets them.
    pub(super) fn drain_into(&mut self, keys: &mut [f64], targets: &mut [u32]) {
        let mut pairs = std::mem::take(&mut self.heap).into_vec();
        pairs.sort_unstable();
        for ((key, target), pair) in keys.iter_mut().zip(targets).zip(pairs.drain(..)) {
            (*key, *target) = (f64::from_bits(pair.0), pair.1);
        }
        self.heap = pairs.into();
    }
}
