//! The centres of fuzzy c-means, and memberships of them.

#[pyo3::pymodule(submodule)]
pub mod fuzzy {
    use clust::{FuzzyCMeans, FuzzyInit};
    use clust_core::parallel;
    use numpy::{PyArray1, PyArray2, PyReadonlyArray2};
    use pyo3::exceptions::PyTypeError;
    use pyo3::prelude::*;

    use crate::input::{Input, matrix};
    use crate::model::{Method, Model, expect_model};
    use crate::run::Run;

    type Matrix<'py> = Bound<'py, PyArray2<f64>>;

    fn settings(method: &Method) -> PyResult<&FuzzyCMeans> {
        match &method.0 {
            clust::Method::FuzzyCMeans(method) => Ok(method),
            _ => Err(PyTypeError::new_err("not the settings of fuzzy c-means")),
        }
    }

    /// The centres, the objectives and the partition coefficient.
    #[pyfunction]
    fn describe<'py>(
        py: Python<'py>,
        model: &Model,
    ) -> PyResult<(Matrix<'py>, Bound<'py, PyArray1<f64>>, f64)> {
        let model = expect_model!(model, FuzzyCMeans);
        let centres = matrix(py, model.centres().to_vec(), model.n_columns())?;
        Ok((centres, PyArray1::from_slice(py, model.objectives()), model.partition_coefficient()))
    }

    /// Fits from memberships, of which `start` has a column for each row, in any layout.
    #[pyfunction]
    fn fit_from(
        py: Python<'_>,
        method: &Method,
        start: PyReadonlyArray2<'_, f64>,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Model> {
        let (method, start, view) = (settings(method)?, start.as_array(), data.view()?);
        run.call(py, method.cost(view.n_rows, view.n_columns), |control| {
            let (k, mut given) = (start.nrows().max(1), vec![0.0; start.len()]);
            let n_rows = parallel::chunk_len(4 * k);
            parallel::map(
                given.chunks_mut(n_rows * k).zip((0..).step_by(n_rows)),
                |(out, first)| {
                    for (cells, row) in out.chunks_exact_mut(k).zip(first..) {
                        cells
                            .iter_mut()
                            .enumerate()
                            .for_each(|(at, cell)| *cell = start[[at, row]]);
                    }
                },
            );
            let method = method.clone().init(FuzzyInit::Memberships(given));
            Ok(Model(method.fit_with(view.points()?, control)?.into()))
        })
    }

    #[pyfunction]
    fn starting_memberships<'py>(
        py: Python<'py>,
        method: &Method,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Matrix<'py>> {
        let (method, view) = (settings(method)?, data.view()?);
        let cost = method.clone().max_iter(16).cost(view.n_rows, view.n_columns);
        let start =
            run.call(py, cost, |control| method.starting_memberships(view.points()?, control))?;
        let k = start.len() / view.n_rows;
        matrix(py, start, k)
    }

    #[pyfunction]
    fn memberships<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Matrix<'py>> {
        let (model, view) = (expect_model!(model, FuzzyCMeans), data.view()?);
        let job = |control: &_| model.memberships(view.points()?, control);
        matrix(py, run.call(py, view.cost(model.n_clusters()), job)?, model.n_clusters())
    }

    #[pyfunction]
    fn distances<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Matrix<'py>> {
        let (model, view) = (expect_model!(model, FuzzyCMeans), data.view()?);
        let job = |control: &_| model.distances(view.points()?, control);
        matrix(py, run.call(py, view.cost(model.n_clusters()), job)?, model.n_clusters())
    }
}
