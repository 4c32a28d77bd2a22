//! Gower's dissimilarity.

#[pyo3::pymodule(submodule)]
pub mod gower {
    use clust::table::Gower;
    use numpy::{PyArray2, PyArrayMethods};
    use pyo3::prelude::*;

    use crate::error::raise;
    use crate::run::Run;
    use crate::table::Table;

    #[pyfunction]
    fn square<'py>(
        py: Python<'py>,
        table: &Table,
        weights: Vec<f64>,
        run: &Run,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let n = table.0.n_rows();
        let bytes = (n as u128).pow(2) * size_of::<f64>() as u128;
        if !clust_core::memory::is_available(bytes) {
            let alternative = "pass the table itself to a method, which needs no matrix";
            return Err(raise(clust::Error::TooLarge { what: "the matrix", bytes, alternative }));
        }
        // NumPy asks for huge pages, and small ones would take longer to map than to fill.
        let matrix =
            py.import("numpy")?.call_method1("empty", ((n, n),))?.cast_into::<PyArray2<f64>>()?;
        let mut borrowed = matrix.readwrite();
        let values = borrowed.as_slice_mut()?;
        run.call(py, (n * n).saturating_mul(weights.len()), |control| {
            Gower::new(&table.0).weighted(&weights)?.fill_square(values, control)
        })?;
        Ok(matrix)
    }
}
