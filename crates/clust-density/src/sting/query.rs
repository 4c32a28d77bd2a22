//! Finding the regions of relevant leaves, from the top down.

use clust_core::hierarchy::UnionFind;
use clust_core::{Error, NOISE};
use serde::{Deserialize, Serialize};

use super::hierarchy::Hierarchy;

/// Which leaves are relevant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Query {
    min_count: Option<u64>,
    /// A column, and the least and greatest mean.
    ranges: Vec<(usize, f64, f64)>,
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Regions {
    /// Each occupied leaf's region, or -1. Regions are numbered by their lowest rows.
    pub of_leaf: Vec<i32>,
    /// The number of regions.
    pub n_regions: usize,
    /// The count that a leaf needed.
    pub min_count: u64,
    /// The cells, of all levels, that were looked at.
    pub n_visited: usize,
}

impl Query {
    /// The leaves with at least the mean count of the occupied ones.
    pub fn new() -> Self {
        Self::default()
    }

    /// The fewest rows in a relevant leaf.
    #[must_use]
    pub fn min_count(self, min_count: u64) -> Self {
        Self { min_count: Some(min_count), ..self }
    }

    /// Also requires a leaf's mean of `column` to be from `low` to `high`, which may be infinite.
    #[must_use]
    pub fn range(mut self, column: usize, low: f64, high: f64) -> Self {
        self.ranges.push((column, low, high));
        self
    }

    pub(super) fn check(&self, n_columns: usize) -> Result<(), Error> {
        for &(column, low, high) in &self.ranges {
            if column >= n_columns {
                return Err(Error::parameter(
                    "a range's column",
                    column,
                    format!("below {n_columns}"),
                ));
            }
            if low.partial_cmp(&high).is_none_or(|order| order.is_gt()) {
                return Err(Error::parameter(
                    "a range",
                    format!("{low} to {high}"),
                    "two numbers, the lower first",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn answer(&self, hierarchy: &Hierarchy) -> Regions {
        let (roots, leaves) = (&hierarchy.levels[0], hierarchy.leaves());
        let n_rows: u64 = (0..roots.len()).map(|root| roots.count(root)).sum();
        let min_count = self.min_count.unwrap_or(n_rows.div_ceil(leaves.len().max(1) as u64));
        let (mut reached, mut n_visited): (Vec<usize>, _) = ((0..roots.len()).collect(), 0);
        for (level, cells) in hierarchy.levels.iter().enumerate() {
            let is_leaf = level == hierarchy.grid.levels;
            n_visited += reached.len();
            reached.retain(|&cell| {
                let may_match = |&(column, low, high): &(usize, f64, f64)| {
                    let held = cells.statistics(cell)[column];
                    let (least, most) =
                        if is_leaf { (held.mean, held.mean) } else { (held.min, held.max) };
                    most >= low && least <= high
                };
                cells.count(cell) >= min_count && self.ranges.iter().all(may_match)
            });
            if !is_leaf {
                reached =
                    reached.into_iter().flat_map(|cell| hierarchy.children(level, cell)).collect();
            }
        }

        reached.sort_unstable();
        let mut of_leaf = vec![NOISE; leaves.len()];
        (0..).zip(&reached).for_each(|(at, &leaf)| of_leaf[leaf] = at);
        let (mut sets, mut index) = (UnionFind::new(reached.len()), Vec::new());
        for (at, &leaf) in reached.iter().enumerate() {
            leaves.index(leaf).clone_into(&mut index);
            for axis in 0..index.len() {
                index[axis] += 1;
                if let Some(next) = leaves.find(&index).filter(|&next| of_leaf[next] != NOISE) {
                    sets.union(at, of_leaf[next] as usize);
                }
                index[axis] -= 1;
            }
        }
        let regions = sets.labels();
        reached.iter().zip(&regions).for_each(|(&leaf, &region)| of_leaf[leaf] = region);
        let n_regions = regions.iter().max().map_or(0, |&top| top as usize + 1);
        Regions { of_leaf, n_regions, min_count, n_visited }
    }
}
