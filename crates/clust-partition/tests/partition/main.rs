//! Partitioning methods against their definitions, their oracles and their pitfalls.

mod kmeans;
