//! DENCLUE: clusters as the hills of a kernel density.
//!
//! The density is a sum of Gaussians of one bandwidth h. Each row climbs it, by steps to the
//! kernel-weighted mean, and ends that are linked by gaps of at most h/2 are one *attractor*.
//! A row is noise if the density at its attractor is below a threshold. A cluster is one
//! attractor's rows or, for arbitrary shapes, those of attractors joined by a path above
//! the threshold.
//!
//! # Accuracy
//! Each row's kernel is taken to within 1e-8 of its peak, so a density is within
//! 1e-8 (h √(2π))⁻ᵖ of the exact one in p columns. Rows beyond 6.5 h may be left out, and
//! in up to three columns, crowded cells use a Taylor series with that bound.
//!
//! # Cost
//! Linear in n in up to three columns. In more, each step of each row visits the rows
//! within 6.5 h. Memory is linear.
//!
//! # References
//! Hinneburg and Keim (1998), "An Efficient Approach to Clustering in Large Multimedia
//! Databases with Noise", KDD-98, 58-65.
//! Hinneburg and Gabriel (2007), "DENCLUE 2.0: Fast Clustering Based on Kernel Density
//! Estimation", IDA 2007, 70-80.

mod climb;
mod field;
mod fit;
mod model;
mod params;
mod series;
mod units;

pub use model::{Attractor, DenclueModel};
pub use params::{Denclue, Shape};
