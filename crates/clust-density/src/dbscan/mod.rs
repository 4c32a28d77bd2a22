//! DBSCAN: clusters as connected dense regions.
//!
//! A row is *core* if rows of total weight `min_samples`, itself included, lie within `eps`
//! of it. Core rows that close share a cluster, and clusters are numbered by their lowest
//! core row. Any other row is a *border* row of the lowest cluster with a core row within
//! `eps`, or else noise (-1). If density varies between clusters, prefer HDBSCAN.
//!
//! # Cost
//! About n log n in few columns, whatever `eps` is, and at worst one look at each pair.
//! Memory is linear: no list of neighbours is kept.
//!
//! # Reference
//! Ester, Kriegel, Sander and Xu (1996), "A Density-Based Algorithm for Discovering
//! Clusters in Large Spatial Databases with Noise", KDD-96, 226-231.

pub mod cells;

mod eps;
mod expand;
mod graph;
mod model;
mod params;
mod sets;

pub use eps::{EpsChoice, EpsTrial};
pub(crate) use expand::components;
pub use model::{DbscanModel, Role};
pub use params::Dbscan;
