//! A block of rows, turned so that each row has a lane.

use std::ops::Range;

use clust_core::simd::{Eight, Level};
use clust_core::{AnyPoints, Control, Error, Float, memory, parallel, with_values};

/// The most rows in a block.
pub(crate) const BLOCK_ROWS: usize = 256;
/// Kernels take lines, and groups of eight rows, this many at a time.
pub(crate) const TILE: usize = 4;

/// Lines of values, with one value in each line for each row of a block.
#[derive(Default)]
pub(crate) struct Panel {
    groups: Vec<Eight>,
    stride: usize,
    n_groups: usize,
    n_lines: usize,
}

impl Panel {
    /// Makes room for so many lines and rows. The values are left as they happen to be, except
    /// that lines which were never written, up to a whole tile, are zero.
    pub(crate) fn shape(&mut self, n_lines: usize, n_rows: usize) {
        (self.n_lines, self.n_groups) = (n_lines, n_rows.div_ceil(8).next_multiple_of(TILE));
        // An odd stride spreads the lines over the cache's sets.
        let stride = self.stride.max(self.n_groups + 1);
        let len = stride * n_lines.next_multiple_of(TILE);
        if stride != self.stride || len > self.groups.len() {
            (self.groups, self.stride) = (vec![Eight::default(); len], stride);
        }
    }

    /// As [`Self::shape`], for the rows of another panel.
    pub(crate) fn shape_like(&mut self, n_lines: usize, other: &Self) {
        self.shape(n_lines, 8 * other.n_groups);
    }

    #[inline(always)]
    pub(crate) fn n_lines(&self) -> usize {
        self.n_lines
    }

    #[inline(always)]
    pub(crate) fn n_groups(&self) -> usize {
        self.n_groups
    }

    #[inline(always)]
    pub(crate) fn line(&self, line: usize) -> &[Eight] {
        &self.groups[line * self.stride..][..self.n_groups]
    }

    #[inline(always)]
    pub(crate) fn line_mut(&mut self, line: usize) -> &mut [Eight] {
        &mut self.groups[line * self.stride..][..self.n_groups]
    }

    /// `N` consecutive groups of a line.
    #[inline(always)]
    pub(crate) fn tile<const N: usize>(&self, line: usize, first_group: usize) -> &[Eight; N] {
        self.groups[line * self.stride + first_group..].first_chunk().expect("a whole tile")
    }

    #[inline(always)]
    pub(crate) fn get(&self, line: usize, row: usize) -> f64 {
        self.groups[line * self.stride + row / 8].0[row % 8]
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, line: usize, row: usize, value: f64) {
        self.groups[line * self.stride + row / 8].0[row % 8] = value;
    }

    /// Takes `n_rows` rows of a row-major matrix, a column to a line. Spare lanes repeat the last.
    pub(crate) fn load<T: Float>(
        &mut self,
        (values, n_columns): (&[T], usize),
        n_rows: usize,
        row_at: impl Fn(usize) -> usize,
    ) {
        self.shape(n_columns, n_rows);
        for group in 0..self.n_groups {
            let mut rows: [&[T]; 8] = [&[]; 8];
            for (lane, row) in rows.iter_mut().enumerate() {
                let start = row_at((8 * group + lane).min(n_rows - 1)) * n_columns;
                *row = &values[start..][..n_columns];
            }
            for column in 0..n_columns {
                let lanes = &mut self.groups[column * self.stride + group].0;
                for (lane, row) in lanes.iter_mut().zip(rows) {
                    *lane = row[column].into();
                }
            }
        }
    }

    /// Writes the first rows to `out`, row by row.
    pub(crate) fn unload(&self, out: &mut [f64]) {
        for (row, cells) in out.chunks_exact_mut(self.n_lines).enumerate() {
            cells.iter_mut().enumerate().for_each(|(line, cell)| *cell = self.get(line, row));
        }
    }
}

/// Some consecutive rows, and room for what is computed from them.
#[derive(Default)]
pub(crate) struct Block {
    pub(crate) level: Level,
    pub(crate) rows: Range<usize>,
    /// A line for each column.
    pub(crate) values: Panel,
    /// One line. Spare lanes weigh 0.
    pub(crate) weights: Panel,
    /// A line for each cluster: distances at first, and then each row's shares, which sum to 1.
    pub(crate) shares: Panel,
    /// The shares raised to the power m.
    pub(crate) raised: Panel,
    /// The shares of the iteration before.
    pub(crate) earlier: Panel,
    /// One line, of each row's log density.
    pub(crate) log_densities: Panel,
}

impl Block {
    pub(crate) fn new(control: &Control) -> Self {
        Self { level: control.level(), ..Self::default() }
    }

    pub(crate) fn load(&mut self, points: AnyPoints<'_>, rows: Range<usize>) {
        let (first, n_rows) = (rows.start, rows.len());
        with_values!(points.values(), |values| {
            self.values.load((values, points.n_columns()), n_rows, |at| first + at)
        });
        match points.weights() {
            Some(weights) => self.weights.load((weights, 1), n_rows, |at| first + at),
            None => {
                self.weights.shape(1, n_rows);
                self.weights.line_mut(0).fill(Eight([1.0; 8]));
            }
        }
        (n_rows..8 * self.weights.n_groups()).for_each(|row| self.weights.set(0, row, 0.0));
        self.rows = rows;
    }
}

/// Rows that are worth a thread at `row_cost` each: whole blocks, in a number fixed by the data.
pub(crate) fn chunk_rows(n_rows: usize, row_cost: usize) -> usize {
    parallel::chunk_len(row_cost).max(n_rows / 256).next_multiple_of(BLOCK_ROWS)
}

/// Has `job` fill each block's part of `out`, which has the same number of items for every row.
pub(crate) fn map_blocks<T: Send>(
    points: AnyPoints<'_>,
    row_cost: usize,
    out: &mut [T],
    control: &Control,
    job: &(dyn Fn(&mut Block, &mut [T]) + Sync),
) -> Result<(), Error> {
    let (width, chunk_rows) = (out.len() / points.n_rows(), chunk_rows(points.n_rows(), row_cost));
    let fill = |block: &mut Block, (index, chunk): (usize, &mut [T])| {
        for (at, part) in chunk.chunks_mut(BLOCK_ROWS * width).enumerate() {
            control.check()?;
            let first = index * chunk_rows + at * BLOCK_ROWS;
            block.load(points, first..first + part.len() / width);
            job(block, part);
        }
        Ok(())
    };
    let chunks = out.chunks_mut(chunk_rows * width).enumerate();
    parallel::map_with(chunks, || Block::new(control), fill).into_iter().collect()
}

/// What `job` leaves in [`Block::shares`], for all rows and `k` clusters, row by row.
pub(crate) fn by_rows(
    points: AnyPoints<'_>,
    k: usize,
    row_cost: usize,
    control: &Control,
    job: &(dyn Fn(&mut Block) + Sync),
) -> Result<Vec<f64>, Error> {
    let len = points.n_rows() as u128 * k as u128;
    let mut out = memory::zeros(len, "a value for each row and cluster", "pass fewer rows")?;
    map_blocks(points, row_cost, &mut out, control, &|block, part| {
        job(block);
        block.shares.unload(part);
    })?;
    Ok(out)
}
