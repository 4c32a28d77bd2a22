//! Checks of the settings that several methods have.

use clust_core::Error;

/// The most starts that can be asked for.
pub(crate) const MAX_STARTS: usize = 1_000_000;

pub(crate) fn positive(name: &'static str, count: usize) -> Result<(), Error> {
    if count == 0 { Err(Error::parameter(name, count, "at least 1")) } else { Ok(()) }
}

pub(crate) fn starts(name: &'static str, count: usize) -> Result<(), Error> {
    match count {
        1..=MAX_STARTS => Ok(()),
        _ => Err(Error::parameter(name, count, format!("from 1 to {MAX_STARTS}"))),
    }
}

pub(crate) fn clusters(k: usize, n_rows: usize) -> Result<(), Error> {
    positive("k", k)?;
    if k > n_rows { Err(Error::TooFewRows { k, n_rows }) } else { Ok(()) }
}

/// Infinity passes.
pub(crate) fn not_negative(name: &'static str, value: f64) -> Result<(), Error> {
    if value >= 0.0 { Ok(()) } else { Err(Error::parameter(name, value, "at least 0")) }
}
