//! The inner loop: scores of a strip of a block against a list of probes.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::pack::Block;
use super::{BLOCK, Line, Probes};
use crate::simd::{Lanes, prefetch_at};

/// The vectors of rows that a tile keeps in registers: all of a block with AVX-512.
pub(super) const VECTORS: usize = 4;

/// A value for each row of a strip.
pub(super) type Strip<V> = [V; VECTORS];

/// The strips that make up a block.
#[inline(always)]
pub(super) fn strips<S: Lanes>() -> std::ops::Range<usize> {
    0..BLOCK / (VECTORS * S::F32_LANES)
}

#[inline(always)]
pub(super) fn load<V: Pod, T: Pod>(line: &Line<T>, strip: usize) -> Strip<V> {
    bytemuck::pod_read_unaligned(
        &cast_slice(line)[strip * size_of::<Strip<V>>()..][..size_of::<Strip<V>>()],
    )
}

#[inline(always)]
pub(super) fn store<V: Pod, T: Pod>(line: &mut Line<T>, strip: usize, values: Strip<V>) {
    cast_slice_mut::<_, u8>(line)[strip * size_of::<Strip<V>>()..][..size_of::<Strip<V>>()]
        .copy_from_slice(cast_slice(&values));
}

/// Builds a strip vector by vector. Unlike `array::from_fn`, it always inlines.
macro_rules! each {
    (|$vector:ident| $body:expr) => {
        each!(@list $vector, $body, 0 1 2 3)
    };
    (@list $vector:ident, $body:expr, $($index:literal)*) => {
        [$({ let $vector: usize = $index; $body }),*]
    };
}
pub(super) use each;

/// The lanes of a block where `a` is at most `b` in this strip.
#[inline(always)]
pub(super) fn at_most<S: Lanes>(
    simd: S,
    strip: usize,
    a: Strip<S::f32s>,
    b: Strip<S::f32s>,
) -> u64 {
    let bits = each!(|v| simd.at_most_bits(a[v], b[v]) << (v * S::F32_LANES));
    (bits[0] | bits[1] | bits[2] | bits[3]) << (strip * VECTORS * S::F32_LANES)
}

/// A strip of a block, and the probes that it may meet.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a> {
    pub block: Block<'a>,
    pub strip: usize,
    pub probes: &'a Probes,
    pub pairs: bool,
}

/// Fetches the next block at an even pace during all sweeps of this one. Where a block is several
/// strips, the processor's own prefetcher would leave memory idle during all but the first.
struct Ahead {
    address: *const u8,
    step: usize,
}

impl Ahead {
    #[inline(always)]
    fn new<S: Lanes>(tile: Tile<'_>, n_probes: usize) -> Self {
        let (words, n_strips) = (tile.block.words, strips::<S>().len());
        let share = size_of::<Line<u32>>() / n_strips;
        let next = words.as_ptr_range().end.cast::<u8>();
        // With many probes, memory is not what takes the time.
        let step = if n_probes > 32 { 0 } else { (share / n_probes.div_ceil(2).max(1)).min(64) };
        Self { address: next.wrapping_add(tile.strip * share * words.len()), step }
    }

    #[inline(always)]
    fn advance<S: Lanes>(&mut self) {
        if strips::<S>().len() > 1 && self.step > 0 {
            prefetch_at(self.address);
            self.address = self.address.wrapping_add(self.step);
        }
    }
}

impl Tile<'_> {
    /// Hands `sink` each listed probe's place in the list, its number and its scores.
    ///
    /// The sink runs while the scores are still in registers, so it must be `#[inline(always)]`.
    #[inline(always)]
    pub fn sweep<S: Lanes>(
        self,
        simd: S,
        list: &[u32],
        mut sink: impl FnMut(usize, u32, Strip<S::f32s>),
    ) {
        let (mut done, mut ahead) = (0, Ahead::new::<S>(self, list.len()));
        // The sinks are spelled out, since a loop that is not unrolled puts the scores in memory.
        macro_rules! take {
            ($pairs:literal, $($slot:literal)*) => {
                while let Some(batch) = list[done..].first_chunk::<{ [$($slot),*].len() }>() {
                    let scores = self.scores::<S, $pairs, _>(simd, batch, &mut ahead);
                    $(sink(done + $slot, batch[$slot], scores[$slot]);)*
                    done += batch.len();
                }
            };
        }
        let roomy = S::REGISTER_COUNT >= 32;
        if self.pairs {
            if roomy {
                take!(true, 0 1 2 3);
            }
            take!(true, 0 1);
            take!(true, 0);
        } else {
            if roomy && self.block.words.len() > 8 {
                take!(false, 0 1 2 3);
            }
            take!(false, 0 1);
            take!(false, 0);
        }
    }

    #[inline(always)]
    fn scores<S: Lanes, const PAIRS: bool, const COUNT: usize>(
        self,
        simd: S,
        batch: &[u32; COUNT],
        ahead: &mut Ahead,
    ) -> [Strip<S::f32s>; COUNT] {
        let lines = self.block.words;
        let mut words: [&[u32]; COUNT] = [&[]; COUNT];
        let mut scores = [Strip::<S::f32s>::zeroed(); COUNT];
        for slot in 0..COUNT {
            let probe = batch[slot] as usize;
            words[slot] = &self.probes.words[probe * lines.len()..][..lines.len()];
            scores[slot] = [simd.splat_f32s(self.probes.sizes[probe].squared); VECTORS];
        }
        if PAIRS {
            let mut sums = [Strip::<S::u32s>::zeroed(); COUNT];
            for (column, line) in lines.iter().enumerate() {
                ahead.advance::<S>();
                let rows: Strip<S::u32s> = load(line, self.strip);
                for slot in 0..COUNT {
                    let probe = simd.splat_u32s(words[slot][column]);
                    sums[slot] = each!(|v| simd.add_pair_products(sums[slot][v], rows[v], probe));
                }
            }
            let lengths: Strip<S::f32s> = load(self.block.lengths, self.strip);
            for slot in 0..COUNT {
                let factor = simd.splat_f32s(self.probes.sizes[batch[slot] as usize].factor);
                scores[slot] = each!(|v| {
                    let dot = simd.mul_f32s(simd.signed_to_f32s(sums[slot][v]), factor);
                    simd.mul_add_e_f32s(dot, lengths[v], scores[slot][v])
                });
            }
        } else {
            for (column, line) in lines.iter().enumerate() {
                let rows: Strip<S::f32s> = load(line, self.strip);
                for slot in 0..COUNT {
                    let probe = simd.splat_f32s(f32::from_bits(words[slot][column]));
                    scores[slot] = each!(|v| simd.mul_add_e_f32s(rows[v], probe, scores[slot][v]));
                }
            }
        }
        scores
    }
}
