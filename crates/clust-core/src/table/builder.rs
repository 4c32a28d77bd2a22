//! Building a table a column at a time.

use std::collections::HashMap;

use super::{Column, ColumnType, Table};
use crate::Error;

/// Collects columns of equal length; see [`Table::builder`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TableBuilder {
    columns: Vec<Column>,
    cells: Vec<Vec<f64>>,
}

impl Table {
    /// Starts a table with no columns. [`Table::set_type`] gives the types other than interval and nominal.
    pub fn builder() -> TableBuilder {
        TableBuilder::default()
    }
}

impl TableBuilder {
    /// Adds any column, with values as [`Table::new`] takes them.
    pub fn column(mut self, column: Column, cells: impl IntoIterator<Item = f64>) -> Self {
        self.columns.push(column);
        self.cells.push(cells.into_iter().collect());
        self
    }

    /// Adds an interval column; NaN is a gap.
    pub fn numbers(self, name: &str, cells: impl IntoIterator<Item = f64>) -> Self {
        self.column(Column::new(name, ColumnType::Interval), cells)
    }

    /// Adds a nominal column, with its categories in order of appearance; `None` is a gap.
    pub fn categories<'a>(
        self,
        name: &str,
        cells: impl IntoIterator<Item = Option<&'a str>>,
    ) -> Self {
        let (mut categories, mut codes) = (Vec::new(), HashMap::new());
        let mut code = |word| {
            *codes.entry(word).or_insert_with(|| {
                categories.push(word);
                (categories.len() - 1) as f64
            })
        };
        let cells: Vec<f64> = cells.into_iter().map(|c| c.map_or(f64::NAN, &mut code)).collect();
        self.column(Column::new(name, ColumnType::Nominal).with_categories(categories), cells)
    }

    /// Checks the columns and joins them.
    pub fn build(self) -> Result<Table, Error> {
        let n_rows = self.cells.first().map_or(0, Vec::len);
        for (column, cells) in self.columns.iter().zip(&self.cells) {
            if cells.len() != n_rows {
                let problem = format!("has {} rows, but the first has {n_rows}", cells.len());
                return Err(column.error(problem));
            }
        }
        let rows = (0..n_rows).flat_map(|row| self.cells.iter().map(move |cells| cells[row]));
        Table::new(self.columns, rows.collect())
    }
}
