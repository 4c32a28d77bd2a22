//! The Xie-Beni index of a fuzzy clustering.
//!
//! # Reference
//! Xie and Beni (1991), "A validity measure for fuzzy clustering", IEEE PAMI 13, 841-847.

use std::ops::Range;

use clust_core::distance::{Dissimilarity, Metric, PointDistances};
use clust_core::{AnyPoints, Control, Error, parallel};

use super::centroids::least_square;
use super::ratio;

/// The mean of squared membership times squared distance, over the least squared
/// distance between `centres`. Lower is better.
///
/// `memberships` has, row by row, one value from 0 to 1 for each centre.
pub fn fuzzy_xie_beni<'a>(
    points: impl Into<AnyPoints<'a>>,
    centres: impl Into<AnyPoints<'a>>,
    memberships: &[f64],
) -> Result<f64, Error> {
    xie_beni(&PointDistances::between(points, centres, Metric::SquaredEuclidean)?, memberships)
}

fn xie_beni(source: &PointDistances<'_>, memberships: &[f64]) -> Result<f64, Error> {
    let (n_rows, k) = (source.n_rows(), source.n_targets());
    Error::check_count("memberships, one for each row and centre", n_rows * k, memberships.len())?;
    if k < 2 {
        let reason = "there is one centre, and it needs at least two".into();
        return Err(Error::Undefined { what: "xie_beni", reason });
    }
    if let Some(at) = memberships.iter().position(|value| !(0.0..=1.0).contains(value)) {
        let problem = format!("has membership {:?}; memberships go from 0 to 1", memberships[at]);
        return Err(Error::Row { row: at / k, problem });
    }
    let sum_chunk = |rows: Range<usize>| {
        let memberships = &memberships[rows.start * k..rows.end * k];
        let mut squares = vec![0.0; memberships.len()];
        source.fill(&rows.collect::<Vec<_>>(), 0..k, &mut squares)?;
        Ok(memberships.iter().zip(squares).map(|(u, square)| u * u * square).sum::<f64>())
    };
    let chunks = parallel::ranges(n_rows, parallel::chunk_len(k * source.points().n_columns()));
    let error = parallel::map(chunks, sum_chunk).into_iter().sum::<Result<f64, Error>>()?;
    Ok(ratio(error, n_rows as f64 * least_square(source.targets(), &Control::new())?))
}
