//! The lightest edge from a row to another component, for a few close rows at once.
//!
//! One walk of the box tree serves all the rows, one row a lane. It skips nodes that lie
//! within a row's own component, or beyond the best edge that its component has so far.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::distance::tile::{Line, WIDTH, greater};
use crate::kernel::{BLOCK, lanes_of};
use crate::neighbours::{BoxTree, FILTERED_LEAF, Filter, PAIR_COST};
use crate::simd::{Kernel, Lanes};
use crate::{Control, Error, parallel};

/// No row, or for a node, no single component.
pub(super) const NONE: u32 = u32::MAX;

/// The rows that a thread takes at a time.
const CHUNK: usize = 4 * BLOCK;

/// The box tree with its rows' components.
pub(super) struct Forest<'a> {
    tree: &'a BoxTree,
    cores: &'a [f64],
    node_cores: &'a [f64],
    components: &'a [u32],
    node_components: Vec<u32>,
}

impl<'a> Forest<'a> {
    pub(super) fn new(
        tree: &'a BoxTree,
        cores: &'a [f64],
        node_cores: &'a [f64],
        components: &'a [u32],
    ) -> Self {
        let of_leaf = |rows: Range<usize>| {
            let first = components[rows.start];
            let differences = components[rows].iter().fold(0, |any, other| any | other ^ first);
            if differences == 0 { first } else { NONE }
        };
        let node_components = tree.summarise(of_leaf, |a, b| if a == b { a } else { NONE });
        Self { tree, cores, node_cores, components, node_components }
    }

    /// For each of `rows`, the weight and lowest target of its lightest edge, which lowers
    /// its component's `best`; or [`NONE`] and a weight that all its edges exceed.
    pub(super) fn search(
        &self,
        rows: &[u32],
        best: &[AtomicU64],
        control: &Control,
    ) -> Result<Vec<(f64, u32)>, Error> {
        let (tree, width) = (self.tree, self.tree.space.n_columns);
        let mut values = Vec::new();
        // A filter packs all targets, which a handful of rows cannot repay.
        let filter = if Filter::helps(tree) && rows.len() >= WIDTH {
            rows.iter().for_each(|&row| values.extend(&tree.values_from(row as usize)[..width]));
            Filter::new(&values, tree, control)?
        } else {
            None
        };
        let mut found = vec![(0.0, NONE); rows.len()];
        let chunks = (0..).step_by(CHUNK).zip(rows.chunks(CHUNK).zip(found.chunks_mut(CHUNK)));
        let walk = || Walk::new(self, filter.as_ref(), best);
        let outcomes = parallel::map_with(chunks, walk, |walk, (first, (rows, found))| {
            let step = walk.bands.len() * WIDTH;
            let queries = rows.chunks(step).zip(found.chunks_mut(step));
            for (start, (rows, found)) in (first..).step_by(step).zip(queries) {
                control.check()?;
                walk.start(rows, start / BLOCK);
                control.level().run(&mut *walk);
                for (at, found) in found.iter_mut().enumerate() {
                    let band = &walk.bands[at / WIDTH];
                    *found = (band.limits[at % WIDTH], band.targets[at % WIDTH]);
                }
            }
            Ok(())
        });
        outcomes.into_iter().collect::<Result<(), Error>>().map(|()| found)
    }
}

struct Walk<'a> {
    forest: &'a Forest<'a>,
    filter: Option<&'a Filter<'a>>,
    best: &'a [AtomicU64],
    /// One band of rows, or with a filter enough for a block of the kernel.
    bands: Vec<Band>,
    /// The rows' block in the filter.
    block: usize,
    /// The nodes to open.
    stack: Vec<usize>,
    /// The rows of the leaf at hand, one a lane.
    leaf: Vec<Line>,
}

#[derive(Clone)]
struct Band {
    rows: [u32; WIDTH],
    block: Vec<Line>,
    cores: Line,
    components: [u32; WIDTH],
    /// The weight and target that a newcomer must be less than; negative in a spare lane.
    limits: Line,
    targets: [u32; WIDTH],
}

