//! Rows kept from a table, for new rows to be measured against in the same ranges.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Gower, Ranges, Term};
use crate::Error;
use crate::distance::Dissimilarity;
use crate::table::data::check_columns;
use crate::table::preparation::align;
use crate::table::{ColumnType, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GowerRows {
    ranges: Ranges,
    weights: Vec<f64>,
    /// Row by row, as shares of the ranges.
    cells: Vec<Option<f64>>,
}

impl GowerRows {
    pub(crate) fn new(gower: &Gower, rows: impl Iterator<Item = usize>) -> Self {
        let cells = rows.flat_map(|row| (0..gower.terms.len()).map(move |at| gower.cell(row, at)));
        Self {
            ranges: Ranges::clone(&gower.ranges),
            weights: gower.terms.iter().map(|term| term.weight).collect(),
            cells: cells.map(|cell| (!cell.is_nan()).then_some(cell)).collect(),
        }
    }

    pub(crate) fn n_columns(&self) -> usize {
        self.ranges.columns.len()
    }

    pub(crate) fn check(&self, n_rows: usize) -> Result<(), Error> {
        let width = self.n_columns().max(1);
        check_columns(self.ranges.columns.iter())?;
        for found in [self.n_columns(), self.ranges.spans.len(), self.weights.len()] {
            Error::check_count("columns, with a range and a weight each", width, found)?;
        }
        Error::check_count("kept cells", n_rows.saturating_mul(width), self.cells.len())
    }

    /// From the rows of `table`, whose columns are found by name, to the kept ones.
    pub(crate) fn distances(&self, table: &Table) -> Result<impl Dissimilarity + use<>, Error> {
        let table = align(self.ranges.columns.iter(), table.clone())?;
        let (width, n_kept) = (self.n_columns(), self.cells.len() / self.n_columns());
        let term = |kind| Term { weight: 1.0, is_asymmetric: kind, has_gaps: true };
        let columns = self.ranges.columns.iter();
        let terms = columns.map(|column| term(column.kind == ColumnType::Asymmetric)).collect();
        let cell = |row: usize, at| match row.checked_sub(n_kept) {
            Some(row) => self.ranges.share(at, table.row(row)[at]),
            None => self.cells[row * width + at].unwrap_or(f64::NAN),
        };
        let ranges = Arc::new(self.ranges.clone());
        let both = Gower::from_cells(ranges, terms, n_kept + table.n_rows(), cell);
        Ok(ToKept { both: both.weighted(&self.weights)?, n_kept })
    }
}

struct ToKept {
    /// The kept rows, then the new ones.
    both: Gower,
    n_kept: usize,
}

impl Dissimilarity for ToKept {
    fn n_rows(&self) -> usize {
        self.both.n_rows - self.n_kept
    }

    fn n_targets(&self) -> usize {
        self.n_kept
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        let shifted: Vec<usize> = rows.iter().map(|row| row + self.n_kept).collect();
        if !self.both.fill_or_nan(&shifted, targets, block) {
            // A kept row that cannot be compared is no evidence of closeness.
            block.iter_mut().filter(|distance| distance.is_nan()).for_each(|far| *far = 1.0);
        }
        Ok(())
    }
}
