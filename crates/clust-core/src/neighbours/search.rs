//! One walk of the box tree for a few close rows, one row a lane.
//!
//! Nodes are opened nearest first, and dropped once no row can gain from them. A node
//! whose bound only ties a row's k-th key is dropped too unless it holds a lower
//! index, so duplicates and lattices cost no more than other data.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::collect::{Collector, Goal};
use super::filter::Filter;
use super::tree::BoxTree;
use crate::distance::tile::{GROUP, Line, WIDTH, squares};
use crate::kernel::{BLOCK, lanes_of};
use crate::simd::{Kernel, Lanes};
use crate::{Control, Error};

/// With a filter, smaller nodes cost less to scan than to bound.
pub(crate) const FILTERED_LEAF: usize = 4 * BLOCK;

/// A pair that is measured alone costs about as much as this many in a tile.
pub(crate) const PAIR_COST: u32 = 12;

/// The state of a search, which is reused from one set of rows to the next.
pub(crate) struct Search<'a> {
    tree: &'a BoxTree,
    filter: Option<&'a Filter<'a>>,
    control: &'a Control,
    /// One band of rows, or with a filter enough for a block of the kernel.
    bands: Vec<Band>,
    /// The least wanted bound, the least index, the node, and where its bounds start.
    queue: BinaryHeap<Reverse<(u64, u32, u32, u32)>>,
    bounds: Vec<Line>,
}

struct Band {
    block: Vec<Line>,
    collector: Collector,
}

