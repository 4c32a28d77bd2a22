//! Fitting rows that an engine holds in blocks. Steps and statistics are bytes.

#[pyo3::pymodule(submodule)]
pub mod blocks {
    use std::sync::{Mutex, OnceLock};

    use clust::blocks::{Statistics, Step};
    use clust::{Control, Error};
    use clust_core::parallel;
    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;

    use crate::error::raise;
    use crate::input::Input;
    use crate::model::{Method, Model};
    use crate::run::Run;
    use crate::wire::{decode, encode};

    /// What one block keeps between steps, and its largest value.
    #[pyclass(frozen)]
    #[derive(Default)]
    struct Memory(Mutex<(clust::blocks::Memory, Option<f64>)>);

    #[pymethods]
    impl Memory {
        #[new]
        fn new() -> Self {
            Self::default()
        }

        fn statistics(
            &self,
            py: Python<'_>,
            step: &[u8],
            data: Input<'_>,
            first_row: usize,
            run: &Run,
        ) -> PyResult<Vec<u8>> {
            let view = data.view()?;
            run.call(py, view.cost(16), |control| {
                // A task that is run twice at once does without.
                let (mut held, mut spare) = (self.0.try_lock(), Default::default());
                let (memory, magnitude) = held.as_deref_mut().unwrap_or(&mut spare);
                let points = view.block(first_row, magnitude)?;
                encode(&decode::<Step>(step)?.statistics(points, first_row, memory, control)?)
            })
        }
    }

    /// Fails with the usual error if a block is faulty, counting its rows from `first_row`.
    #[pyfunction]
    fn check(py: Python<'_>, data: Input<'_>, first_row: usize, run: &Run) -> PyResult<()> {
        let view = data.view()?;
        run.call(py, view.cost(1), |_| {
            view.distances().map(drop).map_err(|error| error.in_block(first_row))
        })
    }

    #[pyfunction]
    fn merge(parts: Vec<PyBackedBytes>) -> PyResult<Vec<u8>> {
        let merged = || {
            let mut total: Statistics = decode(parts.first().ok_or(Error::Empty)?)?;
            parts[1..].iter().try_for_each(|part| total.merge(&decode(part)?))?;
            encode(&total)
        };
        merged().map_err(raise)
    }

    /// `engine(step)` gives the merged statistics. It is called on this thread.
    #[pyfunction]
    fn fit(py: Python<'_>, method: &Method, engine: Py<PyAny>) -> PyResult<Model> {
        let failure = OnceLock::new();
        let engine = |step: &Step| {
            let step = encode(step)?;
            let answer = Python::attach(|py| {
                Ok(engine.bind(py).call1((step,))?.extract::<PyBackedBytes>()?)
            });
            decode(&answer.map_err(|error: PyErr| {
                failure.get_or_init(|| error);
                Error::Cancelled
            })?)
        };
        let model =
            py.detach(|| parallel::serially(|| method.0.fit_blocks(&engine, &Control::new())));
        model.map(Model).map_err(|error| failure.into_inner().unwrap_or_else(|| raise(error)))
    }
}
