//! A uniform sample of a file's rows, from one pass in bounded memory.

use clust_core::Random;
use clust_core::table::Table;

/// What [`Input::sample`](crate::Input::sample) drew.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The rows drawn, in the file's order.
    pub table: Table,
    /// Their numbers in the file, from 0, unless they are all its rows.
    pub rows: Option<Vec<usize>>,
    /// The number of rows in the file.
    pub n_rows: usize,
}

/// Each row gets a random key, and those with the least keys stay.
pub(crate) struct Reservoir {
    size: usize,
    random: Random,
    /// The key and number of each row held, as of the last thinning.
    held: Vec<(u64, usize)>,
    pub(crate) n_dropped: usize,
    /// Each column's sum over the rows dropped.
    pub(crate) dropped: Vec<f64>,
}

impl Reservoir {
    pub(crate) fn new(size: usize, seed: u64, width: usize) -> Self {
        let (random, dropped) = (Random::new(seed), vec![0.0; width]);
        Self { size: size.max(1), random, held: Vec::new(), n_dropped: 0, dropped }
    }

    /// Cuts `values`, to which rows have been added, back to size if they are over `times` that.
    pub(crate) fn thin(&mut self, values: &mut Vec<f64>, times: usize) {
        let width = self.dropped.len();
        let n_rows = values.len() / width;
        if n_rows <= self.size.saturating_mul(times) {
            return;
        }
        let new = self.held.len() + self.n_dropped..n_rows + self.n_dropped;
        self.held.extend(new.map(|row| (self.random.seed(), row)));
        let cut = *self.held.clone().select_nth_unstable(self.size).1;
        let mut end = 0;
        for (key, start) in self.held.iter().zip((0..).step_by(width)) {
            if *key < cut {
                values.copy_within(start..start + width, end);
                end += width;
            } else {
                let cells = self.dropped.iter_mut().zip(&values[start..]);
                cells.for_each(|(sum, cell)| *sum += if cell.is_nan() { 0.0 } else { *cell });
            }
        }
        values.truncate(end);
        self.held.retain(|key| *key < cut);
        self.n_dropped += n_rows - self.size;
    }

    /// The numbers in the file of the `n_rows` now in hand, unless none was dropped.
    pub(crate) fn rows(&self, n_rows: usize) -> Option<Vec<usize>> {
        let later = self.held.len() + self.n_dropped..;
        let rows = self.held.iter().map(|key| key.1).chain(later).take(n_rows);
        (self.n_dropped > 0).then(|| rows.collect())
    }
}
