//! What is known of the rows while close pairs stream by: which are core, and which are joined.
//!
//! Everything here is by position in the tree, and only moves one way: a row turns core and
//! sets merge. A thread that sees an old value therefore does spare work, but no wrong work.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64};
use std::sync::{Mutex, PoisonError};

use clust_core::kernel::{BLOCK, lanes_of};
use clust_core::neighbours::{ClosePairs, PairVisitor, Tile};

use super::sets::SharedSets;

/// In place of a member of a node's one set: it has no core rows, or they may be in several sets.
const NO_CORE: u32 = u32::MAX;
const MIXED: u32 = u32::MAX - 1;

/// The most [`Pending`] entries for each row. Past that, further passes cost less memory.
const PENDING_PER_ROW: usize = 32;

/// Weights are counted in this many parts of `min_samples`, rounded up, so that sums
/// are the same in any order and ten tenths make one.
const PARTS: f64 = (1_u64 << 48) as f64;

/// A further condition on two close rows for them to be joined.
pub(crate) type Condition<'a> = &'a (dyn Fn(usize, usize) -> bool + Sync);

/// Close pairs of which an end was not yet core when they were seen.
pub(super) struct Pending {
    pub(super) target: u32,
    pub(super) first_row: u32,
    pub(super) rows: u64,
}

