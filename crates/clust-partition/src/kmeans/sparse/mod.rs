//! k-means on sparse rows.
//!
//! Centres are stored column by column, so each of a row's values meets all
//! centres in a few vector operations. Columns that no row has are left out.
//!
//! The default start finds twice the clusters in a sample, and merges the spare ones away.

mod centres;
mod fit;
mod merge;
mod space;
mod transfer;

pub(super) use fit::Job;
pub(crate) use space::SparseSpace;
