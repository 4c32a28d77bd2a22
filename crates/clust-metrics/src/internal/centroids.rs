//! The indices that rest on the clusters' means.

use std::ops::Range;

use clust_core::distance::{Dissimilarity, Metric, PointDistances};
use clust_core::{AnyPoints, Control, Error, Points, parallel, with_values};

use super::{Internal, ratio};
use crate::labels::{Groups, OMITTED};

/// The most partial sums that are held at once.
const MAX_CHUNKS: usize = 64;

/// One clustering of points, whose moments are taken when first needed.
pub(super) struct Centroids<'a> {
    points: AnyPoints<'a>,
    groups: &'a Groups,
    control: &'a Control,
    moments: Option<Moments>,
}

struct Moments {
    /// The means, row by row, measured from a row of the largest cluster.
    means: Vec<f64>,
    /// Each cluster's summed distance to its mean, and its summed squared distance.
    spreads: Vec<[f64; 2]>,
}

impl<'a> Centroids<'a> {
    pub(super) fn new(points: AnyPoints<'a>, groups: &'a Groups, control: &'a Control) -> Self {
        Self { points, groups, control, moments: None }
    }

    pub(super) fn score(&mut self, index: Internal) -> Result<f64, Error> {
        if let (Internal::Sse, Some(weights)) = (index, self.points.weights()) {
            return Ok(self.moments(Some(weights))?.sse());
        }
        let moments = self.moments.take().map_or_else(|| self.moments(None), Ok)?;
        let score = self.score_from(&moments, index);
        self.moments = Some(moments);
        score
    }

    fn score_from(&self, moments: &Moments, index: Internal) -> Result<f64, Error> {
        let sizes = &self.groups.sizes;
        let (n, k, sse) = (self.groups.n_members() as f64, sizes.len() as f64, moments.sse());
        let spread = |power: usize| -> Vec<f64> {
            let clusters = moments.spreads.iter().zip(sizes);
            clusters.map(|(sums, &size)| sums[power - 1] / size as f64).collect()
        };
        let means = || Points::new(&moments.means, self.points.n_columns());
        Ok(match index {
            Internal::CalinskiHarabasz if sse == 0.0 => 1.0,
            Internal::CalinskiHarabasz => {
                let squares = moments.squares_from_centre(sizes).into_iter().zip(sizes);
                let between: f64 = squares.map(|(square, &size)| size as f64 * square).sum();
                (n - k) * between / ((k - 1.0) * sse)
            }
            Internal::DaviesBouldin => {
                let spread = spread(1);
                let overlap = |a: usize, b: usize, square: f64| match square {
                    0.0 => f64::INFINITY,
                    _ => (spread[a] + spread[b]) / square.sqrt(),
                };
                greatest_by_mean(means()?.into(), overlap, self.control)?.iter().sum::<f64>() / k
            }
            Internal::XieBeni => ratio(sse, n * least_square(means()?.into(), self.control)?),
            Internal::Stdi => {
                let between: f64 = moments.squares_from_centre(sizes).iter().sum();
                ratio(between / k, spread(2).iter().sum())
            }
            Internal::StdiUnsquared => {
                let squares = moments.squares_from_centre(sizes);
                ratio(squares.into_iter().map(f64::sqrt).sum::<f64>() / k, spread(1).iter().sum())
            }
            _ => sse,
        })
    }

    /// Rows are measured from a row of their own cluster, so that no offset costs digits.
    fn moments(&self, weights: Option<&[f64]>) -> Result<Moments, Error> {
        let (groups, width) = (self.groups, self.points.n_columns());
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let mut anchor_rows = vec![None; groups.sizes.len()];
        let mut n_missing = anchor_rows.len();
        for row in groups.members().filter(|&row| weight(row) > 0.0) {
            if anchor_rows[groups.of_row[row] as usize].get_or_insert(row) == &row {
                n_missing -= 1;
            }
            if n_missing == 0 {
                break;
            }
        }
        let anchors = self.points.gather(anchor_rows.iter().map(|row| row.unwrap_or(0)));

        let sums = self.sum_by_group(
            &anchors,
            width + 1,
            #[inline(always)]
            |row, _, offsets, sums| {
                let weight = weight(row);
                sums.iter_mut().zip(offsets).for_each(|(sum, offset)| *sum += weight * offset);
                sums[width] += weight;
            },
        )?;
        let shifts: Vec<f64> = (sums.chunks(width + 1))
            .flat_map(|sums| sums[..width].iter().map(|&sum| ratio(sum, sums[width])))
            .collect();
        let spreads = self.sum_by_group(
            &anchors,
            2,
            #[inline(always)]
            |row, group, offsets, sums| {
                let square = squared_distance(offsets, &shifts[group * width..][..width]);
                sums[0] += square.sqrt();
                sums[1] += weight(row) * square;
            },
        )?;

        let largest = (0..groups.sizes.len()).max_by_key(|&group| groups.sizes[group]);
        let origin = anchors[largest.unwrap_or(0) * width..][..width].iter().cycle();
        let parts = anchors.iter().zip(origin).zip(&shifts);
        let means = parts.map(|((anchor, origin), shift)| (anchor - origin) + shift).collect();
        Ok(Moments { means, spreads: spreads.as_chunks().0.to_vec() })
    }

