//! What `auto` chose, and the evidence that its selector is fitted on.

#[pyo3::pymodule(submodule)]
pub mod auto {
    use clust::Auto;
    use numpy::PyArray1;
    use pyo3::IntoPyObjectExt;
    use pyo3::prelude::*;

    use crate::input::{Input, matrix};
    use crate::model::{Model, expect_model};
    use crate::run::Run;

    /// The choice and the runners-up as JSON, and the choice in words.
    #[pyfunction]
    fn describe(model: &Model) -> PyResult<(String, String)> {
        let model = expect_model!(model, Auto);
        let verdicts = serde_json::json!([model.choice(), model.runners_up()]);
        Ok((verdicts.to_string(), model.to_string()))
    }

    /// The sampled rows, and the candidates' labels, measures, shares and contexts.
    #[pyfunction]
    fn survey<'py>(
        py: Python<'py>,
        data: Input<'_>,
        ks: Vec<usize>,
        run: &Run,
    ) -> PyResult<Bound<'py, PyAny>> {
        let view = data.view()?;
        let (rows, found) = run.call(py, usize::MAX, |control| {
            view.with_data(|data| Auto::new().survey(data, &ks, control))
        })?;
        let (labels, evidence): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let shares: Vec<f32> = evidence.iter().flat_map(|own| own.shares.clone()).collect();
        let measures: Vec<f32> = evidence.iter().flat_map(|own| own.clusters.concat()).collect();
        let contexts: Vec<f32> = evidence.iter().flat_map(|own| own.context.clone()).collect();
        let widths = [measures.len() / shares.len().max(1), contexts.len() / labels.len().max(1)];
        let labels = matrix(py, labels.concat(), rows.len())?;
        let (measures, contexts) =
            (matrix(py, measures, widths[0])?, matrix(py, contexts, widths[1])?);
        (rows, labels, measures, PyArray1::from_vec(py, shares), contexts).into_bound_py_any(py)
    }
}
