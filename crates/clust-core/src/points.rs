//! Borrowed, checked rows of numbers.

use crate::simd::Level;
use crate::{Error, parallel};

/// The largest magnitude of a value or a weight, so that no weighted sum of squares overflows.
pub const MAX_MAGNITUDE: f64 = 1e100;

/// The most rows in one set of points, since labels are `i32`.
pub const MAX_ROWS: usize = i32::MAX as usize;

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

/// `f32` or `f64`.
pub trait Float: sealed::Sealed + Copy + Into<f64> + Send + Sync + 'static {
    /// Tags a slice with its type.
    fn tag(values: &[Self]) -> Values<'_>;
}

impl Float for f32 {
    fn tag(values: &[Self]) -> Values<'_> {
        Values::F32(values)
    }
}

impl Float for f64 {
    fn tag(values: &[Self]) -> Values<'_> {
        Values::F64(values)
    }
}

/// A slice of either float type.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    /// Single precision.
    F32(&'a [f32]),
    /// Double precision.
    F64(&'a [f64]),
}

/// Evaluates an expression on the slice inside [`Values`], compiled once for each float type.
#[macro_export]
macro_rules! with_values {
    ($values:expr, |$slice:ident| $body:expr) => {
        match $values {
            $crate::Values::F32($slice) => $body,
            #[allow(clippy::useless_conversion)]
            $crate::Values::F64($slice) => $body,
        }
    };
}

/// Rows of finite numbers, borrowed from a row-major slice and checked once.
///
/// ```
/// let points = clust_core::Points::new(&[0.0_f32, 1.0, 5.0, 6.0], 2)?;
/// assert_eq!(points.row(1), [5.0, 6.0]);
/// # Ok::<(), clust_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Points<'a, T> {
    values: &'a [T],
    any: AnyPoints<'a>,
}

impl<'a, T: Float> Points<'a, T> {
    /// Checks that `values` holds whole rows of `n_columns` finite numbers.
    pub fn new(values: &'a [T], n_columns: usize) -> Result<Self, Error> {
        Ok(Self { values, any: AnyPoints::new(T::tag(values), n_columns)? })
    }

    /// See [`AnyPoints::weighted`].
    pub fn weighted(self, weights: &'a [f64]) -> Result<Self, Error> {
        Ok(Self { any: self.any.weighted(weights)?, ..self })
    }

    /// All values, row by row.
    pub fn values(&self) -> &'a [T] {
        self.values
    }

    /// One row. Panics if there is no such row.
    pub fn row(&self, row: usize) -> &'a [T] {
        &self.values[row * self.n_columns()..][..self.n_columns()]
    }

    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.any.n_rows
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.any.n_columns
    }
}

/// [`Points`] of either float type.
///
/// Methods take `impl Into<AnyPoints>`, so that each is compiled once.
#[derive(Clone, Copy, Debug)]
pub struct AnyPoints<'a> {
    values: Values<'a>,
    n_rows: usize,
    n_columns: usize,
    magnitude: f64,
    weights: Option<&'a [f64]>,
}

impl<'a, T> From<Points<'a, T>> for AnyPoints<'a> {
    fn from(points: Points<'a, T>) -> Self {
        points.any
    }
}

impl<'a> AnyPoints<'a> {
    /// Checks that `values` holds whole rows of `n_columns` finite numbers.
    pub fn new(values: Values<'a>, n_columns: usize) -> Result<Self, Error> {
        Self::again(values, n_columns, largest_magnitude(values))
    }

    /// As [`Self::new`] without its pass, for values that had this [`magnitude`](Self::magnitude).
    pub fn again(values: Values<'a>, n_columns: usize, magnitude: f64) -> Result<Self, Error> {
        let len = with_values!(values, |slice| slice.len());
        if len == 0 || n_columns == 0 {
            return Err(Error::Empty);
        }
        if !len.is_multiple_of(n_columns) {
            return Err(Error::Ragged { len, n_columns });
        }
        let n_rows = len / n_columns;
        if n_rows > MAX_ROWS {
            return Err(Error::parameter("the number of rows", n_rows, "below 2^31"));
        }
        if !is_in_range(magnitude) {
            return Err(with_values!(values, |slice| first_fault(slice, n_columns)));
        }
        Ok(Self { values, n_rows, n_columns, magnitude, weights: None })
    }