impl Band {
    /// Takes an edge if it is the row's best so far.
    #[inline(always)]
    fn offer(&mut self, lane: usize, weight: f64, target: u32, best: &[AtomicU64]) {
        if (weight, target) >= (self.limits[lane], self.targets[lane]) {
            return;
        }
        let (own, shared) = (self.components[lane], &best[self.components[lane] as usize]);
        let mut least = shared.load(Relaxed);
        if weight.to_bits() < least {
            least = shared.fetch_min(weight.to_bits(), Relaxed);
        }
        (self.limits[lane], self.targets[lane]) = (weight, target);
        let least = f64::from_bits(least.min(weight.to_bits()));
        for lane in 0..WIDTH {
            let is_beaten = (self.components[lane] == own) & (least < self.limits[lane]);
            self.limits[lane] = if is_beaten { least } else { self.limits[lane] };
            self.targets[lane] = if is_beaten { NONE } else { self.targets[lane] };
        }
    }

    /// The lanes outside `component`.
    #[inline(always)]
    fn outside(&self, component: u32) -> u32 {
        mask(|lane| self.components[lane] != component)
    }
}

#[inline(always)]
fn mask(is_set: impl Fn(usize) -> bool) -> u32 {
    let mut bits = 0;
    for lane in 0..WIDTH {
        bits |= u32::from(is_set(lane)) << lane;
    }
    bits
}

impl Kernel for &mut Walk<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let tree = self.forest.tree;
        let leaf_len = if self.filter.is_some() { FILTERED_LEAF } else { WIDTH };
        self.stack.push(0);
        while let Some(id) = self.stack.pop() {
            let wanting = self.wanting(id);
            if wanting == 0 {
                continue;
            }
            let node = tree.nodes[id];
            let Some([first, second]) = node.children().filter(|_| node.rows().len() > leaf_len)
            else {
                for start in node.rows().step_by(BLOCK) {
                    let targets = start..node.rows().end.min(start + BLOCK);
                    if !self.meet_through_filter(wanting, targets.clone()) {
                        for targets in parallel::ranges(targets.len(), WIDTH) {
                            self.meet(simd, wanting, start + targets.start..start + targets.end);
                        }
                    }
                }
                continue;
            };
            // The child nearer to one of the rows goes first, which tightens the limits soonest.
            let lane = wanting.trailing_zeros() as usize;
            let row = tree.values_from(self.bands[lane / WIDTH].rows[lane % WIDTH] as usize);
            let is_second_nearer = gap(tree.spans(second), row) < gap(tree.spans(first), row);
            let order = if is_second_nearer { [first, second] } else { [second, first] };
            self.stack.extend(order);
        }
    }
}

#[inline(always)]
fn gap(spans: &[[f64; 2]], row: &[f64]) -> f64 {
    let gaps =
        spans.iter().zip(row).map(|(span, x)| greater(greater(span[0] - x, x - span[1]), 0.0));
    gaps.fold(0.0, |sum, gap| sum + gap * gap)
}

impl<'a> Walk<'a> {
    fn new(forest: &'a Forest<'a>, filter: Option<&'a Filter<'a>>, best: &'a [AtomicU64]) -> Self {
        let block = vec![[0.0; WIDTH]; forest.tree.space.n_columns];
        let (line, ids) = ([0.0; WIDTH], [NONE; WIDTH]);
        let leaf = block.clone();
        let band =
            Band { rows: ids, block, cores: line, components: ids, limits: line, targets: ids };
        let bands = vec![band; if filter.is_some() { BLOCK / WIDTH } else { 1 }];
        Self { forest, filter, best, bands, block: 0, stack: Vec::new(), leaf }
    }

    fn start(&mut self, rows: &[u32], block: usize) {
        let (forest, mut parts) = (self.forest, rows.chunks(WIDTH));
        self.block = block;
        for band in &mut self.bands {
            (band.limits, band.targets) = ([-1.0; WIDTH], [NONE; WIDTH]);
            for (lane, &row) in parts.next().unwrap_or_default().iter().enumerate() {
                let (own, values) =
                    (forest.components[row as usize], forest.tree.values_from(row as usize));
                band.block.iter_mut().zip(values).for_each(|(line, &value)| line[lane] = value);
                (band.rows[lane], band.components[lane]) = (row, own);
                band.cores[lane] = forest.cores[row as usize];
                band.limits[lane] = f64::from_bits(self.best[own as usize].load(Relaxed));
            }
        }
    }

