//! Compressed sparse rows.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::points::check_weights;
use crate::{AnyPoints, Error, MAX_MAGNITUDE, MAX_ROWS, parallel, with_values};

/// Checked rows in compressed sparse row (CSR) form. A row's columns ascend, and no value is zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct SparseRows {
    n_columns: usize,
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
    #[serde(skip)]
    weights: Option<Vec<f64>>,
}

#[derive(Deserialize)]
struct Unchecked {
    n_columns: usize,
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl TryFrom<Unchecked> for SparseRows {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self, Error> {
        Self::new(saved.offsets, saved.columns, saved.values, saved.n_columns)
    }
}

impl SparseRows {
    /// The most columns.
    pub const MAX_COLUMNS: usize = 1 << 26;

    /// Row i has the `columns` and `values` at `offsets[i]..offsets[i + 1]`, as in SciPy.
    ///
    /// A row's columns may come in any order, and values in the same column are added up.
    pub fn new(
        offsets: Vec<usize>,
        columns: Vec<u32>,
        values: Vec<f64>,
        n_columns: usize,
    ) -> Result<Self, Error> {
        if offsets.len() < 2 || n_columns == 0 {
            return Err(Error::Empty);
        }
        if offsets.len() - 1 > MAX_ROWS {
            return Err(Error::parameter("the number of rows", offsets.len() - 1, "below 2^31"));
        }
        if n_columns > Self::MAX_COLUMNS {
            return Err(Error::parameter("the number of columns", n_columns, "at most 2^26"));
        }
        Error::check_count("values, one for each column index", columns.len(), values.len())?;
        if offsets[0] != 0 || !offsets.is_sorted() || offsets.last() != Some(&values.len()) {
            let expected = "rising from 0 to the number of values";
            return Err(Error::parameter("the list of offsets", "faulty", expected));
        }
        let mut rows = Self { n_columns, offsets, columns, values, weights: None };
        if !rows.is_ascending() {
            rows.sort_rows();
        }
        if rows.values.contains(&0.0) || !rows.is_ascending() {
            rows = rows.summed();
        }
        rows.check_entries()?;
        Ok(rows)
    }

    fn empty(n_columns: usize) -> Self {
        let (columns, values) = Default::default();
        Self { n_columns, offsets: vec![0], columns, values, weights: None }
    }

    fn push_row(&mut self, entries: impl Iterator<Item = (u32, f64)>) {
        for (column, value) in entries.filter(|entry| entry.1 != 0.0) {
            self.columns.push(column);
            self.values.push(value);
        }
        self.offsets.push(self.values.len());
    }

    fn sort_rows(&mut self) {
        let len = parallel::chunk_len(4 + 4 * self.values.len() / self.n_rows());
        let (mut columns, mut values) = (&mut self.columns[..], &mut self.values[..]);
        let parts = parallel::ranges(self.offsets.len() - 1, len).filter_map(|rows| {
            let offsets = &self.offsets[rows.start..=rows.end];
            let len = offsets[rows.len()] - offsets[0];
            Some((offsets, columns.split_off_mut(..len)?, values.split_off_mut(..len)?))
        });
        parallel::map(parts, |(offsets, columns, values)| {
            let (mut keys, old) = (Vec::new(), values.to_vec());
            for span in offsets.windows(2).map(|ends| ends[0] - offsets[0]..ends[1] - offsets[0]) {
                // Whole numbers sort fastest: the column above, and the place in the row below.
                keys.clear();
                keys.extend(
                    columns[span.clone()]
                        .iter()
                        .zip(0..)
                        .map(|(&at, place)| u64::from(at) << 32 | place),
                );
                keys.sort_unstable();
                for (at, key) in span.clone().zip(&keys) {
                    (columns[at], values[at]) =
                        ((key >> 32) as u32, old[span.start + *key as u32 as usize]);
                }
            }
        });
    }

    /// Sorted rows with each column's values added up, and no zeros.
    fn summed(&self) -> Self {
        let (mut summed, mut entries) = (Self::empty(self.n_columns), Vec::new());
        for row in 0..self.n_rows() {
            entries.clear();
            entries.extend(self.entries(row));
            let repeats = entries.chunk_by(|a, b| a.0 == b.0);
            summed
                .push_row(repeats.map(|same| (same[0].0, same.iter().map(|entry| entry.1).sum())));
        }
        summed
    }

    fn is_ascending(&self) -> bool {
        (0..self.n_rows()).all(|row| self.row(row).0.is_sorted_by(|a, b| a < b))
    }

