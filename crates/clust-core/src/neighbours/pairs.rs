//! Every pair of rows within a radius, once, for a visitor that can decline most of them.
//!
//! Two halves of a node are searched within themselves and then against each other,
//! so the closest pairs come first and a visitor soon knows what it no longer needs.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::check_radius;
use super::filter::Filter;
use super::space::Space;
use super::tiles::{Tile, descend};
use super::tree::{BoxTree, Node};
use crate::distance::Dissimilarity;
use crate::distance::tile::{Fold, WIDTH};
use crate::kernel::BLOCK;
use crate::{Control, Error, MAX_ROWS, parallel};

/// Smaller nodes are not worth another thread, where tiles are cheap and where they are costly.
const PARALLEL_FROM: [usize; 2] = [4096, 512];

/// Decides which pairs matter, and takes those. Its methods run on many threads at once.
///
/// Nodes are those of [`ClosePairs`], and a leaf's rows are the bits of a mask.
pub trait PairVisitor: Sync {
    /// Whether `node` only matters for the sake of other nodes. It guides the order of the search.
    fn is_settled(&self, node: usize) -> bool;

    /// Whether any pair between two nodes, which may be the same, could matter.
    fn wants(&self, a: usize, b: usize) -> bool;

    /// The rows of `leaf` whose pairs with `node` could matter.
    fn wanted_rows(&self, leaf: usize, node: usize) -> u64;

    /// Takes the close pairs between two leaves.
    fn meet(&self, tile: &Tile<'_>);

    /// Says that the children of `node` have been visited, and so may have changed.
    fn revise(&self, node: usize);
}

/// A square source's rows, sorted into a binary tree in which close rows are together.
///
/// A row's *position* is its place in that order. The root is node 0, children come
/// after their parent, and a leaf has at most 64 rows.
pub struct ClosePairs<'a> {
    pub(super) way: Way<'a>,
    /// The greatest key that is within the radius.
    pub(super) limit: f64,
    pub(super) control: &'a Control,
    is_costly: bool,
}

pub(super) enum Way<'a> {
    Tree(BoxTree),
    Scan { source: &'a dyn Dissimilarity, nodes: Vec<Node>, rows: Vec<u32> },
}

impl<'a> ClosePairs<'a> {
    /// Prepares to find the pairs of `source` that are at most `radius` apart.
    pub fn new(
        source: &'a dyn Dissimilarity,
        radius: f64,
        control: &'a Control,
    ) -> Result<Self, Error> {
        source.check_square()?;
        check_radius(radius)?;
        let n_rows = source.n_rows();
        if n_rows > MAX_ROWS {
            return Err(Error::parameter("the number of rows", n_rows, "below 2^31"));
        }
        let points = source.as_points().filter(|points| points.is_square());
        let Some(points) = points.filter(|points| points.formula().fold != Fold::Jaccard) else {
            let (nodes, rows) = (Node::layout(n_rows), (0..n_rows as u32).collect());
            let way = Way::Scan { source, nodes, rows };
            return Ok(Self { way, limit: radius, control, is_costly: true });
        };
        let space = Space::spanning(points.metric(), points.points(), points.points());
        let (limit, is_costly) = (space.formula.finish.key_of(radius), space.n_columns >= 8);
        let way = Way::Tree(BoxTree::new(points.points(), space, control)?);
        Ok(Self { way, limit, control, is_costly })
    }

    /// The row at each position.
    pub fn rows(&self) -> &[u32] {
        match &self.way {
            Way::Tree(tree) => &tree.rows.ids,
            Way::Scan { rows, .. } => rows,
        }
    }

    /// Whether little can be skipped, so that remembering pairs beats visiting them again.
    pub fn is_costly(&self) -> bool {
        self.is_costly
    }

    /// One more than the greatest node.
    pub fn n_nodes(&self) -> usize {
        self.nodes().len()
    }

    /// The positions in `node`.
    #[inline]
    pub fn positions(&self, node: usize) -> Range<usize> {
        self.nodes()[node].rows()
    }

    /// The halves of `node`, unless it is a leaf.
    #[inline]
    pub fn children(&self, node: usize) -> Option<[usize; 2]> {
        let leaf_len = match &self.way {
            Way::Tree(tree) if !Filter::helps(tree) => WIDTH,
            _ => BLOCK,
        };
        self.nodes()[node].children().filter(|_| self.positions(node).len() > leaf_len)
    }

    /// Shows `visitor` the close pairs that it wants, reporting progress as `stage`.
    pub fn visit(&self, stage: &'static str, visitor: &dyn PairVisitor) -> Result<(), Error> {
        let filter = match &self.way {
            Way::Tree(tree) => Filter::new(&tree.rows.values, tree, self.control)?,
            Way::Scan { .. } => None,
        };
        let (filter, done) = (filter.as_ref(), AtomicU64::new(0));
        Walk { pairs: self, visitor, filter, stage, done }.pair(0, 0, true)
    }

    #[inline]
    fn nodes(&self) -> &[Node] {
        match &self.way {
            Way::Tree(tree) => &tree.nodes,
            Way::Scan { nodes, .. } => nodes,
        }
    }

    #[inline]
    pub(super) fn may_touch(&self, a: usize, b: usize) -> bool {
        match &self.way {
            Way::Tree(tree) => tree.gap(a, b) <= self.limit,
            Way::Scan { .. } => true,
        }
    }
}

pub(super) struct Walk<'a> {
    pub(super) pairs: &'a ClosePairs<'a>,
    pub(super) visitor: &'a dyn PairVisitor,
    pub(super) filter: Option<&'a Filter<'a>>,
    stage: &'static str,
    /// Ordered pairs of rows that are dealt with.
    done: AtomicU64,
}

impl Walk<'_> {
    /// Visits the pairs between two nodes, which may be the same. The recursion is as deep
    /// as the tree, which is balanced.
    fn pair(&self, a: usize, b: usize, reports: bool) -> Result<(), Error> {
        let (pairs, visitor) = (self.pairs, self.visitor);
        let len = |node| pairs.positions(node).len();
        let mut is_shared = false;
        if pairs.may_touch(a, b) && visitor.wants(a, b) {
            // The side that needs something gets down to single rows first, which prune best.
            let urgency = |node| (!visitor.is_settled(node), len(node));
            let (a, b) = if urgency(a) >= urgency(b) { (a, b) } else { (b, a) };
            match (pairs.children(a), pairs.children(b)) {
                (None, _) => descend(self, a, b)?,
                (_, None) => descend(self, b, a)?,
                (Some(halves), Some(_)) => {
                    is_shared = reports && len(a) >= PARALLEL_FROM[usize::from(pairs.is_costly)];
                    let half = |half| self.pair(half, if a == b { half } else { b }, is_shared);
                    if is_shared {
                        parallel::map(halves, half).into_iter().collect::<Result<(), Error>>()?;
                    } else {
                        halves.into_iter().try_for_each(half)?;
                    }
                    if a == b {
                        self.pair(halves[0], halves[1], is_shared)?;
                    }
                    visitor.revise(a);
                }
            }
        }
        if reports && !is_shared {
            let count = len(a) as u64 * len(b) as u64 * if a == b { 1 } else { 2 };
            let done = self.done.fetch_add(count, Ordering::Relaxed) + count;
            pairs.control.report(self.stage, (done / len(0) as u64) as usize, len(0))?;
        }
        Ok(())
    }
}
