//! Rows and probes in the layout that a tile reads.

use bytemuck::{cast_slice_mut, must_cast_mut, must_cast_ref};

use super::buffer::Buffer;
use super::frame::STEPS;
use super::{BLOCK, Frame, Line, Rows, unrolled};
use crate::simd::{Kernel, Lanes, prefetch};
use crate::{Error, Float, parallel, with_values};

/// Rows in blocks of [`BLOCK`], column by column. A short last block repeats its last row.
pub struct Packed {
    pub(super) frame: Frame,
    buffer: Buffer,
    len: usize,
}

/// One block: a line for each word of a row, then the rows' lengths from the origin.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub words: &'a [Line<u32>],
    pub lengths: &'a Line<f32>,
}

impl<'a> Block<'a> {
    #[inline(always)]
    pub fn new(lines: &'a [Line<u32>]) -> Self {
        let (words, lengths) = lines.split_at(lines.len() - 1);
        Self { words, lengths: must_cast_ref(&lengths[0]) }
    }
}

impl Packed {
    /// Packs all rows in their own order, or those of `order`.
    pub fn new(rows: &Rows<'_>, frame: Frame, order: Option<&[u32]>) -> Result<Self, Error> {
        let len = order.map_or(rows.n_rows(), <[u32]>::len);
        let buffer = Buffer::large(len.div_ceil(BLOCK) * (frame.width() + 1))?;
        let mut packed = Self { frame, buffer, len };
        packed.repack(rows, order)?;
        Ok(packed)
    }

    /// The number of blocks.
    pub fn n_blocks(&self) -> usize {
        self.len.div_ceil(BLOCK)
    }

    /// The frame that probes must be packed in to meet these rows.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// The rows that a block really holds.
    #[inline(always)]
    pub(super) fn block_len(&self, block: usize) -> usize {
        BLOCK.min(self.len - block * BLOCK)
    }

    #[inline(always)]
    pub(super) fn block(&self, block: usize) -> Block<'_> {
        let n_lines = self.frame.width() + 1;
        Block::new(&self.buffer.lines()[block * n_lines..][..n_lines])
    }

    /// Packs again in `f32`, releasing the coarser copy first.
    pub(super) fn refine(&mut self, rows: &Rows<'_>, order: Option<&[u32]>) -> Result<(), Error> {
        self.frame.refine();
        self.buffer = Buffer::scratch(0);
        *self = Self::new(rows, self.frame.clone(), order)?;
        Ok(())
    }

    /// Packs the same number of rows in another order.
    pub(super) fn repack(&mut self, rows: &Rows<'_>, order: Option<&[u32]>) -> Result<(), Error> {
        let (frame, last) = (&self.frame, self.len.saturating_sub(1));
        let n_lines = frame.width() + 1;
        let per_chunk = parallel::chunk_len(BLOCK * n_lines);
        let chunks = self.buffer.lines_mut().chunks_mut(per_chunk * n_lines);
        let results = parallel::map_with(
            (0..).step_by(per_chunk).zip(chunks),
            || Packer::new(frame),
            |packer, (first, lines)| {
                rows.control().check()?;
                for (block, lines) in (first..).zip(lines.chunks_exact_mut(n_lines)) {
                    let mut ids = row_ids(block, last);
                    if let Some(order) = order {
                        ids.iter_mut().for_each(|id| *id = order[*id as usize]);
                    }
                    packer.pack(rows, &ids, lines);
                }
                Ok(())
            },
        );
        results.into_iter().collect()
    }
}

/// The positions of a block's rows, none past `last`.
#[inline(always)]
pub(super) fn row_ids(block: usize, last: usize) -> Line<u32> {
    std::array::from_fn(|lane| ((block * BLOCK + lane) as u32).min(last as u32))
}

/// Rows whose square roots and divisions overlap.
const BATCH: usize = 16;
/// Staged rows are padded with zeros to a multiple of this many values, so loops have no tails.
const PADDING: usize = 32;

/// Packs one block at a time.
pub(super) struct Packer<'a> {
    frame: &'a Frame,
    /// A batch of rows, relative to the origin.
    placed: Vec<f32>,
    /// The same batch on its grids.
    staged: Vec<u32>,
}

