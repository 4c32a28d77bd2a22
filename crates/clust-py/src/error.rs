//! The library's errors as Python exceptions.

use clust::Error;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(
    clust._clust,
    ParameterError,
    PyValueError,
    "A faulty setting. The message starts with the setting's name."
);

/// `MemoryError` for a job too large, and otherwise a `ValueError`.
pub fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::TooLarge { .. } => PyMemoryError::new_err(message),
        Error::Parameter { .. } => ParameterError::new_err(message),
        // scikit-learn's tools recognise this error by these words.
        Error::TooFewRows { n_rows, .. } => {
            PyValueError::new_err(format!("{message} (n_samples={n_rows})"))
        }
        _ => PyValueError::new_err(message),
    }
}
