//! Exact arithmetic on the original rows.

use std::borrow::Cow;

use super::unrolled;
use crate::simd::Level;
use crate::{AnyPoints, Control, Error, Float, MAX_MAGNITUDE, parallel, with_values};

/// Independent sums in a long distance. Fixed, so that every instruction set gives the same bits.
const STRIDE: usize = 8;

/// Points as the kernel sees them: as they are, or each scaled to unit length.
pub struct Rows<'a> {
    points: AnyPoints<'a>,
    /// What each row is multiplied by. Keeping these saves a scaled copy of the data.
    factors: Option<Vec<f64>>,
    weights: Option<Cow<'a, [f64]>>,
    control: Control,
}

impl<'a> Rows<'a> {
    /// The points as they are, for Euclidean distances.
    pub fn new(points: AnyPoints<'a>, control: &Control) -> Self {
        let weights = points.weights().map(Cow::Borrowed);
        Self { points, factors: None, weights, control: control.clone() }
    }

    /// The points scaled to unit length, so that a squared distance is twice the cosine distance.
    ///
    /// An all-zero row stays zero and gets weight 0.
    pub fn unit(points: AnyPoints<'a>, control: &Control) -> Self {
        let mut rows = Self::new(points, control);
        let mut factors = vec![0.0; rows.n_rows()];
        let zeros = vec![0.0; rows.n_columns()];
        rows.fill_rows(&mut factors, 1, |first, factors| {
            rows.level().vectorize(
                #[inline(always)]
                || {
                    for (row, factor) in (first..).zip(factors) {
                        *factor = with_values!(points.row(row), |row| inverse_length(row, &zeros));
                    }
                },
            )
        });
        if factors.contains(&0.0) {
            let weight = |row| if factors[row] == 0.0 { 0.0 } else { rows.weight(row) };
            rows.weights = Some((0..factors.len()).map(weight).collect());
        }
        rows.factors = Some(factors);
        rows
    }

    /// The number of rows.
    #[inline(always)]
    pub fn n_rows(&self) -> usize {
        self.points.n_rows()
    }

    /// The length of a row.
    #[inline(always)]
    pub fn n_columns(&self) -> usize {
        self.points.n_columns()
    }

