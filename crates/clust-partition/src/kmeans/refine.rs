//! Leaves Lloyd's local optima by breathing: centres are added where the error
//! is highest, and as many are then removed where they help least.

use clust_core::kernel::squared_distance;
use clust_core::{Control, Error, Random};

use super::lloyd::{Iterate, Lloyd, Stop};
use crate::reduce::least;

/// The share of the SSE below which a change counts as none.
const NEGLIGIBLE: f64 = 1e-4;
/// The same while there are extra centres, whose exact places matter less.
const ROUGH: f64 = 1e-3;
/// The breaths that may find a worse optimum before the search ends.
const PATIENCE: usize = 12;
/// Coming back to the same optimum says more for it, and counts as this many.
const RETURN: usize = 4;
/// Breaths are limited to about this many simple operations for one pass each.
const BUDGET: f64 = 1e10;

/// Leaves `lloyd` at the best centres found.
pub(super) fn refine(
    lloyd: &mut Lloyd<'_>,
    max_iter: usize,
    random: &mut Random,
    control: &Control,
) -> Result<(), Error> {
    let (k, silent) = (lloyd.k(), control.silent());
    let rest = |sse: f64, share: f64| Stop { max_iter, shift: 0.0, gain: share * sse };
    lloyd.run(rest(lloyd.sse(), NEGLIGIBLE), &silent)?;
    let mut errors = Errors::new(lloyd);
    let mut best = (errors.sse, lloyd.centres.clone());

    let pass = lloyd.rows.n_rows() as f64 * k as f64 * (lloyd.rows.n_columns() + 8) as f64;
    let max_breaths = ((BUDGET / pass) as usize).clamp(4, 100);
    let mut patience = PATIENCE;
    for breath in 0..max_breaths {
        if patience == 0 || k == 1 || best.0 == 0.0 {
            break;
        }
        control.report("refining", breath, max_breaths)?;
        let depth = (5.max(k / 16) * patience).div_ceil(PATIENCE).min(k.div_ceil(2));
        breathe_in(lloyd, &errors, depth, random)?;
        lloyd.run(rest(errors.sse, ROUGH), &silent)?;
        breathe_out(lloyd, k)?;
        lloyd.run(rest(errors.sse, NEGLIGIBLE), &silent)?;
        errors = Errors::new(lloyd);
        let change = errors.sse / best.0 - 1.0;
        if change < 0.0 {
            best = (errors.sse, lloyd.centres.clone());
        }
        if change > -NEGLIGIBLE {
            patience = patience.saturating_sub(if change < NEGLIGIBLE { RETURN } else { 1 });
        }
    }
    lloyd.restart(best.1)
}

/// Each row's and each cluster's part of the SSE.
struct Errors {
    labels: Vec<u32>,
    rows: Vec<f64>,
    clusters: Vec<f64>,
    sse: f64,
}

impl Errors {
    fn new(lloyd: &Lloyd<'_>) -> Self {
        let labels = lloyd.assigner.labels().into_owned();
        let mut rows = lloyd.rows.squared_distances(&labels, &lloyd.centres);
        let mut clusters = vec![0.0; lloyd.k()];
        for (row, (error, &label)) in rows.iter_mut().zip(&labels).enumerate() {
            *error *= lloyd.rows.weight(row);
            clusters[label as usize] += *error;
        }
        Self { labels, rows, sse: clusters.iter().sum(), clusters }
    }
}

/// Adds a centre to each of `depth` of the worst clusters, at a row drawn by its error.
fn breathe_in(
    lloyd: &mut Lloyd<'_>,
    errors: &Errors,
    depth: usize,
    random: &mut Random,
) -> Result<(), Error> {
    // Without some chance, a breath that failed would be tried again.
    let keyed = errors.clusters.iter().map(|error| -error * (1.0 + random.uniform())).zip(0..);
    let mut targets = vec![f64::INFINITY; lloyd.k()];
    for cluster in least(keyed.collect(), depth) {
        targets[cluster] = random.uniform() * errors.clusters[cluster];
    }
    let mut added = Vec::new();
    for (row, (&label, &error)) in errors.labels.iter().zip(&errors.rows).enumerate() {
        let target = &mut targets[label as usize];
        *target -= error;
        if *target < 0.0 {
            added.push(row);
            *target = f64::INFINITY;
        }
    }
    lloyd.restart([lloyd.centres.clone(), lloyd.rows.gather(added)].concat())
}

/// Removes centres down to `k`, those first whose rows lose least by going to their next.
fn breathe_out(lloyd: &mut Lloyd<'_>, k: usize) -> Result<(), Error> {
    let (rows, errors) = (lloyd.rows, Errors::new(lloyd));
    let next = rows.squared_distances(&lloyd.assigner.runners_up()?, &lloyd.centres);
    let mut losses: Vec<(f64, usize)> =
        errors.clusters.iter().map(|error| -error).zip(0..).collect();
    for (row, (&label, next)) in errors.labels.iter().zip(next).enumerate() {
        losses[label as usize].0 += rows.weight(row) * next;
    }

    let centres: Vec<&[f64]> = lloyd.centres.chunks_exact(rows.n_columns()).collect();
    let (mut removed, mut spared) = (Vec::new(), Vec::new());
    for cluster in least(losses, centres.len()) {
        if removed.len() + k == centres.len() {
            break;
        }
        if spared.contains(&cluster) {
            continue;
        }
        removed.push(cluster);
        // Two close centres each look useless, but only while the other stays.
        let others = (0..centres.len()).filter(|other| !removed.contains(other));
        let apart = others.map(|other| (squared_distance(centres[cluster], centres[other]), other));
        spared.extend(least(apart.collect(), 1));
    }
    let kept = (0..centres.len()).filter(|cluster| !removed.contains(cluster));
    lloyd.restart(kept.flat_map(|cluster| centres[cluster]).copied().collect())
}
