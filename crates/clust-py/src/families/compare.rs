//! Comparisons. They run on the calling thread, where Python's own methods expect to be called
//! and signals arrive, and hand each of clust's fits and scores to the pool.

use std::sync::{Mutex, PoisonError};

use clust::compare::{Contender, Judge, Task};
use clust::metrics::Direction;
use clust::{Control, Data, Error};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_value::Value;

use crate::input::View;
use crate::run::Run;

/// The way to Python and to the pool.
struct Bridge<'a> {
    run: &'a Run,
    /// The `KeyboardInterrupt` or the like that cancelled the comparison.
    interruption: Mutex<Option<PyErr>>,
}

impl Bridge<'_> {
    fn python<R>(&self, job: impl FnOnce(Python<'_>) -> PyResult<R>) -> Result<R, Error> {
        Python::attach(|py| {
            py.check_signals().and_then(|()| job(py)).map_err(|error| {
                if error.is_instance_of::<PyException>(py) {
                    return Error::External { message: error.to_string() };
                }
                *self.interruption.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
                Error::Cancelled
            })
        })
    }

    fn pool<R: Send>(
        &self,
        job: impl FnOnce(&Control) -> Result<R, Error> + Send,
    ) -> Result<R, Error> {
        self.python(|py| self.run.call(py, usize::MAX, |control| Ok(job(control))))?
    }
}

/// One of clust's methods or indices.
struct Pooled<'a, T>(&'a Bridge<'a>, T);

impl Contender for Pooled<'_, Box<dyn Contender>> {
    fn cluster(&self, task: &Task<'_>, _: &Control) -> Result<Vec<i32>, Error> {
        self.0.pool(|control| self.1.cluster(task, control))
    }

    fn is_random(&self) -> bool {
        self.1.is_random()
    }

    fn is_given_k(&self) -> bool {
        self.1.is_given_k()
    }

    fn version(&self) -> String {
        self.1.version()
    }
}

impl Judge for Pooled<'_, Box<dyn Judge>> {
    fn name(&self) -> &str {
        self.1.name()
    }

    fn direction(&self) -> Direction {
        self.1.direction()
    }

    fn needs_truth(&self) -> bool {
        self.1.needs_truth()
    }

    fn score(
        &self,
        task: &Task<'_>,
        truth: &[i32],
        labels: &[i32],
        _: &Control,
    ) -> Result<f64, Error> {
        self.0.pool(|control| self.1.score(task, truth, labels, control))
    }
}

/// A method of the user's, as `clust._compare._Setting` wraps it.
#[derive(FromPyObject)]
struct OwnMethod {
    text: String,
    cluster: Py<PyAny>,
    is_random: bool,
    is_given_k: bool,
    version: String,
}

/// An index of the user's, as `clust._compare._Judge` wraps it.
#[derive(FromPyObject)]
struct OwnIndex {
    name: String,
    score: Py<PyAny>,
    higher_is_better: bool,
    needs_truth: bool,
}

struct Called<'a, T>(&'a Bridge<'a>, T);

impl Contender for Called<'_, OwnMethod> {
    fn cluster(&self, task: &Task<'_>, _: &Control) -> Result<Vec<i32>, Error> {
        self.0.python(|py| {
            let labels =
                self.1.cluster.bind(py).call1((task.name, task.rows, task.k, task.seed))?;
            Ok(labels.extract::<PyReadonlyArray1<'_, i32>>()?.as_array().to_vec())
        })
    }

    fn is_random(&self) -> bool {
        self.1.is_random
    }

    fn is_given_k(&self) -> bool {
        self.1.is_given_k
    }

    fn version(&self) -> String {
        self.1.version.clone()
    }
}

impl Judge for Called<'_, OwnIndex> {
    fn name(&self) -> &str {
        &self.1.name
    }

    fn direction(&self) -> Direction {
        if self.1.higher_is_better { Direction::Higher } else { Direction::Lower }
    }

    fn needs_truth(&self) -> bool {
        self.1.needs_truth
    }

    fn score(
        &self,
        task: &Task<'_>,
        truth: &[i32],
        labels: &[i32],
        _: &Control,
    ) -> Result<f64, Error> {
        self.0.python(|py| {
            let [truth, labels] = [truth, labels].map(|values| PyArray1::from_slice(py, values));
            self.1.score.bind(py).call1((task.name, truth, labels))?.extract()
        })
    }
}

