//! The leading principal axes, by subspace iteration, which is linear in the columns.

use clust_core::Random;
use nalgebra::{DMatrix, DMatrixView};

use crate::{Control, Error};

/// Beyond this many coordinates, neighbours say little and covariances cost much.
pub(super) const MAX_AXES: usize = 10;
/// Spare axes make the leading ones converge in few rounds.
const SPARE: usize = 8;
const ROUNDS: usize = 5;

/// The variance that an axis has when it means nothing.
#[derive(Clone, Copy)]
pub(super) enum Noise {
    Known(f64),
    /// That of the axes left over.
    Unknown,
    /// Only the bulge of a small region of a sphere means nothing.
    Curvature,
}

/// The axes, row by row, that stand out from the `noise`; at least one if `is_needed`.
pub(super) fn principal_axes(
    values: &[f64],
    width: usize,
    noise: Noise,
    is_needed: bool,
    random: &mut Random,
    control: &Control,
) -> Result<Vec<f64>, Error> {
    let n_rows = values.len() / width;
    let mut rows = DMatrixView::from_slice(values, width, n_rows).into_owned();
    let mean = rows.column_mean();
    rows.column_iter_mut().for_each(|mut row| row -= &mean);

    let size = width.min(MAX_AXES + SPARE);
    let mut basis = DMatrix::from_fn(width, size, |_, _| random.uniform() - 0.5).qr().q();
    for _ in 0..if size < width { ROUNDS } else { 0 } {
        control.check()?;
        basis = (&rows * (basis.transpose() * &rows).transpose()).qr().q();
    }
    let scores = basis.transpose() * &rows;
    let eigen = (&scores * scores.transpose() / n_rows as f64).symmetric_eigen();
    let mut order: Vec<usize> = (0..size).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    order.truncate(MAX_AXES);
    let variances: Vec<f64> = order.iter().map(|&axis| eigen.eigenvalues[axis]).collect();

    // The largest variance that chance gives (Marchenko and Pastur), with a margin.
    let edge = 1.05 * (1.0 + (width as f64 / n_rows as f64).sqrt()).powi(2);
    let (floor, least) = match noise {
        Noise::Known(variance) => (edge * variance, usize::from(is_needed)),
        Noise::Unknown => {
            let rest = rows.norm_squared() / n_rows as f64 - variances.iter().sum::<f64>();
            (edge * rest / (width - MAX_AXES) as f64, 2)
        }
        Noise::Curvature => (0.01 * variances[0], 2),
    };
    let count =
        variances.iter().filter(|&&variance| variance > floor.max(1e-9 * variances[0])).count();
    let mut axes = Vec::new();
    for &axis in order.iter().take(count.max(least)) {
        let axis = &basis * eigen.eigenvectors.column(axis);
        // Either sign is an axis; this one does not depend on rounding.
        axes.extend((&axis * axis[axis.iamax()].signum()).iter());
    }
    Ok(axes)
}
