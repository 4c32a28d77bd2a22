//! Clusters as dense regions, of any shape, with the rest left as noise.
//!
//! | Method | Use it for |
//! |---|---|
//! | [`Dbscan`] | clusters of similar density |
//! | [`Hdbscan`] | clusters of differing density, with no radius to choose |
//! | [`Optics`] | seeing the structure at every radius at once |
//! | [`Denclue`] | the peaks of a smooth density, in few columns |
//! | [`Sting`] | very many rows in few columns, region queries and growing data |
//!
//! ```
//! use clust_core::Points;
//! use clust_density::Dbscan;
//!
//! let points = Points::new(&[0.0, 0.1, 0.2, 3.0, 3.3, 60.0], 1)?;
//! let model = Dbscan::new(0.5).min_samples(2).fit(points)?;
//! assert_eq!(model.labels(), [0, 0, 0, 1, 1, -1]);
//! assert_eq!(model.predict(Points::new(&[3.1, 9.0], 1)?)?, [1, -1]);
//! # Ok::<(), clust_core::Error>(())
//! ```

pub mod dbscan;
pub mod denclue;
pub mod hdbscan;
pub mod optics;
pub mod sting;

mod cache;
mod checks;
mod reach;

pub use dbscan::{Dbscan, DbscanModel};
pub use denclue::{Denclue, DenclueModel};
pub use hdbscan::{Hdbscan, HdbscanModel};
pub use optics::{Optics, OpticsModel};
pub use sting::{Sting, StingModel};
