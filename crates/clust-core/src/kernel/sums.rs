//! The statistics of an iteration of k-means: each cluster's weighted sum of rows.

use std::ops::Range;

use super::{Rows, unrolled};
use crate::{Float, parallel, with_values};

/// A row that has changed cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The row's number.
    pub row: u32,
    /// Its old label.
    pub from: u32,
    /// Its new label.
    pub to: u32,
}

/// Each cluster's sums, which blocks of rows contribute to and which [merge](Self::merge).
///
/// Every sum keeps its own rounding error beside it. So a row can be taken
/// out again without a trace, a large offset costs no precision, and the
/// mean of equal rows is that row.
#[derive(Clone, Debug)]
pub struct ClusterSums {
    n_columns: usize,
    /// For each cluster: the columns' sums, their errors, the weight, its error.
    cells: Vec<f64>,
    /// Rows of positive weight.
    counts: Vec<i64>,
}

impl ClusterSums {
    /// Sums of no rows.
    pub fn new(k: usize, n_columns: usize) -> Self {
        Self { n_columns, cells: vec![0.0; k * (2 * n_columns + 2)], counts: vec![0; k] }
    }

    /// The sums of all `rows` under `labels`, each below `k`.
    pub fn of(rows: &Rows<'_>, labels: &[u32], k: usize) -> Self {
        let mut sums = Self::new(k, rows.n_columns());
        sums.add_chunks(labels.len(), |sums, range| {
            sums.add(rows, range.map(|row| (row, None, labels[row])));
        });
        sums
    }

    /// Takes each moved row from its old cluster to its new one.
    pub fn apply(&mut self, rows: &Rows<'_>, moves: &[Move]) {
        self.add_chunks(moves.len(), |sums, range| {
            sums.add(rows, moves[range].iter().map(|m| (m.row as usize, Some(m.from), m.to)));
        });
    }

    /// Adds the sums of other rows. Panics if the shapes differ.
    pub fn merge(&mut self, other: &Self) {
        assert_eq!((self.n_columns, self.counts.len()), (other.n_columns, other.counts.len()));
        for cluster in 0..self.counts.len() {
            self.counts[cluster] += other.counts[cluster];
            let (columns, weight) = other.cluster(cluster).split_at(2 * self.n_columns);
            let (sums, errors, own_weight) = self.parts(cluster, self.n_columns);
            let (other_sums, other_errors) = columns.split_at(sums.len());
            for ((sum, error), (&term, &term_error)) in
                sums.iter_mut().zip(errors).zip(other_sums.iter().zip(other_errors))
            {
                *error += add_exactly(sum, term) + term_error;
            }
            own_weight[1] += add_exactly(&mut own_weight[0], weight[0]) + weight[1];
        }
    }

    /// A cluster's rows of positive weight.
    pub fn count(&self, cluster: usize) -> usize {
        self.counts[cluster] as usize
    }

    /// A cluster's total weight.
    pub fn weight(&self, cluster: usize) -> f64 {
        self.cluster(cluster)[2 * self.n_columns..].iter().sum()
    }

    /// Writes each cluster's mean over its centre. Centres of empty clusters stay.
    pub fn write_means(&self, rows: &Rows<'_>, centres: &mut [f64]) {
        let width = self.n_columns;
        rows.level().vectorize(
            #[inline(always)]
            || {
                for (cluster, centre) in centres.chunks_exact_mut(width).enumerate() {
                    let (sums, rest) = self.cluster(cluster).split_at(width);
                    let mut weight = rest[width];
                    let weight_error = add_exactly(&mut weight, rest[width + 1]);
                    if self.counts[cluster] == 0 || weight <= 0.0 {
                        continue;
                    }
                    for ((mean, &sum), &error) in centre.iter_mut().zip(sums).zip(rest) {
                        let mut sum = sum;
                        let error = add_exactly(&mut sum, error);
                        let rough = sum / weight;
                        let rest = (-rough).mul_add(weight, sum) + error - rough * weight_error;
                        *mean = rough + rest / weight;
                    }
                }
            },
        );
    }

