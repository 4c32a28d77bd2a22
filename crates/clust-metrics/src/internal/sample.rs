//! The rows on which pairwise indices are taken.

use clust_core::Random;

use crate::labels::Groups;

/// In ascending order, `size` random members of clusterings that all have the same members.
///
/// Chance would often miss a small cluster, and with it the only other one. So up to
/// `size` more rows, shared out among the clusterings, go to clusters with fewer than two.
pub(super) fn rows(clusterings: &[&Groups], size: usize, seed: u64) -> Vec<usize> {
    let members: Vec<usize> = clusterings[0].members().collect();
    if members.len() <= size {
        return members;
    }
    let mut random = Random::new(seed);
    let mut rows: Vec<usize> =
        random.distinct(size, members.len()).into_iter().map(|at| members[at]).collect();
    let mut is_taken = vec![false; clusterings[0].of_row.len()];
    rows.iter().for_each(|&row| is_taken[row] = true);
    let (before, after) = members.split_at(random.below(members.len()));
    for groups in clusterings {
        let mut counts = groups.among(&rows).sizes;
        let limit = rows.len() + size.div_ceil(clusterings.len());
        for &row in after.iter().chain(before) {
            let count = &mut counts[groups.of_row[row] as usize];
            if *count < 2 && !is_taken[row] && rows.len() < limit {
                *count += 1;
                is_taken[row] = true;
                rows.push(row);
            }
        }
    }
    rows.sort_unstable();
    rows
}
