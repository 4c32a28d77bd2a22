//! Rows and probes in the layout that a tile reads.

use bytemuck::{cast_slice, cast_slice_mut, must_cast_ref};

use super::buffer::Buffer;
use super::frame::STEPS;
use super::{BLOCK, Frame, Line, Rows, unrolled};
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

/// Packs one block at a time.
pub(super) struct Packer<'a> {
    frame: &'a Frame,
    row: Vec<f32>,
    /// The block row by row, so that each line is then written in one go.
    words: Vec<u32>,
}

impl<'a> Packer<'a> {
    pub fn new(frame: &'a Frame) -> Self {
        let staged = if frame.pairs { frame.width() } else { 0 };
        Self { frame, row: vec![0.0; 2 * staged], words: vec![0; BLOCK * staged] }
    }

    pub fn pack(&mut self, rows: &Rows<'_>, ids: &Line<u32>, lines: &mut [Line<u32>]) {
        let (frame, width) = (self.frame, self.frame.width());
        let (words, lengths) = lines.split_at_mut(width);
        let lengths: &mut [f32] = cast_slice_mut(&mut lengths[0]);
        rows.level().vectorize(
            #[inline(always)]
            || {
                if frame.pairs {
                    for (lane, staged) in self.words.chunks_exact_mut(width).enumerate() {
                        let row = ids[lane] as usize;
                        with_values!(rows.points().row(row), |values| {
                            place(frame, values, rows.factor(row), &mut self.row);
                        });
                        lengths[lane] = quantise(frame, &self.row, staged);
                    }
                    transpose(&self.words, words);
                } else {
                    let lines: &mut [Line<f32>] = cast_slice_mut(words);
                    with_values!(rows.points().values(), |all| unrolled!(width, |width| {
                        place_block(rows, all, ids, frame, &mut lines[..width]);
                    }));
                    let mut squares = [0.0; BLOCK];
                    for line in &*lines {
                        squares.iter_mut().zip(line).for_each(|(sum, value)| *sum += value * value);
                    }
                    for (length, squares) in lengths.iter_mut().zip(squares) {
                        *length = frame.bound.length(squares);
                    }
                }
            },
        );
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
    for (lane, &row) in ids.iter().enumerate() {
        let (values, factor) = (&all[row as usize * width..][..width], rows.factor(row as usize));
        for ((line, &value), origin) in lines.iter_mut().zip(values).zip(origin) {
            line[lane] = ((value.into() * factor - origin) * frame.scale) as f32;
        }
    }
}

#[inline(always)]
fn place<T: Float>(frame: &Frame, values: &[T], factor: f64, out: &mut [f32]) {
    for ((out, &value), origin) in out.iter_mut().zip(values).zip(&frame.origin) {
        *out = ((value.into() * factor - origin) * frame.scale) as f32;
    }
}

/// Rounds a placed row to a grid of [`STEPS`] to its length, and returns that length.
#[inline(always)]
fn quantise(frame: &Frame, row: &[f32], words: &mut [u32]) -> f32 {
    // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let length = frame.bound.length(sum_of_squares(row));
    let per_step = STEPS / length;
    for (half, value) in cast_slice_mut::<_, u16>(words).iter_mut().zip(row) {
        *half = (value * per_step + ROUND).to_bits() as u16;
    }
    length
}

#[inline(always)]
fn sum_of_squares(row: &[f32]) -> f32 {
    let (strides, rest) = row.as_chunks::<16>();
    let mut sums = [0.0; 16];
    for values in strides {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * value);
    }
    sums.iter().sum::<f32>() + rest.iter().map(|value| value * value).sum::<f32>()
}

#[inline(always)]
fn transpose(staged: &[u32], lines: &mut [Line<u32>]) {
    let width = lines.len();
    let (eights, rest) = lines.as_chunks_mut::<8>();
    for (first, lines) in (0..).step_by(8).zip(eights) {
        for (lane, row) in staged.chunks_exact(width).take(BLOCK).enumerate() {
            lines
                .iter_mut()
                .zip(&row[first..first + 8])
                .for_each(|(line, &word)| line[lane] = word);
        }
    }
    for (column, line) in (width - rest.len()..).zip(rest) {
        line.iter_mut().zip(staged.chunks_exact(width)).for_each(|(word, row)| *word = row[column]);
    }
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
        let mut placed = vec![0.0; n_columns.next_multiple_of(2)];
        let probes = points.chunks_exact(n_columns).zip(words.chunks_exact_mut(width));
        rows.level().vectorize(
            #[inline(always)]
            || {
                for ((point, words), size) in probes.zip(&mut sizes) {
                    place(frame, point, 1.0, &mut placed);
                    let squared = super::rows::strided(point, 1.0, &frame.origin);
                    size.squared = (squared * frame.scale * frame.scale) as f32;
                    if frame.pairs {
                        size.length = quantise(frame, &placed, words);
                        size.factor = -2.0 * size.length / (STEPS * STEPS);
                    } else {
                        size.length = frame.bound.length(size.squared);
                        placed.iter_mut().for_each(|value| *value *= -2.0);
                        words.copy_from_slice(cast_slice(&placed[..width]));
                    }
                }
            },
        );
        Self { words, sizes }
    }
}
