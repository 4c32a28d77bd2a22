//! The tile kernel: a block of rows against a list of probes, and its reductions.
//!
//! Rows are packed 64 to a block, one row a lane, as `f32` or as pairs of
//! `i16`. A tile gives each row's *score* against each probe (a centre, or
//! another row): their squared distance less the row's own squared length.
//! Scores are only a filter. [`Frame`] bounds their error, and whatever the
//! bound leaves open is settled on the original values by [`Rows`], so a
//! result equals that of plain `f64` differences on every instruction set.
//!
//! | Reduction | Answers |
//! |---|---|
//! | [`nearest`], [`Assigner`] | which centre is nearest, once or as the centres move |
//! | [`Coverage`] | how much a new centre would lower the distances to the nearest one |
//! | [`Packed::within`] | which rows may lie within a distance of a probe |
//! | [`ClusterSums`] | the mergeable sums of each cluster's rows |

mod assigner;
mod buffer;
mod coverage;
mod frame;
mod nearest;
mod pack;
mod rows;
mod slack;
mod sums;
mod tile;
mod within;

pub use assigner::Assigner;
pub use coverage::Coverage;
pub use frame::Frame;
pub use nearest::nearest;
pub use pack::{Packed, Probes};
pub use rows::{Rows, check_magnitude, squared_distance};
pub use sums::{ClusterSums, Move};

/// The rows in a block.
pub const BLOCK: usize = 64;

/// One value for each row of a block.
type Line<T> = [T; BLOCK];

/// The positions of the set bits, lowest first: the lanes that a mask selects.
#[inline(always)]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The mask of the first `len` lanes, or of all if there are more.
#[inline(always)]
fn first_lanes(len: usize) -> u64 {
    if len >= BLOCK { u64::MAX } else { (1 << len) - 1 }
}

/// Evaluates `$body` with `$width` a constant if it is small, so that loops over a row unroll.
macro_rules! unrolled {
    ($len:expr, |$width:ident| $body:expr) => {
        unrolled!(@match $len, $width, $body, 1 2 3 4 5 6 7 8)
    };
    (@match $len:expr, $width:ident, $body:expr, $($small:literal)*) => {
        match $len {
            $($small => { let $width: usize = $small; $body })*
            $width => $body,
        }
    };
}
use unrolled;
