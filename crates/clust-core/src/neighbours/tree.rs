//! A balanced tree of bounding boxes over rows in spatial order.

use std::ops::Range;

use super::order::first_half;
use super::space::{Sorted, Space};
use crate::distance::tile::{Fold, Line, WIDTH, greater, lesser, squares};
use crate::{AnyPoints, Control, Error};

/// The root is node 0, and children come after their parent, so state per node
/// can be gathered in one backward loop.
pub(crate) struct BoxTree {
    pub(crate) space: Space,
    pub(crate) rows: Sorted,
    pub(crate) nodes: Vec<Node>,
    /// For each node, each column's least and greatest value.
    boxes: Vec<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    start: u32,
    end: u32,
    /// The second child follows it. 0 in a leaf.
    first_child: u32,
    /// The least original index among the node's rows.
    pub(crate) least_id: u32,
}

impl Node {
    /// The nodes of a tree of `n_rows`, without their least indices.
    pub(super) fn layout(n_rows: usize) -> Vec<Self> {
        let leaf = |start, end| Node { start, end, first_child: 0, least_id: 0 };
        let (mut nodes, mut pending) = (vec![leaf(0, n_rows as u32)], vec![0]);
        while let Some(parent) = pending.pop() {
            let Node { start, end, .. } = nodes[parent];
            if let Some(half) = first_half(nodes[parent].rows().len()) {
                nodes[parent].first_child = nodes.len() as u32;
                pending.extend([nodes.len() + 1, nodes.len()]);
                nodes.extend([leaf(start, start + half as u32), leaf(start + half as u32, end)]);
            }
        }
        nodes
    }

    /// Its positions in the tree's order.
    #[inline(always)]
    pub(crate) fn rows(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline(always)]
    pub(crate) fn children(&self) -> Option<[usize; 2]> {
        let first = self.first_child as usize;
        (first > 0).then_some([first, first + 1])
    }
}

impl BoxTree {
    pub(crate) fn new(
        points: AnyPoints<'_>,
        space: Space,
        control: &Control,
    ) -> Result<Self, Error> {
        let rows = space.sort(points, control)?;
        let nodes = Node::layout(rows.ids.len());
        let boxes = vec![[f64::INFINITY, f64::NEG_INFINITY]; nodes.len() * space.n_columns];
        let mut tree = Self { space, rows, nodes, boxes };
        (0..tree.nodes.len()).rev().for_each(|node| tree.enclose(node));
        Ok(tree)
    }

    fn enclose(&mut self, node: usize) {
        let (width, rows) = (self.space.n_columns, self.nodes[node].rows());
        let (spans, later) = self.boxes[node * width..].split_at_mut(width);
        let widen = |span: &mut [f64; 2], [low, high]: [f64; 2]| {
            *span = [lesser(span[0], low), greater(span[1], high)];
        };
        self.nodes[node].least_id = if let Some([first, second]) = self.nodes[node].children() {
            for child in later[(first - node - 1) * width..][..2 * width].chunks_exact(width) {
                spans.iter_mut().zip(child).for_each(|(span, &inner)| widen(span, inner));
            }
            self.nodes[first].least_id.min(self.nodes[second].least_id)
        } else {
            for row in self.rows.values[rows.start * width..rows.end * width].chunks_exact(width) {
                spans.iter_mut().zip(row).for_each(|(span, &value)| widen(span, [value; 2]));
            }
            self.rows.ids[rows].iter().copied().fold(u32::MAX, u32::min)
        };
    }

    /// Makes each row's position its index, and returns the original indices.
    pub(crate) fn number_by_position(&mut self) -> Vec<u32> {
        self.nodes.iter_mut().for_each(|node| node.least_id = node.start);
        let positions = (0..self.rows.ids.len() as u32).collect();
        std::mem::replace(&mut self.rows.ids, positions)
    }

