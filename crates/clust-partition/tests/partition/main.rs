//! Partitioning methods against their definitions, their oracles and their pitfalls.

mod isodata;
mod kmeans;
mod kmedoids;
mod minibatch;
mod prototypes;
mod sparse;
