//! The statistics of an iteration of k-means: each cluster's weighted sum of rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Rows, unrolled};
use crate::simd::{Level, prefetch};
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
/// out again without a trace (short of [wear](Self::is_worn)), a large offset
/// costs no precision, and the mean of equal rows is that row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClusterSums {
    n_columns: usize,
    /// For each cluster: the sums of the columns and the extras, then their errors.
    cells: Vec<f64>,
    /// For each cluster, the most that [`Self::sizes`] has been before rows moved.
    #[serde(skip)]
    peaks: Vec<[f64; 2]>,
}

/// After the columns come the weight and the count of rows of positive weight.
const EXTRAS: usize = 2;
/// With no more cells than this, each thread sums its own rows and the sums are merged.
/// With more, copies would cost too much, so each thread takes its own clusters.
const SMALL: usize = 1 << 16;

/// Some rows to add under their labels, or some moves.
enum Part<'a> {
    Rows(Range<usize>),
    Moves(&'a [Move]),
}

/// One row's entry into a cluster, with sign 1, or its exit, with sign -1.
#[derive(Clone, Copy, Default)]
struct Change {
    row: u32,
    cluster: u32,
    sign: f32,
}

impl ClusterSums {
    /// Sums of no rows.
    pub fn new(k: usize, n_columns: usize) -> Self {
        Self { n_columns, cells: vec![0.0; k * 2 * (n_columns + EXTRAS)], peaks: vec![[0.0; 2]; k] }
    }

    /// The sums of all `rows` under `labels`, each below `k`.
    pub fn of(rows: &Rows<'_>, labels: &[u32], k: usize) -> Self {
        let mut sums = Self::new(k, rows.n_columns());
        let parts: Vec<_> = parallel::ranges(labels.len(), 256).map(Part::Rows).collect();
        sums.add(rows, labels, &parts);
        sums
    }

    /// Takes each moved row from its old cluster to its new one. The moves come in runs.
    pub fn apply(&mut self, rows: &Rows<'_>, moves: &[Vec<Move>]) {
        let parts: Vec<_> = moves.iter().flat_map(|run| run.chunks(256)).map(Part::Moves).collect();
        if parts.is_empty() {
            return;
        }
        for cluster in 0..self.peaks.len() {
            let (sizes, peaks) = (self.sizes(cluster), self.peaks[cluster]);
            self.peaks[cluster] = [sizes[0].max(peaks[0]), sizes[1].max(peaks[1])];
        }
        self.add(rows, &[], &parts);
    }

    /// Whether rows have left a cluster that so dwarfed the rest that it should be summed afresh.
    pub fn is_worn(&self) -> bool {
        const FALL: f64 = (1 << 30) as f64;
        self.peaks.iter().enumerate().any(|(cluster, peaks)| {
            let sizes = self.sizes(cluster);
            peaks[0] > FALL * sizes[0] || peaks[1] > FALL * sizes[1]
        })
    }

    /// The largest of a cluster's sums, and its weight.
    fn sizes(&self, cluster: usize) -> [f64; 2] {
        let (sums, errors) = self.cluster(cluster);
        // Without the sign, the high words of floats order as they do, and compare as vectors.
        let high = |(sum, error): (&f64, &f64)| ((sum + error).abs().to_bits() >> 32) as i32;
        let top = sums[..self.n_columns].iter().zip(errors).map(high).fold(0, i32::max);
        [f64::from_bits((top as u64) << 32), self.weight(cluster)]
    }

    /// Whether these are sums for `k` clusters of rows of this length.
    pub fn has_shape(&self, k: usize, n_columns: usize) -> bool {
        self.n_columns == n_columns && self.cells.len() == k * self.cluster_len()
    }

    /// Whether these sums can [merge](Self::merge) with others.
    pub fn matches(&self, other: &Self) -> bool {
        (self.n_columns, self.cells.len()) == (other.n_columns, other.cells.len())
    }

    /// Adds the sums of other rows. Panics if the shapes differ.
    pub fn merge(&mut self, other: &Self) {
        assert!(self.matches(other), "sums of another shape");
        let (width, len) = (self.n_columns + EXTRAS, self.cluster_len());
        for (own, other) in self.cells.chunks_exact_mut(len).zip(other.cells.chunks_exact(len)) {
            let ((sums, errors), (terms, term_errors)) =
                (own.split_at_mut(width), other.split_at(width));
            for ((sum, error), (&term, term_error)) in
                sums.iter_mut().zip(errors).zip(terms.iter().zip(term_errors))
            {
                *error += add_exactly(sum, term) + term_error;
            }
        }
    }

    /// A cluster's rows of positive weight.
    pub fn count(&self, cluster: usize) -> usize {
        self.cluster(cluster).0[self.n_columns + 1] as usize
    }

    /// The clusters that have no row of positive weight.
    pub fn empty_clusters(&self) -> Vec<usize> {
        (0..self.cells.len() / self.cluster_len())
            .filter(|&cluster| self.count(cluster) == 0)
            .collect()
    }

    /// A cluster's total weight.
    pub fn weight(&self, cluster: usize) -> f64 {
        let (sums, errors) = self.cluster(cluster);
        sums[self.n_columns] + errors[self.n_columns]
    }