pub(super) struct Graph<'a> {
    pairs: &'a ClosePairs<'a>,
    condition: Option<Condition<'a>>,
    /// Empty if every row weighs 1.
    weights: Vec<i64>,
    /// The weight that each row lacks to be core.
    lacking: Vec<AtomicI64>,
    /// A leaf's rows that are not core; above a leaf, not 0 if there may be any.
    sparse: Vec<AtomicU64>,
    /// For each node, a member of the one set that holds all its core rows.
    joined: Vec<AtomicU32>,
    sets: SharedSets,
    pending: Mutex<Vec<Pending>>,
    has_overflowed: AtomicBool,
    counts: bool,
    links: bool,
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        pairs: &'a ClosePairs<'a>,
        min_samples: usize,
        weights: Option<&[f64]>,
        condition: Option<Condition<'a>>,
    ) -> Self {
        let rows = pairs.rows();
        let need = weights.map_or(min_samples.min(rows.len() + 1) as i64, |_| PARTS as i64);
        let parts = |weight: f64| ((weight / min_samples as f64).min(1.0) * PARTS).ceil() as i64;
        let weights: Vec<i64> = weights
            .map(|weights| rows.iter().map(|&row| parts(weights[row as usize])).collect())
            .unwrap_or_default();
        let lacks = |at: usize| need - weights.get(at).unwrap_or(&1);
        let sparse = |node: usize| {
            let leaf = pairs.positions(node).take(BLOCK).enumerate();
            leaf.fold(0, |mask, (lane, at)| mask | u64::from(lacks(at) > 0) << lane)
        };
        Self {
            lacking: (0..rows.len()).map(|at| lacks(at).into()).collect(),
            sparse: (0..pairs.n_nodes()).map(|node| sparse(node).into()).collect(),
            joined: (0..pairs.n_nodes()).map(|_| MIXED.into()).collect(),
            sets: SharedSets::new(rows.len()),
            pending: Mutex::default(),
            has_overflowed: false.into(),
            counts: false,
            links: false,
            pairs,
            condition,
            weights,
        }
    }

    /// Sets what the next visit does: count neighbours, link core rows, or both.
    pub(super) fn begin(&mut self, counts: bool, links: bool) {
        (self.counts, self.links) = (counts, links);
        (0..self.pairs.n_nodes()).rev().for_each(|node| self.revise(node));
    }

    /// After a visit that did both, finishes the links, and returns the pairs that may hold
    /// a border row; `None` if there were too many to keep.
    pub(super) fn resolve_pending(&mut self) -> Option<Vec<Pending>> {
        let pending =
            std::mem::take(self.pending.get_mut().unwrap_or_else(PoisonError::into_inner));
        if *self.has_overflowed.get_mut() {
            return None;
        }
        for pair in pending.iter().filter(|pair| self.is_core(pair.target)) {
            for row in lanes_of(pair.rows).map(|lane| pair.first_row + lane as u32) {
                if self.is_core(row) {
                    self.sets.join(row, pair.target);
                }
            }
        }
        Some(pending)
    }

    /// Whether each position is core, and its set's lowest position.
    pub(super) fn into_parts(self) -> (Vec<bool>, Vec<u32>) {
        let is_core = (0..self.lacking.len() as u32).map(|at| self.is_core(at)).collect();
        (is_core, self.sets.into_roots())
    }

    fn is_core(&self, position: u32) -> bool {
        self.lacking[position as usize].load(Relaxed) <= 0
    }

    #[inline]
    fn sparse(&self, node: usize) -> u64 {
        self.sparse[node].load(Relaxed)
    }

    #[inline]
    fn all(&self, leaf: usize) -> u64 {
        u64::MAX >> (BLOCK - self.pairs.positions(leaf).len())
    }

    #[inline]
    fn core(&self, leaf: usize) -> u64 {
        self.all(leaf) & !self.sparse(leaf)
    }

    #[inline]
    fn first(&self, leaf: usize) -> u32 {
        self.pairs.positions(leaf).start as u32
    }

    /// Credits each of `close`'s pairs to whichever of its ends is not core.
    #[inline]
    fn count(&self, leaves: [usize; 2], sparse: [u64; 2], close: &[u64]) {
        let firsts = leaves.map(|leaf| self.first(leaf) as usize);
        let weight = |side: usize, lane| self.weights.get(firsts[side] + lane).map_or(1, |&w| w);
        let (mut gains, mut gainers) = ([[0; BLOCK]; 2], [0; 2]);
        for target in lanes_of(non_empty(close)) {
            let (rows, own) = (close[target], weight(1, target));
            lanes_of(rows & sparse[0]).for_each(|lane| gains[0][lane] += own);
            gains[1][target] = match self.weights.is_empty() {
                true => rows.count_ones().into(),
                false => lanes_of(rows).map(|lane| weight(0, lane)).sum(),
            };
            gainers = [gainers[0] | rows, gainers[1] | 1 << target];
        }
        for side in 0..2 {
            let mut turned = 0;
            for lane in lanes_of(gainers[side] & sparse[side]) {
                let gain = gains[side][lane];
                let lacked = self.lacking[firsts[side] + lane].fetch_sub(gain, Relaxed);
                turned |= u64::from(lacked <= gain) << lane;
            }
            if turned != 0 {
                self.sparse[leaves[side]].fetch_and(!turned, Relaxed);
            }
        }
    }

    /// Joins the core targets of a tile to the core rows among their `candidates`.
    #[inline]
    fn link(&self, tile: &Tile<'_>, candidates: &[u64], core: [u64; 2]) {
        let [first_row, first_target] = tile.leaves.map(|leaf| self.first(leaf));
        // Some rows that are known to be in one set, and a member of it. One close pair
        // stands for all of them.
        let (mut known, mut member) = match self.joined[tile.leaves[0]].load(Relaxed) {
            MIXED | NO_CORE => (0, first_row),
            member => (core[0], member),
        };
        for at in lanes_of(core[1] & non_empty(candidates)) {
            let (target, mut rows) = (first_target + at as u32, candidates[at] & core[0]);
            let mut root = self.sets.find(target);
            while rows != 0 {
                let is_known = rows & known != 0;
                let lane = if is_known { rows & known } else { rows }.trailing_zeros();
                let row = first_row + lane;
                rows &= !(1 << lane);
                if self.sets.find(row) != root {
                    if tile.confirm(at, 1 << lane) == 0 || !self.allows(row, target) {
                        continue;
                    }
                    root = self.sets.join(row, root);
                }
                if !is_known && self.sets.find(member) != root {
                    (known, member) = (0, root);
                }
                known |= 1 << lane;
                rows &= !known;
            }
        }
    }

    #[inline]
    fn allows(&self, a: u32, b: u32) -> bool {
        let row = |position: u32| self.pairs.rows()[position as usize] as usize;
        self.condition.is_none_or(|allows| allows(row(a.min(b)), row(a.max(b))))
    }

    /// Keeps those of `close`'s pairs that are not between `core` rows.
    fn keep(&self, leaves: [usize; 2], core: [u64; 2], close: &[u64]) {
        let [first_row, first_target] = leaves.map(|leaf| self.first(leaf));
        let entry = |at: usize| {
            let rows = if core[1] >> at & 1 == 1 { close[at] & !core[0] } else { close[at] };
            (rows != 0).then_some(Pending { target: first_target + at as u32, first_row, rows })
        };
        let mut entries = lanes_of(non_empty(close)).filter_map(entry).peekable();
        if entries.peek().is_some() && !self.has_overflowed.load(Relaxed) {
            let mut pending = self.pending.lock().unwrap_or_else(PoisonError::into_inner);
            pending.extend(entries);
            if pending.len() > PENDING_PER_ROW * self.lacking.len() {
                self.has_overflowed.store(true, Relaxed);
            }
        }
    }
}

