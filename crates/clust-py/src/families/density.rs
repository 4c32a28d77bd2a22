//! What the density and grid methods know beyond their labels.

#[pyo3::pymodule(submodule)]
pub mod density {
    use clust::Optics;
    use clust::hierarchy::Edge;
    use clust::optics::Reachability;
    use clust::sting::Cell;
    use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
    use pyo3::prelude::*;
    use pyo3::types::PyDict;

    use crate::error::raise;
    use crate::input::{Input, by_rows, matrix};
    use crate::model::{Method, Model, expect_model};
    use crate::run::Run;
    use crate::settings;

    type Array<'py, T> = Bound<'py, PyArray1<T>>;
    type Fields<'py> = Bound<'py, PyDict>;

    /// A dictionary of the given names and values.
    macro_rules! fields {
        ($py:expr, $($name:ident: $value:expr),* $(,)?) => {{
            let fields = PyDict::new($py);
            $(fields.set_item(stringify!($name), $value)?;)*
            Ok(fields)
        }};
    }

    fn indices<'py>(py: Python<'py>, values: impl Iterator<Item = usize>) -> Array<'py, isize> {
        PyArray1::from_iter(py, values.map(|value| value as isize))
    }

    /// Fits DBSCAN on any source with weights, which only points can carry themselves.
    #[pyfunction]
    fn fit_weighted(
        method: &Method,
        data: Input<'_>,
        weights: PyReadonlyArray1<'_, f64>,
        run: &Run,
    ) -> PyResult<Model> {
        let (py, view, weights) = (weights.py(), data.view()?, by_rows(&weights)?);
        let clust::Method::Dbscan(method) = &method.0 else {
            return Err(pyo3::exceptions::PyTypeError::new_err("not the settings of DBSCAN"));
        };
        run.call(py, method.cost(view.n_rows, view.n_columns), |control| {
            view.with_data(|data| method.fit_weighted(data, weights, control))
                .map(|model| Model(model.into()))
        })
    }

    /// The suggested radius; the radius, clusters, noise and largest size of each trial; the k-distances.
    #[pyfunction]
    fn choose_eps<'py>(
        py: Python<'py>,
        given: &Fields<'py>,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Fields<'py>> {
        let (method, view): (clust::Dbscan, _) = (settings::read(given)?, data.view()?);
        let choice = run.call(py, view.cost(view.n_rows), |control| {
            view.with_data(|data| method.choose_eps(data, control))
        })?;
        let trial = |trial: &clust::dbscan::EpsTrial| -> PyResult<Fields<'py>> {
            fields!(py, eps: trial.eps, n_clusters: trial.n_clusters, n_noise: trial.n_noise, largest: trial.largest)
        };
        let trials = choice.trials.iter().map(trial).collect::<PyResult<Vec<_>>>()?;
        fields!(py, eps: choice.eps, trials: trials, k_distances: PyArray1::from_vec(py, choice.k_distances))
    }

    #[pyfunction]
    fn core_rows<'py>(py: Python<'py>, model: &Model) -> PyResult<Array<'py, isize>> {
        Ok(indices(py, expect_model!(model, Dbscan).core_rows().iter().copied()))
    }

    #[pyfunction]
    fn describe_optics<'py>(py: Python<'py>, model: &Model) -> PyResult<Fields<'py>> {
        let found = expect_model!(model, Optics).reachability();
        fields!(py,
            ordering_: indices(py, found.ordering().iter().map(|&row| row as usize)),
            reachability_: PyArray1::from_slice(py, found.distances()),
            core_distances_: PyArray1::from_slice(py, found.core_distances()),
            predecessor_: indices(py, found.predecessors().iter().map(|&row| row as usize)),
        )
    }

    /// The first and last position of each valley in turn.
    #[pyfunction]
    fn valleys<'py>(py: Python<'py>, model: &Model) -> PyResult<Array<'py, isize>> {
        let valleys = expect_model!(model, Optics).valleys();
        Ok(indices(py, valleys.into_iter().flat_map(|valley| [*valley.start(), *valley.end()])))
    }

    /// The same order, extracted at `eps` or else by `xi`.
    #[pyfunction]
    fn extract_again(model: &Model, eps: Option<f64>, xi: f64) -> PyResult<Model> {
        let model = expect_model!(model, Optics);
        let extracted = eps.map_or_else(|| model.with_xi(xi), |eps| model.with_eps(eps));
        Ok(Model(extracted.map_err(raise)?.into()))
    }

    /// The labels and, as in `valleys`, the valleys of an order that is given as arrays.
    #[pyfunction]
    fn extract<'py>(
        given: &Fields<'py>,
        ordering: PyReadonlyArray1<'_, u32>,
        distances: PyReadonlyArray1<'_, f64>,
        cores: PyReadonlyArray1<'_, f64>,
        predecessors: PyReadonlyArray1<'_, i32>,
    ) -> PyResult<(Array<'py, i32>, Array<'py, isize>)> {
        let (py, method): (_, Optics) = (given.py(), settings::read(given)?);
        let (ordering, predecessors) =
            (by_rows(&ordering)?.to_vec(), by_rows(&predecessors)?.to_vec());
        let found = Reachability::new(
            ordering,
            by_rows(&distances)?.to_vec(),
            by_rows(&cores)?.to_vec(),
            predecessors,
        );
        let found = found.map_err(raise)?;
        let (labels, valleys) =
            (method.extract(&found).map_err(raise)?, method.valleys(&found).map_err(raise)?);
        let ends = valleys.into_iter().flat_map(|valley| [*valley.start(), *valley.end()]);
        Ok((PyArray1::from_vec(py, labels), indices(py, ends)))
    }

    /// `clusters` has the parent, size, birth, stability and label of each, with -1 for none.
    #[pyfunction]
    fn describe_hdbscan<'py>(py: Python<'py>, model: &Model) -> PyResult<Fields<'py>> {
        let model = expect_model!(model, Hdbscan);
        let Some((spanning, tree)) = model.spanning_tree().zip(model.condensed_tree()) else {
            return Err(pyo3::exceptions::PyValueError::new_err("a loaded model has no trees"));
        };
        let edges: Vec<[f64; 3]> = spanning
            .edges()
            .iter()
            .map(|edge| [edge.a.into(), edge.b.into(), edge.weight])
            .collect();
        let clusters = tree.clusters().iter().flat_map(|cluster| {
            let parent = cluster.parent.map_or(-1.0, |parent| parent as f64);
            [
                parent,
                cluster.size as f64,
                cluster.birth,
                cluster.stability,
                cluster.label.unwrap_or(-1).into(),
            ]
        });
        fields!(py,
            probabilities: PyArray1::from_vec(py, model.probabilities()),
            outlier_scores: PyArray1::from_vec(py, model.outlier_scores()),
            core_distances: PyArray1::from_slice(py, spanning.core_distances()),
            edges: matrix(py, edges.into_flattened(), 3)?,
            clusters: matrix(py, clusters.collect(), 5)?,
            homes: PyArray1::from_slice(py, tree.homes()),
            exits: PyArray1::from_slice(py, tree.exits()),
        )
    }

    #[pyfunction]
    fn cut<'py>(
        edges: PyReadonlyArray2<'py, f64>,
        eps: f64,
        min_size: usize,
    ) -> PyResult<Array<'py, i32>> {
        let edge = |&[a, b, weight]: &[f64; 3]| Edge::new(a as usize, b as usize, weight);
        let tree: Vec<Edge> = by_rows(&edges)?.as_chunks().0.iter().map(edge).collect();
        Ok(PyArray1::from_vec(
            edges.py(),
            clust::hdbscan::cut(&tree, eps, min_size).map_err(raise)?,
        ))
    }

    #[pyfunction]
    fn describe_denclue<'py>(py: Python<'py>, model: &Model) -> PyResult<Fields<'py>> {
        let model = expect_model!(model, Denclue);
        let peaks = || model.attractors().iter();
        fields!(py,
            bandwidth_: model.bandwidth(),
            n_iter_: model.n_iter(),
            attractors_: matrix(py, peaks().flat_map(|peak| &peak.place).copied().collect(), model.n_columns())?,
            attractor_densities_: PyArray1::from_iter(py, peaks().map(|peak| peak.log_density.exp())),
            attractor_labels_: PyArray1::from_iter(py, peaks().map(|peak| peak.label)),
            attractor_indices_: PyArray1::from_slice(py, model.attractor_of_row()),
            densities_: PyArray1::from_iter(py, model.log_densities().iter().map(|log| log.exp())),
        )
    }

    #[pyfunction]
    fn log_densities<'py>(
        py: Python<'py>,
        model: &Model,
        data: Input<'_>,
        run: &Run,
    ) -> PyResult<Array<'py, f64>> {
        let (model, view) = (expect_model!(model, Denclue), data.view()?);
        let cost = view.cost(model.labels().len());
        Ok(PyArray1::from_vec(
            py,
            run.call(py, cost, |control| model.log_densities_at(view.points()?, control))?,
        ))
    }

    #[pyfunction]
    fn row_leaves<'py>(py: Python<'py>, model: &Model) -> PyResult<Array<'py, u32>> {
        Ok(PyArray1::from_slice(py, expect_model!(model, Sting).leaf_of_row()))
    }

    /// Each leaf's region, and the count that it needed.
    #[pyfunction]
    fn regions<'py>(py: Python<'py>, model: &Model) -> PyResult<(Array<'py, i32>, u64)> {
        let regions = expect_model!(model, Sting).regions();
        Ok((PyArray1::from_slice(py, &regions.of_leaf), regions.min_count))
    }

    /// The same cells, with rows added if there are any, under `query`. It labels only those rows.
    #[pyfunction]
    fn update_sting(
        model: &Model,
        query: &Fields<'_>,
        data: Option<Input<'_>>,
        run: &Run,
    ) -> PyResult<Model> {
        let (py, mut model) = (query.py(), expect_model!(model, Sting).without_rows());
        model.set_query(settings::read(query)?).map_err(raise)?;
        if let Some(view) = data.as_ref().map(Input::view).transpose()? {
            run.call(py, view.cost(16), |control| model.insert(view.points()?, control))?;
        }
        Ok(Model(model.into()))
    }

    /// The cells of a level, or the leaves.
    #[pyfunction]
    fn cells<'py>(py: Python<'py>, model: &Model, level: Option<usize>) -> PyResult<Fields<'py>> {
        let model = expect_model!(model, Sting);
        let level = level.unwrap_or(model.levels());
        if level > model.levels() {
            return Err(raise(clust::Error::parameter(
                "level",
                level,
                format!("at most {}", model.levels()),
            )));
        }
        let (cells, width, n_axes) = (|| model.cells(level), model.n_columns(), model.axes().len());
        let each = |of: &dyn Fn(&Cell<'_>, usize) -> f64| {
            matrix(
                py,
                cells().flat_map(|cell| (0..width).map(move |at| of(&cell, at))).collect(),
                width,
            )
        };
        let end = |side: usize| {
            matrix(
                py,
                cells().flat_map(|cell| cell.extent()).map(|ends| ends[side]).collect(),
                n_axes,
            )
        };
        fields!(py,
            index: matrix(py, cells().flat_map(|cell| cell.index()).copied().collect(), n_axes)?,
            low: end(0)?,
            high: end(1)?,
            count: indices(py, cells().map(|cell| cell.count() as usize)),
            mean: each(&|cell, at| cell.mean(at))?,
            sd: each(&|cell, at| cell.sd(at))?,
            min: each(&|cell, at| cell.min(at))?,
            max: each(&|cell, at| cell.max(at))?,
        )
    }
}
