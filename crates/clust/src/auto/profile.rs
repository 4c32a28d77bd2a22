//! The density along the line that best tells two clusters apart.
//!
//! Projecting gathers all of their rows into one dimension, so it finds
//! valleys that are too shallow, or too sparse, for neighbours to show.

use nalgebra::DVector;

use super::evidence::Cluster;
use crate::Points;

/// The bins between the two means. As many again lie beyond each.
const BINS: usize = 16;
/// The bins in a window.
const WINDOW: usize = 4;

pub(super) struct Valley {
    /// From 1 for an empty window between the means, to 0 or less for none below both sides.
    pub depth: f64,
    /// That depth in standard errors.
    pub significance: f64,
    /// The distance between the means, in the sum of the two spreads.
    pub separation: f64,
    /// The share of the rows that the best threshold puts on the wrong side.
    pub overlap: f64,
}

impl Valley {
    pub const NONE: Self = Self { depth: 0.0, significance: 0.0, separation: 0.0, overlap: 0.5 };
}

pub(super) fn valley_between(points: Points<'_, f64>, a: &Cluster, b: &Cluster) -> Valley {
    let apart =
        DVector::from_iterator(a.mean.len(), b.mean.iter().zip(&a.mean).map(|(b, a)| b - a));
    // Fisher's direction, held towards the plain one so that few rows cannot fake a gap.
    let mut scatter = &a.covariance + &b.covariance;
    let width = a.mean.len();
    let ridge = scatter.trace() / (a.rows.len() + b.rows.len()) as f64;
    (0..width).for_each(|axis| scatter[(axis, axis)] += ridge);
    let Some(direction) = scatter.cholesky().map(|factor| factor.solve(&apart)) else {
        return Valley::NONE;
    };
    let length = direction.dot(&apart);
    if length < 1e-12 {
        return Valley::NONE;
    }
    let direction = direction / length;
    let along =
        |values: &[f64]| values.iter().zip(direction.as_slice()).map(|(x, w)| x * w).sum::<f64>();
    let start = along(&a.mean) - 1.0;
    // Two more bins take the rows beyond either end.
    let [own, other] = [a, b].map(|cluster| {
        let mut counts = [0.0; 3 * BINS + 2];
        for &row in &cluster.rows {
            let bin = (along(points.row(row)) - start) * BINS as f64 + 1.0;
            counts[(bin as usize).min(3 * BINS + 1)] += 1.0;
        }
        counts
    });

    let window =
        |first: usize| (first..first + WINDOW).map(|bin| own[bin] + other[bin]).sum::<f64>();
    let windows: Vec<f64> = (1..=3 * BINS + 1 - WINDOW).map(window).collect();
    let highest = |windows: &[f64]| windows.iter().copied().fold(0.0, f64::max);
    let contrast = |at: usize| {
        let peak = highest(&windows[..=at - WINDOW]).min(highest(&windows[at + WINDOW..]));
        let (fall, total) = (peak - windows[at], peak + windows[at] + 1.0);
        (fall / total.sqrt(), fall / total)
    };
    let deepest = (BINS..=2 * BINS - WINDOW).map(contrast).max_by(|a, b| a.0.total_cmp(&b.0));
    let (significance, depth) = deepest.expect("there are windows between the means");

    let shares = |bin: usize| other[bin] / b.rows.len() as f64 - own[bin] / a.rows.len() as f64;
    let (mut wrong, mut least) = (1.0, 1.0_f64);
    for bin in 0..own.len() {
        wrong += shares(bin);
        least = least.min(wrong);
    }
    let spread = |cluster: &Cluster| direction.dot(&(&cluster.covariance * &direction)).sqrt();
    Valley {
        depth,
        significance,
        separation: (spread(a) + spread(b)).recip(),
        overlap: least.max(0.0) / 2.0,
    }
}
