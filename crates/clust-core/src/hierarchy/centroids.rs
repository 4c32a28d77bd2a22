//! Clusters held as centres and sizes in a box tree, which finds each one's nearest as they merge.

use crate::distance::Metric;
use crate::distance::tile::{Fold, GROUP, Line, WIDTH, greater, lesser};
use crate::kernel::lanes_of;
use crate::neighbours::{BoxTree, Space};
use crate::simd::{Kernel, Lanes};
use crate::{AnyPoints, Control, Error, Points, parallel};

/// From this many columns, most leaves are opened, and several searches share each one's load.
const MANY_COLUMNS: usize = 8;
const PARTY: usize = 4 * GROUP;

/// Covers the rounding by which a bound can exceed the cost that it bounds.
const MARGIN: f64 = 1.0 - 1e-9;

/// What two clusters cost to merge, and where the new centre lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CentreRule {
    /// Twice the rise in the sum of squares; the mean.
    Ward,
    /// The centres' squared distance; the mean.
    Centroid,
    /// The centres' squared distance; their midpoint.
    Median,
}

/// Clusters of points, in linear memory. They start as single rows, with ids from 0.
pub struct Centroids {
    rule: CentreRule,
    /// The row that each id started as. Close rows have close ids.
    rows: Vec<u32>,
    /// Each id's position in the tree.
    positions: Vec<u32>,
    n_clusters: usize,
    index: Index,
}

struct Index {
    /// Its ids are the clusters'.
    tree: BoxTree,
    /// The centres again, a line for each column of each leaf.
    blocks: Vec<Line>,
    /// By position. NaN where no cluster is left, which makes every cost NaN.
    sizes: Vec<Line>,
    /// The least size in each node; infinite if it is empty.
    least_sizes: Vec<f64>,
}

impl Centroids {
    /// One cluster for each row.
    pub fn new(points: AnyPoints<'_>, rule: CentreRule, control: &Control) -> Result<Self, Error> {
        let (n_rows, space) = (points.n_rows(), Space::spanning(Metric::Euclidean, points, points));
        let width = space.n_columns;
        let mut values = space.place(points, &(0..n_rows as u32).collect::<Vec<_>>())?;
        (0..width).for_each(|column| centre_column(&mut values[column..], width));
        let mut index = Index::new(&values, width, &vec![1.0; n_rows], control)?;
        let rows = index.tree.number_by_position();
        Ok(Self { rule, rows, positions: (0..n_rows as u32).collect(), n_clusters: n_rows, index })
    }

    /// The number of clusters left.
    pub fn n_clusters(&self) -> usize {
        self.n_clusters
    }

    /// One of the rows in cluster `id`.
    pub fn row(&self, id: u32) -> usize {
        self.rows[id as usize] as usize
    }

    /// Sorts `ids` so that close clusters are together, and finds for each the least cost of
    /// a merge and the other's id. At least two clusters must be left.
    pub fn nearest(&self, ids: &mut [u32], control: &Control) -> Result<Vec<(f64, u32)>, Error> {
        ids.sort_unstable_by_key(|&id| self.positions[id as usize]);
        let is_wide = self.index.tree.space.n_columns >= MANY_COLUMNS;
        let (party, chunk_len) = if is_wide { (PARTY, PARTY) } else { (1, 256) };
        let mut found = vec![(f64::INFINITY, 0); ids.len()];
        let chunks = ids.chunks(chunk_len).zip(found.chunks_mut(chunk_len));
        let outcomes = parallel::map(chunks, |(ids, found)| {
            let (mut stack, mut probes) = (Vec::with_capacity(32), Vec::new());
            for (ids, found) in ids.chunks(party).zip(found.chunks_mut(party)) {
                let (stack, probes) = (&mut stack, &mut probes);
                control.level().run(Walk { centroids: self, ids, found, stack, probes });
            }
            control.check()
        });
        outcomes.into_iter().collect::<Result<(), Error>>().map(|()| found)
    }

    /// Merges two clusters, and returns the one of their ids that the result goes by.
    pub fn merge(&mut self, a: u32, b: u32, control: &Control) -> Result<u32, Error> {
        let index = &mut self.index;
        let [a, b] = [a, b].map(|id| self.positions[id as usize] as usize);
        // The larger one moves less, so its boxes grow less.
        let (kept, gone) = if index.size(a) >= index.size(b) { (a, b) } else { (b, a) };
        let (size, width) = (index.size(a) + index.size(b), index.tree.space.n_columns);
        let share = if self.rule == CentreRule::Median { 0.5 } else { index.size(gone) / size };
        let values = &mut index.tree.rows.values;
        for (column, line) in index.blocks[kept / WIDTH * width..][..width].iter_mut().enumerate() {
            // In this form equal centres stay exactly equal.
            line[kept % WIDTH] += (values[gone * width + column] - line[kept % WIDTH]) * share;
            values[kept * width + column] = line[kept % WIDTH];
        }
        index.resize(gone, f64::NAN);
        index.resize(kept, size);
        let id = index.tree.rows.ids[kept];
        self.n_clusters -= 1;
        if self.n_clusters > WIDTH && self.n_clusters * 4 < index.tree.rows.ids.len() * 3 {
            self.rebuild(control)?;
        }
        Ok(id)
    }

