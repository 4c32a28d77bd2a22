//! Sparse rows, and the passes over them that need centres.

use std::borrow::Cow;
use std::sync::OnceLock;

use clust_core::sparse::SparseRows;
use clust_core::{Control, Error, MAX_MAGNITUDE, Random, memory, parallel, with_vectors};

use super::centres::{Centres, Line, PerCentre};
use crate::KMeansMetric;
use crate::draw::Urn;
use crate::reduce::sum;

/// The mean of equal rows can be off by rounding. This share of a row's squared length is no distance.
const ROUNDING: f64 = 1e-26;

pub(crate) struct SparseSpace<'a> {
    /// In the used columns only, and at unit length under cosine.
    pub(super) rows: Cow<'a, SparseRows>,
    /// The same by columns, once they are added up.
    columns: OnceLock<SparseRows>,
    /// Where those columns are among all.
    used: Vec<u32>,
    n_columns: usize,
    /// Each row's sum of squares.
    pub(super) squares: Vec<f64>,
    pub(super) weights: Vec<f64>,
    metric: KMeansMetric,
    pub(super) control: Control,
}

impl<'a> SparseSpace<'a> {
    pub fn new(given: &'a SparseRows, metric: KMeansMetric, control: &Control) -> Self {
        let (mut rows, n_rows) = (Cow::Borrowed(given), given.n_rows());
        let mut weights = given.weights().map_or_else(|| vec![1.0; n_rows], <[f64]>::to_vec);
        if metric == KMeansMetric::Cosine {
            rows.to_mut().normalise();
            (0..n_rows)
                .filter(|&row| rows.row(row).0.is_empty())
                .for_each(|row| weights[row] = 0.0);
        }
        let squares = (0..n_rows).map(|row| rows.row(row).1.iter().map(|x| x * x).sum()).collect();
        let (used, n_columns) = (SparseRows::compact(&mut rows), given.n_columns());
        Self {
            rows,
            columns: OnceLock::new(),
            used,
            n_columns,
            squares,
            weights,
            metric,
            control: control.clone(),
        }
    }

    /// About `size` rows that stand for all, unless that would be most of them.
    /// Long rows are likelier to be drawn, and then weigh less, so that outliers are not missed.
    pub(super) fn sample(&self, size: usize, random: &mut Random) -> Option<Self> {
        let (total, mass) = (self.weights.iter().sum::<f64>(), self.total(&self.squares));
        if self.weights.len() <= 2 * size || mass == 0.0 {
            return None;
        }
        let (mut picked, mut weights) = (Vec::new(), Vec::new());
        for (row, (weight, square)) in self.weights.iter().zip(&self.squares).enumerate() {
            let chance = (size as f64 / 2.0 * (weight / total + weight * square / mass)).min(1.0);
            if random.uniform() < chance {
                picked.push(row);
                weights.push(weight / chance);
            }
        }
        let (squares, used) =
            (picked.iter().map(|&row| self.squares[row]).collect(), self.used.clone());
        let (rows, control) = (Cow::Owned(self.rows.select(picked)), self.control.clone());
        Some(Self { rows, columns: OnceLock::new(), used, squares, weights, control, ..*self })
    }

    /// The weighted sum of one value for each row.
    pub(super) fn total(&self, values: &[f64]) -> f64 {
        sum(values, &self.weights, values, |value, weight, _| weight * value)
    }

    pub fn check_magnitude(&self) -> Result<(), Error> {
        let values = self.rows.values();
        if values.is_empty() || values.iter().any(|value| value.abs() >= MAX_MAGNITUDE.recip()) {
            return Ok(());
        }
        Err(Error::parameter("the largest value", "tiny", "at least 1e-100; rescale the data"))
    }

