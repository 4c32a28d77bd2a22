//! What a search returns.

use crate::{Error, memory};

/// A target near a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The target's index.
    pub target: usize,
    /// Its dissimilarity from the row.
    pub distance: f64,
}

/// The same number of nearest targets for every row, nearest first.
#[derive(Clone, Debug)]
pub struct NeighbourLists {
    k: usize,
    /// Where each row's list is, since lists are written in the order of the search.
    positions: Vec<u32>,
    targets: Vec<u32>,
    distances: Vec<f64>,
}

impl NeighbourLists {
    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.positions.len()
    }

    /// The length of each list.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The targets nearest to `row`. Panics if there is no such row.
    pub fn targets(&self, row: usize) -> &[u32] {
        &self.targets[self.positions[row] as usize * self.k..][..self.k]
    }

    /// The distances to those targets.
    pub fn distances(&self, row: usize) -> &[f64] {
        &self.distances[self.positions[row] as usize * self.k..][..self.k]
    }

    pub(super) fn zeroed(n_rows: usize, k: usize) -> Result<Self, Error> {
        let (what, alternative) = ("the lists of neighbours", "ask for fewer neighbours");
        let len = n_rows as u128 * k as u128;
        let bytes = len * (size_of::<f64>() + size_of::<u32>()) as u128;
        if !memory::is_available(bytes) {
            return Err(Error::TooLarge { what, bytes, alternative });
        }
        let distances = memory::zeros(len, what, alternative)?;
        let targets = vec![0; distances.len()];
        Ok(Self { k, positions: (0..n_rows as u32).collect(), targets, distances })
    }

    /// Says that the lists are those of `rows`, in that order.
    pub(super) fn set_order(&mut self, rows: &[u32]) {
        (0..).zip(rows).for_each(|(position, &row)| self.positions[row as usize] = position);
    }

    /// The distances and targets of `n_rows` lists at a time.
    pub(super) fn chunks_mut(
        &mut self,
        n_rows: usize,
    ) -> impl Iterator<Item = (&mut [f64], &mut [u32])> {
        self.distances.chunks_mut(n_rows * self.k).zip(self.targets.chunks_mut(n_rows * self.k))
    }
}
