//! Any method and any model: fitting, predicting and pickling, written once.

use clust::{Init, SavedModel, Warning};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use crate::error::raise;
use crate::input::Input;
use crate::run::Run;

/// A method's settings, from a dictionary in which `method` names it.
#[pyclass(frozen, eq, module = "clust._clust")]
#[derive(PartialEq)]
pub struct Method(pub clust::Method);

#[pymethods]
impl Method {
    #[new]
    fn new(settings: &Bound<'_, PyDict>) -> PyResult<Self> {
        // Centres of sparse rows can be millions of values, and serde would hold each twice over.
        let centres = || {
            let centres = settings.as_any().get_item("init").ok()?.get_item("centres").ok()?;
            centres.extract::<PyReadonlyArray1<'_, f64>>().ok()
        };
        if let Some(centres) = centres() {
            let others = settings.copy()?;
            others.del_item("init")?;
            if let clust::Method::KMeans(method) = crate::settings::read(&others)? {
                return Ok(Self(method.init(Init::Centres(centres.as_array().to_vec())).into()));
            }
        }
        crate::settings::read(settings).map(Self)
    }

    fn fit(&self, py: Python<'_>, data: Input<'_>, run: &Run) -> PyResult<Model> {
        let view = data.view()?;
        run.call(py, self.0.cost(view.n_rows, view.n_columns), |control| {
            view.with_data(|data| self.0.fit_with(data, control)).map(Model)
        })
    }

    fn __repr__(&self) -> String {
        format!("{:?}", self.0)
    }
}

/// A fitted model. It is built from, and pickled as, the text of a saved model.
#[pyclass(frozen, module = "clust._clust")]
pub struct Model(pub clust::Model);

#[pymethods]
impl Model {
    #[new]
    fn from_json(json: &str) -> PyResult<Self> {
        Ok(Self(SavedModel::from_json(json).map_err(raise)?.model().clone()))
    }

    fn to_json(&self) -> String {
        SavedModel::new(self.0.clone()).to_json()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.to_json(),))
    }

    fn labels<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i32>> {
        PyArray1::from_slice(py, self.0.labels())
    }

    fn n_clusters(&self) -> usize {
        self.0.n_clusters()
    }

    /// Each warning's text, and whether scikit-learn would call it a `ConvergenceWarning`.
    fn warnings(&self) -> Vec<(String, bool)> {
        let describe = |warning: &Warning| {
            let is_of_convergence =
                matches!(warning, Warning::NotConverged { .. } | Warning::FewerClusters { .. });
            (warning.to_string(), is_of_convergence)
        };
        self.0.warnings().iter().map(describe).collect()
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let view = data.view()?;
        // Some models search their training rows, so only a few new rows are surely quick.
        let cost = view.cost(self.0.n_clusters().max(64));
        let labels =
            run.call(py, cost, |control| view.with_data(|data| self.0.predict_with(data, control)));
        Ok(PyArray1::from_vec(py, labels?))
    }
}

/// The model inside a [`Model`], which must be of the given variant.
macro_rules! expect_model {
    ($model:expr, $variant:ident) => {
        match &$model.0 {
            clust::Model::$variant(model) => model,
            _ => {
                let message = concat!("not a model of ", stringify!($variant));
                return Err(pyo3::exceptions::PyTypeError::new_err(message));
            }
        }
    };
}
pub(crate) use expect_model;
