//! Each cluster's counts and sums, which keep its prototype up to date as rows come and go.

use clust_core::table::Table;
use clust_core::{Error, memory};

use super::centres::Centres;
use crate::reduce::first_least;

/// A numeric column in one cluster. Values are taken about one of them, so that an offset
/// costs no precision and the mean of equal values is that value.
#[derive(Clone, Copy, Default)]
struct Sum {
    origin: f64,
    total: f64,
    count: f64,
}

impl Sum {
    #[inline(always)]
    fn add(&mut self, value: f64, sign: f64) {
        if self.count == 0.0 {
            (self.origin, self.total) = (value, 0.0);
        }
        self.total += sign * (value - self.origin);
        self.count += sign;
    }

    #[inline(always)]
    fn write_mean(&self, mean: &mut f64) {
        if self.count > 0.0 {
            *mean = self.origin + self.total / self.count;
        }
    }
}

/// Where a cluster has no value in a column, its prototype keeps what it had.
pub(super) struct Tally<'a> {
    pub centres: Centres<'a>,
    pub sizes: Vec<usize>,
    /// Where each column's categories start among a cluster's counts, and where the last ends.
    starts: Vec<usize>,
    counts: Vec<f64>,
    sums: Vec<Sum>,
}

impl<'a> Tally<'a> {
    /// Moves `centres` to the modes and means under `labels`.
    pub fn new(centres: Centres<'a>, table: &Table, labels: &[i32]) -> Result<Self, Error> {
        let (k, geometry) = (centres.k, centres.geometry);
        let mut starts = vec![0];
        for column in table.columns() {
            starts.push(starts[starts.len() - 1] + column.categories().len());
        }
        let len = k as u128 * starts[geometry.width()] as u128;
        let counts = memory::zeros(len, "the counts of the categories", "leave out identifiers")?;
        let sums = vec![Sum::default(); k * geometry.width()];
        let mut tally = Self { centres, sizes: vec![0; k], starts, counts, sums };
        for (row, &label) in table.rows().zip(labels).filter(|(_, label)| **label >= 0) {
            tally.sizes[label as usize] += 1;
            for &at in geometry.categorical.iter().filter(|&&at| !row[at].is_nan()) {
                tally.counts(label as usize, at)[row[at] as usize] += 1.0;
            }
        }
        for cluster in 0..k {
            geometry.categorical.iter().for_each(|&at| tally.elect(cluster, at));
        }
        tally.sum_afresh(table, labels);
        Ok(tally)
    }

    /// Clears the rounding that rows leave behind.
    pub fn sum_afresh(&mut self, table: &Table, labels: &[i32]) {
        let geometry = self.centres.geometry;
        self.sums.fill(Sum::default());
        for (row, &label) in table.rows().zip(labels).filter(|(_, label)| **label >= 0) {
            for &at in geometry.numeric.iter().filter(|&&at| !row[at].is_nan()) {
                self.sums[label as usize * row.len() + at].add(row[at], 1.0);
            }
        }
        for (at, sum) in self.sums.iter().enumerate() {
            sum.write_mean(self.centres.at_mut(at / geometry.width(), at % geometry.width()));
        }
    }

    #[inline(always)]
    fn counts(&mut self, cluster: usize, at: usize) -> &mut [f64] {
        let first = cluster * self.starts[self.starts.len() - 1];
        &mut self.counts[first + self.starts[at]..first + self.starts[at + 1]]
    }

    /// Takes the commonest category, the lowest among equals.
    fn elect(&mut self, cluster: usize, at: usize) {
        let counts = self.counts(cluster, at);
        let mode = first_least(counts.iter().map(|count| -count));
        if counts[mode] > 0.0 {
            *self.centres.at_mut(cluster, at) = mode as f64;
        }
    }

    pub fn transfer(&mut self, row: &[f64], from: usize, to: usize) {
        let geometry = self.centres.geometry;
        (self.sizes[from], self.sizes[to]) = (self.sizes[from] - 1, self.sizes[to] + 1);
        for &at in geometry.numeric.iter().filter(|&&at| !row[at].is_nan()) {
            for (cluster, sign) in [(from, -1.0), (to, 1.0)] {
                let sum = &mut self.sums[cluster * row.len() + at];
                sum.add(row[at], sign);
                sum.write_mean(self.centres.at_mut(cluster, at));
            }
        }
        for &at in geometry.categorical.iter().filter(|&&at| !row[at].is_nan()) {
            let (code, mode) = (row[at] as usize, self.centres.at(to, at) as usize);
            let counts = self.counts(to, at);
            counts[code] += 1.0;
            if counts[code] > counts[mode] {
                *self.centres.at_mut(to, at) = row[at];
            }
            self.counts(from, at)[code] -= 1.0;
            if self.centres.at(from, at) == row[at] {
                self.elect(from, at);
            }
        }
    }
}
