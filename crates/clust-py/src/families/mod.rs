//! What is particular to each family of methods, as a submodule of `clust._clust`.

use pyo3::prelude::*;

mod auto;
mod blocks;
mod cells;
mod choose_k;
mod cobweb;
mod compare;
mod density;
mod fuzzy;
mod generate;
mod gower;
mod hierarchy;
mod kmeans;
mod metrics;
mod mixture;
mod partition;
mod report;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_wrapped(pyo3::wrap_pymodule!(auto::auto))?;
    module.add_wrapped(pyo3::wrap_pymodule!(hierarchy::hierarchy))?;
    module.add_wrapped(pyo3::wrap_pymodule!(kmeans::kmeans))?;
    module.add_wrapped(pyo3::wrap_pymodule!(choose_k::choose_k))?;
    module.add_wrapped(pyo3::wrap_pymodule!(gower::gower))?;
    module.add_wrapped(pyo3::wrap_pymodule!(metrics::metrics))?;
    module.add_wrapped(pyo3::wrap_pymodule!(density::density))?;
    module.add_wrapped(pyo3::wrap_pymodule!(cobweb::cobweb))?;
    module.add_wrapped(pyo3::wrap_pymodule!(fuzzy::fuzzy))?;
    module.add_wrapped(pyo3::wrap_pymodule!(mixture::mixture))?;
    module.add_wrapped(pyo3::wrap_pymodule!(partition::partition))?;
    module.add_wrapped(pyo3::wrap_pymodule!(compare::compare))?;
    module.add_wrapped(pyo3::wrap_pymodule!(generate::generate))?;
    module.add_wrapped(pyo3::wrap_pymodule!(report::report))?;
    module.add_wrapped(pyo3::wrap_pymodule!(blocks::blocks))?;
    module.add_wrapped(pyo3::wrap_pymodule!(cells::cells))?;
    Ok(())
}
