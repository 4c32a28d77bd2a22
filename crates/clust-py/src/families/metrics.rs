//! The indices, which are named as in `docs/indices.md`.

#[pyo3::pymodule(submodule)]
pub mod metrics {
    use clust::Error;
    use clust::metrics::{Contingency, External, Hopkins, Internal, Scorer};
    use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
    use pyo3::prelude::*;

    use crate::error::raise;
    use crate::input::{Input, by_rows};
    use crate::run::Run;

    type Labels<'py> = PyReadonlyArray1<'py, i32>;

    /// Classes counted against clusters.
    #[pyclass(frozen)]
    struct Table {
        table: Contingency,
        cost: usize,
    }

    impl From<Contingency> for Table {
        fn from(table: Contingency) -> Self {
            let cost = table.n_classes().saturating_mul(table.n_clusters()).saturating_mul(100);
            Self { table, cost }
        }
    }

    #[pymethods]
    impl Table {
        #[new]
        fn new(truth: Labels<'_>, labels: Labels<'_>, noise: &str, run: &Run) -> PyResult<Self> {
            let (py, truth, labels) = (truth.py(), by_rows(&truth)?, by_rows(&labels)?);
            let table = run.call(py, 4 * truth.len(), |_| {
                Contingency::with_noise(truth, labels, noise.parse()?)
            })?;
            Ok(Self::from(table))
        }

        /// From entries of a class, a cluster and a count.
        #[staticmethod]
        fn from_counts(counts: Vec<(i32, i32, usize)>, noise: &str) -> PyResult<Self> {
            let table = noise.parse().and_then(|noise| Contingency::from_counts(&counts, noise));
            table.map(Self::from).map_err(raise)
        }

        /// The named indices, or all.
        fn scores(
            &self,
            py: Python<'_>,
            names: Option<Vec<String>>,
            run: &Run,
        ) -> PyResult<Vec<(&'static str, f64)>> {
            let indices = parse(names, External::ALL)?;
            run.call(py, self.cost, |control| {
                let table = self.table.clone().control(control);
                indices.into_iter().map(|index| Ok((index.name(), table.score(index)?))).collect()
            })
        }

        fn ami(&self, py: Python<'_>, average: &str, run: &Run) -> PyResult<f64> {
            run.call(py, self.cost, |control| {
                self.table.clone().control(control).ami(average.parse()?)
            })
        }

        fn nmi(&self, average: &str) -> PyResult<f64> {
            Ok(self.table.nmi(average.parse().map_err(raise)?))
        }

        fn v_measure(&self, beta: f64) -> f64 {
            self.table.v_measure(beta)
        }

        fn mutual_information(&self) -> f64 {
            self.table.mutual_information()
        }

        /// Pairs that share neither, a cluster only, a class only, and both.
        fn pair_counts(&self) -> [u64; 4] {
            let pairs = self.table.pair_counts();
            [pairs.neither, pairs.cluster_only, pairs.class_only, pairs.both]
        }

        /// The class, cluster and count of each cell in turn.
        fn cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
            let cells = self.table.cells().flat_map(<[usize; 3]>::from);
            PyArray1::from_iter(py, cells.map(|number| number as i64))
        }
    }

    /// The named indices, each of which must have a value, or all that have one.
    #[pyfunction]
    fn internal(
        data: Input<'_>,
        labels: Labels<'_>,
        names: Option<Vec<String>>,
        noise: &str,
        sample: Option<(usize, u64)>,
        dimension: Option<usize>,
        run: &Run,
    ) -> PyResult<Vec<(&'static str, f64)>> {
        let (py, view, labels) = (labels.py(), data.view()?, by_rows(&labels)?);
        let (is_named, indices) = (names.is_some(), parse(names, Internal::ALL)?);
        let (size, seed) = sample.unwrap_or((usize::MAX, 0));
        let is_pairwise = indices.iter().any(|index| index.is_pairwise());
        run.call(py, view.cost(if is_pairwise { view.n_rows } else { 2 }), |control| {
            let source = view.distances()?;
            let scorer = Scorer::new(&*source).noise(noise.parse()?);
            let scorer = dimension.into_iter().fold(scorer, Scorer::dimension);
            let scorer = scorer.sample(size, seed).control(control);
            let scores = scorer.scores(&indices, &[labels])?.remove(0);
            let is_needed = is_named || scores.iter().all(Option::is_none);
            let entry = |(index, score): (Internal, Option<f64>)| match score {
                Some(score) => Some(Ok((index.name(), score))),
                // Asking for it alone gives the reason why it has no value.
                None => is_needed.then(|| Ok((index.name(), scorer.score(index, labels)?))),
            };
            indices.into_iter().zip(scores).filter_map(entry).collect()
        })
    }

    /// NaN for a row that is left out.
    #[pyfunction]
    fn silhouettes<'py>(
        data: Input<'_>,
        labels: Labels<'py>,
        noise: &str,
        run: &Run,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let (py, view, labels) = (labels.py(), data.view()?, by_rows(&labels)?);
        let values = run.call(py, view.cost(view.n_rows), |control| {
            let source = view.distances()?;
            Scorer::new(&*source).noise(noise.parse()?).control(control).silhouettes(labels)
        })?;
        Ok(PyArray1::from_iter(py, values.into_iter().map(|value| value.unwrap_or(f64::NAN))))
    }

    #[pyfunction]
    fn fuzzy_xie_beni(
        data: Input<'_>,
        centres: Input<'_>,
        memberships: PyReadonlyArray2<'_, f64>,
        run: &Run,
    ) -> PyResult<f64> {
        let (py, view, centres) = (memberships.py(), data.view()?, centres.view()?);
        let memberships = by_rows(&memberships)?;
        run.call(py, view.cost(centres.n_rows), |_| {
            clust::metrics::fuzzy_xie_beni(view.points()?, centres.points()?, memberships)
        })
    }

    #[pyfunction]
    fn hopkins(
        py: Python<'_>,
        data: Input<'_>,
        sample_size: Option<usize>,
        exponent: Option<f64>,
        seed: u64,
        run: &Run,
    ) -> PyResult<f64> {
        let view = data.view()?;
        run.call(py, view.cost(500), |control| {
            let mut hopkins = Hopkins::new().seed(seed).control(control);
            hopkins = sample_size.into_iter().fold(hopkins, Hopkins::sample_size);
            exponent.into_iter().fold(hopkins, Hopkins::exponent).score(view.points()?)
        })
    }

    /// Whether higher values of the named index are better.
    #[pyfunction]
    fn is_higher_better(name: &str) -> PyResult<bool> {
        let internal = name.parse().map(Internal::direction);
        let direction = internal.or_else(|_| name.parse().map(External::direction));
        Ok(direction.map_err(raise)? == clust::metrics::Direction::Higher)
    }

    fn parse<I: Copy + std::str::FromStr<Err = Error>>(
        names: Option<Vec<String>>,
        all: &[I],
    ) -> PyResult<Vec<I>> {
        let Some(names) = names else { return Ok(all.to_vec()) };
        names.iter().map(|name| name.parse().map_err(raise)).collect()
    }
}
