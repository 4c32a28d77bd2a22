//! DBSCAN cell by cell. Cells, pieces, outlines and members are bytes.

#[pyo3::pymodule(submodule)]
pub mod cells {
    use clust::dbscan::cells::{Cells, Members, Outline, Piece};
    use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedBytes;
    use pyo3::types::PyDict;

    use crate::error::raise;
    use crate::input::{Input, by_rows};
    use crate::model::Model;
    use crate::run::Run;
    use crate::wire::{decode, encode};

    /// The cells, and their number.
    #[pyfunction]
    fn split(
        settings: &Bound<'_, PyDict>,
        sample: Input<'_>,
        n_cells: usize,
        run: &Run,
    ) -> PyResult<(Vec<u8>, usize)> {
        let (method, view) = (crate::settings::read(settings)?, sample.view()?);
        run.call(settings.py(), view.cost(64), |_| {
            let metric = view.metric.map(str::parse).transpose()?.unwrap_or_default();
            let cells = Cells::new(&method, metric, view.points()?, n_cells)?;
            Ok((encode(&cells)?, cells.n_cells()))
        })
    }

    #[pyfunction]
    fn route(
        py: Python<'_>,
        cells: &[u8],
        data: Input<'_>,
        first_row: usize,
        run: &Run,
    ) -> PyResult<Vec<Vec<u8>>> {
        let view = data.view()?;
        run.call(py, view.cost(16), |_| {
            let pieces =
                decode::<Cells>(cells)?.route(view.block(first_row, &mut None)?, first_row)?;
            pieces.iter().map(encode).collect()
        })
    }

    /// A cell's outline and members.
    #[pyfunction]
    fn cluster(
        py: Python<'_>,
        cells: &[u8],
        pieces: Vec<PyBackedBytes>,
        run: &Run,
    ) -> PyResult<(Vec<u8>, Vec<u8>)> {
        run.call(py, usize::MAX, |control| {
            let pieces =
                pieces.iter().map(|piece| decode(piece)).collect::<Result<Vec<Piece>, _>>()?;
            let (outline, members) = decode::<Cells>(cells)?.cluster(&pieces, control)?;
            Ok((encode(&outline)?, encode(&members)?))
        })
    }

    /// For each cell, the numbers of its clusters.
    #[pyfunction]
    fn merge(py: Python<'_>, outlines: Vec<PyBackedBytes>, run: &Run) -> PyResult<Vec<Vec<u8>>> {
        run.call(py, 0, |_| {
            let outlines = outlines
                .iter()
                .map(|outline| decode(outline))
                .collect::<Result<Vec<Outline>, _>>()?;
            clust::dbscan::cells::merge(&outlines).iter().map(encode).collect()
        })
    }

    /// The number, the label and whether it is core, of each member in turn.
    #[pyfunction]
    fn labels<'py>(
        py: Python<'py>,
        members: &[u8],
        numbers: &[u8],
        run: &Run,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let entries = run.call(py, 0, |_| {
            let members: Members = decode(members)?;
            let labels = members.labels(&decode::<Vec<i32>>(numbers)?)?;
            let rows = members.rows().iter().zip(labels).zip(members.is_core());
            Ok(rows
                .flat_map(|((&row, label), &is_core)| [row as i64, label.into(), is_core.into()])
                .collect())
        })?;
        Ok(PyArray1::from_vec(py, entries))
    }

    #[pyfunction]
    fn model(
        cells: &[u8],
        core_rows: PyReadonlyArray2<'_, f64>,
        labels: PyReadonlyArray1<'_, i32>,
        run: &Run,
    ) -> PyResult<Model> {
        let (cells, py): (Cells, _) = (decode(cells).map_err(raise)?, labels.py());
        let (values, labels) = (by_rows(&core_rows)?, by_rows(&labels)?);
        run.call(py, values.len(), |_| Ok(Model(cells.model(values, labels.to_vec())?.into())))
    }
}
