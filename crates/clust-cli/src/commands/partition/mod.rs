//! The partitioning methods beside k-means.

pub mod isodata;
pub mod kmedoids;
pub mod minibatch;
pub mod prototypes;
