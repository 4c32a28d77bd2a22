//! The sum of the rows' kernels and its gradient, at any place. Lengths are in bandwidths.

use std::ops::Range;

use clust_core::distance::Metric;
use clust_core::neighbours::PointIndex;
use clust_core::simd::{Eight, Level, Vector};
use clust_core::{Control, Error, Points, with_vectors};

use super::series::Series;

/// Beyond this distance a kernel is below 7e-10.
pub(super) const CUTOFF: f64 = 6.5;

/// The rows in a block.
pub(super) const WIDTH: usize = 32;

/// One value for each row of a block.
pub(super) type Line = [f64; WIDTH];

/// Where a last block's spare lanes are.
const NOWHERE: f64 = 1e120;

pub(super) struct Field {
    pub(super) rows: Rows,
    series: Series,
}

/// The rows in the index's order, in blocks that hold a line for each column.
pub(super) struct Rows {
    pub(super) index: PointIndex,
    lines: Vec<Line>,
    pub(super) n_columns: usize,
}

/// Measures a field, and holds what that needs.
pub(super) struct Probe<'a> {
    field: &'a Field,
    level: Level,
    runs: Vec<Range<usize>>,
    pulls: Vec<Line>,
    /// At the place last measured, the sum of each kernel times the offset to its row.
    pub(super) gradient: Vec<f64>,
}

impl Field {
    pub(super) fn new(values: &[f64], n_columns: usize, control: &Control) -> Result<Self, Error> {
        let index = PointIndex::new(Points::new(values, n_columns)?, Metric::Euclidean)?;
        let mut lines = vec![[NOWHERE; WIDTH]; index.order().len().div_ceil(WIDTH) * n_columns];
        for (block, rows) in lines.chunks_mut(n_columns).zip(index.order().chunks(WIDTH)) {
            for (lane, &row) in rows.iter().enumerate() {
                let cells = block.iter_mut().zip(&values[row as usize * n_columns..]);
                cells.for_each(|(line, &value)| line[lane] = value);
            }
        }
        let rows = Rows { index, lines, n_columns };
        Ok(Self { series: Series::new(values, &rows, control)?, rows })
    }

    pub(super) fn probe(&self, level: Level) -> Probe<'_> {
        let (pulls, gradient) = (Vec::new(), vec![0.0; self.rows.n_columns]);
        Probe { field: self, level, runs: Vec::new(), pulls, gradient }
    }
}

impl Rows {
    /// The blocks of some of the index's runs.
    #[inline(always)]
    pub(super) fn blocks(&self, run: &Range<usize>) -> std::slice::ChunksExact<'_, Line> {
        let blocks = run.start / WIDTH..run.end.div_ceil(WIDTH);
        self.lines[blocks.start * self.n_columns..blocks.end * self.n_columns]
            .chunks_exact(self.n_columns)
    }
}

impl Probe<'_> {
    /// The sum of kernels at `place`. It also sets the gradient.
    pub(super) fn measure(&mut self, place: &[f64]) -> f64 {
        with_vectors!(self.level, |zero| match self.field.series.measure(place, &mut self.gradient)
        {
            Some(sum) => sum,
            None => self.add_up(zero, place),
        })
    }

    #[inline(always)]
    fn add_up(&mut self, zero: impl Vector, place: &[f64]) -> f64 {
        let rows = &self.field.rows;
        rows.index.runs_near(place, CUTOFF, &mut self.runs);
        self.pulls.clear();
        self.pulls.resize(place.len(), [0.0; WIDTH]);
        let mut sums = [0.0; WIDTH];
        for run in &self.runs {
            for block in rows.blocks(run) {
                let mut kernels = squares(block, place);
                let mut is_near = false;
                for square in &kernels {
                    is_near |= *square <= CUTOFF * CUTOFF;
                }
                if !is_near {
                    continue;
                }
                fall_off(zero, &mut kernels);
                for lane in 0..WIDTH {
                    sums[lane] += kernels[lane];
                }
                for ((pulls, line), x) in self.pulls.iter_mut().zip(block).zip(place) {
                    let mut next = *pulls;
                    for lane in 0..WIDTH {
                        next[lane] += kernels[lane] * (line[lane] - x);
                    }
                    *pulls = next;
                }
            }
        }
        for (gradient, &pulls) in self.gradient.iter_mut().zip(&self.pulls) {
            *gradient = total(pulls);
        }
        total(sums)
    }
}

/// The squared distances from `place` to the rows of a block.
#[inline(always)]
pub(super) fn squares(block: &[Line], place: &[f64]) -> Line {
    let mut squares = [0.0; WIDTH];
    for (line, x) in block.iter().zip(place) {
        for lane in 0..WIDTH {
            squares[lane] += (line[lane] - x) * (line[lane] - x);
        }
    }
    squares
}

/// Turns squared distances into kernels.
#[inline(always)]
pub(super) fn fall_off(zero: impl Vector, squares: &mut Line) {
    for eight in squares.as_chunks_mut().0 {
        *eight = (zero.load(&Eight(*eight)) * zero.splat(-0.5)).exp().store().0;
    }
}

/// A sum by halves, an order that vectors of any width can follow. `N` is a power of two.
#[inline(always)]
pub(super) fn total<const N: usize>(mut values: [f64; N]) -> f64 {
    let mut len = N;
    while len > 1 {
        len /= 2;
        for at in 0..len {
            values[at] += values[at + len];
        }
    }
    values[0]
}
