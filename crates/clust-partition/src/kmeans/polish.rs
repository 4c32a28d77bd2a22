//! Hartigan's step. Lloyd compares a row's distances to fixed centres; counting
//! how both centres shift if it changes sides finds gains that Lloyd cannot.

use clust_core::kernel::squared_distance;
use clust_core::{Control, Error};

use super::lloyd::{Iterate, Lloyd, Stop};

/// Later rounds gain next to nothing.
const ROUNDS: usize = 2;
/// If Lloyd has not come to rest in so many iterations, single rows are not what holds it back.
const SETTLING: usize = 6;

/// Alternates Lloyd and single rows' moves. On the sphere centres are not means, so none are made.
pub(super) fn polish(
    lloyd: &mut Lloyd<'_>,
    max_iter: usize,
    control: &Control,
) -> Result<(), Error> {
    if lloyd.k() == 1 || lloyd.rows.is_unit() {
        return Ok(());
    }
    for _ in 0..ROUNDS {
        let stop = Stop { max_iter: max_iter.min(SETTLING), shift: 0.0, gain: -1.0 };
        if !lloyd.run(stop, control)?.converged || !transfer_rows(lloyd)? {
            break;
        }
    }
    Ok(())
}

/// Moves each row that gains by going to its next nearest centre. Returns whether any did.
///
/// The centres must be their rows' means.
fn transfer_rows(lloyd: &mut Lloyd<'_>) -> Result<bool, Error> {
    let (rows, width) = (lloyd.rows, lloyd.rows.n_columns());
    let (labels, seconds) = (lloyd.assigner.labels(), lloyd.assigner.runners_up()?);
    let mut centres = lloyd.centres.clone();
    let mut weights: Vec<f64> = (0..lloyd.k()).map(|cluster| lloyd.sums.weight(cluster)).collect();
    let [near, next] = [&*labels, &seconds].map(|labels| rows.squared_distances(labels, &centres));
    let mut has_moved = false;
    for row in 0..rows.n_rows() {
        let (weight, from, to) = (rows.weight(row), labels[row] as usize, seconds[row] as usize);
        let (left, joined) = (weights[from] - weight, weights[to] + weight);
        let gains = |near: f64, next: f64| {
            // The margins keep rounding from deciding a tie, or from emptying a cluster.
            left > 1e-6 * weight
                && near * (weights[from] / left) > 1.000_001 * next * (weights[to] / joined)
        };
        if weight == 0.0 || !gains(near[row], next[row]) {
            continue;
        }
        let values = rows.gather([row]);
        let now = |cluster: usize| squared_distance(&values, &centres[cluster * width..][..width]);
        if gains(now(from), now(to)) {
            for (cluster, step) in [(from, -weight / left), (to, weight / joined)] {
                for (centre, value) in centres[cluster * width..].iter_mut().zip(&values) {
                    *centre += step * (value - *centre);
                }
            }
            (weights[from], weights[to], has_moved) = (left, joined, true);
        }
    }
    if has_moved {
        lloyd.restart(centres)?;
    }
    Ok(has_moved)
}