    fn check_entries(&self) -> Result<(), Error> {
        let is_sound = |(&column, value): (&u32, &f64)| {
            (column as usize) < self.n_columns && value.abs() <= MAX_MAGNITUDE
        };
        let Some(at) = self.columns.iter().zip(&self.values).position(|entry| !is_sound(entry))
        else {
            return Ok(());
        };
        let row = self.offsets.partition_point(|&offset| offset <= at) - 1;
        let (column, value) = (self.columns[at] as usize, self.values[at]);
        Err(if column >= self.n_columns {
            let problem = format!("has a value in column {column}, of only {}", self.n_columns);
            Error::Row { row, problem }
        } else if value.is_finite() {
            Error::OutOfRange { row, column, value }
        } else {
            Error::NotFinite { row, column, value }
        })
    }

    /// The nonzero values of dense rows, with their weights.
    pub fn from_points<'a>(points: impl Into<AnyPoints<'a>>) -> Self {
        let points = points.into();
        let mut rows = Self::empty(points.n_columns());
        for row in 0..points.n_rows() {
            with_values!(points.row(row), |row| rows
                .push_row((0..).zip(row.iter().map(|&x| f64::from(x)))));
        }
        Self { weights: points.weights().map(<[f64]>::to_vec), ..rows }
    }

    /// See [`AnyPoints::weighted`].
    pub fn weighted(self, weights: Vec<f64>) -> Result<Self, Error> {
        check_weights(&weights, self.n_rows())?;
        Ok(Self { weights: Some(weights), ..self })
    }

    /// The number of rows.
    #[inline(always)]
    pub fn n_rows(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The length of a row, zeros included.
    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// The values that are not zero, row by row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The rows' weights, if they were given any.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// One row's columns and values. Panics if there is no such row.
    #[inline(always)]
    pub fn row(&self, row: usize) -> (&[u32], &[f64]) {
        let span = self.offsets[row]..self.offsets[row + 1];
        (&self.columns[span.clone()], &self.values[span])
    }

    /// As [`Self::row`], in pairs.
    #[inline(always)]
    pub fn entries(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, f64)> {
        let (columns, values) = self.row(row);
        columns.iter().copied().zip(values.iter().copied())
    }

    /// Copies the given rows, without weights.
    #[must_use]
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        let mut selected = Self::empty(self.n_columns);
        rows.into_iter().for_each(|row| selected.push_row(self.entries(row)));
        selected
    }

    /// Writes out the given rows with their zeros, row by row.
    pub fn gather(&self, rows: impl IntoIterator<Item = usize>) -> Vec<f64> {
        let mut dense = Vec::new();
        for row in rows {
            let start = dense.len();
            dense.resize(start + self.n_columns, 0.0);
            self.entries(row).for_each(|(column, value)| dense[start + column as usize] = value);
        }
        dense
    }

    /// Scales each row that has a value to unit length.
    pub fn normalise(&mut self) {
        for span in self.offsets.windows(2) {
            let values = &mut self.values[span[0]..span[1]];
            let mut squared: f64 = values.iter().map(|value| value * value).sum();
            if squared < 1e-250 {
                // A power of two lifts tiny values clear of underflow without rounding them.
                values.iter_mut().for_each(|value| *value *= 2.0_f64.powi(600));
                squared = values.iter().map(|value| value * value).sum();
            }
            let factor = squared.sqrt().recip();
            values.iter_mut().for_each(|value| *value *= factor);
        }
    }

    /// Drops the columns that hold nothing, copying only if there are any, and returns where the
    /// others were.
    pub fn compact(rows: &mut Cow<'_, Self>) -> Vec<u32> {
        let mut words = vec![0_u64; rows.n_columns.div_ceil(64)];
        rows.columns.iter().for_each(|&column| words[column as usize / 64] |= 1 << (column % 64));
        let (mut used, mut ranks) = (Vec::new(), Vec::with_capacity(words.len()));
        for (first, &word) in (0..).step_by(64).zip(&words) {
            ranks.push(used.len() as u32);
            used.extend(crate::kernel::lanes_of(word).map(|lane| first + lane as u32));
        }
        if used.len() < rows.n_columns {
            let rows = rows.to_mut();
            for column in &mut rows.columns {
                let (word, below) = (*column as usize / 64, (1 << (*column % 64)) - 1);
                *column = ranks[word] + (words[word] & below).count_ones();
            }
            rows.n_columns = used.len();
        }
        used
    }

    /// The columns as rows.
    #[must_use]
    pub fn transposed(&self) -> Self {
        // Each column's offset starts one place late, and reaches its own as the column is filled.
        let mut offsets = vec![0; self.n_columns + 2];
        self.columns.iter().for_each(|&column| offsets[column as usize + 2] += 1);
        (2..offsets.len()).for_each(|at| offsets[at] += offsets[at - 1]);
        let (mut columns, mut values) = (vec![0; self.values.len()], vec![0.0; self.values.len()]);
        for row in 0..self.n_rows() {
            for (column, value) in self.entries(row) {
                let at = &mut offsets[column as usize + 1];
                (columns[*at], values[*at]) = (row as u32, value);
                *at += 1;
            }
        }
        offsets.pop();
        Self { n_columns: self.n_rows(), offsets, columns, values, weights: None }
    }
}