    /// Gives each row a weight: 2 counts it twice, and 0 leaves it out of a fit but still labels it.
    pub fn weighted(self, weights: &'a [f64]) -> Result<Self, Error> {
        check_weights(weights, self.n_rows)?;
        Ok(Self { weights: Some(weights), ..self })
    }

    /// As [`Self::weighted`], for a part of the data, whose weights may all be zero.
    pub fn weighted_part(self, weights: &'a [f64]) -> Result<Self, Error> {
        check_each_weight(weights, self.n_rows)?;
        Ok(Self { weights: Some(weights), ..self })
    }

    /// All values, row by row.
    #[inline(always)]
    pub fn values(&self) -> Values<'a> {
        self.values
    }

    /// One row. Panics if there is no such row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Values<'a> {
        let start = row * self.n_columns;
        with_values!(self.values, |slice| Float::tag(&slice[start..start + self.n_columns]))
    }

    /// Copies the given rows, as `f64`, row by row.
    pub fn gather(&self, rows: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut values = Vec::new();
        for row in rows {
            with_values!(self.row(row), |row| values.extend(row.iter().map(|&x| f64::from(x))));
        }
        values
    }

    /// The number of rows.
    #[inline(always)]
    pub fn n_rows(&self) -> usize {
        self.n_rows
    }

    /// The length of a row.
    #[inline(always)]
    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// The rows' weights, if they were given any.
    #[inline(always)]
    pub fn weights(&self) -> Option<&'a [f64]> {
        self.weights
    }

    /// The largest absolute value.
    pub fn magnitude(&self) -> f64 {
        self.magnitude
    }
}

pub(crate) fn check_weights(weights: &[f64], n_rows: usize) -> Result<(), Error> {
    check_each_weight(weights, n_rows)?;
    if weights.iter().all(|&weight| weight == 0.0) { Err(Error::weightless()) } else { Ok(()) }
}

fn check_each_weight(weights: &[f64], n_rows: usize) -> Result<(), Error> {
    Error::check_count("weights, one for each row", n_rows, weights.len())?;
    let is_valid = |&weight: &f64| weight >= 0.0 && is_in_range(weight);
    if let Some(row) = weights.iter().position(|weight| !is_valid(weight)) {
        let problem = format!("has weight {:?}; weights go from 0 to 1e100", weights[row]);
        return Err(Error::Row { row, problem });
    }
    Ok(())
}

fn is_in_range(value: f64) -> bool {
    value.abs() <= MAX_MAGNITUDE
}

/// NaN if any value is.
fn largest_magnitude(values: Values<'_>) -> f64 {
    // Without the sign, floats order as their bits do, with NaN on top.
    macro_rules! largest {
        ($slice:expr, $float:ty) => {{
            let tops = parallel::map($slice.chunks(1 << 18), |chunk| {
                Level::default().vectorize(
                    #[inline(always)]
                    || chunk.iter().fold(0, |top, value| value.abs().to_bits().max(top)),
                )
            });
            <$float>::from_bits(tops.into_iter().max().unwrap_or(0))
        }};
    }
    match values {
        Values::F32(slice) => largest!(slice, f32).into(),
        Values::F64(slice) => largest!(slice, f64),
    }
}

fn first_fault<T: Float>(values: &[T], n_columns: usize) -> Error {
    let position = values.iter().position(|&value| !is_in_range(value.into())).unwrap_or(0);
    let (row, column) = (position / n_columns, position % n_columns);
    match values[position].into() {
        value if f64::is_finite(value) => Error::OutOfRange { row, column, value },
        value => Error::NotFinite { row, column, value },
    }
}
