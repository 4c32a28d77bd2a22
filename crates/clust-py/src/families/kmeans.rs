//! The centres of k-means, and distances to them.

#[pyo3::pymodule(submodule)]
pub mod kmeans {
    use clust::KMeansModel;
    use numpy::{PyArray2, PyReadonlyArray2};
    use pyo3::prelude::*;

    use crate::error::raise;
    use crate::input::{Input, by_rows, matrix};
    use crate::model::{Model, expect_model};
    use crate::run::Run;

    type Matrix<'py> = Bound<'py, PyArray2<f64>>;

    /// The centres, the SSE and the number of iterations.
    #[pyfunction]
    fn describe<'py>(py: Python<'py>, model: &Model) -> PyResult<(Matrix<'py>, f64, usize)> {
        let model = expect_model!(model, KMeans);
        let centres = matrix(py, model.centres().to_vec(), model.n_columns())?;
        Ok((centres, model.sse(), model.n_iter()))
    }

    /// A model like this one, with other centres.
    #[pyfunction]
    fn with_centres(model: &Model, centres: PyReadonlyArray2<'_, f64>) -> PyResult<Model> {
        let model = expect_model!(model, KMeans);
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
        let (model, view) = (expect_model!(model, KMeans), data.view()?);
        let k = model.n_clusters();
        let distances =
            run.call(py, view.cost(k), |control| model.transform_with(view.points()?, control))?;
        matrix(py, distances, k)
    }

    #[pyfunction]
    fn sse(py: Python<'_>, model: &Model, data: Input<'_>, run: &Run) -> PyResult<f64> {
        let (model, view) = (expect_model!(model, KMeans), data.view()?);
        run.call(py, view.cost(model.n_clusters()), |control| model.sse_of(view.points()?, control))
    }
}