/// Rows to search for.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    /// Their coordinates, row by row.
    pub(crate) values: &'a [f64],
    /// The position of the first among all rows.
    pub(crate) start: usize,
    /// Whether the tree has these very rows at that position.
    pub(crate) is_in_tree: bool,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        tree: &'a BoxTree,
        filter: Option<&'a Filter<'a>>,
        goal: Goal,
        control: &'a Control,
    ) -> Self {
        let band = |_| Band {
            block: vec![[0.0; WIDTH]; tree.space.n_columns],
            collector: Collector::new(goal),
        };
        let bands = (0..if filter.is_some() { BLOCK / WIDTH } else { 1 }).map(band).collect();
        Self { tree, filter, control, bands, queue: BinaryHeap::new(), bounds: Vec::new() }
    }

    /// The most rows in a query.
    pub(crate) fn capacity(&self) -> usize {
        self.bands.len() * WIDTH
    }

    pub(crate) fn run(&mut self, query: Query<'_>) -> Result<(), Error> {
        struct Walk<'s, 'a>(&'s mut Search<'a>, Query<'s>);
        impl Kernel for Walk<'_, '_> {
            type Output = Result<(), Error>;
            #[inline(always)]
            fn run<S: Lanes>(self, simd: S) -> Self::Output {
                self.0.walk(simd, self.1)
            }
        }
        let width = self.tree.space.n_columns;
        let mut parts = query.values.chunks(WIDTH * width);
        for band in &mut self.bands {
            let rows = parts.next().unwrap_or_default().chunks_exact(width);
            band.collector.reset(rows.len());
            for (lane, row) in rows.enumerate() {
                band.block.iter_mut().zip(row).for_each(|(line, &value)| line[lane] = value);
            }
        }
        self.queue.clear();
        self.bounds.clear();
        self.control.level().run(Walk(self, query))
    }

    /// Writes out the nearest targets of the query's row `at`, with their distances.
    pub(crate) fn nearest(&mut self, at: usize, distances: &mut [f64], targets: &mut [u32]) {
        self.nearest_keys(at, distances, targets);
        self.tree.space.formula.finish.apply(distances);
    }

    /// As [`Self::nearest`], with keys for distances.
    pub(crate) fn nearest_keys(&mut self, at: usize, keys: &mut [f64], targets: &mut [u32]) {
        self.bands[at / WIDTH].collector.drain_into(at % WIDTH, keys, targets);
    }

    /// The targets within the radius of the query's row `at`. Call it once for each row.
    pub(crate) fn within(&mut self, at: usize) -> &[super::Neighbour] {
        let finish = self.tree.space.formula.finish;
        let found = self.bands[at / WIDTH].collector.found(at % WIDTH);
        found.iter_mut().for_each(|found| found.distance = finish.distance(found.distance));
        found
    }

    #[inline(always)]
    fn walk<S: Lanes>(&mut self, simd: S, query: Query<'_>) -> Result<(), Error> {
        let n_rows = query.values.len() / self.tree.space.n_columns;
        let (step, leaf_len) =
            (self.capacity(), if self.filter.is_some() { FILTERED_LEAF } else { WIDTH });
        // Rows of the tree start among themselves, which sets tight limits at once.
        let home = query.is_in_tree.then_some(query.start);
        let mut first = home.map(|start| start..start + n_rows);
        self.enqueue(0);
        loop {
            self.control.check()?;
            let is_first = first.is_some();
            // A combinator here would not be inlined, and so would lose the instruction set.
            let leaf = if is_first { first.take() } else { self.next_leaf(leaf_len) };
            let Some(leaf) = leaf else { return Ok(()) };
            for start in leaf.clone().step_by(step).filter(|&start| is_first || Some(start) != home)
            {
                let targets = start..leaf.end.min(start + step);
                if !self.meet_through_filter(simd, query, targets.clone()) {
                    self.meet(simd, targets);
                }
            }
        }
    }

    /// The positions in the nearest node of at most `leaf_len` rows that is still wanted.
    #[inline(always)]
    fn next_leaf(&mut self, leaf_len: usize) -> Option<Range<usize>> {
        loop {
            let Reverse((_, least_id, node, at)) = self.queue.pop()?;
            if self.least_wanted(at as usize, least_id) == u64::MAX {
                continue;
            }
            let node = self.tree.nodes[node as usize];
            let Some(children) = node.children().filter(|_| node.rows().len() > leaf_len) else {
                return Some(node.rows());
            };
            for child in children {
                self.enqueue(child);
            }
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, node: usize) {
        let (at, least_id) = (self.bounds.len(), self.tree.nodes[node].least_id);
        for band in &self.bands {
            self.bounds.push(self.tree.bounds(node, &band.block));
        }
        match self.least_wanted(at, least_id) {
            u64::MAX => self.bounds.truncate(at),
            bound => self.queue.push(Reverse((bound, least_id, node as u32, at as u32))),
        }
    }

    #[inline(always)]
    fn least_wanted(&self, at: usize, least_id: u32) -> u64 {
        let mut least = u64::MAX;
        for (band, bounds) in self.bands.iter().zip(&self.bounds[at..]) {
            least = least.min(band.collector.least_wanted(bounds, least_id));
        }
        least
    }

    /// Offers the `targets` to every row.
    #[inline(always)]
    fn meet<S: Lanes>(&mut self, simd: S, targets: Range<usize>) {
        let (tree, fold) = (self.tree, self.tree.space.formula.fold);
        let (groups, rest) = tree.rows.ids[targets.clone()].as_chunks::<GROUP>();
        for band in &mut self.bands {
            for (position, ids) in targets.clone().step_by(GROUP).zip(groups) {
                let lines = fold.keys::<S, GROUP>(simd, &band.block, tree.values_from(position));
                for (keys, &id) in lines.iter().zip(ids) {
                    band.collector.offer(simd, keys, id);
                }
            }
            for (position, &id) in (targets.end - rest.len()..).zip(rest) {
                let [keys] = fold.keys::<S, 1>(simd, &band.block, tree.values_from(position));
                band.collector.offer(simd, &keys, id);
            }
        }
    }

    /// Offers only the pairs that pass the filter; false if there is none, or too many pass.
    #[inline(always)]
    fn meet_through_filter<S: Lanes>(
        &mut self,
        simd: S,
        query: Query<'_>,
        targets: Range<usize>,
    ) -> bool {
        let Some(filter) = self.filter else { return false };
        let mut limits = [0.0; BLOCK];
        for (limits, band) in limits.as_chunks_mut::<WIDTH>().0.iter_mut().zip(&self.bands) {
            limits.copy_from_slice(band.collector.limits());
        }
        let masks = filter.pass(query.start / BLOCK, &limits, targets.clone());
        let n_passed: u32 = masks.iter().map(|mask| mask.count_ones()).sum();
        if n_passed * PAIR_COST > (BLOCK * targets.len()) as u32 {
            return false;
        }
        let width = self.tree.space.n_columns;
        for (position, mask) in targets.zip(masks).filter(|&(_, mask)| mask != 0) {
            let target = &self.tree.values_from(position)[..width];
            for (first, band) in (0..).step_by(WIDTH).zip(&mut self.bands) {
                // NaN is within no limit.
                let mut keys = [f64::NAN; WIDTH];
                for lane in lanes_of((mask >> first) as u32 as u64) {
                    keys[lane] = squares(&query.values[(first + lane) * width..], target);
                }
                band.collector.offer(simd, &keys, self.tree.rows.ids[position]);
            }
        }
        true
    }
}
