//! The rows that a choice is made on, in an order that depends on their values alone.

use std::cmp::Ordering;

use clust_core::{Random, parallel};

use crate::table::{Column, ColumnType};
use crate::{Data, Error};

/// Rows of cells, in which a gap is NaN and a category is an index.
#[derive(Clone, Copy)]
pub(super) struct Cells<'a> {
    data: Data<'a>,
    pub n_columns: usize,
}

impl<'a> Cells<'a> {
    pub fn new(data: Data<'a>) -> Result<Self, Error> {
        if let Data::Table(table) = data {
            return Ok(Self { data, n_columns: table.columns().len() });
        }
        let points = crate::method::plain_rows(data)?.points()?;
        if points.weights().is_some() {
            return Err(Error::parameter("the input", "weighted", "without weights for auto"));
        }
        Ok(Self { data: points.into(), n_columns: points.n_columns() })
    }

    pub fn n_rows(&self) -> usize {
        self.data.n_rows()
    }

    /// A table's columns; none for points.
    pub fn columns(&self) -> &'a [Column] {
        self.data.table().map_or(&[], |table| table.columns())
    }

    pub fn kind(&self, column: usize) -> ColumnType {
        self.columns().get(column).map_or(ColumnType::Interval, Column::kind)
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        match self.data {
            Data::Table(table) => table.row(row)[column],
            Data::Points(points) => {
                clust_core::with_values!(points.row(row), |values| f64::from(values[column]))
            }
            _ => unreachable!("`new` takes only tables and points"),
        }
    }

    /// Whether a column holds categories that have no order.
    pub fn has_names(&self, column: usize) -> bool {
        self.kind(column).has_categories() && self.kind(column) != ColumnType::Ordinal
    }

    /// The name of the category that a cell of such a column holds.
    pub fn name(&self, column: usize, cell: f64) -> Option<&'a String> {
        self.columns()
            .get(column)
            .filter(|_| !cell.is_nan() && self.has_names(column))?
            .categories()
            .get(cell as usize)
    }

    /// At most `size` rows, drawn from the sorted rows and left in random order.
    pub fn sample(&self, size: usize, random: &mut Random) -> Vec<usize> {
        // Categories are numbered as they are met, so they are compared by name.
        let by_column = |a: usize, b: usize, column: usize| {
            let (a, b) = (self.get(a, column), self.get(b, column));
            match (self.name(column, a), self.name(column, b)) {
                (None, None) => {
                    a.is_nan().cmp(&b.is_nan()).then(a.partial_cmp(&b).unwrap_or(Ordering::Equal))
                }
                (a, b) => a.cmp(&b),
            }
        };
        let order = |&a: &usize, &b: &usize| {
            let mut columns = (0..self.n_columns).map(|column| by_column(a, b, column));
            columns.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        };
        let mut rows: Vec<usize> = (0..self.n_rows()).collect();
        parallel::map(rows.chunks_mut(1 << 16), |run| run.sort_unstable_by(order));
        // A stable sort merges the sorted runs.
        rows.sort_by(order);
        random.distinct(size, rows.len()).into_iter().map(|place| rows[place]).collect()
    }
}
