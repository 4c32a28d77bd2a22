//! Exact neighbour search.

mod collect;
mod scan;

use crate::distance::Source;
use crate::{Control, Error};

/// A target near a row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The target's index.
    pub target: usize,
    /// Its dissimilarity from the row.
    pub distance: f64,
}

/// The same number of nearest targets for every row, nearest first.
#[derive(Clone, Debug, PartialEq)]
pub struct NeighbourLists {
    k: usize,
    targets: Vec<u32>,
    distances: Vec<f64>,
}

impl NeighbourLists {
    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.targets.len() / self.k
    }

    /// The length of each list.
    pub fn k(&self) -> usize {
        self.k
    }

    /// The targets nearest to `row`. Panics if there is no such row.
    pub fn targets(&self, row: usize) -> &[u32] {
        &self.targets[row * self.k..][..self.k]
    }

    /// The distances to those targets.
    pub fn distances(&self, row: usize) -> &[f64] {
        &self.distances[row * self.k..][..self.k]
    }

    fn zeroed(n_rows: usize, k: usize) -> Result<Self, Error> {
        let len = n_rows.saturating_mul(k);
        let too_large = |()| Error::TooLarge {
            what: "the lists of neighbours",
            bytes: len as u128 * 12,
            alternative: "ask for fewer neighbours",
        };
        let distances = bytemuck::try_zeroed_vec(len).map_err(too_large)?;
        Ok(Self { k, targets: bytemuck::try_zeroed_vec(len).map_err(too_large)?, distances })
    }
}

/// The `k` nearest targets of every row; ties go to the lowest index.
///
/// When the targets are the rows, a row counts itself, at distance 0.
pub fn nearest<'a>(
    source: impl Into<Source<'a>>,
    k: usize,
    control: &Control,
) -> Result<NeighbourLists, Error> {
    find_nearest(&source.into(), k, control)
}

fn find_nearest(source: &Source<'_>, k: usize, control: &Control) -> Result<NeighbourLists, Error> {
    check_k(k, source.n_targets())?;
    let mut lists = NeighbourLists::zeroed(source.n_rows(), k)?;
    scan::nearest(&**source, &mut lists, control)?;
    Ok(lists)
}

fn check_k(k: usize, n_targets: usize) -> Result<(), Error> {
    if (1..=n_targets).contains(&k) {
        return Ok(());
    }
    let expected = format!("from 1 to the number of rows, {n_targets}");
    Err(Error::parameter("the number of neighbours", k, expected))
}
