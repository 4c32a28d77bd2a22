//! Dissimilarities from a closure.

use std::ops::Range;

use super::{Dissimilarity, checked};
use crate::Error;

/// Dissimilarities that a closure computes from two indices.
///
/// ```
/// use clust_core::distance::{Dissimilarity, FromFn};
///
/// let words = ["a", "ab", "abcd"];
/// let gaps = FromFn::new(3, |i, j| words[i].len().abs_diff(words[j].len()) as f64);
/// assert_eq!(gaps.get(2, 0)?, 3.0);
/// # Ok::<(), clust_core::Error>(())
/// ```
pub struct FromFn<F> {
    n_rows: usize,
    /// `None` when the targets are the rows.
    n_targets: Option<usize>,
    distance: F,
}

impl<F: Fn(usize, usize) -> f64 + Sync> FromFn<F> {
    /// Among `n_rows` rows. `distance(i, j)` is only called with i < j, so the result is symmetric.
    pub fn new(n_rows: usize, distance: F) -> Self {
        Self { n_rows, n_targets: None, distance }
    }

    /// From new rows to training rows, as `distance(row, target)`.
    pub fn between(n_rows: usize, n_targets: usize, distance: F) -> Self {
        Self { n_rows, n_targets: Some(n_targets), distance }
    }
}

impl<F: Fn(usize, usize) -> f64 + Sync> Dissimilarity for FromFn<F> {
    fn n_rows(&self) -> usize {
        self.n_rows
    }

    fn n_targets(&self) -> usize {
        self.n_targets.unwrap_or(self.n_rows)
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        for (&row, line) in rows.iter().zip(block.chunks_exact_mut(targets.len().max(1))) {
            for (target, cell) in targets.clone().zip(line) {
                let value = match self.n_targets {
                    Some(_) => (self.distance)(row, target),
                    None if row == target => 0.0,
                    None => (self.distance)(row.min(target), row.max(target)),
                };
                *cell = checked(value, row, target)?;
            }
        }
        Ok(())
    }
}
