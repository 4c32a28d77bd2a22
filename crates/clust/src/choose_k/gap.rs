//! The gap statistic: how much lower the SSE is than on data without clusters.
//!
//! # Reference
//! Tibshirani, Walther and Hastie (2001), "Estimating the number of clusters in a
//! data set via the gap statistic", J. R. Statist. Soc. B 63, 411-423.

use std::sync::atomic::{AtomicUsize, Ordering};

use clust_core::{MAX_MAGNITUDE, Random, parallel};
use nalgebra::DMatrix;

use super::candidate::Candidate;
use super::{Clusterer, Criterion};
use crate::distance::{Metric, PointDistances};
use crate::metrics::{Direction, Internal, Scorer};
use crate::{AnyPoints, Control, Error, Points};

/// Every reference set is fitted at every k, so larger data is sampled to this
/// many rows, or to `ROWS_PER_CLUSTER` for the largest k if that is more.
const SAMPLE_SIZE: usize = 1_000;
const ROWS_PER_CLUSTER: usize = 10;

pub(super) struct Gap<'a> {
    pub(super) method: &'a dyn Clusterer,
    pub(super) ks: &'a [usize],
    pub(super) n_references: usize,
    pub(super) seed: u64,
    pub(super) control: &'a Control,
}

impl Gap<'_> {
    pub(super) fn measure(&self, points: AnyPoints<'_>) -> Result<Criterion, Error> {
        let (n_columns, mut random) = (points.n_columns(), Random::new(self.seed));
        let size = SAMPLE_SIZE.max(ROWS_PER_CLUSTER.saturating_mul(self.ks[self.ks.len() - 1]));
        let mut rows = random.distinct(size, points.n_rows());
        rows.sort_unstable();
        let sample = points.gather(rows.iter().copied());
        let observed = self.log_errors(&sample, n_columns, true)?;

        let sides = box_sides(&sample, n_columns);
        let (seeds, n_done) = ((0..self.n_references).map(|_| random.seed()), AtomicUsize::new(0));
        let references = parallel::map(seeds, |seed| {
            self.control.report(
                "gap",
                n_done.fetch_add(1, Ordering::Relaxed),
                self.n_references,
            )?;
            let mut random = Random::new(seed);
            let draws = sides.iter().cycle().take(sample.len()).map(|side| side * random.uniform());
            parallel::serially(|| self.log_errors(&draws.collect::<Vec<_>>(), n_columns, false))
        });
        let references = references.into_iter().collect::<Result<Vec<_>, _>>()?;

        let (count, mut values, mut errors) = (self.n_references as f64, Vec::new(), Vec::new());
        for (at, observed) in observed.into_iter().enumerate() {
            let mean = references.iter().map(|logs| logs[at]).sum::<f64>() / count;
            let squares: f64 = references.iter().map(|logs| (logs[at] - mean).powi(2)).sum();
            let error = ((1.0 + 1.0 / count) * squares / (count - 1.0)).sqrt();
            values.push((mean.is_finite() && !observed.is_nan()).then_some(mean - observed));
            errors.push(if mean.is_finite() { error } else { 0.0 });
        }
        let sample_size = (rows.len() < points.n_rows()).then_some(rows.len());
        Ok(Criterion {
            errors: Some(errors),
            sample_size,
            ..Criterion::new("gap", Direction::Higher, values)
        })
    }

    /// ln SSE at each k, or NaN where all rows are noise. Charging the references
    /// for their noise would widen the gap, so only the data `is_charged`.
    fn log_errors(
        &self,
        values: &[f64],
        n_columns: usize,
        is_charged: bool,
    ) -> Result<Vec<f64>, Error> {
        let (points, control) = (Points::new(values, n_columns)?, self.control.silent());
        let source = PointDistances::new(points, Metric::Euclidean)?;
        let clusterings = self.method.cluster_each(points.into(), self.ks, &control)?;
        Error::check_count("clusterings, one for each k", self.ks.len(), clusterings.len())?;
        let log_error = |clustering| {
            let candidate = Candidate::new(clustering, &source, &control)?;
            let sse = Scorer::new(&source).scores(&[Internal::Sse], &[&candidate.labels])?[0][0];
            let sse = if is_charged {
                sse.and_then(|sse| candidate.charge(sse, Direction::Lower))
            } else {
                sse
            };
            Ok(sse.map_or(f64::NAN, f64::ln))
        };
        clusterings.iter().map(log_error).collect()
    }
}

/// The sides of the box in which references are drawn, one for each column.
///
/// It is the rows' bounding box along their principal axes, unless that along the columns is
/// smaller: rows that fill a cube have arbitrary principal axes, and would seem clustered in a
/// box turned to those. Turning the box back would change no distance, so it is not done.
fn box_sides(values: &[f64], n_columns: usize) -> Vec<f64> {
    let mut rows = DMatrix::from_row_slice(values.len() / n_columns, n_columns, values);
    for mut column in rows.column_iter_mut() {
        column.add_scalar_mut(-column[0]);
        column.add_scalar_mut(-column.mean());
    }
    let unit = rows.amax();
    if unit == 0.0 {
        return vec![0.0; n_columns];
    }
    rows /= unit;
    // Either product has the same axes; the smaller is quicker to decompose.
    let turned = if n_columns <= rows.nrows() {
        &rows * (rows.transpose() * &rows).symmetric_eigen().eigenvectors
    } else {
        let eigen = (&rows * rows.transpose()).symmetric_eigen();
        eigen.eigenvectors * DMatrix::from_diagonal(&eigen.eigenvalues.map(|x| x.max(0.0).sqrt()))
    };
    let [upright, turned] = [rows, turned].map(|rows| {
        let mut sides: Vec<f64> = rows.column_iter().map(|axis| axis.max() - axis.min()).collect();
        sides.resize(n_columns, 0.0);
        sides.sort_by(|a, b| b.total_cmp(a));
        sides
    });
    let n_varying = upright.partition_point(|&side| side > 0.0);
    let log_volume = |sides: &[f64]| sides[..n_varying].iter().map(|side| side.ln()).sum::<f64>();
    let sides = if log_volume(&upright) < log_volume(&turned) { upright } else { turned };
    sides.into_iter().map(|side| (side * unit).min(MAX_MAGNITUDE)).collect()
}