    /// The rows' weights, unless all are 1.
    #[inline(always)]
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// One row's weight.
    #[inline(always)]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights().map_or(1.0, |weights| weights[row])
    }

    /// Whether the rows are scaled to unit length.
    pub fn is_unit(&self) -> bool {
        self.factors.is_some()
    }

    /// Whether a row could not be scaled to unit length because it is all zero.
    pub fn lacks_direction(&self, row: usize) -> bool {
        self.factor(row) == 0.0
    }

    /// The handle that passes over these rows obey.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// A bound on the absolute values.
    pub fn magnitude(&self) -> f64 {
        if self.is_unit() { 1.0 } else { self.points.magnitude() }
    }

    /// Refuses values so small that their squares would vanish.
    pub fn check_magnitude(&self) -> Result<(), Error> {
        check_magnitude(self.magnitude())
    }

    /// Copies the given rows, as `f64`, row by row.
    pub fn gather(&self, rows: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut values = Vec::new();
        for row in rows {
            let factor = self.factor(row);
            with_values!(self.points.row(row), |row| {
                values.extend(row.iter().map(|&value| f64::from(value) * factor));
            });
        }
        values
    }

    /// The squared distance by its definition: plain differences, added in column order.
    pub fn plain_squared_distance(&self, row: usize, point: &[f64]) -> f64 {
        with_values!(self.points.row(row), |values| plain(values, self.factor(row), point))
    }

    /// The squared distance by plain differences, added in a fixed order that suits vectors.
    ///
    /// Up to 8 columns it equals [`Self::plain_squared_distance`]; beyond, the
    /// two differ by at most [`Self::rounding`] times the result.
    #[inline(always)]
    pub fn squared_distance(&self, row: usize, point: &[f64]) -> f64 {
        with_values!(self.points.row(row), |values| strided(values, self.factor(row), point))
    }

    /// How much the order of adding can change a squared distance, relative to it.
    pub fn rounding(&self) -> f64 {
        if self.n_columns() <= STRIDE { 0.0 } else { self.n_columns() as f64 * f64::EPSILON }
    }

    /// Each row's squared distance to the centre that its label names.
    pub fn squared_distances(&self, labels: &[u32], centres: &[f64]) -> Vec<f64> {
        let mut distances = vec![0.0; self.n_rows()];
        self.fill_rows(&mut distances, 1, |first, distances| {
            let label = |row: usize| labels[row] as usize;
            self.measure(first, distances, label, centres);
        });
        distances
    }

    /// The weighted sum of [`Self::squared_distances`].
    pub fn sse(&self, labels: &[u32], centres: &[f64]) -> f64 {
        self.total(|row| labels[row] as usize, centres, |row| self.weight(row))
    }

    /// The mean of the columns' variances, with every row counted once.
    pub fn mean_variance(&self) -> f64 {
        self.scatter().1 / self.n_rows() as f64 / self.n_columns() as f64
    }

    /// The mean and the summed squared distances from it, with every row counted once.
    pub fn scatter(&self) -> (Vec<f64>, f64) {
        let sums = self.map_chunks(|chunk| {
            let mut sums = vec![0.0; self.n_columns()];
            self.level().vectorize(
                #[inline(always)]
                || {
                    with_values!(self.points.values(), |values| unrolled!(sums.len(), |width| {
                        for row in chunk {
                            let (values, factor) = (&values[row * width..], self.factor(row));
                            for (sum, &value) in sums[..width].iter_mut().zip(&values[..width]) {
                                *sum += f64::from(value) * factor;
                            }
                        }
                    }))
                },
            );
            sums
        });
        let n_rows = self.n_rows() as f64;
        let mean: Vec<f64> = (0..self.n_columns())
            .map(|column| sums.iter().map(|sums| sums[column]).sum::<f64>() / n_rows)
            .collect();
        let squares = self.total(|_| 0, &mean, |_| 1.0);
        (mean, squares)
    }

    /// Writes every row's squared distance to every centre, row by row, through `finish`.
    pub fn cross_distances(
        &self,
        centres: &[f64],
        out: &mut [f64],
        finish: impl Fn(f64) -> f64 + Sync,
    ) -> Result<(), Error> {
        let k = centres.len() / self.n_columns();
        self.fill_rows(out, k, |first, out| {
            if self.control.check().is_err() {
                return;
            }
            self.level().vectorize(
                #[inline(always)]
                || {
                    with_values!(self.points.values(), |all| unrolled!(
                        self.n_columns(),
                        |width| {
                            for (row, out) in (first..).zip(out.chunks_exact_mut(k)) {
                                let (values, factor) =
                                    (&all[row * width..][..width], self.factor(row));
                                for (out, centre) in out.iter_mut().zip(centres.chunks_exact(width))
                                {
                                    *out = strided(values, factor, centre);
                                }
                            }
                        }
                    ));
                    out.iter_mut().for_each(|value| *value = finish(*value));
                },
            )
        });
        self.control.check()
    }

    #[inline(always)]
    pub(super) fn points(&self) -> &AnyPoints<'a> {
        &self.points
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, row: usize) {
        with_values!(self.points.row(row), |values| crate::simd::prefetch(values));
    }

    #[inline(always)]
    pub(super) fn factor(&self, row: usize) -> f64 {
        self.factors.as_ref().map_or(1.0, |factors| factors[row])
    }

    #[inline(always)]
    pub(super) fn level(&self) -> Level {
        self.control.level()
    }

    /// Writes the squared distances of the rows from `first` on to their labels' centres.
    pub(super) fn measure(
        &self,
        first: usize,
        out: &mut [f64],
        label: impl Fn(usize) -> usize,
        centres: &[f64],
    ) {
        self.level().vectorize(
            #[inline(always)]
            || {
                with_values!(self.points.values(), |all| unrolled!(self.n_columns(), |width| {
                    let rows = (first..).zip(all[first * width..].chunks_exact(width));
                    for (out, (row, values)) in out.iter_mut().zip(rows) {
                        let centre = &centres[label(row) * width..][..width];
                        *out = strided(values, self.factor(row), centre);
                    }
                }))
            },
        )
    }

    /// Sets the squared distance to `point` beside each offset from row `first`.
    pub(super) fn measure_listed(&self, first: usize, listed: &mut [(u32, f64)], point: &[f64]) {
        self.level().vectorize(
            #[inline(always)]
            || {
                with_values!(self.points.values(), |all| unrolled!(self.n_columns(), |width| {
                    for index in 0..listed.len() {
                        if let Some((ahead, _)) = listed.get(index + 8).filter(|_| width > 4) {
                            self.prefetch(first + *ahead as usize);
                        }
                        let (offset, distance) = &mut listed[index];
                        let row = first + *offset as usize;
                        let values = &all[row * width..][..width];
                        *distance = strided(values, self.factor(row), &point[..width]);
                    }
                }))
            },
        )
    }

    fn total(
        &self,
        label: impl Fn(usize) -> usize + Sync,
        centres: &[f64],
        weight: impl Fn(usize) -> f64 + Sync,
    ) -> f64 {
        let totals = self.map_chunks(|chunk| {
            let mut distances = vec![0.0; chunk.len()];
            self.measure(chunk.start, &mut distances, &label, centres);
            chunk.zip(distances).map(|(row, distance)| weight(row) * distance).sum::<f64>()
        });
        totals.into_iter().sum()
    }

    fn map_chunks<R: Send>(&self, job: impl Fn(std::ops::Range<usize>) -> R + Sync) -> Vec<R> {
        let chunk_len = parallel::chunk_len(self.n_columns() + 8).max(256);
        parallel::map(parallel::ranges(self.n_rows(), chunk_len), job)
    }

    /// Hands `job` the first row of a chunk and that chunk's part of `out`, `per_row` values a row.
    fn fill_rows(&self, out: &mut [f64], per_row: usize, job: impl Fn(usize, &mut [f64]) + Sync) {
        let chunk_len = parallel::chunk_len((self.n_columns() + 8) * per_row);
        let chunks = (0..).step_by(chunk_len).zip(out.chunks_mut(chunk_len * per_row));
        parallel::map(chunks, |(first, out)| job(first, out));
    }
}

