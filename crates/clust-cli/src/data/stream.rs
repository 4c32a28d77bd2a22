//! Labelling every row of a file after a fit on a sample, in memory that does not grow with it.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use clust::table::{Preparation, Table};
use clust::{Control, KMeansModel, Points};

use super::Dataset;
use crate::console::Console;

/// In place of the label of a row that was skipped.
pub const SKIPPED: i32 = i32::MIN;

/// The labels read back at a time.
const PAGE: usize = 1 << 12;

/// The labels of all a file's rows, in a nameless temporary file, and what they add up to.
pub struct Streamed {
    file: Mutex<File>,
    /// Why a page could not be read back, if one could not.
    failure: Mutex<Option<io::Error>>,
    pub n_rows: usize,
    pub n_skipped: usize,
    pub sizes: Vec<usize>,
    pub sse: f64,
}

impl Dataset {
    /// Reads the file again, and labels it a batch at a time.
    pub fn label_file(&mut self, model: &KMeansModel, console: &Console) -> Result<Streamed> {
        let (n_rows, preparation, input) =
            (self.reading.rows.n_in_file, &self.preparation, &mut self.reading.input);
        let features = preparation.columns().map(|column| input.find(column.name()));
        let columns: Vec<usize> =
            features.chain(self.reading.weights_column.map(Ok)).collect::<Result<_, _>>()?;
        let mut file =
            tempfile::tempfile().context("cannot make a temporary file for the labels")?;
        let (mut sizes, mut sse, mut n_skipped) = (vec![0; model.n_clusters()], 0.0, 0);
        let (mut n_left, mut written, silent) = (n_rows, Ok(()), console.control().silent());
        input.scan(&columns, console.control(), |batch| {
            // A row of totals is past the end.
            let len = batch.n_rows().min(n_left);
            let (labels, part) = label(batch, len, preparation, model, &silent)?;
            n_skipped += labels.iter().filter(|&&label| label == SKIPPED).count();
            labels
                .iter()
                .filter(|&&label| label >= 0)
                .for_each(|&label| sizes[label as usize] += 1);
            (n_left, sse) = (n_left - len, sse + part);
            if written.is_ok() {
                written = file
                    .write_all(&labels.into_iter().flat_map(i32::to_ne_bytes).collect::<Vec<u8>>());
            }
            Ok(())
        })?;
        written.context(
            "cannot write the labels to a temporary file; free some space, or set TMPDIR",
        )?;
        anyhow::ensure!(n_left == 0, "the file changed while it was in use; run again");
        Ok(Streamed {
            file: Mutex::new(file),
            failure: Mutex::new(None),
            n_rows,
            n_skipped,
            sizes,
            sse,
        })
    }
}

/// The labels and SSE of the first `len` rows. A column after the features holds weights.
fn label(
    batch: Table,
    len: usize,
    preparation: &Preparation,
    model: &KMeansModel,
    control: &Control,
) -> Result<(Vec<i32>, f64), clust::Error> {
    let width = model.n_columns();
    let mut weights: Vec<f64> =
        batch.rows().take(len).map(|row| row.get(width).copied().unwrap_or(1.0)).collect();
    let aligned = preparation.align(batch)?;
    let prepared = preparation.apply(&aligned)?;
    // Rows with gaps stay in place as zeros of no weight, so that errors name the right rows.
    let (mut values, mut skipped) = (Vec::with_capacity(len * width), Vec::new());
    for (row, (cells, weight)) in prepared.rows().zip(&mut weights).enumerate() {
        if weight.is_nan() || cells.iter().any(|cell| cell.is_nan()) {
            values.resize(values.len() + width, 0.0);
            skipped.push(row);
            *weight = 0.0;
        } else {
            values.extend_from_slice(cells);
        }
    }
    if len == 0 {
        return Ok((Vec::new(), 0.0));
    }
    let points = Points::new(&values, width)?;
    let mut labels = model.predict_with(points, control)?;
    skipped.into_iter().for_each(|row| labels[row] = SKIPPED);
    match weights.iter().any(|&weight| weight != 0.0) {
        true => Ok((labels, model.sse_of(points.weighted(&weights)?, control)?)),
        false => Ok((labels, 0.0)),
    }
}

impl Streamed {
    /// A row's label, or [`SKIPPED`]. Each thread keeps the page that it last read; a run has one file.
    pub fn label(&self, row: usize) -> Option<i32> {
        thread_local! {
            static LAST: RefCell<(Option<usize>, Vec<u8>)> = RefCell::default();
        }
        LAST.with_borrow_mut(|(page, bytes)| {
            if page.replace(row / PAGE) != Some(row / PAGE)
                && let Err(error) = self.read_page(row / PAGE, bytes)
            {
                *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
            }
            bytes.as_chunks().0.get(row % PAGE).copied().map(i32::from_ne_bytes)
        })
    }

    fn read_page(&self, page: usize, bytes: &mut Vec<u8>) -> io::Result<usize> {
        let (mut file, len) =
            (self.file.lock().unwrap_or_else(PoisonError::into_inner), 4 * PAGE as u64);
        bytes.clear();
        file.seek(SeekFrom::Start(page as u64 * len))?;
        (&*file).take(len).read_to_end(bytes)
    }

    /// Fails if a label that was asked for could not be read.
    pub fn check(&self) -> Result<()> {
        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure.map_or(Ok(()), Err).context("cannot read the labels back from their temporary file")
    }
}
