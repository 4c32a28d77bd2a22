//! The coordinates that rows and probes are packed in, and the error that packing brings.

use pulp::Simd;

use super::Rows;

/// From this many columns on, 16-bit products repay their conversion to `f32`.
const PAIRS_FROM: usize = 16;
/// The length of a row in steps of its 16-bit grid. Dot products then fit 32 bits.
pub(super) const STEPS: f32 = 32_000.0;
/// Packed values stay within twice this, so that sums of their squares fit `f32`.
const PACKED_REACH: f64 = (1_u64 << 40) as f64;
/// Lengths are raised to this, so that the relative error bounds also cover underflow.
const LEAST_LENGTH: f32 = 1.0 / (1_u64 << 45) as f32;
const ORIGIN_SAMPLE: usize = 255;

/// An origin amid the data, a power-of-two scale and a precision.
///
/// None of them can change a result; they decide how many close calls need settling.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(super) origin: Vec<f64>,
    pub(super) scale: f64,
    /// Whether a word holds two `i16` rather than one `f32`.
    pub(super) pairs: bool,
    pub(super) bound: ErrorBound,
}

impl Frame {
    /// A frame for `rows`, and for probes no larger than them or than `probe_magnitude`.
    pub fn new(rows: &Rows<'_>, probe_magnitude: f64) -> Self {
        let reach = rows.magnitude().max(probe_magnitude).max(1e-100);
        let scale = PACKED_REACH / libm::exp2(reach.log2().ceil());
        let pairs = rows.level().has_fast_pairs() && rows.n_columns() >= PAIRS_FROM;
        let bound = ErrorBound::new(rows.n_columns(), pairs);
        Self { origin: interquartile_mean(rows), scale, pairs, bound }
    }

    /// Changes to `f32`, which is slower but leaves fewer calls open.
    pub(super) fn refine(&mut self) {
        self.pairs = false;
        self.bound = ErrorBound::new(self.origin.len(), false);
    }

    /// The words that a packed row takes.
    #[inline(always)]
    pub(super) fn width(&self) -> usize {
        if self.pairs { self.origin.len().div_ceil(2) } else { self.origin.len() }
    }

    /// A squared distance in packed units, rounded up.
    #[inline(always)]
    pub(super) fn squared_above(&self, squared: f64) -> f32 {
        (squared * self.scale * (self.scale * (1.0 + 1e-6))) as f32
    }
}

/// Unlike the mean, a few wild values cannot drag it away from the rest.
fn interquartile_mean(rows: &Rows<'_>) -> Vec<f64> {
    let size = (rows.n_rows() / 16).clamp(1, ORIGIN_SAMPLE);
    let sample = rows.gather((0..size).map(|index| index * rows.n_rows() / size));
    let mut column = Vec::with_capacity(size);
    let middle = |index: usize| {
        column.clear();
        column.extend(sample[index..].iter().step_by(rows.n_columns()));
        column.select_nth_unstable_by(size / 4, f64::total_cmp);
        let upper = &mut column[size / 4..];
        upper.select_nth_unstable_by(size / 2, f64::total_cmp);
        upper[..=size / 2].iter().sum::<f64>() / (size / 2 + 1) as f64
    };
    (0..rows.n_columns()).map(middle).collect()
}

/// For a row of length x and a probe of length c, both from the origin, a score
/// is within `cross` x c + `probe` c² + `row` x² of what plain differences give.
#[derive(Clone, Copy, Debug)]
pub(super) struct ErrorBound {
    cross: f32,
    probe: f32,
    row: f32,
    /// The relative error of a sum of squares in `f32`.
    sum: f32,
}

impl ErrorBound {
    fn new(n_columns: usize, pairs: bool) -> Self {
        // The error of so many roundings. Eight are spare for the inputs' own
        // rounding and for the few operations that reductions apply to a score.
        let roundings = |count: usize, epsilon: f64| ((count + 8) as f64 * epsilon / 2.0).exp_m1();
        let sum = roundings(n_columns, f32::EPSILON.into());
        let (cross, probe) = if pairs {
            // Each value is off by half a step; integer products add no error.
            let grid = 0.51 * (n_columns as f64).sqrt() / f64::from(STEPS);
            let last = roundings(4, f32::EPSILON.into());
            (2.0 * grid * (2.0 + grid) + 2.0 * last, last)
        } else {
            (2.0 * sum, sum)
        };
        // Plain differences round too, in proportion to (x + c)².
        let plain = 2.0 * roundings(n_columns, f64::EPSILON);
        Self {
            cross: cross as f32,
            probe: (probe + plain) as f32,
            row: plain as f32,
            sum: sum as f32,
        }
    }

    /// A length that is at least the true one, from a sum of squares in `f32`.
    #[inline(always)]
    pub fn length(&self, squares: f32) -> f32 {
        let length = squares.sqrt() * (1.0 + self.sum);
        if length > LEAST_LENGTH { length } else { LEAST_LENGTH }
    }

    /// How far a score can be off.
    #[inline(always)]
    pub fn error<S: Simd>(&self, simd: S, row: S::f32s, probe: S::f32s) -> S::f32s {
        let times = |factor: f32, value| simd.mul_f32s(simd.splat_f32s(factor), value);
        let slope = simd.mul_add_e_f32s(simd.splat_f32s(self.cross), row, times(self.probe, probe));
        simd.mul_add_e_f32s(slope, probe, simd.mul_f32s(times(self.row, row), row))
    }

    /// A value at most the true square of a [`Self::length`].
    #[inline(always)]
    pub fn square_below<S: Simd>(&self, simd: S, length: S::f32s) -> S::f32s {
        let shrunk = simd.mul_f32s(length, simd.splat_f32s((1.0 - 4.0 * self.sum).max(0.0)));
        simd.mul_add_e_f32s(shrunk, length, simd.splat_f32s(-2.0 * LEAST_LENGTH * LEAST_LENGTH))
    }

    /// For probes too long to be the nearest, the most that the error grows per unit of score.
    pub fn growth(&self) -> f32 {
        self.cross / 2.0 + 2.0 * self.probe
    }
}
