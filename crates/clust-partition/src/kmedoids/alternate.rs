//! Assigning rows, then moving each medoid to the middle of its cluster, in turns.

use clust_core::Error;

use super::problem::{Problem, Solution};
use crate::reduce::first_least;

pub(super) fn alternate(
    problem: Problem<'_>,
    mut medoids: Vec<usize>,
    max_iter: usize,
) -> Result<Solution, Error> {
    let mut known = vec![Vec::new(); medoids.len()];
    for n_iter in 1..=max_iter {
        problem.control.report("k-medoids", n_iter - 1, max_iter)?;
        let mut clusters = vec![Vec::new(); medoids.len()];
        for (row, label) in problem.assign(&medoids)?.labels.into_iter().enumerate() {
            clusters[label as usize].push(row);
        }
        let mut converged = true;
        for ((medoid, members), known) in medoids.iter_mut().zip(&clusters).zip(&known) {
            if members == known {
                continue;
            }
            let totals = problem.among(members, |cluster| cluster.centralities())?;
            let best = first_least(totals.iter().copied());
            if totals[best] < totals[members.partition_point(|row| row < medoid)] {
                (*medoid, converged) = (members[best], false);
            }
        }
        if converged {
            return Ok(Solution::new(medoids, n_iter, converged));
        }
        known = clusters;
    }
    Ok(Solution::new(medoids, max_iter, false))
}
