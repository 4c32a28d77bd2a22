//! Dendrograms as SciPy's linkage matrices.

#[pyo3::pymodule(submodule)]
pub mod hierarchy {
    use clust::distance::{Dissimilarity, Precomputed};
    use clust::hierarchy::Dendrogram;
    use clust::{Control, Error};
    use numpy::{PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
    use pyo3::prelude::*;

    use crate::error::raise;
    use crate::input::{Input, by_rows, matrix};
    use crate::model::{Method, Model, expect_model};
    use crate::run::Run;

    type Matrix<'py> = Bound<'py, PyArray2<f64>>;

    /// Rows, or a condensed matrix.
    #[derive(FromPyObject)]
    enum Distances<'py> {
        Condensed(PyReadonlyArray1<'py, f64>),
        Rows(Input<'py>),
    }

    impl Distances<'_> {
        fn with<R: Send>(
            &self,
            py: Python<'_>,
            run: &Run,
            job: impl FnOnce(&dyn Dissimilarity, &Control) -> Result<R, Error> + Send,
        ) -> PyResult<R> {
            match self {
                Self::Condensed(values) => {
                    let values = by_rows(values)?;
                    run.call(py, 4 * values.len(), |control| {
                        job(&Precomputed::condensed(values)?, control)
                    })
                }
                Self::Rows(data) => {
                    let view = data.view()?;
                    run.call(py, view.cost(view.n_rows), |control| {
                        job(&*view.distances()?, control)
                    })
                }
            }
        }
    }

    /// A checked linkage matrix.
    #[pyclass(frozen, module = "clust._clust")]
    struct Tree(Dendrogram);

    #[pymethods]
    impl Tree {
        #[new]
        fn new(linkage: PyReadonlyArray2<'_, f64>) -> PyResult<Self> {
            Dendrogram::from_linkage(by_rows(&linkage)?.as_chunks().0).map(Self).map_err(raise)
        }

        fn cut<'py>(&self, py: Python<'py>, k: usize) -> PyResult<Bound<'py, PyArray1<i32>>> {
            Ok(PyArray1::from_vec(py, self.0.cut(k).map_err(raise)?))
        }

        fn cut_at<'py>(&self, py: Python<'py>, height: f64) -> PyResult<Bound<'py, PyArray1<i32>>> {
            Ok(PyArray1::from_vec(py, self.0.cut_at(height).map_err(raise)?))
        }

        fn leaf_order<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<isize>> {
            PyArray1::from_iter(py, self.0.leaf_order().into_iter().map(|row| row as isize))
        }

        fn coefficient(&self) -> f64 {
            self.0.coefficient()
        }

        fn newick(&self, names: Option<Vec<String>>) -> PyResult<String> {
            let named = |names: Vec<String>| self.0.to_named_newick(&names).map_err(raise);
            names.map_or_else(|| Ok(self.0.to_newick()), named)
        }

        fn cophenetic(&self, py: Python<'_>, data: Distances<'_>, run: &Run) -> PyResult<f64> {
            data.with(py, run, |source, control| self.0.cophenetic_correlation(source, control))
        }
    }

    fn as_matrix<'py>(py: Python<'py>, tree: &Dendrogram) -> PyResult<Matrix<'py>> {
        matrix(py, tree.to_linkage().into_flattened(), 4)
    }

    #[pyfunction]
    fn linkage<'py>(
        py: Python<'py>,
        method: &Method,
        data: Distances<'_>,
        run: &Run,
    ) -> PyResult<Matrix<'py>> {
        let tree = data.with(py, run, |source, control| match &method.0 {
            clust::Method::Agnes(method) => method.tree(source, control),
            clust::Method::Diana(method) => method.tree(source, control),
            clust::Method::Genie(method) => method.tree(source, control),
            _ => Err(Error::parameter("the method", "flat", "hierarchical")),
        })?;
        as_matrix(py, &tree)
    }

    /// A model's linkage matrix, if it has a whole tree.
    #[pyfunction]
    fn describe<'py>(py: Python<'py>, model: &Model) -> PyResult<Option<Matrix<'py>>> {
        expect_model!(model, Hierarchy).dendrogram().map(|tree| as_matrix(py, tree)).transpose()
    }
}
