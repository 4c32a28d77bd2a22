//! Tables of named, typed columns with gaps, and their way to points or dissimilarities.
//!
//! A [`Table`] is one row-major buffer of `f64`, so a numeric table is lent to
//! a method as [`Points`](crate::Points) with no copy. A [`Preparation`] learns
//! scalings and fill values from one table and repeats them on others.

mod builder;
mod column;
mod data;
mod gower;
mod identifier;
mod place;
mod preparation;
mod retype;
mod scaling;
mod shares;
mod statistics;

pub use builder::TableBuilder;
pub use column::{Column, ColumnType, find_name, yes_or_no};
pub use data::Table;
pub use gower::Gower;
pub(crate) use gower::GowerRows;
pub use place::{find_place, place_centres, wrapped_longitudes};
pub use preparation::{Preparation, Treatment};
pub use scaling::Scaling;
pub use statistics::Statistics;
