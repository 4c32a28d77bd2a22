//! Partitioning methods: each row goes to one of k clusters, each with a centre.

pub mod kmeans;

pub use kmeans::{Init, KMeans, KMeansMetric, KMeansModel};
