//! Suggesting an `eps`.
//!
//! The knee of the sorted k-distances parts the outliers from the rest. But it breaks up thin
//! shapes, and where density varies by orders of magnitude, it fuses nearly everything. So it
//! only sets a ceiling. Below that, the choice is the radius at which most rows are core in one
//! of the clusters that persist longest, as HDBSCAN finds them.

use clust_core::distance::Dissimilarity;
use clust_core::hierarchy::SpanningTree;
use clust_core::{Control, Error, NOISE};
use serde::Serialize;

use super::Dbscan;
use super::params::own_weights;
use crate::hdbscan::{CondensedTree, Hdbscan};

/// The radii that are compared, taken at even steps through the rows.
const CANDIDATES: usize = 1000;

/// A suggested `eps`, with what it and others near it give.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EpsChoice {
    /// The suggestion, of three significant digits.
    pub eps: f64,
    /// Up to two smaller radii, the suggestion, and up to two larger ones.
    pub trials: Vec<EpsTrial>,
    /// Each row's distance to its `min_samples`-th nearest, counting itself, ascending.
    pub k_distances: Vec<f64>,
}

/// What DBSCAN gives at one radius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EpsTrial {
    /// The radius.
    pub eps: f64,
    /// The number of clusters.
    pub n_clusters: usize,
    /// The rows in none.
    pub n_noise: usize,
    /// The rows in the largest.
    pub largest: usize,
}

pub(super) fn choose(
    settings: &Dbscan,
    source: &dyn Dissimilarity,
    control: &Control,
) -> Result<EpsChoice, Error> {
    settings.check()?;
    source.check_square()?;
    let (n_rows, weights) = (source.n_rows(), own_weights(source));
    let mean_weight = weights.map_or(1.0, |weights| weights.iter().sum::<f64>() / n_rows as f64);
    // With 1, every row would be core at 0.
    let k = ((settings.min_samples as f64 / mean_weight).ceil() as usize).max(2);
    if k > n_rows {
        let reason = "there are too few rows for any to have enough neighbours; lower min_samples";
        return Err(Error::Undefined { what: "the best eps", reason: reason.into() });
    }
    let (edges, mut k_distances) =
        SpanningTree::mutual_reachability(source, k, control)?.into_parts();
    k_distances.sort_unstable_by(f64::total_cmp);
    let (tree, labels, _) = Hdbscan::new(3 * k).condense(&edges);
    drop(edges);
    let knee = knee(&k_distances);
    let eps = most_persistent(&tree, &labels, rounded_up(2.0 * knee)).unwrap_or(rounded_up(knee));
    drop((tree, labels));

    // In many columns distances crowd together, and small steps matter.
    let spread = k_distances[n_rows * 9 / 10] / k_distances[n_rows / 2];
    let step = if spread.is_nan() { 1.5 } else { spread.sqrt().clamp(1.03, 1.5) };
    let mut radii = [-2, -1, 0, 1, 2].map(|power| rounded_up(eps * step.powi(power))).to_vec();
    radii.dedup();
    let trial = |eps: f64| {
        let labels = settings.clone().eps(eps).run(source, weights, control)?.labels;
        let mut sizes = vec![0; labels.iter().max().map_or(0, |&top| (top + 1) as usize)];
        labels
            .iter()
            .filter(|&&label| label != NOISE)
            .for_each(|&label| sizes[label as usize] += 1);
        let (n_noise, largest) =
            (n_rows - sizes.iter().sum::<usize>(), sizes.iter().copied().max());
        Ok(EpsTrial { eps, n_clusters: sizes.len(), n_noise, largest: largest.unwrap_or(0) })
    };
    let trials = radii.into_iter().map(trial).collect::<Result<_, Error>>()?;
    Ok(EpsChoice { eps, trials, k_distances })
}

/// The value that lies farthest below the line between the ends of a rising curve.
fn knee(curve: &[f64]) -> f64 {
    let slope = (curve[curve.len() - 1] - curve[0]) / (curve.len() - 1) as f64;
    let depth = |at: &usize| slope * *at as f64 - curve[*at];
    (0..curve.len()).max_by(|a, b| depth(a).total_cmp(&depth(b))).map_or(0.0, |at| curve[at])
}

/// The least radius, up to `ceiling`, at which most rows are in a kept cluster that is whole and apart.
fn most_persistent(tree: &CondensedTree, labels: &[i32], ceiling: f64) -> Option<f64> {
    let mut kept: Vec<_> =
        tree.clusters().iter().filter(|cluster| cluster.label.is_some()).collect();
    kept.sort_unstable_by_key(|cluster| cluster.label);
    let span = |(&label, &exit): (&i32, &f64)| {
        kept.get(label as usize).map(|cluster| (exit.max(cluster.death), cluster.birth))
    };
    let (mut starts, mut ends): (Vec<f64>, Vec<f64>) =
        labels.iter().zip(tree.exits()).filter_map(span).unzip();
    starts.sort_unstable_by(f64::total_cmp);
    ends.sort_unstable_by(f64::total_cmp);
    let n_rows = |eps: &f64| {
        starts.partition_point(|start| start <= eps) - ends.partition_point(|end| end <= eps)
    };
    let candidates = starts.iter().rev().step_by(starts.len() / CANDIDATES + 1);
    let candidates = candidates.map(|&start| rounded_up(start).min(ceiling));
    candidates.max_by_key(n_rows).filter(|eps| n_rows(eps) > 0)
}

/// The least number of three significant digits that is at least `value`, so that what is
/// printed can be typed back.
fn rounded_up(value: f64) -> f64 {
    let nearest = |value: f64| format!("{value:.2e}").parse().unwrap_or(value);
    match nearest(value) {
        rounded if rounded >= value => rounded,
        rounded => nearest(rounded + libm::exp10(rounded.log10().floor() - 2.0)),
    }
}
