//! STING: a hierarchy of grid cells with statistics, and clusters as regions of relevant cells.
//!
//! Every axis of the bounding box is halved `levels` times. Each occupied cell holds its
//! count and every column's mean, standard deviation, least and greatest value. A [`Query`]
//! goes down from the root, skipping the cells that cannot hold a relevant leaf, and joins
//! relevant leaves that share a face into regions. Rows elsewhere are noise.
//!
//! The original prunes by confidence intervals; here pruning is exact.
//!
//! # Cost
//! One pass over the rows. A query looks only at cells, and adding rows only at their own
//! cells. Memory is that of the occupied cells, plus one number for each row.
//!
//! # Reference
//! Wang, Yang and Muntz (1997), "STING: A Statistical Information Grid Approach to Spatial
//! Data Mining", VLDB-97, 186-195.

mod cells;
mod grid;
mod hierarchy;
mod model;
mod params;
mod query;

pub use hierarchy::Cell;
pub use model::StingModel;
pub use params::Sting;
pub use query::{Query, Regions};
