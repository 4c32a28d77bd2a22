//! Starting centres drawn from the rows.

use clust_core::kernel::{Coverage, Packed, Rows};
use clust_core::{Control, Error, Random};

use crate::draw::Urn;

/// Greedy k-means++: of a few rows drawn in proportion to their squared
/// distance from the centres so far, keeps the one that lowers the SSE most.
pub(crate) fn plus_plus(
    rows: &Rows<'_>,
    packed: &Packed,
    k: usize,
    random: &mut Random,
    progress: &Control,
) -> Result<Vec<f64>, Error> {
    let mut chosen = Urn::of(rows).distinct(1, random);
    let mut coverage = Coverage::new(rows, packed, &rows.gather([chosen[0]]));
    let n_candidates = 2 + (k as f64).ln() as usize;
    while chosen.len() < k {
        progress.report("seeding", chosen.len(), k)?;
        let draws = (0..n_candidates).map(|_| coverage.locate(random.uniform()));
        let Some(candidates) = draws.collect::<Option<Vec<usize>>>() else { break };
        chosen.push(candidates[coverage.add_best(&rows.gather(candidates.iter().copied()))?]);
    }
    Ok(rows.gather(Urn::of(rows).padded(chosen, k)))
}

/// k distinct rows, drawn in proportion to their weights.
pub(crate) fn random(rows: &Rows<'_>, k: usize, random: &mut Random) -> Vec<f64> {
    let urn = Urn::of(rows);
    rows.gather(urn.padded(urn.distinct(k, random), k))
}