    pub fn urn(&self) -> Urn<'_> {
        Urn { n_rows: self.weights.len(), weights: Some(&self.weights) }
    }

    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    pub fn metric(&self) -> KMeansMetric {
        self.metric
    }

    pub fn is_zero(&self, row: usize) -> bool {
        self.rows.row(row).0.is_empty()
    }

    pub fn centre_at(&self, row: usize) -> Vec<f64> {
        let mut centre = vec![0.0; self.n_columns];
        self.add_to(&mut centre, 1.0, row);
        centre
    }

    fn add_to(&self, centre: &mut [f64], factor: f64, row: usize) {
        for (column, value) in self.rows.entries(row) {
            centre[self.used[column as usize] as usize] += factor * value;
        }
    }

    pub fn mean_variance(&self) -> f64 {
        let (n, mut sums) = (self.weights.len(), vec![(0.0, 0); self.used.len()]);
        let entries = || (0..n).flat_map(|row| self.rows.entries(row));
        for (column, value) in entries() {
            let (sum, count) = &mut sums[column as usize];
            (*sum, *count) = (*sum + value, *count + 1);
        }
        sums.iter_mut().for_each(|(sum, _)| *sum /= n as f64);
        let of_zeros: f64 = sums.iter().map(|(mean, count)| mean * mean * (n - count) as f64).sum();
        let of_values: f64 =
            entries().map(|(at, value)| (value - sums[at as usize].0).powi(2)).sum();
        (of_zeros + of_values) / n as f64 / self.n_columns as f64
    }

    /// Takes centres that are given row by row, with all columns.
    pub fn pack(&self, given: &[f64]) -> Result<Centres, Error> {
        let mut centres = Centres::zeros(given.len() / self.n_columns, self.used.len())?;
        let width = centres.width;
        for (lines, used) in centres.lines.chunks_mut(64 * width).zip(self.used.chunks(64)) {
            for (centre, values) in given.chunks_exact(self.n_columns).enumerate() {
                for (column, &at) in lines.chunks_exact_mut(width).zip(used) {
                    *column.at_mut(centre) = values[at as usize];
                }
            }
        }
        let mut is_outside = vec![1.0; self.n_columns];
        self.used.iter().for_each(|&at| is_outside[at as usize] = 0.0);
        self.control.level().vectorize(
            #[inline(always)]
            || {
                for (centre, values) in given.chunks_exact(self.n_columns).enumerate() {
                    *centres.outside.at_mut(centre) =
                        sum(values, &is_outside, values, |x, mark, _| mark * x * x);
                }
                centres.measure();
            },
        );
        Ok(centres)
    }

    /// The reverse, with zeros outside the used columns.
    pub(super) fn unpack(&self, centres: &Centres) -> Result<Vec<f64>, Error> {
        let len = centres.k as u128 * self.n_columns as u128;
        let mut all = memory::zeros(len, "the centres", "use fewer clusters or columns")?;
        for (lines, used) in centres.lines.chunks(64 * centres.width).zip(self.used.chunks(64)) {
            for (centre, values) in all.chunks_exact_mut(self.n_columns).enumerate() {
                for (column, &at) in lines.chunks_exact(centres.width).zip(used) {
                    values[at as usize] = column.at(centre);
                }
            }
        }
        Ok(all)
    }

    /// Runs `job` on the first row of each chunk and its `per_row` values a row of `out`, with
    /// scratch for each centre.
    fn for_chunks<T: Send>(
        &self,
        centres: &Centres,
        out: &mut [T],
        per_row: usize,
        job: impl Fn(usize, &mut [T], &mut [Line]) + Sync,
    ) -> Result<(), Error> {
        let n_values = self.rows.values().len() / self.weights.len();
        let len = parallel::chunk_len((n_values + 4) * (centres.width + 1));
        let run = |(first, out): (usize, &mut [T])| {
            job(first, out, &mut vec![Line::default(); centres.width]);
            self.control.check()
        };
        parallel::map((0..).step_by(len).zip(out.chunks_mut(len * per_row)), run)
            .into_iter()
            .collect()
    }

    pub fn nearest(&self, centres: &Centres) -> Result<Vec<u32>, Error> {
        let (rows, mut labels) = (&*self.rows, vec![0; self.weights.len()]);
        self.for_chunks(centres, &mut labels, 1, |first, labels, scratch| {
            with_vectors!(self.control.level(), |zero| for (row, label) in (first..).zip(labels) {
                centres.prefetch(rows.row((row + 2).min(rows.n_rows() - 1)));
                *label = centres.nearest(zero, rows.row(row), self.squares[row], scratch) as u32;
            })
        })?;
        Ok(labels)
    }

    /// Each row's squared distance to the centre that its label names.
    pub fn squared_distances(&self, labels: &[u32], centres: &Centres) -> Vec<f64> {
        let of_row = |row: usize| {
            let distance = centres.squared_distance(self.rows.row(row), labels[row] as usize);
            if distance > ROUNDING * self.squares[row] { distance } else { 0.0 }
        };
        let chunks = parallel::ranges(labels.len(), 4096);
        parallel::map(chunks, |rows| rows.map(of_row).collect::<Vec<f64>>()).concat()
    }

    pub fn cross_distances(&self, centres: &Centres, out: &mut [f64]) -> Result<(), Error> {
        self.for_chunks(centres, out, centres.k, |first, out, scratch| {
            self.control.level().vectorize(
                #[inline(always)]
                || {
                    for (row, out) in (first..).zip(out.chunks_exact_mut(centres.k)) {
                        centres.squared_distances(self.rows.row(row), scratch);
                        out.iter_mut()
                            .enumerate()
                            .for_each(|(centre, out)| *out = scratch.at(centre));
                    }
                },
            )
        })
    }

    /// Moves each centre its share of the way to the mean of its rows, whose weights sum to `totals`.
    pub fn pull(&self, labels: &[u32], totals: &[f64], shares: &[f64], centres: &mut [f64]) {
        let moving =
            centres.chunks_mut(self.n_columns).zip(shares).filter(|(_, share)| **share > 0.0);
        moving
            .for_each(|(centre, share)| centre.iter_mut().for_each(|value| *value *= 1.0 - share));
        for (row, &label) in labels.iter().enumerate().filter(|(row, _)| self.weights[*row] > 0.0) {
            let factor = shares[label as usize] * (self.weights[row] / totals[label as usize]);
            self.add_to(&mut centres[label as usize * self.n_columns..], factor, row);
        }
    }

    /// A function that overwrites one column's lines with each cluster's weighted sum in it.
    pub(super) fn summer(&self, labels: &[u32]) -> impl Fn(usize, &mut [Line]) + Sync {
        let columns = self.columns.get_or_init(|| self.rows.transposed());
        let weights = self.weights.iter().any(|&weight| weight != 1.0).then_some(&self.weights);
        #[inline(always)]
        move |column, lines| {
            lines.fill(Line::default());
            for (row, value) in columns.entries(column) {
                let term = weights.map_or(value, |weights| weights[row as usize] * value);
                *lines.at_mut(labels[row as usize] as usize) += term;
            }
        }
    }

    /// Overwrites `sums` with the clusters' weighted sums of rows, and returns their weights.
    pub(super) fn add_up(&self, labels: &[u32], sums: &mut Centres) -> Vec<f64> {
        sums.outside.fill(Line::default());
        sums.rewrite(self.control.level(), self.summer(labels));
        self.urn().cluster_weights(labels, sums.k)
    }
}
