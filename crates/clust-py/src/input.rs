//! Borrowing the arrays of `clust._input.Input`, and handing arrays back.

use clust::distance::{Dissimilarity, PointDistances, Precomputed};
use clust::sparse::{SparseDistances, SparseRows};
use clust::table::{Gower, Table};
use clust::{AnyPoints, Data, Error, Values};
use clust_core::with_values;
use numpy::ndarray::{ArrayView1, Dimension};
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The data of one call.
#[derive(FromPyObject)]
pub struct Input<'py> {
    values: Matrix<'py>,
    weights: Option<PyReadonlyArray1<'py, f64>>,
    metric: Option<String>,
    table: Option<Bound<'py, crate::table::Table>>,
}

#[derive(FromPyObject)]
enum Matrix<'py> {
    F64(PyReadonlyArray2<'py, f64>),
    F32(PyReadonlyArray2<'py, f32>),
    Sparse(Csr<'py>),
}

/// SciPy's compressed sparse rows.
#[derive(FromPyObject)]
struct Csr<'py> {
    #[pyo3(from_py_with = cast)]
    indptr: PyReadonlyArray1<'py, usize>,
    #[pyo3(from_py_with = cast)]
    indices: PyReadonlyArray1<'py, u32>,
    #[pyo3(from_py_with = cast)]
    data: PyReadonlyArray1<'py, f64>,
    shape: [usize; 2],
}

/// An array in another type. `PyArrayLike` would convert it through Python's numbers, one by one.
fn cast<'py, T: Element>(array: &Bound<'py, PyAny>) -> PyResult<PyReadonlyArray1<'py, T>> {
    let (numpy, kind) = (array.py().import("numpy")?, T::get_dtype(array.py()));
    numpy.call_method1("require", (array, kind, "A"))?.extract()
}

/// Its offsets, columns and values.
type CsrView<'a> = (ArrayView1<'a, usize>, ArrayView1<'a, u32>, ArrayView1<'a, f64>);

impl Input<'_> {
    /// The part that can cross into a job.
    pub fn view(&self) -> PyResult<View<'_>> {
        let (values, shape) = match &self.values {
            Matrix::F64(array) => (Values::F64(by_rows(array)?), array.shape()),
            Matrix::F32(array) => (Values::F32(by_rows(array)?), array.shape()),
            Matrix::Sparse(csr) => (Values::F64(&[]), &csr.shape[..]),
        };
        let sparse = match &self.values {
            Matrix::Sparse(csr) => {
                Some((csr.indptr.as_array(), csr.indices.as_array(), csr.data.as_array()))
            }
            _ => None,
        };
        let weights = self.weights.as_ref().map(by_rows).transpose()?;
        let metric = self.metric.as_deref();
        let table = self.table.as_ref().map(|table| &table.get().0);
        Ok(View { values, sparse, n_rows: shape[0], n_columns: shape[1], weights, metric, table })
    }
}

/// An array's memory, unless reading it by rows would scramble it.
pub fn by_rows<'a, T: Element, D: Dimension>(
    array: &'a PyReadonlyArray<'_, T, D>,
) -> PyResult<&'a [T]> {
    let values = array.as_slice().ok().filter(|_| array.is_c_contiguous());
    values.ok_or_else(|| PyValueError::new_err("the array must be aligned and in C order"))
}

/// Borrowed data that is not yet checked. Its methods belong inside [`Run::call`](crate::run::Run).
#[derive(Clone, Copy)]
pub struct View<'a> {
    values: Values<'a>,
    /// In the place of `values`.
    sparse: Option<CsrView<'a>>,
    pub n_rows: usize,
    pub n_columns: usize,
    weights: Option<&'a [f64]>,
    pub metric: Option<&'a str>,
    table: Option<&'a Table>,
}

impl<'a> View<'a> {
    /// The cost of a job that takes `per_value` simple operations for each value.
    pub fn cost(&self, per_value: usize) -> usize {
        (self.n_rows * self.n_columns).saturating_mul(per_value)
    }

    /// The rows, with their weights.
    pub fn points(&self) -> Result<AnyPoints<'a>, Error> {
        if self.sparse.is_some() {
            return Err(Error::parameter("the input", "sparse", "dense for this method"));
        }
        let points = AnyPoints::new(self.values, self.n_columns)?;
        self.weights.map_or(Ok(points), |weights| points.weighted(weights))
    }

    /// One block of the data. Its `magnitude` is set by the first check, and spares later ones.
    pub fn block(
        &self,
        first_row: usize,
        magnitude: &mut Option<f64>,
    ) -> Result<AnyPoints<'a>, Error> {
        let points = match *magnitude {
            Some(magnitude) => AnyPoints::again(self.values, self.n_columns, magnitude),
            None => AnyPoints::new(self.values, self.n_columns),
        };
        let points = points.and_then(|points| {
            *magnitude = Some(points.magnitude());
            self.weights.map_or(Ok(points), |weights| points.weighted_part(weights))
        });
        points.map_err(|error| error.in_block(first_row))
    }

    fn sparse_rows(&self) -> Result<Option<SparseRows>, Error> {
        let Some((offsets, columns, values)) = self.sparse else { return Ok(None) };
        let rows =
            SparseRows::new(offsets.to_vec(), columns.to_vec(), values.to_vec(), self.n_columns)?;
        match self.weights {
            Some(weights) => rows.weighted(weights.to_vec()).map(Some),
            None => Ok(Some(rows)),
        }
    }

    /// The rows' dissimilarities among themselves, under the metric or as given.
    pub fn distances(&self) -> Result<Box<dyn Dissimilarity + 'a>, Error> {
        if let Some(table) = self.table {
            return Ok(Box::new(Gower::new(table)));
        }
        Ok(match self.metric {
            Some("precomputed") => Box::new(with_values!(self.values, |values| {
                Precomputed::square(values, self.n_rows)?
            })),
            name => {
                let metric = name.map(str::parse).transpose()?.unwrap_or_default();
                match self.sparse_rows()? {
                    Some(rows) => Box::new(SparseDistances::owning(rows, metric)?),
                    None => Box::new(PointDistances::new(self.points()?, metric)?),
                }
            }
        })
    }

    /// Runs `job` on what a method is fitted on or a model labels.
    pub fn with_data<R>(&self, job: impl FnOnce(Data<'_>) -> Result<R, Error>) -> Result<R, Error> {
        if let Some(table) = self.table {
            return job(table.into());
        }
        match self.metric {
            None => match self.sparse_rows()? {
                Some(rows) => job((&rows).into()),
                None => job(self.points()?.into()),
            },
            Some("precomputed:new") => job(Data::Distances(&with_values!(self.values, |values| {
                Precomputed::between(values, self.n_columns)?
            }))),
            Some(_) => job(Data::Distances(&*self.distances()?)),
        }
    }
}

/// Row-major `values` as an array, without a copy.
pub fn matrix<T: Element>(
    py: Python<'_>,
    values: Vec<T>,
    n_columns: usize,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    let n_rows = values.len().checked_div(n_columns).unwrap_or(0);
    PyArray1::from_vec(py, values).reshape([n_rows, n_columns])
}