impl<'a> Packer<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let len =
            if frame.pairs { BATCH * frame.origin.len().next_multiple_of(PADDING) } else { 0 };
        Self { frame, placed: vec![0.0; len], staged: vec![0; len / 2] }
    }

    pub fn pack(&mut self, rows: &Rows<'_>, ids: &Line<u32>, lines: &mut [Line<u32>]) {
        struct Pack<'a, 'b>(&'a mut Packer<'b>, &'a Rows<'a>, &'a Line<u32>, &'a mut [Line<u32>]);
        impl Kernel for Pack<'_, '_> {
            type Output = ();
            #[inline(always)]
            fn run<S: Lanes>(self, simd: S) {
                let Self(packer, rows, ids, lines) = self;
                let (words, lengths) = lines.split_at_mut(packer.frame.width());
                let lengths = must_cast_mut(&mut lengths[0]);
                if packer.frame.pairs {
                    packer.pack_pairs(simd, rows, ids, words, lengths);
                } else {
                    packer.pack_floats(rows, ids, cast_slice_mut(words), lengths);
                }
            }
        }
        rows.level().run(Pack(self, rows, ids, lines));
    }

    #[inline(always)]
    fn pack_floats(
        &self,
        rows: &Rows<'_>,
        ids: &Line<u32>,
        lines: &mut [Line<f32>],
        lengths: &mut Line<f32>,
    ) {
        with_values!(rows.points().values(), |all| unrolled!(lines.len(), |width| {
            place_block(rows, all, ids, self.frame, &mut lines[..width]);
        }));
        let mut squares = [0.0; BLOCK];
        for line in &*lines {
            squares.iter_mut().zip(line).for_each(|(sum, value)| *sum += value * value);
        }
        for (length, squares) in lengths.iter_mut().zip(squares) {
            *length = self.frame.bound.length(squares);
        }
    }

    #[inline(always)]
    fn pack_pairs<S: Lanes>(
        &mut self,
        simd: S,
        rows: &Rows<'_>,
        ids: &Line<u32>,
        lines: &mut [Line<u32>],
        lengths: &mut Line<f32>,
    ) {
        let stride = self.placed.len() / BATCH;
        let ahead = (512 / stride).clamp(1, 8);
        for (batch, lengths) in lengths.as_chunks_mut::<BATCH>().0.iter_mut().enumerate() {
            for (lane, placed) in (batch * BATCH..).zip(self.placed.chunks_exact_mut(stride)) {
                rows.prefetch(ids[(lane + ahead).min(BLOCK - 1)] as usize);
                let row = ids[lane] as usize;
                with_values!(rows.points().row(row), |values| {
                    place(self.frame, values, rows.factor(row), placed);
                });
            }
            for (length, placed) in lengths.iter_mut().zip(self.placed.chunks_exact(stride)) {
                *length = self.frame.bound.length(sum_of_squares(simd, placed));
            }
            let placed = self.placed.chunks_exact(stride).zip(&*lengths);
            for ((placed, &length), staged) in placed.zip(self.staged.chunks_exact_mut(stride / 2))
            {
                quantise(placed, length, staged);
            }
            for (first, lines) in (0..).step_by(16).zip(lines.chunks_mut(16)) {
                let mut square = [[0; 16]; BATCH];
                for (words, row) in square.iter_mut().zip(self.staged.chunks_exact(stride / 2)) {
                    words.copy_from_slice(&row[first..first + 16]);
                }
                for (line, words) in lines.iter_mut().zip(&simd.transpose(square)) {
                    line.as_chunks_mut().0[batch] = *words;
                }
            }
        }
    }
}

#[inline(always)]
fn place_block<T: Float>(
    rows: &Rows<'_>,
    all: &[T],
    ids: &Line<u32>,
    frame: &Frame,
    lines: &mut [Line<f32>],
) {
    let width = lines.len();
    let origin = &frame.origin[..width];
    if ids[0] + (BLOCK as u32 - 1) != ids[BLOCK - 1] {
        ids.iter().for_each(|&row| prefetch(&all[row as usize * width..][..width]));
    }
    for (lane, &row) in ids.iter().enumerate() {
        let (values, factor) = (&all[row as usize * width..][..width], rows.factor(row as usize));
        for ((line, &value), origin) in lines.iter_mut().zip(values).zip(origin) {
            line[lane] = ((value.into() * factor - origin) * frame.scale) as f32;
        }
    }
}

