//! Report pages.

#[pyo3::pymodule(submodule)]
pub mod report {
    use clust_report::{Curve, Report, Subject};
    use numpy::PyReadonlyArray1;
    use pyo3::prelude::*;

    use crate::families::compare::compare::Results;
    use crate::input::{Input, by_rows};
    use crate::model::Model;
    use crate::run::Run;
    use crate::table::Table;

    /// What is known about a clustering.
    #[derive(FromPyObject)]
    #[pyo3(from_item_all)]
    struct Known<'py> {
        data: Input<'py>,
        labels: PyReadonlyArray1<'py, i32>,
        truth: Option<PyReadonlyArray1<'py, i32>>,
        model: Option<Bound<'py, Model>>,
        table: Option<Bound<'py, Table>>,
        row_names: Option<Vec<String>>,
    }

    /// A criterion's name, values, standard errors and pick.
    type Criterion = (String, Vec<Option<f64>>, Option<Vec<f64>>, Option<usize>);

    /// Each method returns a page with more sections.
    #[pyclass(frozen, module = "clust._clust")]
    struct Page(Report);

    #[pymethods]
    impl Page {
        #[new]
        fn new(title: &str, command: Option<&str>) -> Self {
            Self(command.into_iter().fold(Report::new(title), Report::command))
        }

        fn clustering(&self, py: Python<'_>, known: Known<'_>, run: &Run) -> PyResult<Self> {
            let (view, labels) = (known.data.view()?, by_rows(&known.labels)?);
            let truth = known.truth.as_ref().map(by_rows).transpose()?;
            let model = known.model.as_ref().map(|model| &model.get().0);
            let (table, names) =
                (known.table.as_ref().map(|table| &table.get().0), known.row_names.as_ref());
            run.call(py, usize::MAX, |control| {
                view.with_data(|data| {
                    let name = |row: usize| {
                        names.and_then(|names| names.get(row).cloned()).unwrap_or(row.to_string())
                    };
                    let mut subject = Subject::new(data, labels).row_names(&name);
                    subject = truth.into_iter().fold(subject, Subject::truth);
                    subject = model.into_iter().fold(subject, Subject::model);
                    subject = table.into_iter().fold(subject, Subject::table);
                    self.0.clone().clustering(&subject, control).map(Self)
                })
            })
        }

        fn curves(&self, k: usize, ks: Vec<usize>, criteria: Vec<Criterion>) -> Self {
            let curves = criteria.iter().map(|(name, values, errors, pick)| Curve {
                name,
                values,
                errors: errors.as_deref(),
                pick: *pick,
            });
            Self(self.0.clone().curves(k, &ks, curves))
        }

        fn comparison(&self, results: &Results) -> Self {
            Self(self.0.clone().comparison(&results.0))
        }

        fn html(&self) -> String {
            self.0.to_html()
        }

        fn figures(&self) -> Vec<(&str, &str)> {
            self.0.figures().map(|figure| (&*figure.name, &*figure.svg)).collect()
        }
    }
}