/// Refuses a largest value so small that squares would vanish.
pub fn check_magnitude(magnitude: f64) -> Result<(), Error> {
    if magnitude > 0.0 && magnitude < MAX_MAGNITUDE.recip() {
        let expected = "at least 1e-100; rescale the data";
        return Err(Error::parameter("the largest value", format!("{magnitude:e}"), expected));
    }
    Ok(())
}

/// The squared distance between two points, added as [`Rows::squared_distance`] adds it.
#[inline]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    strided(a, 1.0, b)
}

#[inline(always)]
fn plain<T: Float>(values: &[T], factor: f64, point: &[f64]) -> f64 {
    let mut sum = 0.0;
    for (&value, &other) in values.iter().zip(point) {
        let difference = value.into() * factor - other;
        sum += difference * difference;
    }
    sum
}

#[inline(always)]
pub(super) fn strided<T: Float>(values: &[T], factor: f64, point: &[f64]) -> f64 {
    if values.len() <= STRIDE {
        return plain(values, factor, point);
    }
    let (strides, rest) = values.as_chunks::<STRIDE>();
    let (point_strides, point_rest) = point[..values.len()].as_chunks::<STRIDE>();
    let mut sums = [0.0; STRIDE];
    for (values, point) in strides.iter().zip(point_strides) {
        for lane in 0..STRIDE {
            let difference = values[lane].into() * factor - point[lane];
            sums[lane] += difference * difference;
        }
    }
    fold(&sums) + plain(rest, factor, point_rest)
}

/// The sum of products, in the same fixed order.
#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<STRIDE>(), b[..a.len()].as_chunks::<STRIDE>());
    let mut sums = [0.0; STRIDE];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..STRIDE {
            sums[lane] += a[lane] * b[lane];
        }
    }
    a_rest.iter().zip(b_rest).fold(fold(&sums), |sum, (a, b)| sum + a * b)
}

/// Not inlined, or the compiler splits the caller's vector of sums into scalars.
#[inline(never)]
fn fold(sums: &[f64; STRIDE]) -> f64 {
    ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))
}

/// 0 for a row without a direction.
#[inline(always)]
fn inverse_length<T: Float>(values: &[T], zeros: &[f64]) -> f64 {
    // A power of two that lifts tiny values clear of underflow without rounding them.
    const LIFT: f64 = f64::from_bits((1023 + 600) << 52);
    let squared = strided(values, 1.0, zeros);
    let inverse = match squared > 1e-250 {
        true => squared.sqrt().recip(),
        false => LIFT / strided(values, LIFT, zeros).sqrt(),
    };
    if inverse.is_finite() { inverse } else { 0.0 }
}
