//! Seeded data sets.

#[pyo3::pymodule(submodule)]
pub mod generate {
    use clust::generate::{self, Sample};
    use clust_core::parallel::serially;
    use numpy::{PyArray1, PyArray2};
    use pyo3::prelude::*;

    use crate::error::raise;
    use crate::input::matrix;

    type Arrays<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray1<i32>>);

    /// `counts` holds the whole numbers that the generator of this name takes.
    #[pyfunction]
    fn sample<'py>(
        py: Python<'py>,
        name: &str,
        counts: Vec<usize>,
        spread: f64,
        noise: f64,
        seed: u64,
    ) -> PyResult<Arrays<'py>> {
        let make = || match (name, &counts[..]) {
            ("blobs", &[n_rows, n_columns, k]) => {
                generate::blobs(n_rows, n_columns, k, spread, seed)
            }
            ("rings", &[n_rows, k]) => generate::rings(n_rows, k, spread, seed),
            ("moons", &[n_rows]) => generate::moons(n_rows, spread, seed),
            ("skewed", sizes) => generate::skewed(sizes, spread, seed),
            _ => Ok(generate::nine_blobs(seed)),
        };
        let sample: Sample = py.detach(|| make()?.with_noise(noise, seed)).map_err(raise)?;
        let points = serially(|| sample.points());
        Ok((
            matrix(py, points.values().to_vec(), points.n_columns())?,
            PyArray1::from_slice(py, &sample.labels),
        ))
    }
}
