//! How widely each cluster's rows lie about its centre.

use clust_core::kernel::Rows;
use clust_core::{AnyPoints, parallel, with_values};

use crate::reduce::first_least;

pub(super) struct Spread {
    /// The weighted sum of the distances to the centre.
    pub distances: f64,
    /// The column of greatest standard deviation, and that deviation.
    pub column: usize,
    pub sd: f64,
}

/// `weights` holds each cluster's total.
pub(super) fn spreads(
    points: AnyPoints<'_>,
    rows: &Rows<'_>,
    labels: &[u32],
    centres: &[f64],
    weights: &[f64],
) -> Vec<Spread> {
    let (k, width) = (weights.len(), points.n_columns());
    let add_up = |chunk: std::ops::Range<usize>| {
        // For each cluster, its columns' squares and then its distances.
        let mut sums = vec![0.0; k * (width + 1)];
        rows.control().level().vectorize(
            #[inline(always)]
            || {
                with_values!(points.values(), |values| for row in chunk {
                    let (label, weight) = (labels[row] as usize, rows.weight(row));
                    let centre = &centres[label * width..][..width];
                    let sums = &mut sums[label * (width + 1)..];
                    let cells = values[row * width..].iter().zip(centre);
                    for (sum, (&value, centre)) in sums.iter_mut().zip(cells) {
                        let step = f64::from(value) - centre;
                        *sum += weight * step * step;
                    }
                    sums[width] += weight * rows.squared_distance(row, centre).sqrt();
                })
            },
        );
        sums
    };
    let chunks = parallel::ranges(labels.len(), parallel::chunk_len(width + 8).max(64 * k));
    let add =
        |total: Vec<f64>, part: Vec<f64>| total.iter().zip(part).map(|(a, b)| a + b).collect();
    let sums = parallel::map(chunks, add_up).into_iter().reduce(add).unwrap_or_default();
    let spread = |(sums, weight): (&[f64], &f64)| {
        let column = first_least(sums[..width].iter().map(|sum| -sum));
        Spread { distances: sums[width], column, sd: (sums[column] / weight).sqrt() }
    };
    sums.chunks(width + 1).zip(weights).map(spread).collect()
}