#[inline(always)]
fn place<T: Float>(frame: &Frame, values: &[T], factor: f64, out: &mut [f32]) {
    let (len, mut start) = (values.len(), 0);
    let (origin, scale, out) = (&frame.origin[..len], frame.scale, &mut out[..len]);
    let placed = |value: T, origin: f64| ((value.into() * factor - origin) * scale) as f32;
    if len < 16 {
        let pairs = values.iter().zip(origin);
        return out
            .iter_mut()
            .zip(pairs)
            .for_each(|(out, (&value, &origin))| *out = placed(value, origin));
    }
    // The last stride overlaps the one before, which is cheaper than a scalar tail.
    while start < len {
        let range = start.min(len - 16)..start.min(len - 16) + 16;
        let (values, origin) = (&values[range.clone()], &origin[range.clone()]);
        let mut stride = [0.0; 16];
        for lane in 0..16 {
            stride[lane] = placed(values[lane], origin[lane]);
        }
        out[range].copy_from_slice(&stride);
        start += 16;
    }
}

/// Rounds a placed row to a grid of [`STEPS`] to its `length`.
#[inline(always)]
fn quantise(row: &[f32], length: f32, words: &mut [u32]) {
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let per_step = STEPS / length;
    let halves = cast_slice_mut::<_, u16>(words).as_chunks_mut::<PADDING>().0;
    for (halves, values) in halves.iter_mut().zip(row.as_chunks::<PADDING>().0) {
        for (half, value) in halves.iter_mut().zip(values) {
            *half = (value * per_step + ROUND).to_bits() as u16;
        }
    }
}

#[inline(always)]
fn sum_of_squares<S: Lanes>(simd: S, padded: &[f32]) -> f32 {
    let mut sums = [simd.splat_f32s(0.0); 2];
    for &[a, b] in S::as_simd_f32s(padded).0.as_chunks().0 {
        sums = [simd.mul_add_e_f32s(a, a, sums[0]), simd.mul_add_e_f32s(b, b, sums[1])];
    }
    simd.reduce_sum_f32s(simd.add_f32s(sums[0], sums[1]))
}

/// Points to measure packed rows against, one after another.
pub struct Probes {
    pub(super) words: Vec<u32>,
    pub(super) sizes: Vec<ProbeSize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ProbeSize {
    /// The squared length, which starts every score.
    pub squared: f32,
    /// At least the length.
    pub length: f32,
    /// Times a row's length, turns an integer dot product into its part of the score.
    pub factor: f32,
}

impl Probes {
    /// Packs `points`, row by row, which must lie within the reach that `frame` was made for.
    pub fn new(rows: &Rows<'_>, frame: &Frame, points: &[f64]) -> Self {
        let (n_columns, width) = (frame.origin.len(), frame.width());
        let mut sizes = vec![ProbeSize::default(); points.len() / n_columns];
        let mut words = vec![0; sizes.len() * width];
        let mut placed = vec![0.0; n_columns.next_multiple_of(PADDING)];
        let mut staged = vec![0; placed.len() / 2];
        let probes = points.chunks_exact(n_columns).zip(words.chunks_exact_mut(width));
        rows.level().vectorize(
            #[inline(always)]
            || {
                for ((point, words), size) in probes.zip(&mut sizes) {
                    place(frame, point, 1.0, &mut placed);
                    let squared = super::rows::strided(point, 1.0, &frame.origin);
                    size.squared = (squared * frame.scale * frame.scale) as f32;
                    size.length = frame.bound.length(size.squared);
                    if frame.pairs {
                        size.factor = -2.0 * size.length / (STEPS * STEPS);
                        quantise(&placed, size.length, &mut staged);
                        words.copy_from_slice(&staged[..width]);
                    } else {
                        let doubled = placed.iter().map(|value| (-2.0 * value).to_bits());
                        words.iter_mut().zip(doubled).for_each(|(word, bits)| *word = bits);
                    }
                }
            },
        );
        Self { words, sizes }
    }
}
