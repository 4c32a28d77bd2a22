//! Reading dissimilarities that were computed elsewhere.

use std::path::Path;

use clust_core::Control;
use clust_core::distance::Precomputed;
use clust_core::table::{ColumnType, Table};

use crate::error::Problem;
use crate::{Error, Input, ReadOptions};

/// A square matrix, with or without names along its top and left, or a condensed one
/// (SciPy's `pdist` order) in one column or one row.
#[derive(Clone, Debug)]
pub struct DistanceMatrix {
    table: Table,
    names: Option<Vec<String>>,
}

impl DistanceMatrix {
    /// Reads a matrix from a file of any format that [`Input`] reads.
    pub fn read(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<Self, Error> {
        Self::read_with_input(path, options, control).map(|(matrix, _)| matrix)
    }

    /// As [`Self::read`], with the open file, so that its rows can be written out again.
    pub fn read_with_input(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        control: &Control,
    ) -> Result<(Self, Input), Error> {
        let mut input = Input::open(&path, options)?;
        let error = match Self::from_input(&mut input, control) {
            Ok(matrix) => return Ok((matrix, input)),
            Err(error) if options.header.is_some() => return Err(error),
            Err(error) => error,
        };
        // Numbers along the top may be names or distances, and only the shape tells.
        let header = Some(!input.body.text().is_some_and(|text| text.layout.has_header));
        let options = ReadOptions { header, ..options.clone() };
        Input::from_source(path.as_ref(), input.source, &options)
            .and_then(|mut input| Ok((Self::from_input(&mut input, control)?, input)))
            .or(Err(error))
    }

    fn from_input(input: &mut Input, control: &Control) -> Result<Self, Error> {
        let has_labels = input.columns.len() > 1 && input.columns[0].kind() != ColumnType::Interval;
        let mut columns: Vec<usize> = (usize::from(has_labels)..input.columns.len()).collect();
        columns.iter().for_each(|&column| input.set_type(column, ColumnType::Interval, &[]));
        let mut table = input.read(&columns, control)?;
        let (n_rows, has_names) = (table.n_rows(), input.is_named(input.columns.len() - 1));
        if has_names && !has_labels && n_rows > 1 && columns.len() == n_rows + 1 {
            columns.remove(0);
            table = table.select(&columns)?;
        }
        if columns.len() != n_rows && columns.len().min(n_rows) > 1 {
            return Err(input.error(Problem::new(format!(
                "{n_rows} rows of {} distances are neither a square matrix nor a condensed one",
                columns.len()
            ))));
        }
        let names = (has_names && columns.len() == n_rows && n_rows > 1)
            .then(|| table.columns().iter().map(|column| column.name().to_owned()).collect());
        let matrix = Self { table, names };
        match matrix.distances() {
            Ok(_) => Ok(matrix),
            Err(error @ clust_core::Error::Cell { .. }) => Err(input.explain(error)),
            Err(error) => Err(input.error(Problem::new(error.to_string()))),
        }
    }

    /// The distances, as a source for any method or index.
    pub fn distances(&self) -> Result<Precomputed<'_>, clust_core::Error> {
        let (values, n_rows) = (self.table.points()?.values(), self.table.n_rows());
        match self.is_square() {
            true => Precomputed::square(values, n_rows),
            false => Precomputed::condensed(values),
        }
    }

    /// Whether the file has a line for each row, rather than a condensed matrix.
    pub fn is_square(&self) -> bool {
        self.table.n_rows() > 1 && self.table.n_rows() == self.table.columns().len()
    }

    /// The number of rows that the distances are between.
    pub fn n_rows(&self) -> usize {
        let len = self.table.n_rows() * self.table.columns().len();
        if self.is_square() { self.table.n_rows() } else { (2 * len).isqrt() + 1 }
    }

    /// The names along the top, if there are any.
    pub fn names(&self) -> Option<&[String]> {
        self.names.as_deref()
    }
}