    fn rebuild(&mut self, control: &Control) -> Result<(), Error> {
        let (old, width) = (&self.index, self.index.tree.space.n_columns);
        let (mut ids, mut sizes, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &id) in old.tree.rows.ids.iter().enumerate() {
            if !old.size(position).is_nan() {
                ids.push(id);
                sizes.push(old.size(position));
                values.extend(&old.tree.values_from(position)[..width]);
            }
        }
        self.index = Index::new(&values, width, &sizes, control)?;
        for (position, id) in (0..).zip(&mut self.index.tree.rows.ids) {
            *id = ids[*id as usize];
            self.positions[*id as usize] = position;
        }
        Ok(())
    }
}

/// Takes a middle value off a column, so that means keep their digits under a large offset,
/// unless that would itself round.
fn centre_column(values: &mut [f64], width: usize) {
    let step = (values.len().div_ceil(width) / 64).max(1) * width;
    let mut sample: Vec<f64> = values.iter().step_by(step).copied().collect();
    let half = sample.len() / 2;
    let middle = *sample.select_nth_unstable_by(half, f64::total_cmp).1;
    let is_exact =
        |&x: &f64| (x - middle) + middle == x && (x - middle).abs() <= crate::MAX_MAGNITUDE;
    if values.iter().step_by(width).all(is_exact) {
        values.iter_mut().step_by(width).for_each(|x| *x -= middle);
    }
}

impl Index {
    fn new(values: &[f64], width: usize, sizes: &[f64], control: &Control) -> Result<Self, Error> {
        let space = Space::new(Metric::Euclidean, width);
        let tree = BoxTree::new(Points::new(values, width)?.into(), space, control)?;
        let n_leaves = sizes.len().div_ceil(WIDTH);
        let mut blocks = vec![[0.0; WIDTH]; n_leaves * width];
        let mut lines = vec![[f64::NAN; WIDTH]; n_leaves];
        for (at, (row, &id)) in tree.rows.values.chunks(width).zip(&tree.rows.ids).enumerate() {
            let block = blocks[at / WIDTH * width..].iter_mut();
            block.zip(row).for_each(|(line, &value)| line[at % WIDTH] = value);
            lines[at / WIDTH][at % WIDTH] = sizes[id as usize];
        }
        let least_sizes = tree.summarise(|rows| least(&lines[rows.start / WIDTH]), lesser);
        Ok(Self { tree, blocks, sizes: lines, least_sizes })
    }

    #[inline(always)]
    fn size(&self, position: usize) -> f64 {
        self.sizes.as_flattened()[position]
    }

    /// Sets a size, and brings the nodes above that position up to date.
    fn resize(&mut self, position: usize, size: f64) {
        self.sizes.as_flattened_mut()[position] = size;
        let (mut path, mut depth, mut node) = ([(0, 0); 32], 0, 0);
        while let Some((own, other)) = self.tree.towards(node, position) {
            (path[depth], depth, node) = ((node, other), depth + 1, own);
        }
        let mut least = least(&self.sizes[position / WIDTH]);
        let mut has_grown = !size.is_nan() && self.tree.stretch(node, position);
        self.least_sizes[node] = least;
        for &(node, other) in path[..depth].iter().rev() {
            least = lesser(least, self.least_sizes[other]);
            has_grown = has_grown && self.tree.stretch(node, position);
            if std::mem::replace(&mut self.least_sizes[node], least) == least && !has_grown {
                break;
            }
        }
    }
}

/// NaN is above infinity as bits.
fn least(line: &Line) -> f64 {
    f64::from_bits(line.iter().fold(f64::INFINITY.to_bits(), |least, x| least.min(x.to_bits())))
}

/// One walk of the tree for a party of close clusters.
struct Walk<'a> {
    centroids: &'a Centroids,
    ids: &'a [u32],
    found: &'a mut [(f64, u32)],
    /// The nodes to open, each with the members that may want it.
    stack: &'a mut Vec<(usize, u64)>,
    probes: &'a mut Vec<f64>,
}