    /// The rows that may find a better edge in `node`.
    #[inline(always)]
    fn wanting(&self, node: usize) -> u64 {
        let Forest { tree, node_cores, node_components, .. } = self.forest;
        let (core, first) = (node_cores[node], tree.nodes[node].least_id);
        let mut wanting = 0;
        for (shift, band) in (0..).step_by(WIDTH).zip(&self.bands) {
            let outside = band.outside(node_components[node]);
            if outside == 0 {
                continue;
            }
            let bounds = tree.bounds(node, &band.block);
            let close = mask(
                #[inline(always)]
                |lane| {
                    let least = greater(greater(bounds[lane], core), band.cores[lane]);
                    let is_tie_won = (least == band.limits[lane]) & (first < band.targets[lane]);
                    (least < band.limits[lane]) | is_tie_won
                },
            );
            wanting |= u64::from(outside & close) << shift;
        }
        wanting
    }

    /// Offers up to a line of `targets` to each of the `wanting` rows.
    #[inline(always)]
    fn meet<S: Lanes>(&mut self, simd: S, wanting: u64, targets: Range<usize>) {
        let Forest { tree, cores, components, .. } = self.forest;
        let rows = tree.values_from(targets.start).chunks_exact(self.leaf.len());
        for (lane, row) in (0..targets.len()).zip(rows) {
            self.leaf.iter_mut().zip(row).for_each(|(line, &value)| line[lane] = value);
        }
        let cores = padded(&cores[targets.clone()], f64::INFINITY);
        let components = padded(&components[targets.clone()], NONE);
        for at in lanes_of(wanting) {
            let (band, lane) = (&mut self.bands[at / WIDTH], at % WIDTH);
            let probe = tree.values_from(band.rows[lane] as usize);
            let [mut weights] = tree.space.formula.fold.keys::<S, 1>(simd, &self.leaf, probe);
            let (own, core, mut least) = (band.components[lane], band.cores[lane], u64::MAX);
            for other in 0..WIDTH {
                let weight = greater(greater(weights[other], cores[other]), core);
                weights[other] = if components[other] == own { f64::INFINITY } else { weight };
                least = least.min(weights[other].to_bits());
            }
            let least = f64::from_bits(least);
            if least <= band.limits[lane] && least < f64::INFINITY {
                let first = mask(|other| weights[other] == least).trailing_zeros();
                band.offer(lane, least, targets.start as u32 + first, self.best);
            }
        }
    }

    /// Offers only the pairs that pass the filter; false if there is none, or too many pass.
    #[inline(always)]
    fn meet_through_filter(&mut self, wanting: u64, targets: Range<usize>) -> bool {
        let Forest { tree, cores, components, .. } = self.forest;
        // The filter measures a whole block, however few rows want it.
        let Some(filter) = self.filter.filter(|_| wanting.count_ones() > 4) else { return false };
        let limits: [f64; BLOCK] = bytemuck::cast([self.bands[0].limits, self.bands[1].limits]);
        let mut masks = filter.pass(self.block, &limits, targets.clone());
        let mut n_passed = 0;
        for (target, mask) in targets.clone().zip(&mut masks).filter(|(_, mask)| **mask != 0) {
            let [low, high] = [0, 1].map(|band| self.bands[band].outside(components[target]));
            *mask &= wanting & (u64::from(high) << WIDTH | u64::from(low));
            n_passed += mask.count_ones();
        }
        if n_passed * PAIR_COST > wanting.count_ones() * targets.len() as u32 {
            return false;
        }
        for (target, mask) in targets.zip(masks) {
            for at in lanes_of(mask) {
                let (band, lane) = (&mut self.bands[at / WIDTH], at % WIDTH);
                let core = greater(cores[target], band.cores[lane]);
                if core <= band.limits[lane] {
                    let weight = greater(tree.key(band.rows[lane] as usize, target), core);
                    band.offer(lane, weight, target as u32, self.best);
                }
            }
        }
        true
    }
}

#[inline(always)]
fn padded<T: Copy>(values: &[T], spare: T) -> [T; WIDTH] {
    values
        .try_into()
        .unwrap_or_else(|_| std::array::from_fn(|lane| values.get(lane).copied().unwrap_or(spare)))
}