    /// A value for each node: `of_leaf` of a leaf's positions, and above that the children's joined.
    pub(crate) fn summarise<T: Copy + Default>(
        &self,
        of_leaf: impl Fn(Range<usize>) -> T,
        join: impl Fn(T, T) -> T,
    ) -> Vec<T> {
        let mut values = vec![T::default(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            values[at] = match node.children() {
                Some([first, second]) => join(values[first], values[second]),
                None => of_leaf(node.rows()),
            };
        }
        values
    }

    /// The children of `node`, first the one that holds `position` or is nearer to it in order.
    #[inline(always)]
    pub(crate) fn towards(&self, node: usize, position: usize) -> Option<(usize, usize)> {
        let [first, second] = self.nodes[node].children()?;
        Some(if position < self.nodes[first].end as usize {
            (first, second)
        } else {
            (second, first)
        })
    }

    /// Widens a node's box to hold the row at `position`, and returns whether it had to.
    pub(crate) fn stretch(&mut self, node: usize, position: usize) -> bool {
        let (width, mut has_grown) = (self.space.n_columns, false);
        let spans = self.boxes[node * width..][..width].iter_mut();
        for (span, &value) in spans.zip(&self.rows.values[position * width..]) {
            has_grown |= value < span[0] || value > span[1];
            *span = [lesser(span[0], value), greater(span[1], value)];
        }
        has_grown
    }

    /// The key of the rows at two positions, under a fold of squares, sums or the largest.
    #[inline(always)]
    pub(crate) fn key(&self, a: usize, b: usize) -> f64 {
        let (a, b) = (&self.values_from(a)[..self.space.n_columns], self.values_from(b));
        let differences = a.iter().zip(b).map(|(a, b)| (a - b).abs());
        match self.space.formula.fold {
            Fold::Sum => differences.fold(0.0, |key, difference| key + difference),
            Fold::Largest => differences.fold(0.0, greater),
            _ => squares(a, b),
        }
    }

    /// The coordinates of the row at `position`, and of all after it.
    #[inline(always)]
    pub(crate) fn values_from(&self, position: usize) -> &[f64] {
        &self.rows.values[position * self.space.n_columns..]
    }

    /// Each column's least and greatest value in `node`.
    #[inline(always)]
    pub(crate) fn spans(&self, node: usize) -> &[[f64; 2]] {
        &self.boxes[node * self.space.n_columns..][..self.space.n_columns]
    }

    /// For each row of `block`, a key that no row of `node` is below.
    ///
    /// The gaps to the box are folded as differences are, and rounding keeps
    /// order, so the bound needs no margin.
    #[inline(always)]
    pub(crate) fn bounds(&self, node: usize, block: &[Line]) -> Line {
        let spans = self.spans(node);
        match self.space.formula.fold {
            Fold::Squares | Fold::FusedSquares => {
                fold_gaps(spans, block, |key, gap| key + gap * gap)
            }
            Fold::Sum => fold_gaps(spans, block, |key, gap| key + gap),
            Fold::Largest | Fold::Norm(_) => fold_gaps(spans, block, greater),
            Fold::Mismatches => fold_gaps(spans, block, |key, gap| key + f64::from(gap > 0.0)),
            Fold::Jaccard => [0.0; WIDTH],
        }
    }

    /// As [`Self::bounds`], for one point.
    #[inline(always)]
    pub(super) fn bound(&self, node: usize, point: &[f64]) -> f64 {
        let gap = |(&[low, high], &x): (&[f64; 2], &f64)| (x - lesser(greater(x, low), high)).abs();
        self.fold(self.spans(node).iter().zip(point).map(gap))
    }

    /// A key that no row outside `node` is below, from a point inside it. A plane parts any
    /// two halves, so no other row is within the box.
    #[inline(always)]
    pub(super) fn clearance(&self, node: usize, point: &[f64]) -> f64 {
        let mut least = f64::INFINITY;
        for (&[low, high], &x) in self.spans(node).iter().zip(point) {
            least = lesser(least, lesser(x - low, high - x));
        }
        self.fold([least].into_iter())
    }

    /// A key that no pair between two nodes is below.
    #[inline(always)]
    pub(super) fn gap(&self, a: usize, b: usize) -> f64 {
        let gap = |(a, b): (&[f64; 2], &[f64; 2])| greater(greater(a[0] - b[1], b[0] - a[1]), 0.0);
        self.fold(self.spans(a).iter().zip(self.spans(b)).map(gap))
    }

    #[inline(always)]
    fn fold(&self, gaps: impl Iterator<Item = f64>) -> f64 {
        match self.space.formula.fold {
            Fold::Squares | Fold::FusedSquares => gaps.fold(0.0, |key, gap| key + gap * gap),
            Fold::Sum => gaps.fold(0.0, |key, gap| key + gap),
            Fold::Largest | Fold::Norm(_) => gaps.fold(0.0, greater),
            Fold::Mismatches => gaps.fold(0.0, |key, gap| key + f64::from(gap > 0.0)),
            Fold::Jaccard => 0.0,
        }
    }
}

#[inline(always)]
fn fold_gaps(spans: &[[f64; 2]], block: &[Line], step: impl Fn(f64, f64) -> f64) -> Line {
    let mut keys = [0.0; WIDTH];
    for (&[low, high], line) in spans.iter().zip(block) {
        for (key, &value) in keys.iter_mut().zip(line) {
            *key = step(*key, (value - lesser(greater(value, low), high)).abs());
        }
    }
    keys
}
