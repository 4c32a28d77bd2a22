//! Writing dissimilarities a band of rows at a time, so that no matrix is held.

use clust_core::distance::Dissimilarity;
use clust_core::{Control, parallel};
use npyz::{DType, WriteOptions, WriterBuilder};

use super::delimited::Lines;
use super::file::Format;
use super::{Output, Written};
use crate::block::Cell;
use crate::{Delimiter, Error, pipeline};

/// How a matrix of dissimilarities is laid out.
#[derive(Clone, Copy, Debug)]
pub enum MatrixShape<'a> {
    /// Every row against every row; text has the names, if given, along its top and left.
    Square(Option<&'a [String]>),
    /// The upper triangle, row by row, in one column, as SciPy's `pdist` gives it.
    Condensed,
}

impl Output {
    /// Writes a square source as text or `.npy`, each value exactly.
    pub fn write_distances(
        &mut self,
        source: &dyn Dissimilarity,
        shape: MatrixShape<'_>,
        control: &Control,
    ) -> Result<Written, Error> {
        source.check_square()?;
        match self.format() {
            Format::Parquet | Format::Other => {
                Err(self.refusal("a matrix is written as .csv, .tsv or .npy"))
            }
            Format::Npy => self.write_npy(source, shape, control).map(|()| Written::default()),
            _ => self.write_text(source, shape, control),
        }
    }

    fn write_text(
        &mut self,
        source: &dyn Dissimilarity,
        shape: MatrixShape<'_>,
        control: &Control,
    ) -> Result<Written, Error> {
        let blank = Lines::new(self, Delimiter::COMMA);
        let mut header = blank.clone();
        if let MatrixShape::Square(Some(names)) = shape {
            clust_core::Error::check_count(
                "names, one for each row",
                source.n_rows(),
                names.len(),
            )?;
            header.push(&Cell::Text("".into()));
            names.iter().for_each(|name| header.push(&Cell::Text(name.into())));
            header.end_row();
        }
        self.write_bytes(&header.bytes)?;
        let mut n_guarded = header.n_guarded;
        let push_row = |lines: &mut Lines, row: usize, distances: &[f64]| {
            if let MatrixShape::Square(Some(names)) = shape {
                lines.push(&Cell::Text(names[row].as_str().into()));
            }
            let is_square = matches!(shape, MatrixShape::Square(_));
            for line in distances.chunks(if is_square { distances.len() } else { 1 }) {
                line.iter().for_each(|&distance| lines.push(&Cell::Double(distance)));
                lines.end_row();
            }
        };
        bands(source, shape, control, &blank, push_row, |lines| {
            n_guarded += lines.n_guarded;
            self.write_bytes(&lines.bytes)
        })?;
        Ok(Written { names: Vec::new(), n_guarded })
    }

    fn write_npy(
        &mut self,
        source: &dyn Dissimilarity,
        shape: MatrixShape<'_>,
        control: &Control,
    ) -> Result<(), Error> {
        let n = source.n_rows() as u64;
        let sides = if matches!(shape, MatrixShape::Condensed) {
            vec![n * (n - 1) / 2]
        } else {
            vec![n, n]
        };
        let mut header = Vec::new();
        let doubles = DType::new_scalar("<f8".parse().expect("a valid type"));
        // Only the header is wanted: the values go out a band at a time, not one by one.
        let writer =
            WriteOptions::<f64>::new().dtype(doubles).shape(&sides).writer(&mut header).begin_nd();
        drop(writer.map_err(|error| self.failure(error))?);
        self.write_bytes(&header)?;
        let push_row = |bytes: &mut Vec<u8>, _, distances: &[f64]| {
            bytes.extend(distances.iter().flat_map(|distance| distance.to_le_bytes()));
        };
        bands(source, shape, control, &Vec::new(), push_row, |bytes| self.write_bytes(&bytes))
    }
}

/// Fills a copy of `blank` with each band of rows, in parallel, and hands the copies over in order.
fn bands<B: Clone + Send + Sync>(
    source: &dyn Dissimilarity,
    shape: MatrixShape<'_>,
    control: &Control,
    blank: &B,
    push_row: impl Fn(&mut B, usize, &[f64]) + Sync,
    mut take: impl FnMut(B) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let (n, is_condensed) = (source.n_rows(), matches!(shape, MatrixShape::Condensed));
    let work = |band: std::ops::Range<usize>| {
        let first = if is_condensed { band.start } else { 0 };
        let (rows, mut block): (Vec<usize>, _) =
            (band.clone().collect(), vec![0.0; band.len() * (n - first)]);
        source.fill(&rows, first..n, &mut block)?;
        let mut filled = blank.clone();
        for (row, line) in band.clone().zip(block.chunks(n - first)) {
            push_row(&mut filled, row, if is_condensed { &line[row + 1 - first..] } else { line });
        }
        Ok((filled, band.end))
    };
    pipeline::run(parallel::ranges(n, parallel::chunk_len(n)), work, |band: Result<_, Error>| {
        let (filled, end) = band?;
        take(filled)?;
        Ok(control.report("distances", end, n)?)
    })
}
