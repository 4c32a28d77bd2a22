//! Leaves Lloyd's local optima by breathing: centres are added where the error
//! is highest, and as many are then removed where they help least.

use clust_core::kernel::squared_distance;
use clust_core::{Control, Error, Random};

use super::lloyd::{Lloyd, Stop};
use super::seeding::least;

fn tune(name: &str, default: f64) -> f64 {
    static VARS: std::sync::LazyLock<Vec<(String, f64)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("T_")?.to_string(), v.parse().ok()?)))
            .collect()
    });
    VARS.iter().find(|v| v.0 == name).map_or(default, |v| v.1)
}

/// Leaves `lloyd` at the best centres found.
pub(super) fn refine(
    lloyd: &mut Lloyd<'_>,
    max_iter: usize,
    random: &mut Random,
    control: &Control,
) -> Result<(), Error> {
    let (k, silent) = (lloyd.k(), control.silent());
    let rest = |sse: f64, share: f64| Stop { max_iter, shift: 0.0, gain: share * sse };
    lloyd.run(rest(lloyd.sse(), tune("OUT", 1e-4)), &silent)?;
    let mut errors = Errors::new(lloyd);
    let mut best = (errors.sse, lloyd.centres.clone());
    let mut depth = (tune("DEPTH", 5.0) as usize).min(k);
    let mut breaths = 0;
    let mut patience = tune("PATIENCE", 0.0) as usize;
    while depth > 0 && k > 1 && best.0 > 0.0 && breaths < tune("BREATHS", 100.0) as usize {
        control.report("refining", breaths, 100)?;
        breaths += 1;
        breathe_in(lloyd, &errors, depth, random)?;
        lloyd.run(rest(errors.sse, tune("IN", 1e-3)), &silent)?;
        breathe_out(lloyd, k)?;
        lloyd.run(rest(errors.sse, tune("OUT", 1e-4)), &silent)?;
        errors = Errors::new(lloyd);
        if errors.sse >= best.0 * (1.0 - tune("PROGRESS", 1e-4)) {
            if depth <= 2 && patience > 0 {
                patience -= 1
            } else {
                depth -= 1;
            }
        }
        if errors.sse < best.0 {
            best = (errors.sse, lloyd.centres.clone());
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

/// Adds a centre to each of the `depth` worst clusters, at a row drawn by its error.
fn breathe_in(
    lloyd: &mut Lloyd<'_>,
    errors: &Errors,
    depth: usize,
    random: &mut Random,
) -> Result<(), Error> {
    let noise = tune("NOISE", 0.0);
    let keyed = errors
        .clusters
        .iter()
        .enumerate()
        .map(|(cluster, error)| (-error * (1.0 + noise * random.uniform()), cluster));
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
