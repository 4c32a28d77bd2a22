//! The kernel as a first, approximate look at pairs in many columns.

use std::ops::Range;

use super::tree::BoxTree;
use crate::distance::tile::Fold;
use crate::kernel::{BLOCK, Frame, Packed, Probes, Rows};
use crate::{AnyPoints, Control, Error, Values};

/// In fewer columns, small leaves skip more than a filter saves.
const MIN_COLUMNS: usize = 8;

pub(crate) struct Filter<'a> {
    rows: Rows<'a>,
    packed: Packed,
    probes: Probes,
}

impl<'a> Filter<'a> {
    pub(crate) fn helps(tree: &BoxTree) -> bool {
        tree.space.formula.fold == Fold::Squares && tree.space.n_columns >= MIN_COLUMNS
    }

    /// A filter for the rows in `values` against the tree's, if one would help.
    pub(crate) fn new(
        values: &'a [f64],
        tree: &BoxTree,
        control: &Control,
    ) -> Result<Option<Self>, Error> {
        let n_columns = tree.space.n_columns;
        if !Self::helps(tree) {
            return Ok(None);
        }
        let rows = Rows::new(AnyPoints::new(Values::F64(values), n_columns)?, control);
        let magnitude = tree.spans(0).as_flattened().iter().fold(0.0, |top, x| x.abs().max(top));
        let frame = Frame::new(&rows, magnitude);
        let probes = Probes::new(&rows, &frame, &tree.rows.values);
        Ok(Some(Self { packed: Packed::new(&rows, frame, None)?, rows, probes }))
    }

    /// For each of up to a block of `targets`, the rows of `block` that may be within their limits.
    #[inline(always)]
    pub(crate) fn pass(
        &self,
        block: usize,
        limits: &[f64; BLOCK],
        targets: Range<usize>,
    ) -> [u64; BLOCK] {
        let list: [u32; BLOCK] = std::array::from_fn(|at| (targets.start + at) as u32);
        let (mut masks, len) = ([0; BLOCK], targets.len());
        self.packed.within(
            &self.rows,
            block,
            limits,
            &self.probes,
            &list[..len],
            &mut masks[..len],
        );
        masks
    }
}
