//! Starting centres drawn from the rows.

use clust_core::kernel::{Coverage, Packed, Rows};
use clust_core::{Control, Error, Random};

/// Greedy k-means++: of a few rows drawn in proportion to their squared
/// distance from the centres so far, keeps the one that lowers the SSE most.
pub(super) fn plus_plus(
    rows: &Rows<'_>,
    packed: &Packed,
    k: usize,
    random: &mut Random,
    progress: &Control,
) -> Result<Vec<f64>, Error> {
    let mut chosen = random_rows(rows, 1, random);
    let mut coverage = Coverage::new(rows, packed, &rows.gather([chosen[0]]));
    let n_candidates = 2 + (k as f64).ln() as usize;
    while chosen.len() < k {
        progress.report("seeding", chosen.len(), k)?;
        let draws = (0..n_candidates).map(|_| coverage.locate(random.uniform()));
        let Some(candidates) = draws.collect::<Option<Vec<usize>>>() else { break };
        chosen.push(candidates[coverage.add_best(&rows.gather(candidates.iter().copied()))?]);
    }
    Ok(rows.gather(padded(rows, chosen, k)))
}

/// k distinct rows, drawn in proportion to their weights.
pub(super) fn random(rows: &Rows<'_>, k: usize, random: &mut Random) -> Vec<f64> {
    rows.gather(padded(rows, random_rows(rows, k, random), k))
}

/// Up to `count` distinct rows of positive weight.
fn random_rows(rows: &Rows<'_>, count: usize, random: &mut Random) -> Vec<usize> {
    let weights =
        rows.weights().filter(|weights| weights.iter().any(|&weight| weight != weights[0]));
    let Some(weights) = weights else { return random.distinct(count, rows.n_rows()) };
    // Rows race with exponential times at their weights' rates; the first arrivals are a weighted draw.
    let runners = weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0);
    let times = runners.map(|(row, weight)| (random.exponential() / weight, row));
    least(times.collect(), count)
}

/// The items with the `count` least keys, in order; the lowest among equals.
pub(super) fn least(mut keyed: Vec<(f64, usize)>, count: usize) -> Vec<usize> {
    let order = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, order);
        keyed.truncate(count);
    }
    keyed.sort_unstable_by(order);
    keyed.into_iter().map(|(_, item)| item).collect()
}

/// With too few distinct rows, fills up with the first unused ones that count, and then repeats.
fn padded(rows: &Rows<'_>, mut chosen: Vec<usize>, k: usize) -> Vec<usize> {
    if chosen.len() < k {
        let mut is_used = vec![false; rows.n_rows()];
        chosen.iter().for_each(|&row| is_used[row] = true);
        let unused = (0..rows.n_rows()).filter(|&row| !is_used[row] && rows.weight(row) > 0.0);
        chosen.extend(unused.take(k - chosen.len()));
        chosen.resize(k, chosen[0]);
    }
    chosen
}
