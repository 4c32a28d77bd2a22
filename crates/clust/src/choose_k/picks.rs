//! From curves to a k.

use super::Criterion;
use crate::Error;

/// The first three of these that apply decide. A vote of all criteria does worse,
/// since most of them favour few, far-apart clusters in the same way.
const ADVISERS: [&str; 5] = ["silhouette", "calinski_harabasz", "gap", "elbow", "bwp"];

/// Where a method gives this criterion, it decides alone.
pub(super) const BIC: &str = "bic";

/// The standard errors by which a gap must rise to show clusters.
const CLEAR: f64 = 3.0;

/// The k that `criterion` picks among the positions `eligible` of `ks`.
pub(super) fn pick(criterion: &Criterion, ks: &[usize], eligible: &[usize]) -> Option<usize> {
    let curve = curve(criterion, eligible);
    let prefers = |a: &(usize, f64), b: &(usize, f64)| criterion.direction.prefers(a.1, b.1);
    let points = curve.iter().copied();
    let chosen = match (criterion.name.as_str(), &criterion.errors) {
        (_, Some(errors)) => {
            let holds = |pair: &&[(usize, f64)]| pair[0].1 >= pair[1].1 - errors[pair[1].0];
            curve.windows(2).find(holds).map(|pair| pair[0]).or(curve.last().copied())
        }
        ("elbow", _) => highest(bends(criterion, ks, eligible)),
        // It is often 1 for several k, of which the largest says the most.
        ("igp", _) => points.reduce(|best, next| if prefers(&best, &next) { best } else { next }),
        _ => points.reduce(|best, next| if prefers(&next, &best) { next } else { best }),
    };
    chosen.map(|(at, _)| ks[at])
}

/// The position in `ks` of the recommended k: the median of three picks, or 1 if the
/// gap finds no clusters. The first `n_own` criteria are the method's own, and advise first.
pub(super) fn recommend(
    criteria: &[Criterion],
    n_own: usize,
    ks: &[usize],
    eligible: &[usize],
) -> Result<usize, Error> {
    let named = |name: &str| criteria.iter().find(|criterion| criterion.name == name);
    if ks[0] == 1 && named("gap").is_some_and(is_level) {
        return Ok(0);
    }
    let advisers = criteria[..n_own].iter().chain(ADVISERS.into_iter().filter_map(named));
    let mut picks: Vec<usize> = match named(BIC).and_then(|bic| bic.pick) {
        Some(pick) => vec![pick],
        None => advisers.filter_map(|criterion| criterion.pick).take(3).collect(),
    };
    picks.sort_unstable();
    match picks.get(picks.len().saturating_sub(1) / 2) {
        Some(&pick) => Ok(ks.partition_point(|&k| k < pick)),
        None if eligible.len() == 1 && ks[0] == 1 => Ok(0),
        None => {
            let reason = "no k gave two or more clusters that could be scored".into();
            Err(Error::Undefined { what: "the best k", reason })
        }
    }
}

/// Whether the gap never rises clearly above its first value.
fn is_level(gap: &Criterion) -> bool {
    let (Some(first), Some(errors)) = (gap.values[0], &gap.errors) else { return false };
    let rises = |(value, error): (&Option<f64>, &f64)| {
        value.is_some_and(|value| value - CLEAR * error > first)
    };
    !gap.values.iter().zip(errors).any(rises)
}

/// Each eligible position that has a value, with that value.
fn curve(criterion: &Criterion, eligible: &[usize]) -> Vec<(usize, f64)> {
    eligible.iter().filter_map(|&at| Some((at, criterion.values[at]?))).collect()
}

/// The first of the points with the highest value.
fn highest(points: impl IntoIterator<Item = (usize, f64)>) -> Option<(usize, f64)> {
    points.into_iter().reduce(|best, next| if next.1 > best.1 { next } else { best })
}

/// How far each cost lies below the diagonal, once k and cost are scaled to go from 0 to 1.
fn bends(costs: &Criterion, ks: &[usize], eligible: &[usize]) -> Vec<(usize, f64)> {
    let scale =
        |low: f64, high: f64, x: f64| if high > low { (x - low) / (high - low) } else { 0.0 };
    let all = || costs.values.iter().flatten().copied();
    let (low, high) =
        (all().fold(f64::INFINITY, f64::min), all().fold(f64::NEG_INFINITY, f64::max));
    let across = |at: usize| scale(ks[0] as f64, ks[ks.len() - 1] as f64, ks[at] as f64);
    let bend = |(at, cost)| (at, 1.0 - across(at) - scale(low, high, cost));
    curve(costs, eligible).into_iter().map(bend).collect()
}
