//! The table itself.

use std::collections::HashSet;

use super::{Column, ColumnType};
use crate::{Error, MAX_MAGNITUDE, Points, parallel};

/// Rows of typed cells. A gap is NaN, and a category is its index in [`Column::categories`].
///
/// ```
/// use clust_core::table::Table;
///
/// let table = Table::builder()
///     .numbers("age", [31.0, f64::NAN, 58.0])
///     .categories("plan", [Some("basic"), Some("plus"), None])
///     .build()?;
/// assert_eq!(table.row(0), [31.0, 0.0]);
/// assert_eq!(table.gaps(), [1, 1]);
/// # Ok::<(), clust_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) columns: Vec<Column>,
    pub(super) values: Vec<f64>,
    pub(super) gaps: Vec<usize>,
}

impl Table {
    /// Takes `values` row by row, and checks that each fits its column.
    pub fn new(columns: Vec<Column>, values: Vec<f64>) -> Result<Self, Error> {
        if columns.is_empty() || values.is_empty() {
            return Err(Error::Empty);
        }
        if !values.len().is_multiple_of(columns.len()) {
            return Err(Error::Ragged { len: values.len(), n_columns: columns.len() });
        }
        check_columns(columns.iter())?;
        let gaps = check_cells(&columns, &values)?;
        Ok(Self { columns, values, gaps })
    }

    /// A copy of `points`, in columns named `column_1`, `column_2` and so on.
    pub fn from_points(points: crate::AnyPoints<'_>) -> Result<Self, Error> {
        let column = |number| Column::new(format!("column_{number}"), ColumnType::Interval);
        Self::new((1..=points.n_columns()).map(column).collect(), points.gather(0..points.n_rows()))
    }

    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.values.len() / self.columns.len()
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The position of the column of exactly this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name == name)
    }

    /// One row. Panics if there is no such row.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns.len()..][..self.columns.len()]
    }

    /// The rows in order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.columns.len())
    }

    /// One column, from the top. Panics if there is no such column.
    pub fn cells(&self, column: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        assert!(column < self.columns.len(), "the table has no column {column}");
        self.rows().map(move |row| row[column])
    }

    /// The number of gaps in each column.
    pub fn gaps(&self) -> &[usize] {
        &self.gaps
    }

    /// Lends the values as they stand; a [`Preparation`](super::Preparation) scales and fills them.
    pub fn points(&self) -> Result<Points<'_, f64>, Error> {
        if let Some(text) = self.columns.iter().find(|column| column.kind == ColumnType::Nominal) {
            return Err(text.error("holds categories, but numbers are needed; leave it out"));
        }
        if let Some(column) = self.gaps.iter().position(|&count| count > 0) {
            let row = self.cells(column).position(f64::is_nan).unwrap_or(0);
            let problem = "is missing; drop the row or fill in the value".to_owned();
            return Err(self.columns[column].cell_error(row, problem));
        }
        Points::new(&self.values, self.columns.len())
    }

    /// Keeps the columns at these distinct positions, in this order, with no second buffer.
    pub fn select(mut self, positions: &[usize]) -> Result<Self, Error> {
        let (width, n_rows) = (self.columns.len(), self.n_rows());
        if positions.iter().copied().eq(0..width) {
            return Ok(self);
        }
        if let Some(position) = positions.iter().find(|&&position| position >= width) {
            return Err(Error::parameter(
                "a column's position",
                position,
                format!("below {width}"),
            ));
        }
        let columns: Vec<Column> = positions.iter().map(|&at| self.columns[at].clone()).collect();
        if columns.is_empty() {
            return Err(Error::Empty);
        }
        check_columns(columns.iter())?;
        let mut old = vec![0.0; width];
        for row in 0..n_rows {
            old.copy_from_slice(self.row(row));
            for (cell, &at) in self.values[row * positions.len()..].iter_mut().zip(positions) {
                *cell = old[at];
            }
        }
        self.values.truncate(n_rows * positions.len());
        self.values.shrink_to_fit();
        let gaps = positions.iter().map(|&at| self.gaps[at]).collect();
        Ok(Self { columns, values: self.values, gaps })
    }

    /// Keeps the rows marked true, with no second buffer.
    pub fn filter(mut self, keep: &[bool]) -> Result<Self, Error> {
        Error::check_count("marks, one for each row", self.n_rows(), keep.len())?;
        let (width, mut end) = (self.columns.len(), 0);
        for row in (0..keep.len()).filter(|&row| keep[row]) {
            self.values.copy_within(row * width..(row + 1) * width, end);
            end += width;
        }
        self.values.truncate(end);
        Self::new(self.columns, self.values)
    }
}

pub(super) fn check_columns<'a>(columns: impl Iterator<Item = &'a Column>) -> Result<(), Error> {
    let mut names = HashSet::new();
    for column in columns {
        column.check()?;
        if !names.insert(&column.name) {
            return Err(column.error("appears twice; give each column a name of its own"));
        }
    }
    Ok(())
}

/// Counts each column's gaps, or finds the first cell that its column cannot hold.
fn check_cells(columns: &[Column], values: &[f64]) -> Result<Vec<usize>, Error> {
    let width = columns.len();
    let chunk_rows = parallel::chunk_len(width).max(64);
    let is_restricted = |&at: &usize| columns[at].kind != ColumnType::Interval;
    let restricted: Vec<usize> = (0..width).filter(is_restricted).collect();
    let every: Vec<usize> = (0..width).collect();
    let counts = parallel::map(values.chunks(chunk_rows * width).enumerate(), |(index, chunk)| {
        let is_ordinary = chunk.iter().fold(true, |all, x| all & (x.abs() <= MAX_MAGNITUDE));
        let suspects = if is_ordinary { &restricted } else { &every };
        let mut gaps = vec![0; width];
        for (row, cells) in chunk.chunks_exact(width).enumerate() {
            for &at in suspects {
                if cells[at].is_nan() {
                    gaps[at] += 1;
                } else if let Some(problem) = columns[at].objection(cells[at]) {
                    return Err(columns[at].cell_error(index * chunk_rows + row, problem));
                }
            }
        }
        Ok(gaps)
    });
    let mut total = vec![0; width];
    for gaps in counts {
        total.iter_mut().zip(gaps?).for_each(|(total, count)| *total += count);
    }
    Ok(total)
}
