//! Which rows of a block may lie within a distance of each probe.

use super::tile::{Strip, Tile, at_most, each, load, strips};
use super::{BLOCK, Line, Packed, Probes, Rows, first_lanes};
use crate::simd::{Kernel, Lanes};

impl Packed {
    /// Sets `masks[i]` to the rows of `block` that may be within their own
    /// squared distance `limits[lane]` of probe `list[i]`.
    ///
    /// No row that is within is missed; a few beyond may be included.
    pub fn within(
        &self,
        rows: &Rows<'_>,
        block: usize,
        limits: &[f64; BLOCK],
        probes: &Probes,
        list: &[u32],
        masks: &mut [u64],
    ) {
        struct Within<'a>(Reach<'a>, usize, &'a Line<f64>, &'a mut [u64]);
        impl Kernel for Within<'_> {
            type Output = ();
            #[inline(always)]
            fn run<S: Lanes>(self, simd: S) {
                let Self(reach, block, limits, masks) = self;
                let mut packed_limits = [0.0; BLOCK];
                for (packed, &limit) in packed_limits.iter_mut().zip(limits) {
                    *packed = reach.packed.frame.squared_above(limit);
                }
                reach.sweep(simd, block, &packed_limits, masks, |_, _, _| ());
            }
        }
        rows.level().run(Within(Reach { packed: self, probes, list }, block, limits, masks));
    }
}

/// Packed rows and the probes that may reach them.
#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    pub packed: &'a Packed,
    pub probes: &'a Probes,
    pub list: &'a [u32],
}

impl Reach<'_> {
    /// As [`Packed::within`], with limits in packed units. `sink` gets a place in the list,
    /// a strip, and a bound on how far that probe's squared distances fall below the limits.
    #[inline(always)]
    pub fn sweep<S: Lanes>(
        self,
        simd: S,
        block: usize,
        limits: &Line<f32>,
        masks: &mut [u64],
        mut sink: impl FnMut(usize, usize, Strip<S::f32s>),
    ) {
        let Self { packed, probes, list } = self;
        let (bound, present) = (packed.frame.bound, first_lanes(packed.block_len(block)));
        let block = packed.block(block);
        masks.fill(0);
        for strip in strips::<S>() {
            let lengths: Strip<S::f32s> = load(block.lengths, strip);
            let limits: Strip<S::f32s> = load(limits, strip);
            let room = each!(|v| simd.sub_f32s(limits[v], bound.square_below(simd, lengths[v])));
            Tile { block, strip, probes, pairs: packed.frame.pairs }.sweep(
                simd,
                list,
                #[inline(always)]
                |slot, probe, scores| {
                    let probe = simd.splat_f32s(probes.sizes[probe as usize].length);
                    let below = each!(|v| {
                        let error = bound.error(simd, lengths[v], probe);
                        simd.sub_f32s(simd.add_f32s(room[v], error), scores[v])
                    });
                    masks[slot] |= at_most(simd, strip, [simd.splat_f32s(0.0); 4], below) & present;
                    sink(slot, strip, below);
                },
            );
        }
    }
}