/// Runs `job` with the data of all `views`, after that which is already `held`.
fn with_all<R>(
    views: &[View<'_>],
    held: &[Data<'_>],
    job: impl FnOnce(&[Data<'_>]) -> Result<R, Error>,
) -> Result<R, Error> {
    match views.split_first() {
        Some((view, rest)) => view.with_data(|data| with_all(rest, &[held, &[data]].concat(), job)),
        None => job(held),
    }
}

fn to_python<'py>(py: Python<'py>, value: Value) -> PyResult<Bound<'py, PyAny>> {
    use pyo3::IntoPyObjectExt;
    match value {
        Value::Bool(value) => value.into_bound_py_any(py),
        Value::U64(value) => value.into_bound_py_any(py),
        Value::I32(value) => value.into_bound_py_any(py),
        Value::F64(value) => value.into_bound_py_any(py),
        Value::String(value) => value.into_bound_py_any(py),
        Value::Option(Some(value)) => to_python(py, *value),
        Value::Seq(items) => {
            let items = items.into_iter().map(|item| to_python(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::Map(entries) => {
            let fields = PyDict::new(py);
            for (key, value) in entries {
                fields.set_item(to_python(py, key)?, to_python(py, value)?)?;
            }
            Ok(fields.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}

#[pyo3::pymodule(submodule)]
pub mod compare {
    use std::path::PathBuf;

    use clust::compare::{Comparison, DataSet, Entry, Reduce, built_in_index};
    use numpy::PyReadonlyArray1;
    use pyo3::prelude::*;

    use super::{Bridge, Called, OwnIndex, OwnMethod, Pooled};
    use crate::error::raise;
    use crate::input::{Input, by_rows};
    use crate::run::Run;

    #[derive(FromPyObject)]
    enum Either<T> {
        Named(String),
        Own(T),
    }

    #[derive(FromPyObject)]
    #[pyo3(from_item_all)]
    struct Plan {
        methods: Vec<(Option<String>, Either<Vec<OwnMethod>>)>,
        indices: Vec<Either<OwnIndex>>,
        seeds: Vec<u64>,
        select: Option<String>,
        stability: usize,
        journal: Option<PathBuf>,
    }

    type Set<'py> = (String, Input<'py>, Option<PyReadonlyArray1<'py, i32>>);

    #[pyclass(frozen, module = "clust._clust")]
    pub struct Results(pub clust::compare::Results);

    #[pymethods]
    impl Results {
        fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
            super::to_python(py, serde_value::to_value(&self.0).expect("results are plain data"))
        }

        fn to_markdown(&self) -> String {
            self.0.to_markdown()
        }

        fn to_latex(&self) -> String {
            self.0.to_latex()
        }

        fn to_csv(&self) -> String {
            self.0.to_csv()
        }
    }

    fn settings<'a>(plan: Plan, bridge: &'a Bridge<'a>) -> Result<Comparison<'a>, clust::Error> {
        let mut comparison = Comparison::new().seeds(plan.seeds).stability(plan.stability);
        comparison = plan.journal.into_iter().fold(comparison, Comparison::journal);
        if let Some(name) = plan.select {
            comparison =
                comparison.reduce(if name == "mean" { Reduce::Mean } else { Reduce::Best(name) });
        }
        for (name, method) in plan.methods {
            let entry = match method {
                Either::Named(text) => Entry::parse(&text)?.map(|own| Pooled(bridge, own)),
                Either::Own(all) => Entry::grid(
                    "",
                    all.into_iter().map(|own| (own.text.clone(), Called(bridge, own))),
                ),
            };
            comparison = comparison.method(name.into_iter().fold(entry, Entry::named));
        }
        for index in plan.indices {
            comparison = match index {
                Either::Named(name) => comparison.index(Pooled(bridge, built_in_index(&name)?)),
                Either::Own(own) => comparison.index(Called(bridge, own)),
            };
        }
        Ok(comparison)
    }

    #[pyfunction]
    fn run(sets: Vec<Set<'_>>, plan: Plan, run: &Run) -> PyResult<Results> {
        let views = sets.iter().map(|set| set.1.view()).collect::<PyResult<Vec<_>>>()?;
        let truths = sets.iter().map(|set| set.2.as_ref().map(by_rows).transpose());
        let truths = truths.collect::<PyResult<Vec<_>>>()?;
        let bridge = Bridge { run, interruption: Default::default() };
        let outcome = clust_core::parallel::serially(|| {
            super::with_all(&views, &[], |all| {
                let mut comparison = settings(plan, &bridge)?;
                for ((set, &data), truth) in sets.iter().zip(all).zip(truths) {
                    comparison = comparison
                        .data(truth.into_iter().fold(DataSet::new(&set.0, data), DataSet::truth));
                }
                comparison.run()
            })
        });
        match bridge.interruption.into_inner() {
            Ok(Some(error)) => Err(error),
            _ => outcome.map(Results).map_err(raise),
        }
    }
}
