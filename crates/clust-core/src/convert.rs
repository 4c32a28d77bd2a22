//! Borrowing other libraries' matrices as points.

use crate::{Error, Float, Points};

/// Each row of the array is a point. The array must be in standard (row-major) layout.
#[cfg(feature = "ndarray")]
impl<'a, T: Float> TryFrom<ndarray::ArrayView2<'a, T>> for Points<'a, T> {
    type Error = Error;

    fn try_from(array: ndarray::ArrayView2<'a, T>) -> Result<Self, Error> {
        let expected = "row-major; call as_standard_layout() first";
        let values = array.to_slice();
        Self::new(values.ok_or(Error::parameter("the layout", "strided", expected))?, array.ncols())
    }
}

#[cfg(feature = "nalgebra")]
impl<'a, T: Float> Points<'a, T> {
    /// Borrows each *column* of `matrix` as a point, since nalgebra stores columns together.
    pub fn from_columns(matrix: &'a nalgebra::DMatrix<T>) -> Result<Self, Error> {
        Self::new(matrix.as_slice(), matrix.nrows())
    }
}
