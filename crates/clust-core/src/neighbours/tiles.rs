//! The close pairs between one leaf and the leaves under a node.

use bytemuck::cast_slice;

use super::pairs::{Walk, Way};
use super::tree::BoxTree;
use crate::Error;
use crate::distance::Dissimilarity;
use crate::distance::tile::{GROUP, Line, WIDTH, squares};
use crate::kernel::{BLOCK, lanes_of};
use crate::simd::{Kernel, Lanes, Level};

/// More than the depth of any tree.
const MAX_DEPTH: usize = 32;

/// Blocks of up to this many columns stay on the stack.
const FEW_COLUMNS: usize = 4;

/// The pairs between the *rows* of one leaf and the *targets* of another, or within one leaf.
pub struct Tile<'a> {
    /// The leaf of the rows, and that of the targets.
    pub leaves: [usize; 2],
    /// For each target, the rows that may be close to it: none is missed, but some need
    /// [confirming](Self::confirm). Within one leaf, only the rows before the target count.
    pub candidates: &'a [u64],
    doubt: Option<Doubt<'a>>,
}

/// What settles the candidates that came through the filter.
struct Doubt<'a> {
    rows: &'a [f64],
    targets: &'a [f64],
    n_columns: usize,
    limit: f64,
    level: Level,
}

impl Tile<'_> {
    /// Those of some of a target's candidates that are close to it.
    #[inline]
    pub fn confirm(&self, target: usize, rows: u64) -> u64 {
        match &self.doubt {
            Some(doubt) if rows != 0 => doubt.settle(target, rows),
            _ => rows,
        }
    }
}

impl Doubt<'_> {
    fn settle(&self, target: usize, rows: u64) -> u64 {
        let width = self.n_columns;
        let target = &self.targets[target * width..][..width];
        // A sum in another order differs from the plain one by less than this.
        let margin = self.limit.min(f64::MAX) * (4 * width) as f64 * f64::EPSILON;
        self.level.vectorize(
            #[inline(always)]
            || {
                let mut close = 0;
                for lane in lanes_of(rows) {
                    let row = &self.rows[lane * width..][..width];
                    let mut key = interleaved_squares(row, target);
                    if (key - self.limit).abs() <= margin {
                        key = squares(row, target);
                    }
                    close |= u64::from(key <= self.limit) << lane;
                }
                close
            },
        )
    }
}

#[inline(always)]
fn interleaved_squares(x: &[f64], y: &[f64]) -> f64 {
    let ((x_chunks, x_rest), (y_chunks, y_rest)) = (x.as_chunks::<8>(), y.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (x, y) in x_chunks.iter().zip(y_chunks) {
        for lane in 0..8 {
            sums[lane] += (x[lane] - y[lane]) * (x[lane] - y[lane]);
        }
    }
    sums.iter().sum::<f64>() + squares(x_rest, y_rest)
}

/// Shows the visitor what it wants of the pairs between `leaf` and `node`.
pub(super) fn descend(walk: &Walk<'_>, leaf: usize, node: usize) -> Result<(), Error> {
    walk.pairs.control.check()?;
    match &walk.pairs.way {
        Way::Tree(tree) if walk.filter.is_none() => {
            walk.pairs.control.level().run(Exact { walk, tree, leaf, node });
            Ok(())
        }
        _ => descend_by_boxes(walk, leaf, node),
    }
}

fn descend_by_boxes(walk: &Walk<'_>, leaf: usize, node: usize) -> Result<(), Error> {
    let pairs = walk.pairs;
    if let Some(halves) = pairs.children(node) {
        let is_wanted =
            |&half: &usize| walk.visitor.wants(leaf, half) && pairs.may_touch(leaf, half);
        return halves.into_iter().filter(is_wanted).try_for_each(|half| descend(walk, leaf, half));
    }
    let (rows, targets) = (pairs.positions(leaf), pairs.positions(node));
    let (mut masks, doubt) = match (&pairs.way, walk.filter) {
        (Way::Scan { source, .. }, _) => (scan(walk, *source, leaf, node)?, None),
        (Way::Tree(tree), filter) => {
            let filter = filter.expect("exact tiles go another way");
            let doubt = Doubt {
                rows: tree.values_from(rows.start),
                targets: tree.values_from(targets.start),
                n_columns: tree.space.n_columns,
                limit: pairs.limit,
                level: pairs.control.level(),
            };
            (filter.pass(rows.start / BLOCK, &[pairs.limit; BLOCK], targets.clone()), Some(doubt))
        }
    };
    show(walk, [leaf, node], &mut masks[..targets.len()], doubt);
    Ok(())
}

fn scan(
    walk: &Walk<'_>,
    source: &dyn Dissimilarity,
    leaf: usize,
    node: usize,
) -> Result<[u64; BLOCK], Error> {
    let (rows, targets) = (walk.pairs.positions(leaf), walk.pairs.positions(node));
    let (mut block, mut masks) = ([0.0; BLOCK * BLOCK], [0; BLOCK]);
    let block = &mut block[..rows.len() * targets.len()];
    let list: [usize; BLOCK] = std::array::from_fn(|at| rows.start + at);
    source.fill(&list[..rows.len()], targets.clone(), block)?;
    walk.pairs.control.level().vectorize(
        #[inline(always)]
        || {
            for (lane, line) in block.chunks_exact(targets.len()).enumerate() {
                for (mask, &distance) in masks.iter_mut().zip(line) {
                    *mask |= u64::from(distance <= walk.pairs.limit) << lane;
                }
            }
        },
    );
    Ok(masks)
}

#[inline(always)]
fn show(walk: &Walk<'_>, leaves: [usize; 2], masks: &mut [u64], doubt: Option<Doubt<'_>>) {
    if leaves[0] == leaves[1] {
        masks.iter_mut().enumerate().for_each(|(target, mask)| *mask &= (1 << target) - 1);
    } else if masks.iter().fold(0, |any, mask| any | mask) == 0 {
        return;
    }
    walk.visitor.meet(&Tile { leaves, candidates: masks, doubt });
}

/// Plain differences, with the leaf's rows in lanes. Each row is bounded against each node.
struct Exact<'a> {
    walk: &'a Walk<'a>,
    tree: &'a BoxTree,
    leaf: usize,
    node: usize,
}

