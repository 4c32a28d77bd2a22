//! The extension module `clust._clust`, which the Python package is written on.
//!
//! Every estimator is fitted, predicts and pickles through [`model`]. A file in
//! [`families`] adds only what is particular to its methods.

mod error;
mod families;
mod input;
mod model;
mod run;
mod settings;
mod table;
mod wire;

use pyo3::prelude::*;

#[pymodule]
fn _clust(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("ParameterError", module.py().get_type::<error::ParameterError>())?;
    module.add_class::<model::Method>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<run::Run>()?;
    module.add_class::<table::Table>()?;
    families::register(module)
}
