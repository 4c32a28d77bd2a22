//! How reliably each cluster comes back when the rows are resampled.
//!
//! # Reference
//! Hennig (2007), "Cluster-wise assessment of cluster stability", Computational Statistics
//! and Data Analysis 52(1), 258-271.

use std::collections::{BTreeMap, HashMap};

use clust_core::Random;

use super::runner::attempt;
use super::{Contender, Task};
use crate::distance::{PointDistances, Source};
use crate::{Control, Data, Error, NOISE, Points};

/// Each cluster's label, size and mean Jaccard similarity to its best match in the fits on
/// bootstrap samples. Rows drawn twice count once. A sample whose fit fails is left out.
pub(super) fn measure(
    contender: &dyn Contender,
    task: &Task<'_>,
    labels: &[i32],
    n_samples: usize,
    control: &Control,
) -> Result<Vec<(i32, usize, f64)>, Error> {
    let (mut random, mut sums) = (Random::new(task.seed), BTreeMap::<i32, (f64, f64)>::new());
    for _ in 0..n_samples {
        control.check()?;
        let mut is_drawn = vec![false; labels.len()];
        (0..labels.len()).for_each(|_| is_drawn[random.below(labels.len())] = true);
        let rows: Vec<usize> = (0..labels.len()).filter(|&row| is_drawn[row]).collect();
        let fit =
            |data: Data<'_>| contender.cluster(&Task { data, rows: Some(&rows), ..*task }, control);
        let found = attempt(|| with_rows(task.data, &rows, &is_drawn, fit))?;
        let Some(found) = found.ok().filter(|found| found.len() == rows.len()) else { continue };
        let known: Vec<i32> = rows.iter().map(|&row| labels[row]).collect();
        for (label, similarity) in best_matches(&known, &found) {
            let sum = sums.entry(label).or_default();
            *sum = (sum.0 + similarity, sum.1 + 1.0);
        }
    }
    let sizes = tally(labels.iter().copied());
    Ok(sums.into_iter().map(|(label, (sum, count))| (label, sizes[&label], sum / count)).collect())
}

fn tally<K: std::hash::Hash + Eq>(keys: impl Iterator<Item = K>) -> HashMap<K, usize> {
    let mut counts = HashMap::new();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

fn best_matches(known: &[i32], found: &[i32]) -> HashMap<i32, f64> {
    let [known_sizes, found_sizes] = [known, found].map(|labels| tally(labels.iter().copied()));
    let mut best = HashMap::<i32, f64>::new();
    for ((&a, &b), shared) in
        tally(known.iter().zip(found)).into_iter().filter(|pair| *pair.0.0 != NOISE)
    {
        let either = known_sizes[&a] + found_sizes[&b] - shared;
        let best = best.entry(a).or_default();
        *best = best.max(if b == NOISE { 0.0 } else { shared as f64 / either as f64 });
    }
    best
}

/// Runs `job` on some rows of `data`, in the same form.
fn with_rows<R>(
    data: Data<'_>,
    rows: &[usize],
    is_kept: &[bool],
    job: impl FnOnce(Data<'_>) -> Result<R, Error>,
) -> Result<R, Error> {
    if let Data::Table(table) = data {
        return job(Data::Table(&table.clone().filter(is_kept)?));
    }
    if let Data::Sparse(all) = data {
        return job(Data::Sparse(&all.select(rows.iter().copied())));
    }
    let source = Source::from(data);
    let Some(measured) = source.as_points() else {
        return job(Data::Distances(&*source.select(rows)));
    };
    let all = measured.points();
    let values = all.gather(rows.iter().copied());
    let weights: Option<Vec<f64>> =
        all.weights().map(|weights| rows.iter().map(|&row| weights[row]).collect());
    let points = Points::new(&values, all.n_columns())?;
    let points = weights.as_ref().map_or(Ok(points), |weights| points.weighted(weights))?;
    match data {
        Data::Points(_) => job(points.into()),
        _ => job((&PointDistances::new(points, measured.metric())?).into()),
    }
}
