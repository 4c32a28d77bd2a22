//! The components of a Gaussian mixture, and its densities.

#[pyo3::pymodule(submodule)]
pub mod mixture {
    use clust::{Covariance, MixtureModel};
    use numpy::prelude::*;
    use numpy::{PyArray1, PyArray2, PyReadonlyArrayDyn};
    use pyo3::exceptions::PyTypeError;
    use pyo3::prelude::*;
    use pyo3::types::PyDict;

    use crate::input::{Input, View, by_rows, matrix};
    use crate::model::{Method, Model, expect_model};
    use crate::run::Run;

    type Matrix<'py> = Bound<'py, PyArray2<f64>>;

    fn cost(model: &MixtureModel, view: &View<'_>) -> usize {
        view.n_rows.saturating_mul(model.n_parameters() + 16 * model.n_clusters()) / 4
    }

    /// The fitted attributes, by scikit-learn's names.
    #[pyfunction]
    fn describe<'py>(py: Python<'py>, model: &Model) -> PyResult<Bound<'py, PyDict>> {
        let model = expect_model!(model, GaussianMixture);
        let shape = model.covariance().dimensions(model.n_clusters(), model.n_columns());
        let shaped = |values: &[f64]| PyArray1::from_slice(py, values).reshape(&*shape);
        let found = PyDict::new(py);
        found.set_item("weights_", PyArray1::from_slice(py, model.weights()))?;
        found.set_item("means_", matrix(py, model.means().to_vec(), model.n_columns())?)?;
        found.set_item("covariances_", shaped(model.covariances())?)?;
        found.set_item("precisions_cholesky_", shaped(&model.precision_factors())?)?;
        found.set_item("reg_covar_", PyArray1::from_slice(py, model.regularisation()))?;
        found.set_item("converged_", model.converged())?;
        found.set_item("n_iter_", model.n_iter())?;
        found.set_item("lower_bound_", model.lower_bound())?;
        found.set_item("lower_bounds_", model.lower_bounds())?;
        Ok(found)
    }

    /// A model from `{"covariance_type": name}`, and the weights, means and covariances.
    #[pyfunction]
    fn from_parameters(
        py: Python<'_>,
        kind: &Bound<'_, PyDict>,
        arrays: [PyReadonlyArrayDyn<'_, f64>; 3],
        run: &Run,
    ) -> PyResult<Model> {
        #[derive(serde::Deserialize)]
        struct Kind {
            covariance_type: Covariance,
        }
        let Kind { covariance_type } = crate::settings::read(kind)?;
        let [weights, means, covariances] =
            arrays.each_ref().map(|own| by_rows(own).map(Vec::from));
        let (weights, means, covariances) = (weights?, means?, covariances?);
        let model = run.call(py, 64 * covariances.len(), |_| {
            MixtureModel::from_parameters(covariance_type, weights, means, covariances)
        });
        Ok(Model(model?.into()))
    }

    #[pyfunction]
    fn resume(
        py: Python<'_>,
        method: &Method,
        earlier: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Model> {
        let clust::Method::GaussianMixture(method) = &method.0 else {
            return Err(PyTypeError::new_err("not the settings of a mixture"));
        };
        let (earlier, view) = (expect_model!(earlier, GaussianMixture), data.view()?);
        run.call(py, method.cost(view.n_rows, view.n_columns), |control| {
            Ok(Model(method.resume(earlier, view.points()?, control)?.into()))
        })
    }

    #[pyfunction]
    fn probabilities<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Matrix<'py>> {
        let (model, view) = (expect_model!(model, GaussianMixture), data.view()?);
        let job = |control: &_| model.probabilities(view.points()?, control);
        matrix(py, run.call(py, cost(model, &view), job)?, model.n_clusters())
    }

    #[pyfunction]
    fn log_densities<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (model, view) = (expect_model!(model, GaussianMixture), data.view()?);
        let job = |control: &_| model.log_densities(view.points()?, control);
        Ok(PyArray1::from_vec(py, run.call(py, cost(model, &view), job)?))
    }

    /// The mean log-likelihood, the BIC and the AIC.
    #[pyfunction]
    fn likelihood(py: Python<'_>, model: &Model, data: Input<'_>, run: &Run) -> PyResult<[f64; 3]> {
        let (model, view) = (expect_model!(model, GaussianMixture), data.view()?);
        let job = |control: &_| model.likelihood(view.points()?, control);
        run.call(py, cost(model, &view), job).map(|found| [found.mean, found.bic, found.aic])
    }

    #[pyfunction]
    fn sample<'py>(
        py: Python<'py>,
        model: &Model,
        n_rows: usize,
        seed: u64,
        run: &Run,
    ) -> PyResult<(Matrix<'py>, Bound<'py, PyArray1<i32>>)> {
        let model = expect_model!(model, GaussianMixture);
        let cost = n_rows.saturating_mul(32 * model.n_columns());
        let (values, labels) = run.call(py, cost, |control| model.sample(n_rows, seed, control))?;
        Ok((matrix(py, values, model.n_columns())?, PyArray1::from_vec(py, labels)))
    }
}
