//! The values that a method has for each row, by the rows of the file.

use clust_io::{NewCells, NewColumn};
use serde::{Serialize, Serializer};

use super::Summary;
use super::findings::RowValues;

enum Lookup<'a> {
    Whole(Box<dyn Fn(usize) -> Option<i64> + Sync + 'a>),
    Real(Box<dyn Fn(usize) -> Option<f64> + Sync + 'a>),
}

/// One such column. A row that was skipped has no value.
pub struct PerRow<'a> {
    pub(super) name: &'a str,
    n_rows: usize,
    cells: Lookup<'a>,
}

impl Summary<'_> {
    pub fn per_row(&self) -> Vec<PerRow<'_>> {
        self.findings.columns.iter().map(|(name, values)| self.spread(name, values)).collect()
    }

    fn spread<'a>(&self, name: &'a str, values: &'a RowValues) -> PerRow<'a> {
        let n_rows = self.file_labels.len();
        let mut used = vec![None; if self.data.n_skipped() > 0 { n_rows } else { 0 }];
        if !used.is_empty() {
            (0..self.labels.len()).for_each(|row| used[self.data.file_row(row)] = Some(row));
        }
        let row = move |file_row: usize| used.get(file_row).copied().unwrap_or(Some(file_row));
        let cells = match values {
            RowValues::Whole(values) => {
                Lookup::Whole(Box::new(move |at| Some((*values.get(row(at)?)?).into())))
            }
            RowValues::Real(values) => {
                Lookup::Real(Box::new(move |at| values.get(row(at)?).copied()))
            }
        };
        PerRow { name, n_rows, cells }
    }
}

impl PerRow<'_> {
    pub fn column(&self) -> NewColumn<'_> {
        let cells = match &self.cells {
            Lookup::Whole(whole) => NewCells::Integers(whole),
            Lookup::Real(real) => NewCells::Numbers(real),
        };
        NewColumn { name: self.name, cells }
    }
}

impl Serialize for PerRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.cells {
            Lookup::Whole(whole) => serializer.collect_seq((0..self.n_rows).map(whole)),
            Lookup::Real(real) => serializer.collect_seq((0..self.n_rows).map(real)),
        }
    }
}
