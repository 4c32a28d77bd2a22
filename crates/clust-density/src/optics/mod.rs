//! OPTICS: an order of the rows that shows the clusters at every radius as valleys.
//!
//! A row's *core distance* is that of its `min_samples`-th nearest row, counting itself.
//! The next row in the order is the one of least *reachability*, the lowest among equals:
//! the least, over the rows before it, of the greater of their core distance and their
//! distance to it. Clusters are then extracted by steepness (xi) or at a radius (eps),
//! as often as wanted, without ordering again.
//!
//! # Cost
//! About n log n in few columns, even without `max_eps`, and otherwise n². Memory is
//! n times `min_samples`.
//!
//! # References
//! Ankerst, Breunig, Kriegel and Sander (1999), "OPTICS: Ordering Points To Identify the
//! Clustering Structure", SIGMOD-99, 49-60.
//! Schubert and Gertz (2018), "Improving the Cluster Structure Extracted from OPTICS
//! Plots", LWDA-18, 318-329.

mod frontier;
mod model;
mod order;
mod params;
mod reachability;
mod xi;

pub use model::OpticsModel;
pub use params::Optics;
pub use reachability::Reachability;
