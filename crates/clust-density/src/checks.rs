//! Checks and estimates that the methods share.

use clust_core::distance::Dissimilarity;
use clust_core::{AnyPoints, Error};

pub(crate) fn at_least(name: &'static str, value: usize, least: usize) -> Result<(), Error> {
    if value >= least {
        Ok(())
    } else {
        Err(Error::parameter(name, value, format!("at least {least}")))
    }
}

/// Infinity passes.
pub(crate) fn not_negative(name: &'static str, value: f64) -> Result<(), Error> {
    if value >= 0.0 { Ok(()) } else { Err(Error::parameter(name, value, "0 or more")) }
}

/// A row needs that many rows to have a core distance.
pub(crate) fn min_samples(value: usize, n_rows: usize) -> Result<(), Error> {
    at_least("min_samples", value, 1)?;
    if value <= n_rows {
        return Ok(());
    }
    let expected = format!("at most the number of rows (n_samples={n_rows})");
    Err(Error::parameter("min_samples", value, expected))
}

pub(crate) fn points_of<'a>(source: &'a dyn Dissimilarity) -> Option<AnyPoints<'a>> {
    source.as_points().map(|source| source.points())
}

/// Weights that were silently ignored would give a wrong result.
pub(crate) fn unweighted(points: Option<AnyPoints<'_>>, method: &str) -> Result<(), Error> {
    match points.and_then(|points| points.weights()) {
        Some(_) => {
            Err(Error::parameter("the input", "weighted", format!("unweighted for {method}")))
        }
        None => Ok(()),
    }
}

/// Roughly the simple operations in finding every row's neighbours.
pub(crate) fn search_cost(n_rows: usize, n_columns: usize) -> usize {
    n_rows.saturating_mul(n_rows.min(1024)).saturating_mul(n_columns + 4) / 8
}
