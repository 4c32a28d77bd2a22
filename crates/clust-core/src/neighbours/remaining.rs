//! The nearest row among a set that shrinks.

use super::tiles::within;
use super::tree::BoxTree;
use super::{Neighbour, NeighbourLists};
use crate::distance::Dissimilarity;
use crate::distance::tile::{Blocks, WIDTH};
use crate::kernel::lanes_of;
use crate::simd::{Kernel, Lanes, Level};
use crate::{Control, Error};

/// Keys that round to the same distance differ by far less than this factor.
const SAME_DISTANCE: f64 = 1.0 + 1e-14;

/// In place of the least row of a node that has none left.
const EMPTY: u32 = u32::MAX;

/// The rows of a square source that have not been removed.
pub struct Remaining {
    /// A node's least index is that of the rows that remain.
    tree: BoxTree,
    blocks: Blocks,
    positions: Vec<u32>,
    parents: Vec<u32>,
    /// For each block, its leaf and the lanes that remain.
    leaves: Vec<(u32, u32)>,
    radius: f64,
    limit: f64,
    level: Level,
    stack: Vec<(f64, usize)>,
}

impl Remaining {
    /// The `k` [nearest](super::nearest) rows of every row. With them comes the set of all rows,
    /// to be searched up to `radius`, if a tree can do that far faster than a look at each.
    pub fn with_nearest(
        source: &dyn Dissimilarity,
        k: usize,
        radius: f64,
        control: &Control,
    ) -> Result<(NeighbourLists, Option<Self>), Error> {
        source.check_square()?;
        let (lists, tree) = super::find_nearest(source, k, control)?;
        let is_square = source.as_points().is_some_and(|points| points.is_square());
        let tree = tree.filter(|tree| is_square && prunes(tree.space.n_columns, radius, &lists));
        Ok((lists, tree.map(|tree| Self::new(tree, radius, control.level()))))
    }

    fn new(tree: BoxTree, radius: f64, level: Level) -> Self {
        let (n_rows, width) = (tree.rows.ids.len(), tree.space.n_columns);
        let blocks = Blocks::new(n_rows, width, |position, values| {
            values.copy_from_slice(&tree.values_from(position)[..width]);
        });
        let mut positions = vec![0; n_rows];
        (0..).zip(&tree.rows.ids).for_each(|(position, &row)| positions[row as usize] = position);
        let mut parents = vec![0; tree.nodes.len()];
        let mut leaves = vec![(0, 0); n_rows.div_ceil(WIDTH)];
        for (at, node) in (0..).zip(&tree.nodes) {
            match (node.children(), node.rows()) {
                (Some(halves), _) => halves.into_iter().for_each(|half| parents[half] = at),
                (None, rows) => leaves[rows.start / WIDTH] = (at, u32::MAX >> (WIDTH - rows.len())),
            }
        }
        let limit = tree.space.formula.finish.key_of(radius) * SAME_DISTANCE;
        Self { tree, blocks, positions, parents, leaves, radius, limit, level, stack: Vec::new() }
    }

    /// Takes `row` out of the set.
    pub fn remove(&mut self, row: usize) {
        let position = self.positions[row] as usize;
        let (leaf, lanes) = &mut self.leaves[position / WIDTH];
        *lanes &= !(1 << (position % WIDTH));
        let (nodes, ids) = (&mut self.tree.nodes, &self.tree.rows.ids[position / WIDTH * WIDTH..]);
        let mut node = *leaf as usize;
        while nodes[node].least_id == row as u32 {
            nodes[node].least_id = match nodes[node].children() {
                Some([first, second]) => nodes[first].least_id.min(nodes[second].least_id),
                None => lanes_of((*lanes).into()).map(|lane| ids[lane]).fold(EMPTY, u32::min),
            };
            node = self.parents[node] as usize;
        }
    }

    /// The remaining row that is nearest to `row`, of those from `least` away up to the
    /// radius. The lowest wins a tie.
    pub fn nearest(&mut self, row: usize, least: f64) -> Option<Neighbour> {
        self.level.run(Nearest { set: self, row, least })
    }
}

/// Whether a tree beats all pairs. A search without a short radius opens ever more leaves
/// as the columns grow, so it needs more rows to pay.
fn prunes(n_columns: usize, radius: f64, lists: &NeighbourLists) -> bool {
    let sample = (0..lists.n_rows()).step_by(lists.n_rows().div_ceil(101));
    let mut reaches: Vec<f64> = sample.map(|row| lists.distances(row)[lists.k() - 1]).collect();
    reaches.sort_unstable_by(f64::total_cmp);
    let is_local = n_columns <= 3 || radius <= 1.5 * reaches[reaches.len() / 2];
    lists.n_rows().ilog2() as usize >= n_columns + if is_local { 5 } else { 10 }
}

struct Nearest<'a> {
    set: &'a mut Remaining,
    row: usize,
    least: f64,
}

impl Kernel for Nearest<'_> {
    type Output = Option<Neighbour>;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Self::Output {
        let Remaining { tree, blocks, positions, parents, leaves, stack, .. } = self.set;
        let position = positions[self.row] as usize;
        let point = &tree.values_from(position)[..tree.space.n_columns];
        let (mut best, mut best_key, mut limit) =
            ((self.set.radius, EMPTY), f64::INFINITY, self.set.limit);
        // The search spreads from the row's own leaf, to the other half of each node above it.
        let mut searched = leaves[position / WIDTH].0 as usize;
        stack.push((0.0, searched));
        loop {
            let Some((bound, at)) = stack.pop() else {
                if searched == 0 || tree.clearance(searched, point) > limit {
                    break;
                }
                let other = if searched % 2 == 1 { searched + 1 } else { searched - 1 };
                if tree.nodes[other].least_id != EMPTY {
                    stack.push((tree.bound(other, point), other));
                }
                searched = parents[searched] as usize;
                continue;
            };
            let node = tree.nodes[at];
            let can_only_tie = bound >= best_key && node.least_id >= best.1;
            if node.least_id == EMPTY || bound > limit || can_only_tie {
                continue;
            }
            if let Some([a, b]) = node.children() {
                let (a, b) = ((tree.bound(a, point), a), (tree.bound(b, point), b));
                let order = |(bound, half): (f64, usize)| (bound, tree.nodes[half].least_id);
                stack.extend(if order(a) < order(b) { [b, a] } else { [a, b] });
                continue;
            }
            let (first, formula) = (node.rows().start, tree.space.formula);
            let [keys] = formula.fold.keys::<S, 1>(simd, blocks.block(first / WIDTH), point);
            let lanes = within(simd, &keys, limit) & u64::from(leaves[first / WIDTH].1);
            for lane in lanes_of(lanes) {
                if keys[lane] <= limit {
                    let found = (formula.finish.distance(keys[lane]), tree.rows.ids[first + lane]);
                    if found.0 >= self.least && found < best {
                        (best, best_key, limit) = (found, keys[lane], keys[lane] * SAME_DISTANCE);
                    }
                }
            }
        }
        (best.1 != EMPTY).then_some(Neighbour { target: best.1 as usize, distance: best.0 })
    }
}