    /// Writes each cluster's mean over its centre. Centres of empty clusters stay.
    pub fn write_means(&self, level: Level, centres: &mut [f64]) {
        let width = self.n_columns;
        level.vectorize(
            #[inline(always)]
            || {
                for (cluster, centre) in centres.chunks_exact_mut(width).enumerate() {
                    let (sums, errors) = self.cluster(cluster);
                    let mut weight = sums[width];
                    let weight_error = add_exactly(&mut weight, errors[width]);
                    if self.count(cluster) == 0 || weight <= 0.0 {
                        continue;
                    }
                    for ((mean, &sum), &error) in centre.iter_mut().zip(sums).zip(errors) {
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

    fn add(&mut self, rows: &Rows<'_>, labels: &[u32], parts: &[Part<'_>]) {
        let (n_columns, len) = (self.n_columns, self.cluster_len());
        let k = self.cells.len() / len;
        let size = |part: &Part<'_>| match part {
            Part::Rows(range) => range.len(),
            Part::Moves(moves) => 2 * moves.len(),
        };
        let work = parts.iter().map(size).sum::<usize>() * (n_columns + 8);
        let shares = (work / (16_384 + 8 * self.cells.len().min(SMALL))).min(32);
        if shares <= 1 {
            add_parts(rows, labels, parts, 0, &mut self.cells);
        } else if self.cells.len() <= SMALL {
            let partials = parallel::map(parts.chunks(parts.len().div_ceil(shares)), |parts| {
                let mut partial = Self::new(k, n_columns);
                add_parts(rows, labels, parts, 0, &mut partial.cells);
                partial
            });
            partials.iter().for_each(|partial| self.merge(partial));
        } else {
            // Each cluster still gets its rows in order, however the clusters are shared out.
            let share = k.div_ceil(shares.min(parallel::threads()));
            let shares = (0..).step_by(share).zip(self.cells.chunks_mut(share * len));
            parallel::map(shares, |(first, cells)| add_parts(rows, labels, parts, first, cells));
        }
    }

    #[inline(always)]
    fn cluster_len(&self) -> usize {
        2 * (self.n_columns + EXTRAS)
    }

    /// A cluster's sums and their errors.
    #[inline(always)]
    fn cluster(&self, cluster: usize) -> (&[f64], &[f64]) {
        let len = self.cluster_len();
        self.cells[cluster * len..][..len].split_at(len / 2)
    }
}

/// Applies `parts` to the clusters from `first` on that `cells` holds, and passes over the rest.
fn add_parts(rows: &Rows<'_>, labels: &[u32], parts: &[Part<'_>], first: u32, cells: &mut [f64]) {
    let n_clusters = cells.len() / (2 * (rows.n_columns() + EXTRAS));
    let mut changes = [Change::default(); 512];
    for part in parts {
        let mut len = 0;
        let mut note = |row: u32, label: u32, sign: f32| {
            let cluster = label.wrapping_sub(first);
            changes[len % 512] = Change { row, cluster, sign };
            len += usize::from((cluster as usize) < n_clusters);
        };
        match part {
            Part::Rows(range) => (range.start as u32..)
                .zip(&labels[range.clone()])
                .for_each(|(row, &label)| note(row, label, 1.0)),
            Part::Moves(moves) => moves.iter().for_each(|&Move { row, from, to }| {
                note(row, from, -1.0);
                note(row, to, 1.0);
            }),
        }
        let changes = &changes[..len];
        rows.level().vectorize(
            #[inline(always)]
            || {
                with_values!(rows.points().values(), |all| unrolled!(rows.n_columns(), |width| {
                    add_changes(rows, all, width, changes, cells);
                }))
            },
        );
    }
}

#[inline(always)]
fn add_changes<T: Float>(
    rows: &Rows<'_>,
    all: &[T],
    width: usize,
    changes: &[Change],
    cells: &mut [f64],
) {
    let (ahead, len) = (if width <= 16 { 32 } else { 4 }, 2 * (width + EXTRAS));
    let values = |change: &Change| &all[change.row as usize * width..][..width];
    changes.iter().take(ahead).for_each(|change| prefetch(values(change)));
    for (index, change) in changes.iter().enumerate() {
        if let Some(later) = changes.get(index + ahead) {
            prefetch(values(later));
        }
        let (sums, errors) = cells[change.cluster as usize * len..][..len].split_at_mut(len / 2);
        let (factor, sign) = (rows.factor(change.row as usize), f64::from(change.sign));
        let Some(weights) = rows.weights() else {
            add_terms(sums, errors, values(change), |value| (value * (factor * sign), -0.0));
            // Whole numbers add exactly.
            sums[width] += sign;
            sums[width + 1] += sign;
            continue;
        };
        let weight = sign * weights[change.row as usize];
        add_terms(sums, errors, values(change), |value| {
            let term = value * factor * weight;
            (term, (value * factor).mul_add(weight, -term))
        });
        errors[width] += add_exactly(&mut sums[width], weight);
        sums[width + 1] += if weight == 0.0 { 0.0 } else { sign };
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
    let mut done = 0;
    // Fixed strides on copies become whole vectors, with no checks for overlap.
    macro_rules! by_strides {
        ($($len:literal)*) => {$(
            while let Some(values) = values[done..].first_chunk::<$len>() {
                let (sums, errors) = (&mut sums[done..done + $len], &mut errors[done..done + $len]);
                let (mut new_sums, mut new_errors) = ([0.0; $len], [0.0; $len]);
                for lane in 0..$len {
                    let (term, term_error) = term(values[lane].into());
                    new_sums[lane] = sums[lane];
                    new_errors[lane] = errors[lane] + (add_exactly(&mut new_sums[lane], term) + term_error);
                }
                sums.copy_from_slice(&new_sums);
                errors.copy_from_slice(&new_errors);
                done += $len;
            }
        )*};
    }
    by_strides!(8 4 2 1);
}

/// Adds `term` to `sum` and returns what rounding lost (Knuth's two-sum).
#[inline(always)]
fn add_exactly(sum: &mut f64, term: f64) -> f64 {
    let before = *sum;
    *sum += term;
    let taken = *sum - before;
    (before - (*sum - taken)) + (term - taken)
}