impl Kernel for Exact<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) {
        let Self { walk, tree, leaf, node } = self;
        let (pairs, width, fold) = (walk.pairs, tree.space.n_columns, tree.space.formula.fold);
        let (mut few, mut many) = ([[0.0; WIDTH]; FEW_COLUMNS], Vec::new());
        let block = few.get_mut(..width).unwrap_or_else(|| {
            many.resize(width, [0.0; WIDTH]);
            &mut many
        });
        let rows = pairs.positions(leaf);
        let values = &tree.values_from(rows.start)[..rows.len() * width];
        for (column, line) in block.iter_mut().enumerate() {
            let cells = values[column..].iter().step_by(width);
            line.iter_mut().zip(cells).for_each(|(lane, &value)| *lane = value);
        }

        let (mut stack, mut depth) = ([node; MAX_DEPTH], 1);
        while depth > 0 {
            depth -= 1;
            let node = stack[depth];
            let near = within(simd, &tree.bounds(node, block), pairs.limit);
            let wanted = if near == 0 { 0 } else { near & walk.visitor.wanted_rows(leaf, node) };
            if wanted == 0 {
                continue;
            }
            if let Some([first, second]) = pairs.children(node) {
                (stack[depth], stack[depth + 1]) = (second, first);
                depth += 2;
                continue;
            }
            let (targets, mut masks) = (pairs.positions(node), [0; WIDTH]);
            // Within one leaf, a row may be wanted as a target too.
            let wanted = if node == leaf { (1 << rows.len()) - 1 } else { wanted };
            let (groups, rest) = masks[..targets.len()].as_chunks_mut::<GROUP>();
            for (position, masks) in targets.clone().step_by(GROUP).zip(groups) {
                let lines = fold.keys::<S, GROUP>(simd, block, tree.values_from(position));
                for (mask, keys) in masks.iter_mut().zip(&lines) {
                    *mask = within(simd, keys, pairs.limit) & wanted;
                }
            }
            for (position, mask) in (targets.end - rest.len()..).zip(rest) {
                let [keys] = fold.keys::<S, 1>(simd, block, tree.values_from(position));
                *mask = within(simd, &keys, pairs.limit) & wanted;
            }
            show(walk, [leaf, node], &mut masks[..targets.len()], None);
        }
    }
}

/// The lanes whose key is at most `limit`.
#[inline(always)]
pub(super) fn within<S: Lanes>(simd: S, keys: &Line, limit: f64) -> u64 {
    let mut mask = 0;
    for (at, &vector) in cast_slice::<f64, S::f64s>(keys).iter().enumerate() {
        mask |= simd.doubles_at_most_bits(vector, simd.splat_f64s(limit)) << (at * S::F64_LANES);
    }
    mask
}
