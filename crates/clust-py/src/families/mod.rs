//! What is particular to each family of methods, as a submodule of `clust._clust`.

use pyo3::prelude::*;

mod kmeans;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_wrapped(pyo3::wrap_pymodule!(kmeans::kmeans))?;
    Ok(())
}
