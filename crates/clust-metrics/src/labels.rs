//! From labels of any values to groups numbered from 0.

use std::str::FromStr;

use clust_core::{Error, MAX_ROWS, NOISE};

/// What an index does with rows labelled -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Noise {
    /// Leave them out. The default of internal indices; report [`noise_share`] beside the score.
    Omit,
    /// Make each a cluster of its own. The default of external indices.
    Singletons,
    /// Make them one ordinary cluster, as scikit-learn does.
    Cluster,
}

impl FromStr for Noise {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "omit" => Ok(Self::Omit),
            "singletons" => Ok(Self::Singletons),
            "cluster" => Ok(Self::Cluster),
            _ => Err(Error::parameter("noise", format!("{text:?}"), "omit, singletons or cluster")),
        }
    }
}

/// The share of rows labelled -1, or 0 if there are no rows.
pub fn noise_share(labels: &[i32]) -> f64 {
    labels.iter().filter(|&&label| label == NOISE).count() as f64 / labels.len().max(1) as f64
}

/// The group of a row that is left out.
pub(crate) const OMITTED: u32 = u32::MAX;

/// Non-empty groups, numbered in the order of their labels; singletons made of noise come last.
#[derive(Clone, Debug)]
pub(crate) struct Groups {
    pub(crate) of_row: Vec<u32>,
    pub(crate) sizes: Vec<usize>,
}

impl Groups {
    pub(crate) fn new(labels: &[i32], noise: Noise) -> Result<Self, Error> {
        if labels.len() > MAX_ROWS {
            return Err(Error::parameter("the number of labels", labels.len(), "below 2^31"));
        }
        let (&first, _) = labels.split_first().ok_or(Error::Empty)?;
        let (low, high) = labels.iter().fold((first, first), |(a, b), &x| (x.min(a), x.max(b)));
        let span = high.abs_diff(low) as usize;
        if span <= 2 * labels.len() {
            return Ok(Self::number(labels, noise, span + 1, |label| label.abs_diff(low) as usize));
        }
        let mut distinct = labels.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        let slot = |label| distinct.partition_point(|&other| other < label);
        Ok(Self::number(labels, noise, distinct.len(), slot))
    }

    /// `slot` maps labels, in order, to numbers below `n_slots`.
    fn number(labels: &[i32], noise: Noise, n_slots: usize, slot: impl Fn(i32) -> usize) -> Self {
        let is_grouped = |label: i32| label != NOISE || noise == Noise::Cluster;
        let mut slots = vec![0_u32; n_slots];
        for &label in labels.iter().filter(|&&label| is_grouped(label)) {
            slots[slot(label)] += 1;
        }
        let mut sizes = Vec::new();
        for slot in slots.iter_mut().filter(|size| **size > 0) {
            sizes.push(*slot as usize);
            *slot = sizes.len() as u32 - 1;
        }
        let group = |&label: &i32| {
            if is_grouped(label) {
                slots[slot(label)]
            } else if noise == Noise::Omit {
                OMITTED
            } else {
                sizes.push(1);
                sizes.len() as u32 - 1
            }
        };
        Self { of_row: labels.iter().map(group).collect(), sizes }
    }

    /// The number of rows that are not left out.
    pub(crate) fn n_members(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// The rows that are not left out.
    pub(crate) fn members(&self) -> impl Iterator<Item = usize> {
        (0..self.of_row.len()).filter(|&row| self.of_row[row] != OMITTED)
    }

    /// The same groups among some members only, so a group may be empty.
    pub(crate) fn among(&self, rows: &[usize]) -> Self {
        let of_row: Vec<u32> = rows.iter().map(|&row| self.of_row[row]).collect();
        let mut sizes = vec![0; self.sizes.len()];
        of_row.iter().for_each(|&group| sizes[group as usize] += 1);
        Self { of_row, sizes }
    }
}

/// The error for `what` when nothing is left to score.
pub(crate) fn all_noise(what: &'static str) -> Error {
    Error::Undefined { what, reason: "every row is noise, and noise is left out".into() }
}