    /// Lets `add(row, group, row's offsets from its anchor, sums)` build `len` sums for each group.
    fn sum_by_group(
        &self,
        anchors: &[f64],
        len: usize,
        add: impl Fn(usize, usize, &[f64], &mut [f64]) + Sync,
    ) -> Result<Vec<f64>, Error> {
        let (n_rows, width) = (self.points.n_rows(), self.points.n_columns());
        let n_groups = self.groups.sizes.len();
        let sum_chunk = |rows: Range<usize>| {
            self.control.check()?;
            let (mut sums, mut offsets) = (vec![0.0; n_groups * len], vec![0.0; width]);
            self.control.level().vectorize(
                #[inline(always)]
                || {
                    for row in rows.filter(|&row| self.groups.of_row[row] != OMITTED) {
                        let group = self.groups.of_row[row] as usize;
                        let columns = offsets.iter_mut().zip(&anchors[group * width..]);
                        with_values!(self.points.row(row), |values| {
                            for ((offset, anchor), &value) in columns.zip(values) {
                                *offset = f64::from(value) - anchor;
                            }
                        });
                        add(row, group, &offsets, &mut sums[group * len..][..len]);
                    }
                },
            );
            Ok(sums)
        };
        let chunk_len = parallel::chunk_len(width).max(16 * n_groups).max(n_rows / MAX_CHUNKS);
        let chunks = parallel::enter(n_rows * width, || {
            parallel::map(parallel::ranges(n_rows, chunk_len), sum_chunk)
        });
        let mut totals = vec![0.0; n_groups * len];
        for sums in chunks {
            let sums: Result<Vec<f64>, Error> = sums;
            totals.iter_mut().zip(sums?).for_each(|(total, sum)| *total += sum);
        }
        Ok(totals)
    }
}

impl Moments {
    fn sse(&self) -> f64 {
        self.spreads.iter().map(|sums| sums[1]).sum()
    }

    /// The squared distance from each cluster's mean to the mean of all rows.
    fn squares_from_centre(&self, sizes: &[usize]) -> Vec<f64> {
        let means = || self.means.chunks(self.means.len() / sizes.len());
        let mut centre = vec![0.0; self.means.len() / sizes.len()];
        for (mean, &size) in means().zip(sizes) {
            centre.iter_mut().zip(mean).for_each(|(sum, value)| *sum += size as f64 * value);
        }
        let n_rows = sizes.iter().sum::<usize>() as f64;
        centre.iter_mut().for_each(|sum| *sum /= n_rows);
        means().map(|mean| squared_distance(mean, &centre)).collect()
    }
}

/// Summed in eight interleaved parts, an order that vector instructions can follow.
#[inline(always)]
fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        (0..8).for_each(|lane| lanes[lane] += (a[lane] - b[lane]) * (a[lane] - b[lane]));
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| (a - b) * (a - b)).sum();
    if a_chunks.is_empty() { rest } else { rest + lanes.iter().sum::<f64>() }
}

/// The least squared distance between two of `means`.
pub(super) fn least_square(means: AnyPoints<'_>, control: &Control) -> Result<f64, Error> {
    let negated = greatest_by_mean(means, |_, _, square| -square, control)?;
    Ok(-negated.into_iter().fold(f64::NEG_INFINITY, f64::max))
}

/// For each mean, the greatest `value(mean, other, squared distance)` over the other means.
fn greatest_by_mean(
    means: AnyPoints<'_>,
    value: impl Fn(usize, usize, f64) -> f64 + Sync,
    control: &Control,
) -> Result<Vec<f64>, Error> {
    let (source, k) = (PointDistances::new(means, Metric::SquaredEuclidean)?, means.n_rows());
    let greatest = |squares: &mut Vec<f64>, mean: usize| {
        control.check()?;
        source.fill(&[mean], 0..k, squares)?;
        let others = (0..k).filter(|&other| other != mean);
        Ok(others.map(|other| value(mean, other, squares[other])).fold(f64::NEG_INFINITY, f64::max))
    };
    let cost = k.saturating_mul(k * means.n_columns());
    parallel::enter(cost, || parallel::map_with(0..k, || vec![0.0; k], greatest))
        .into_iter()
        .collect()
}
