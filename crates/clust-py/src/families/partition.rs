//! What is particular to mini-batch k-means, ISODATA, k-medoids, k-modes and k-prototypes.

#[pyo3::pymodule(submodule)]
pub mod partition {
    use numpy::PyArray2;
    use pyo3::exceptions::PyTypeError;
    use pyo3::prelude::*;

    use crate::input::{Input, matrix};
    use crate::model::{Method, Model, expect_model};
    use crate::run::Run;

    type Matrix<'py> = Bound<'py, PyArray2<f64>>;
    /// The clusters discarded, split and merged, and the number left.
    type Round = (Vec<usize>, Vec<usize>, Vec<[usize; 2]>, usize);

    #[pyfunction]
    fn partial_fit(
        py: Python<'_>,
        method: &Method,
        known: Option<&Model>,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Model> {
        let clust::Method::MiniBatch(method) = &method.0 else {
            return Err(PyTypeError::new_err("not mini-batch k-means"));
        };
        let known = match known {
            Some(known) => Some(expect_model!(known, MiniBatch)),
            None => None,
        };
        let view = data.view()?;
        run.call(py, method.cost(view.n_rows, view.n_columns), |control| {
            view.with_data(|data| method.partial_fit_with(known, data, control))
                .map(|model| Model(model.into()))
        })
    }

    #[pyfunction]
    fn n_steps(model: &Model) -> PyResult<usize> {
        Ok(expect_model!(model, MiniBatch).n_steps())
    }

    /// ISODATA's limits for splitting and merging, and its rounds.
    #[pyfunction]
    fn rounds(model: &Model) -> PyResult<(f64, f64, Vec<Round>)> {
        let model = expect_model!(model, Isodata);
        let rounds = model.rounds().iter().cloned();
        let rounds =
            rounds.map(|round| (round.discarded, round.split, round.merged, round.n_clusters));
        Ok((model.max_sd(), model.min_dist(), rounds.collect()))
    }

    /// The medoids' rows, the cost and the number of passes.
    #[pyfunction]
    fn medoids(model: &Model) -> PyResult<(Vec<usize>, f64, usize)> {
        let model = expect_model!(model, KMedoids);
        Ok((model.medoids().to_vec(), model.cost(), model.n_iter()))
    }

    #[pyfunction]
    fn to_medoids<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Matrix<'py>> {
        let (model, view) = (expect_model!(model, KMedoids), data.view()?);
        let distances = run.call(py, view.cost(model.n_clusters()), |control| {
            view.with_data(|data| model.transform_with(data, control))
        })?;
        matrix(py, distances, model.n_clusters())
    }

    /// The prototypes, gamma, the cost and the number of sweeps.
    #[pyfunction]
    fn prototypes<'py>(py: Python<'py>, model: &Model) -> PyResult<(Matrix<'py>, f64, f64, usize)> {
        let model = expect_model!(model, Prototypes);
        let values = (0..model.n_clusters()).flat_map(|cluster| model.prototype(cluster)).copied();
        Ok((
            matrix(py, values.collect(), model.n_columns())?,
            model.gamma(),
            model.cost(),
            model.n_iter(),
        ))
    }
}
