//! Summaries of columns, gaps left out.

use super::Table;
use crate::parallel;

/// The size, centre and spread of a column's values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The number of values that are not gaps.
    pub count: usize,
    /// Their mean; 0 if there are none.
    pub mean: f64,
    /// Their variance, with `count` as the divisor; exactly 0 for a constant column.
    pub variance: f64,
}

impl Statistics {
    const EMPTY: Self = Self { count: 0, mean: 0.0, variance: 0.0 };

    fn merge(self, other: Self) -> Self {
        let count = self.count + other.count;
        let share = other.count as f64 / count.max(1) as f64;
        let step = other.mean - self.mean;
        let within = (1.0 - share) * self.variance + share * other.variance;
        let variance = within + share * (1.0 - share) * step * step;
        Self { count, mean: self.mean + share * step, variance }
    }

    /// Two passes, about the first value, so that neither an offset nor a constant leaves rounding.
    pub(super) fn of(cells: impl Iterator<Item = f64> + Clone) -> Self {
        let cells = cells.filter(|cell| !cell.is_nan());
        let Some(first) = cells.clone().next() else { return Self::EMPTY };
        let (count, sum) = cells.clone().fold((0, 0.0), |(n, sum), x| (n + 1, sum + (x - first)));
        let mean = first + sum / count as f64;
        let variance = cells.map(|x| (x - mean) * (x - mean)).sum::<f64>() / count as f64;
        Self { count, mean, variance }
    }
}

impl Table {
    /// Each column's statistics, from one pass over the table.
    pub fn statistics(&self) -> Vec<Statistics> {
        let width = self.columns.len();
        let chunks = self.values.chunks(parallel::chunk_len(width).max(64) * width);
        let parts = parallel::map(chunks, |chunk| {
            complete_statistics(chunk, width).unwrap_or_else(|| {
                let column = |at| chunk.chunks_exact(width).map(move |row| row[at]);
                (0..width).map(|at| Statistics::of(column(at))).collect()
            })
        });
        parts.into_iter().fold(vec![Statistics::EMPTY; width], |total, part| {
            total.into_iter().zip(part).map(|(total, part)| total.merge(part)).collect()
        })
    }

    /// The median, or for categories the commonest one; `None` if the column is all gaps.
    pub(super) fn typical(&self, column: usize) -> Option<f64> {
        if self.gaps[column] == self.n_rows() {
            return None;
        }
        if self.columns[column].kind.has_categories() {
            let counts = self.category_counts(column);
            return (0..counts.len()).rev().max_by_key(|&code| counts[code]).map(|c| c as f64);
        }
        let mut cells: Vec<f64> = self.cells(column).filter(|cell| !cell.is_nan()).collect();
        let len = cells.len();
        let mut nth = |rank| *cells.select_nth_unstable_by(rank, f64::total_cmp).1;
        Some(f64::midpoint(nth((len - 1) / 2), nth(len / 2)))
    }
}

/// [`Statistics::of`] for all columns side by side, which vectorises; `None` if there is a gap.
fn complete_statistics(chunk: &[f64], width: usize) -> Option<Vec<Statistics>> {
    let count = chunk.len() / width;
    let average = |about: &[f64], term: fn(f64) -> f64| {
        let mut sums = vec![0.0; width];
        for row in chunk.chunks_exact(width) {
            sums.iter_mut().zip(row).zip(about).for_each(|((sum, x), c)| *sum += term(x - c));
        }
        sums.into_iter().map(|sum| sum / count as f64)
    };
    let first = &chunk[..width];
    let means: Vec<f64> = average(first, |d| d).zip(first).map(|(step, x)| x + step).collect();
    if means.iter().any(|mean| mean.is_nan()) {
        return None;
    }
    let variances = average(&means, |d| d * d).zip(&means);
    Some(variances.map(|(variance, &mean)| Statistics { count, mean, variance }).collect())
}

/// The values in ascending order, without gaps or negative zeros.
pub(super) fn sorted(cells: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = cells.filter(|cell| !cell.is_nan()).map(|x| x + 0.0).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}
