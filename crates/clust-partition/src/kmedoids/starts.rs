//! The first medoids.

use clust_core::Error;

use super::problem::Problem;
use crate::reduce::{approach, first_least, least, lesser};

/// Rows whose gains are brought up to date at a time.
const BATCH: usize = 32;

/// PAM's BUILD.
///
/// A row's gain only falls as medoids are added, so an old gain bounds the
/// new one, and most rows need no second look.
pub(super) fn build(problem: Problem<'_>, k: usize) -> Result<Vec<usize>, Error> {
    let mut medoids = vec![first_least(problem.centralities()?.into_iter())];
    let mut nearest = problem.distances(medoids[0])?;
    // Each other row's change in cost, as last computed.
    let others = (0..problem.n_rows()).filter(|&row| row != medoids[0]);
    let mut changes: Vec<(f64, usize)> = others.map(|row| (f64::NEG_INFINITY, row)).collect();
    while medoids.len() < k {
        problem.control.report("starting", medoids.len(), k)?;
        changes.sort_by(|a, b| a.partial_cmp(b).expect("costs are finite"));
        let mut best = (f64::INFINITY, 0);
        let batch_len = if medoids.len() == 1 { changes.len() } else { BATCH };
        for batch in changes.chunks_mut(batch_len) {
            if batch[0] > best {
                break;
            }
            let rows: Vec<usize> = batch.iter().map(|change| change.1).collect();
            let term = |distance: f64, near, weight: f64| weight * lesser(distance - near, 0.0);
            let found = problem.totals(&rows, [&nearest, problem.weights], term)?;
            for (change, found) in batch.iter_mut().zip(found) {
                change.0 = found;
                best = if *change < best { *change } else { best };
            }
        }
        changes.retain(|change| change.1 != best.1);
        medoids.push(best.1);
        approach(&mut nearest, &problem.distances(best.1)?);
    }
    Ok(medoids)
}

/// The k rows with the least share of all rows' sums of distances.
pub(super) fn park_jun(problem: Problem<'_>, k: usize) -> Result<Vec<usize>, Error> {
    let all: Vec<usize> = (0..problem.n_rows()).collect();
    let share =
        |distance: f64, total: f64, weight: f64| weight * distance / total.max(f64::MIN_POSITIVE);
    let shares = problem.totals(&all, [&problem.centralities()?, problem.weights], share)?;
    Ok(least(shares.into_iter().zip(0..).collect(), k))
}

/// Each time the row whose distances vary least, outside the standard deviations of those before.
pub(super) fn sd(problem: Problem<'_>, k: usize) -> Result<Vec<usize>, Error> {
    let n = problem.n_rows();
    let all: Vec<usize> = (0..n).collect();
    let sums = problem.totals(&all, [problem.weights; 2], |distance, _, _| distance)?;
    let squares =
        problem.totals(&all, [problem.weights; 2], |distance, _, _| distance * distance)?;
    // Each row's distances include a 0, so the variance is never small beside the mean's square.
    let variance =
        |row: usize| (squares[row] - sums[row] * (sums[row] / n as f64)) / (n.max(2) - 1) as f64;

    let mut open: Vec<f64> = (0..n).map(variance).collect();
    let (mut medoids, mut nearest) = (Vec::new(), vec![f64::INFINITY; n]);
    while medoids.len() < k {
        problem.control.report("starting", medoids.len(), k)?;
        let mut row = first_least(open.iter().copied());
        if open[row] == f64::INFINITY {
            row = first_least(nearest.iter().map(|near| -near));
        }
        let (distances, radius) = (problem.distances(row)?, variance(row).max(0.0).sqrt());
        let covered = open.iter_mut().zip(&distances).filter(|(_, distance)| **distance <= radius);
        covered.for_each(|(variance, _)| *variance = f64::INFINITY);
        approach(&mut nearest, &distances);
        nearest[row] = -1.0;
        medoids.push(row);
    }
    Ok(medoids)
}
