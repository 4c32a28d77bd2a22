//! The centres of k-means, and distances to them.

#[pyo3::pymodule(submodule)]
pub mod kmeans {
    use clust::KMeansModel;
    use numpy::{PyArray2, PyReadonlyArray2};
    use pyo3::exceptions::PyTypeError;
    use pyo3::prelude::*;

    use crate::error::raise;
    use crate::input::{Input, by_rows, matrix};
    use crate::model::Model;
    use crate::run::Run;

    type Matrix<'py> = Bound<'py, PyArray2<f64>>;

    fn centres_of(model: &Model) -> PyResult<&KMeansModel> {
        model.0.as_kmeans().ok_or_else(|| PyTypeError::new_err("not a model of centres"))
    }

    /// The centres, the SSE and the number of iterations.
    #[pyfunction]
    fn describe<'py>(py: Python<'py>, model: &Model) -> PyResult<(Matrix<'py>, f64, usize)> {
        let model = centres_of(model)?;
        let centres = matrix(py, model.centres().to_vec(), model.n_columns())?;
        Ok((centres, model.sse(), model.n_iter()))
    }

    /// A model like this one, with other centres.
    #[pyfunction]
    fn with_centres(model: &Model, centres: PyReadonlyArray2<'_, f64>) -> PyResult<Model> {
        let model = centres_of(model)?;
        let centres = by_rows(&centres)?.to_vec();
        let moved = clust_core::parallel::serially(|| {
            KMeansModel::from_centres(centres, model.n_columns(), model.metric())
        });
        Ok(Model(moved.map_err(raise)?.into()))
    }

    #[pyfunction]
    fn transform<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Matrix<'py>> {
        let (model, view) = (centres_of(model)?, data.view()?);
        let k = model.n_clusters();
        let distances = run.call(py, view.cost(k), |control| {
            view.with_data(|data| model.transform_with(data, control))
        })?;
        matrix(py, distances, k)
    }

    #[pyfunction]
    fn sse(py: Python<'_>, model: &Model, data: Input<'_>, run: &Run) -> PyResult<f64> {
        let (model, view) = (centres_of(model)?, data.view()?);
        run.call(py, view.cost(model.n_clusters()), |control| {
            view.with_data(|data| model.sse_of(data, control))
        })
    }
}
