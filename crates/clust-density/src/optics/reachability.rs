//! The order of the rows, from which clusters are extracted.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use clust_core::{Error, NOISE};
use serde::{Deserialize, Serialize};

use crate::checks;

/// The order of the rows, and what OPTICS knows of each.
///
/// Plot [`Self::distances`] in that order to see clusters as valleys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Reachability {
    pub(super) ordering: Vec<u32>,
    pub(super) distances: Vec<f64>,
    pub(super) core_distances: Vec<f64>,
    pub(super) predecessors: Vec<i32>,
}

#[derive(Deserialize)]
struct Unchecked {
    ordering: Vec<u32>,
    distances: Vec<f64>,
    core_distances: Vec<f64>,
    predecessors: Vec<i32>,
}

impl TryFrom<Unchecked> for Reachability {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self, Error> {
        Self::new(saved.ordering, saved.distances, saved.core_distances, saved.predecessors)
    }
}

impl Reachability {
    /// Checks and takes what the getters of the same names give.
    pub fn new(
        ordering: Vec<u32>,
        distances: Vec<f64>,
        core_distances: Vec<f64>,
        predecessors: Vec<i32>,
    ) -> Result<Self, Error> {
        let n_rows = ordering.len();
        for len in [distances.len(), core_distances.len(), predecessors.len()] {
            Error::check_count("values, one for each row of the ordering", n_rows, len)?;
        }
        let mut is_seen = vec![false; n_rows];
        for &row in &ordering {
            if is_seen.get_mut(row as usize).is_none_or(|seen| std::mem::replace(seen, true)) {
                return Err(Error::parameter(
                    "a row of the ordering",
                    row,
                    "in it once, and below its length",
                ));
            }
        }
        for &distance in distances.iter().chain(&core_distances) {
            checks::not_negative("a reachability or core distance", distance)?;
        }
        if let Some(row) = predecessors.iter().find(|&&row| row != -1 && row as usize >= n_rows) {
            return Err(Error::parameter("a predecessor", row, "a row, or -1"));
        }
        Ok(Self { ordering, distances, core_distances, predecessors })
    }

    /// The rows in order.
    pub fn ordering(&self) -> &[u32] {
        &self.ordering
    }

    /// Each row's reachability; infinite where nothing before it was within `max_eps`.
    pub fn distances(&self) -> &[f64] {
        &self.distances
    }

    /// Each row's core distance; infinite if above `max_eps`.
    pub fn core_distances(&self) -> &[f64] {
        &self.core_distances
    }

    /// The row that each row was reached from, or -1.
    pub fn predecessors(&self) -> &[i32] {
        &self.predecessors
    }

    pub(super) fn cut(&self, eps: f64) -> Vec<i32> {
        // Even an infinite radius does not bridge an infinite distance.
        let eps = eps.min(f64::MAX);
        let (mut labels, mut current) = (vec![NOISE; self.ordering.len()], NOISE);
        for row in self.ordering.iter().map(|&row| row as usize) {
            if self.distances[row] <= eps {
                labels[row] = current;
            } else if self.core_distances[row] <= eps {
                current += 1;
                labels[row] = current;
            }
        }
        labels
    }

    /// Labels, in turn, each valley that overlaps no labelled one.
    pub(super) fn label(&self, valleys: &[RangeInclusive<usize>]) -> Vec<i32> {
        let (mut labels, mut ends) = (vec![NOISE; self.ordering.len()], BTreeMap::new());
        for valley in valleys {
            let before = ends.range(..=*valley.end()).next_back();
            if before.is_none_or(|(_, end)| end < valley.start()) {
                let rows = &self.ordering[valley.clone()];
                rows.iter().for_each(|&row| labels[row as usize] = ends.len() as i32);
                ends.insert(*valley.start(), *valley.end());
            }
        }
        labels
    }
}
