//! COBWEB's tree: its cuts, its outline and its predictions.

#[pyo3::pymodule(submodule)]
pub mod cobweb {
    use numpy::PyArray1;
    use pyo3::exceptions::PyTypeError;
    use pyo3::prelude::*;

    use crate::input::Input;
    use crate::model::{Method, Model, expect_model};
    use crate::run::Run;

    /// Each training row's leaf or -1, and the category utility.
    #[pyfunction]
    fn describe<'py>(
        py: Python<'py>,
        model: &Model,
    ) -> PyResult<(Bound<'py, PyArray1<isize>>, f64)> {
        let model = expect_model!(model, Cobweb);
        let leaves = model.leaves().iter().map(|leaf| leaf.map_or(-1, |leaf| leaf as isize));
        Ok((PyArray1::from_iter(py, leaves), model.category_utility()))
    }

    /// Each concept's cluster.
    #[pyfunction]
    fn clusters_at<'py>(
        py: Python<'py>,
        model: &Model,
        depth: usize,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        Ok(PyArray1::from_vec(py, expect_model!(model, Cobweb).clusters_at(depth)))
    }

    #[pyfunction]
    fn outline(model: &Model, depth: usize) -> PyResult<String> {
        Ok(expect_model!(model, Cobweb).outline(depth))
    }

    #[pyfunction]
    fn resume(
        py: Python<'_>,
        method: &Method,
        earlier: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Model> {
        let clust::Method::Cobweb(method) = &method.0 else {
            return Err(PyTypeError::new_err("not the settings of COBWEB"));
        };
        let (earlier, view) = (expect_model!(earlier, Cobweb), data.view()?);
        run.call(py, method.cost(view.n_rows + earlier.n_leaves(), view.n_columns), |control| {
            view.with_data(|data| Ok(Model(method.resume(earlier, data.table()?, control)?.into())))
        })
    }

    /// One column with its gaps predicted: its type, its cells and its categories.
    #[pyfunction]
    fn impute<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        position: usize,
        run: &Run,
    ) -> PyResult<(String, Bound<'py, PyArray1<f64>>, Vec<String>)> {
        let (model, view) = (expect_model!(model, Cobweb), data.view()?);
        let filled = run.call(py, view.cost(256), |control| {
            view.with_data(|data| model.impute(data.table()?, control)?.select(&[position]))
        })?;
        let (column, cells) = (&filled.columns()[0], PyArray1::from_iter(py, filled.cells(0)));
        Ok((column.kind().to_string(), cells, column.categories().to_vec()))
    }
}
