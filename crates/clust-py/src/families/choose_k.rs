//! Choosing the number of clusters.

#[pyo3::pymodule(submodule)]
pub mod choose_k {
    use clust::ChooseK;
    use numpy::PyArray1;
    use pyo3::prelude::*;

    use crate::input::Input;
    use crate::model::Method;
    use crate::run::Run;

    /// The fields of `clust.Choice`.
    #[derive(IntoPyObject)]
    struct Choice<'py> {
        k: usize,
        labels: Bound<'py, PyArray1<i32>>,
        ks: Vec<usize>,
        noise_shares: Vec<f64>,
        criteria: Vec<Criterion>,
    }

    #[derive(IntoPyObject)]
    struct Criterion {
        name: String,
        values: Vec<Option<f64>>,
        errors: Option<Vec<f64>>,
        pick: Option<usize>,
        sample_size: Option<usize>,
    }

    #[derive(FromPyObject)]
    #[pyo3(from_item_all)]
    struct Settings {
        ks: Option<Vec<usize>>,
        n_references: Option<usize>,
        sample_size: Option<usize>,
        seed: u64,
    }

    #[pyfunction]
    fn choose<'py>(
        py: Python<'py>,
        method: &Method,
        data: Input<'_>,
        given: Settings,
        run: &Run,
    ) -> PyResult<Choice<'py>> {
        let view = data.view()?;
        let choice = run.call(py, usize::MAX, |control| {
            let mut settings = ChooseK::new().seed(given.seed).control(control);
            settings = given.ks.into_iter().fold(settings, ChooseK::ks);
            settings = given.n_references.into_iter().fold(settings, ChooseK::references);
            settings = given.sample_size.into_iter().fold(settings, ChooseK::sample_size);
            view.with_data(|data| settings.run(&method.0, data))
        })?;
        let criterion = |found: clust::choose_k::Criterion| Criterion {
            name: found.name,
            values: found.values,
            errors: found.errors,
            pick: found.pick,
            sample_size: found.sample_size,
        };
        Ok(Choice {
            k: choice.k,
            labels: PyArray1::from_vec(py, choice.labels),
            ks: choice.ks,
            noise_shares: choice.noise_shares,
            criteria: choice.criteria.into_iter().map(criterion).collect(),
        })
    }
}