/// A bit for each mask that is not 0.
#[inline]
pub(super) fn non_empty(masks: &[u64]) -> u64 {
    masks.iter().enumerate().fold(0, |bits, (at, &mask)| bits | u64::from(mask != 0) << at)
}

impl PairVisitor for Graph<'_> {
    fn is_settled(&self, node: usize) -> bool {
        if self.links { self.joined[node].load(Relaxed) != MIXED } else { self.sparse(node) == 0 }
    }

    fn wants(&self, a: usize, b: usize) -> bool {
        let may_link = || match [a, b].map(|node| self.joined[node].load(Relaxed)) {
            [NO_CORE, _] | [_, NO_CORE] => false,
            [MIXED, _] | [_, MIXED] => true,
            [a, b] => !self.sets.are_joined(a, b),
        };
        (self.counts && self.sparse(a) | self.sparse(b) != 0) || (self.links && may_link())
    }

    fn wanted_rows(&self, leaf: usize, node: usize) -> u64 {
        if self.counts && (self.links || self.sparse(node) != 0) {
            return if self.wants(leaf, node) { self.all(leaf) } else { 0 };
        }
        if self.counts {
            return self.sparse(leaf);
        }
        match [leaf, node].map(|node| self.joined[node].load(Relaxed)) {
            [MIXED, member] if member < MIXED => {
                let (root, first) = (self.sets.find(member), self.first(leaf));
                let is_apart = |lane: &usize| self.sets.find(first + *lane as u32) != root;
                lanes_of(self.core(leaf)).filter(is_apart).fold(0, |mask, lane| mask | 1 << lane)
            }
            _ if self.wants(leaf, node) => self.core(leaf),
            _ => 0,
        }
    }

    fn meet(&self, tile: &Tile<'_>) {
        let (leaves, len) = (tile.leaves, tile.candidates.len());
        let (mut close, mut candidates) = ([0; BLOCK], [0; BLOCK]);
        let (close, candidates) = (&mut close[..len], &mut candidates[..len]);
        candidates.copy_from_slice(tile.candidates);
        let sparse = leaves.map(|leaf| self.sparse(leaf));
        if self.counts && sparse != [0; 2] {
            for (at, (close, rows)) in close.iter_mut().zip(&mut *candidates).enumerate() {
                let asked = if sparse[1] >> at & 1 == 1 { *rows } else { *rows & sparse[0] };
                *close = tile.confirm(at, asked);
                *rows ^= asked ^ *close;
            }
            self.count(leaves, sparse, close);
        }
        if self.links {
            let core = leaves.map(|leaf| self.core(leaf));
            self.link(tile, candidates, core);
            if self.counts {
                self.keep(leaves, core, close);
            }
            leaves.into_iter().for_each(|leaf| self.revise(leaf));
        }
    }

    fn revise(&self, node: usize) {
        let children = self.pairs.children(node);
        if let Some([a, b]) = children {
            self.sparse[node].store(self.sparse(a) | self.sparse(b), Relaxed);
        }
        // While rows may yet turn core, their node cannot be in one set for good.
        let is_open = self.counts && self.sparse(node) != 0;
        if !self.links || is_open || self.joined[node].load(Relaxed) != MIXED {
            return;
        }
        let member = match children.map(|halves| halves.map(|half| self.joined[half].load(Relaxed)))
        {
            Some([NO_CORE, member] | [member, NO_CORE]) => member,
            Some([a, b]) if a != MIXED && b != MIXED && self.sets.are_joined(a, b) => a,
            Some(_) => MIXED,
            None => {
                let first = self.first(node);
                let mut roots =
                    lanes_of(self.core(node)).map(|lane| self.sets.find(first + lane as u32));
                let first = roots.next().unwrap_or(NO_CORE);
                if roots.all(|root| root == first) { first } else { MIXED }
            }
        };
        self.joined[node].store(member, Relaxed);
    }
}
