//! How much of the dissimilarity between rows comes from each column.

use super::Table;
use crate::distance::Metric;
use crate::{Random, Values};

/// All the pairs of 300 rows.
const MAX_PAIRS: usize = 300 * 299 / 2;

impl Table {
    /// Each column's share of the dissimilarity under `metric`, for a table with no gaps;
    /// all are 0 if all rows are alike, and there are none for haversine.
    ///
    /// Euclidean shares are those of the variance. The others come from the terms that the
    /// metric sums, over all pairs of up to 300 rows and over a fixed sample of pairs beyond.
    pub fn shares(&self, metric: Metric) -> Option<Vec<f64>> {
        let width = self.columns.len();
        let power = match metric {
            Metric::Haversine | Metric::Kilometres => return None,
            Metric::Euclidean | Metric::SquaredEuclidean => {
                return Some(fractions(self.statistics().iter().map(|s| s.variance).collect()));
            }
            Metric::Cosine | Metric::Correlation => 2.0,
            Metric::Manhattan | Metric::Hamming | Metric::Jaccard => 1.0,
            Metric::Chebyshev => f64::INFINITY,
            Metric::Minkowski(power) => power,
        };
        let mut others = vec![0.0; width];
        Some(over_pairs(self.n_rows(), width, |row, other, parts| {
            metric.embed(Values::F64(self.row(row)), parts);
            metric.embed(Values::F64(self.row(other)), &mut others);
            parts.iter_mut().zip(&others).for_each(|(part, other)| *part = (*part - other).abs());
            let top = parts.iter().copied().fold(0.0, f64::max);
            for part in parts {
                *part = match power {
                    // An all-zero row has no direction, and comes out as NaN.
                    _ if *part == 0.0 || part.is_nan() => 0.0,
                    _ if metric == Metric::Hamming => 1.0,
                    1.0 => *part,
                    2.0 => *part * *part,
                    // In units of the pair's largest difference, so that no power overflows.
                    _ => top * (*part / top).powf(power),
                };
            }
        }))
    }
}

/// The fractions of the sums of what `split` writes for each column, over pairs of rows.
pub(super) fn over_pairs(
    n_rows: usize,
    width: usize,
    mut split: impl FnMut(usize, usize, &mut [f64]),
) -> Vec<f64> {
    let (mut sums, mut parts) = (vec![0.0; width], vec![0.0; width]);
    let mut add = |(row, other)| {
        split(row, other, &mut parts);
        sums.iter_mut().zip(&parts).for_each(|(sum, part)| *sum += part);
    };
    if n_rows * (n_rows - 1) / 2 <= MAX_PAIRS {
        (0..n_rows).flat_map(|row| (0..row).map(move |other| (row, other))).for_each(add);
    } else {
        let mut random = Random::new(0);
        (0..MAX_PAIRS).for_each(|_| add((random.below(n_rows), random.below(n_rows))));
    }
    fractions(sums)
}

fn fractions(mut parts: Vec<f64>) -> Vec<f64> {
    let total: f64 = parts.iter().sum();
    parts.iter_mut().filter(|part| **part > 0.0).for_each(|part| *part /= total);
    parts
}
