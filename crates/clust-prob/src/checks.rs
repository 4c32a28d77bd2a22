//! Checks that fuzzy c-means and mixtures share.

use clust_core::kernel::Rows;
use clust_core::{AnyPoints, Control, Error, Points};

/// `k` clusters can be made from these rows, whose squares do not vanish.
pub(crate) fn rows(points: AnyPoints<'_>, k: usize, control: &Control) -> Result<(), Error> {
    if k > points.n_rows() {
        return Err(Error::TooFewRows { k, n_rows: points.n_rows() });
    }
    Rows::new(points, control).check_magnitude()
}

pub(crate) fn at_least_one(name: &'static str, count: usize) -> Result<(), Error> {
    if count == 0 { Err(Error::parameter(name, count, "at least 1")) } else { Ok(()) }
}

pub(crate) fn not_negative(name: &'static str, value: f64) -> Result<(), Error> {
    match (0.0..f64::INFINITY).contains(&value) {
        true => Ok(()),
        false => Err(Error::parameter(name, value, "finite and at least 0")),
    }
}

/// `values` are `k` rows of `n_columns` finite numbers.
pub(crate) fn centres(
    name: &'static str,
    values: &[f64],
    k: usize,
    n_columns: usize,
) -> Result<(), Error> {
    let faulty = |error: Error| {
        Error::parameter(name, format!("faulty ({error})"), format!("{k} finite rows"))
    };
    Error::check_count("values", k.saturating_mul(n_columns), values.len()).map_err(faulty)?;
    Points::new(values, n_columns).map(drop).map_err(faulty)
}

/// New rows have the model's length.
pub(crate) fn columns(expected: usize, points: AnyPoints<'_>) -> Result<(), Error> {
    Error::check_count("columns, as in the model", expected, points.n_columns())
}
