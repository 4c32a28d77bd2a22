//! Some rows of any source.

use std::ops::Range;

use super::Dissimilarity;
use crate::Error;

pub(super) struct Selection<'a, D: ?Sized> {
    source: &'a D,
    rows: Vec<usize>,
}

impl<'a, D: ?Sized> Selection<'a, D> {
    pub(super) fn new(source: &'a D, rows: &[usize]) -> Self {
        Self { source, rows: rows.to_vec() }
    }
}

impl<D: Dissimilarity + ?Sized> Dissimilarity for Selection<'_, D> {
    fn n_rows(&self) -> usize {
        self.rows.len()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        let rows: Vec<usize> = rows.iter().map(|&row| self.rows[row]).collect();
        fill_listed(self.source, &rows, &self.rows[targets], block)
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Dissimilarity + '_> {
        self.source.select(&rows.iter().map(|&row| self.rows[row]).collect::<Vec<_>>())
    }
}

/// As [`Dissimilarity::fill`], for any list of targets.
pub(crate) fn fill_listed<D: Dissimilarity + ?Sized>(
    source: &D,
    rows: &[usize],
    targets: &[usize],
    block: &mut [f64],
) -> Result<(), Error> {
    let (width, mut start, mut part) = (targets.len(), 0, Vec::new());
    for run in targets.chunk_by(|&a, &b| a + 1 == b) {
        part.resize(rows.len() * run.len(), 0.0);
        source.fill(rows, run[0]..run[0] + run.len(), &mut part)?;
        for (line, values) in block.chunks_exact_mut(width).zip(part.chunks_exact(run.len())) {
            line[start..][..run.len()].copy_from_slice(values);
        }
        start += run.len();
    }
    Ok(())
}
