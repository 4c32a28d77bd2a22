//! Tables of typed columns, as `clust._table` builds them.

use clust::table::Column;
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::error::raise;
use crate::input::by_rows;

/// A column's name, type and categories.
type Described = (String, String, Vec<String>);

/// A checked table.
#[pyclass(frozen, module = "clust._clust")]
pub struct Table(pub clust::table::Table);

#[pymethods]
impl Table {
    /// `stated` holds the position, type and levels of each column that is then given another type.
    #[new]
    fn new(
        values: PyReadonlyArray2<'_, f64>,
        columns: Vec<Described>,
        stated: Vec<(usize, String, Vec<String>)>,
    ) -> PyResult<Self> {
        let values = by_rows(&values)?.to_vec();
        let build = || {
            let column = |(name, kind, categories): Described| {
                Ok(Column::new(name, kind.parse()?).with_categories(categories))
            };
            let columns = columns.into_iter().map(column).collect::<Result<_, clust::Error>>()?;
            let mut table = clust::table::Table::new(columns, values)?;
            for (at, kind, levels) in stated {
                table.set_type(at, kind.parse()?, &levels)?;
            }
            Ok(Self(table))
        };
        clust_core::parallel::serially(build).map_err(raise)
    }
}
