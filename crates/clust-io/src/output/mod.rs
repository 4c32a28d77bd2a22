//! Writing files whole or not at all.

mod delimited;
mod file;
mod matrix;
mod parquet;

use clust_core::Control;

pub(crate) use self::delimited::push_cell;
use self::file::Format;
pub use self::file::Output;
pub use self::matrix::MatrixShape;
use crate::block::{Block, Cell, Fault};
use crate::error::Problem;
use crate::formats::Body;
use crate::input::{BlockIndex, distinct_names};
use crate::{Error, Input, pipeline};

/// A column to add at the right of a table.
pub struct NewColumn<'a> {
    /// Its name, which is numbered if the table has it already.
    pub name: &'a str,
    /// Its cell for each row.
    pub cells: NewCells<'a>,
}

/// The cell for each row, counted from 0; `None` leaves it empty.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum NewCells<'a> {
    /// Whole numbers, such as labels.
    Integers(&'a (dyn Fn(usize) -> Option<i64> + Sync)),
    /// Any numbers, such as memberships.
    Numbers(&'a (dyn Fn(usize) -> Option<f64> + Sync)),
}

impl NewCells<'_> {
    #[inline]
    fn get(self, row: usize) -> Cell<'static> {
        match self {
            Self::Integers(cell) => cell(row).map_or(Cell::Double(f64::NAN), Cell::Integer),
            Self::Numbers(cell) => Cell::Double(cell(row).unwrap_or(f64::NAN)),
        }
    }
}

/// What was done in writing a table.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// The names that the new columns got.
    pub names: Vec<String>,
    /// The cells that got a leading apostrophe, so that no spreadsheet runs them as formulas.
    pub n_guarded: usize,
}

impl Input {
    /// Copies every row and cell to `output`, with `added` at the right. The file must have
    /// been through [`Input::read`] or [`Input::scan`], and not have changed since.
    pub fn write(
        &self,
        output: &mut Output,
        added: &[NewColumn<'_>],
        control: &Control,
    ) -> Result<Written, Error> {
        if self.index.is_empty() {
            return Err(self.error(Problem::new("the file must be read before it is copied")));
        }
        let known = self.columns.iter().map(|column| column.name());
        let all: Vec<String> =
            known.chain(added.iter().map(|new| new.name)).map(Into::into).collect();
        let names = distinct_names(&all).split_off(self.columns.len());
        let cells: Vec<NewCells<'_>> = added.iter().map(|new| new.cells).collect();
        let mut n_guarded = 0;
        match (output.format(), &self.body) {
            (Format::Parquet, Body::Parquet(file)) => {
                parquet::extend(file, output, &names, &cells, control)?
            }
            (Format::Parquet, _) => parquet::write(self, output, &names, &cells, control)?,
            (Format::Npy | Format::Other, _) => {
                return Err(output.refusal("a table is written as .csv, .tsv or .parquet"));
            }
            (_, Body::Parquet(file)) if !file.unread.is_empty() => {
                return Err(
                    output.refusal("text has no place for the input's lists; write .parquet")
                );
            }
            _ => n_guarded = delimited::write(self, output, &names, &cells, control)?,
        }
        if self.source.has_changed().map_err(|error| self.error(error.into()))? {
            return Err(self.error(Problem::new("the file changed while it was in use; run again")));
        }
        Ok(Written { names, n_guarded })
    }

    /// Reads the file again, runs `work` on each block in parallel, and hands over the results in order.
    fn reread<R: Send>(
        &self,
        control: &Control,
        work: impl Fn(&Block<'_>, BlockIndex) -> Result<R, Fault> + Sync,
        mut take: impl FnMut(R) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let blocks = self.body.blocks(None).map_err(|problem| self.error(problem))?;
        let work = |(block, &index): (Result<Block<'_>, Problem>, _)| {
            (block.map(|block| work(&block, index)), index)
        };
        let mut done = 0;
        pipeline::run(blocks.zip(&self.index), work, |(result, index)| {
            let result = result.map_err(|problem| self.error(problem))?;
            take(result.map_err(|fault| self.locate(fault, index.first_row))?)?;
            done += 1;
            Ok(control.report("writing", done, self.index.len())?)
        })
    }
}