impl Kernel for Walk<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(mut self, simd: S) {
        let Index { tree, blocks, .. } = &self.centroids.index;
        let (width, home) = (tree.space.n_columns, self.position(0));
        let block = |leaf: usize| &blocks[leaf * width..][..width];
        self.probes.clear();
        // Starting at home sets tight limits, and lets equal clusters pair off with neighbours.
        for member in 0..self.ids.len() {
            let probe = &tree.values_from(self.position(member))[..width];
            let leaf = self.position(member) / WIDTH;
            self.probes.extend(probe);
            let [keys] = Fold::Squares.keys::<S, 1>(simd, block(leaf), probe);
            self.offer(member, leaf, keys);
        }
        self.probes.resize(self.ids.len().next_multiple_of(GROUP) * width, 0.0);
        let (everyone, mut node) = ((1 << self.ids.len()) - 1, 0);
        while let Some((own, other)) = tree.towards(node, home) {
            self.stack.push((other, everyone));
            node = own;
        }
        self.stack.push((node, everyone - 1));
        while let Some((node, members)) = self.stack.pop() {
            let mut wanting = 0;
            for member in lanes_of(members) {
                wanting |= u64::from(self.bound(member, node) < self.found[member].0) << member;
            }
            if wanting == 0 {
                continue;
            }
            if let Some((nearer, farther)) = tree.towards(node, home) {
                self.stack.extend([(farther, wanting), (nearer, wanting)]);
                continue;
            }
            let leaf = tree.nodes[node].rows().start / WIDTH;
            for first in (0..self.ids.len()).step_by(GROUP) {
                let group = wanting >> first & ((1 << GROUP) - 1);
                if group.count_ones() > 2 {
                    let probes = &self.probes[first * width..];
                    let lines = Fold::Squares.keys::<S, GROUP>(simd, block(leaf), probes);
                    for at in lanes_of(group) {
                        self.offer(first + at, leaf, lines[at]);
                    }
                    continue;
                }
                for member in lanes_of(group << first) {
                    let probe = &self.probes[member * width..];
                    let [keys] = Fold::Squares.keys::<S, 1>(simd, block(leaf), probe);
                    self.offer(member, leaf, keys);
                }
            }
        }
    }
}

impl Walk<'_> {
    #[inline(always)]
    fn position(&self, member: usize) -> usize {
        self.centroids.positions[self.ids[member] as usize] as usize
    }

    /// What a squared distance is multiplied by, between clusters of these sizes.
    #[inline(always)]
    fn factor(&self, own: f64, other: f64) -> f64 {
        match self.centroids.rule {
            CentreRule::Ward => 2.0 * own * other / (own + other),
            // NaN where the other is gone or the node is empty.
            _ => 1.0 + 0.0 * other,
        }
    }

    /// No cluster in `node` costs a member less. NaN if the node is empty.
    #[inline(always)]
    fn bound(&self, member: usize, node: usize) -> f64 {
        let (index, position) = (&self.centroids.index, self.position(member));
        let (spans, mut sums) = (index.tree.spans(node), [0.0; 8]);
        let square = |span: &[f64; 2], x: f64| (x - lesser(greater(x, span[0]), span[1])).powi(2);
        let ((spans, last_spans), (values, last_values)) = (
            spans.as_chunks::<8>(),
            index.tree.values_from(position)[..spans.len()].as_chunks::<8>(),
        );
        let mut sum =
            last_spans.iter().zip(last_values).fold(0.0, |sum, (span, &x)| sum + square(span, x));
        if !spans.is_empty() {
            for (spans, values) in spans.iter().zip(values) {
                for lane in 0..8 {
                    sums[lane] += square(&spans[lane], values[lane]);
                }
            }
            sum += sums.iter().sum::<f64>();
        }
        sum * MARGIN * self.factor(index.size(position), index.least_sizes[node])
    }

    #[inline(always)]
    fn offer(&mut self, member: usize, leaf: usize, mut costs: Line) {
        let (index, position) = (&self.centroids.index, self.position(member));
        let (own, sizes, mut least) = (index.size(position), &index.sizes[leaf], u64::MAX);
        for lane in 0..WIDTH {
            let cost = costs[lane] * self.factor(own, sizes[lane]);
            costs[lane] = if leaf * WIDTH + lane == position { f64::NAN } else { cost };
            least = least.min(costs[lane].to_bits());
        }
        if least < self.found[member].0.to_bits() {
            let mut tied = 0;
            for (lane, cost) in costs.iter().enumerate() {
                tied |= u64::from(cost.to_bits() == least) << lane;
            }
            // Both of a pair prefer each other under this rule, so ties merge many at a time.
            let lane = lanes_of(tied).min_by_key(|lane| lane ^ (position % WIDTH)).unwrap_or(0);
            self.found[member] = (f64::from_bits(least), index.tree.rows.ids[leaf * WIDTH + lane]);
        }
    }
}