    /// Runs `job` over `0..len` in chunks whose size depends on the data alone, and merges in order.
    fn add_chunks(&mut self, len: usize, job: impl Fn(&mut Self, Range<usize>) + Sync) {
        let (k, n_columns) = (self.counts.len(), self.n_columns);
        // A chunk of many rows per cluster keeps the partial sums far smaller than the data.
        let least = parallel::chunk_len(4 * n_columns + 16).max(24 * k);
        let n_chunks = (len / least).clamp(1, 64);
        if n_chunks == 1 {
            return job(self, 0..len);
        }
        let mut first = Some(&mut *self);
        let chunks =
            parallel::ranges(len, len.div_ceil(n_chunks)).map(|range| (range, first.take()));
        let partials = parallel::map(chunks, |(range, target)| {
            let mut partial = None;
            job(target.unwrap_or_else(|| partial.insert(Self::new(k, n_columns))), range);
            partial
        });
        partials.iter().flatten().for_each(|partial| self.merge(partial));
    }

    /// Adds each row to a cluster, and takes it from another if one is given.
    fn add(&mut self, rows: &Rows<'_>, items: impl Iterator<Item = (usize, Option<u32>, u32)>) {
        rows.level().vectorize(
            #[inline(always)]
            || {
                with_values!(rows.points().values(), |all| unrolled!(self.n_columns, |width| {
                    for (row, from, to) in items {
                        let values = &all[row * width..][..width];
                        let (factor, weight) = (rows.factor(row), rows.weight(row));
                        if let Some(from) = from {
                            self.add_row(from as usize, values, factor, -weight);
                        }
                        self.add_row(to as usize, values, factor, weight);
                    }
                }))
            },
        );
    }

    #[inline(always)]
    fn add_row<T: Float>(&mut self, cluster: usize, values: &[T], factor: f64, weight: f64) {
        self.counts[cluster] += i64::from(weight > 0.0) - i64::from(weight < 0.0);
        let (sums, errors, total) = self.parts(cluster, values.len());
        if weight.abs() == 1.0 {
            add_terms(sums, errors, values, |value| (value * (factor * weight), -0.0));
        } else {
            add_terms(sums, errors, values, |value| {
                let term = value * factor * weight;
                (term, (value * factor).mul_add(weight, -term))
            });
        }
        total[1] += add_exactly(&mut total[0], weight);
    }

    #[inline(always)]
    fn cluster(&self, cluster: usize) -> &[f64] {
        let len = 2 * self.n_columns + 2;
        &self.cells[cluster * len..][..len]
    }

    /// A cluster's sums, their errors, and its weight with that one's error.
    #[inline(always)]
    fn parts(&mut self, cluster: usize, width: usize) -> (&mut [f64], &mut [f64], &mut [f64]) {
        let len = 2 * width + 2;
        let (sums, rest) = self.cells[cluster * len..][..len].split_at_mut(width);
        let (errors, weight) = rest.split_at_mut(width);
        (sums, errors, weight)
    }
}

/// Adds each value's `term`, which comes with its own rounding error.
#[inline(always)]
fn add_terms<T: Float>(
    sums: &mut [f64],
    errors: &mut [f64],
    values: &[T],
    term: impl Fn(f64) -> (f64, f64),
) {
    for ((sum, error), &value) in sums.iter_mut().zip(errors).zip(values) {
        let (term, term_error) = term(value.into());
        *error += add_exactly(sum, term) + term_error;
    }
}

/// Adds `term` to `sum` and returns what rounding lost (Knuth's two-sum).
#[inline(always)]
fn add_exactly(sum: &mut f64, term: f64) -> f64 {
    let before = *sum;
    *sum += term;
    let taken = *sum - before;
    (before - (*sum - taken)) + (term - taken)
}
