//! HDBSCAN: the clusters that last longest as DBSCAN's radius shrinks.
//!
//! Single linkage is built on *mutual reachability*, the greatest of two rows' distance and
//! their core distances. Going down it, with lambda the inverse of the height, a cluster
//! splits where at least two parts have `min_cluster_size` rows, and otherwise just sheds
//! rows. Edges of equal weight are cut together, so the order of the rows does not matter.
//!
//! # Cost
//! That of the [spanning tree](clust_core::hierarchy::SpanningTree): about n log n in few
//! columns, and otherwise n². Memory is n times `min_samples`.
//!
//! # References
//! Campello, Moulavi, Zimek and Sander (2015), "Hierarchical Density Estimates for Data
//! Clustering, Visualization, and Outlier Detection", ACM TKDD 10(1), 5.
//! Malzer and Baum (2020), "A Hybrid Approach To Hierarchical Density-based Cluster
//! Selection", IEEE MFI 2020, 223-228.

mod condense;
mod model;
mod params;
mod select;

pub use condense::{CondensedCluster, CondensedTree};
pub use model::HdbscanModel;
pub use params::{Hdbscan, Selection};
pub use select::cut;
