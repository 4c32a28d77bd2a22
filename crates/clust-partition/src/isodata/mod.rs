//! ISODATA: k-means that discards small clusters, splits wide ones and merges close ones.
//!
//! Each round assigns the rows, discards clusters below the least size and moves
//! the centres to the means. It then splits or merges, in turns, steered towards
//! a target number of clusters. Use it when you know how wide a cluster may be
//! better than how many there are.
//!
//! ```
//! use clust_core::Points;
//! use clust_partition::{Init, Isodata};
//!
//! let method = Isodata::new(2).init(Init::Centres(vec![0.0])).max_sd(4.0).min_dist(2.0);
//! let model = method.fit(Points::new(&[0.0, 1.0, 3.0, 7.0, 12.0, 20.0], 1)?)?;
//! assert_eq!(model.centres(), [2.75, 16.0]);
//! assert_eq!(model.rounds()[0].split, [0]);
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! For n rows of d columns: O(n k d) time a round, and O(n) memory.
//!
//! # Reference
//! Tou and Gonzalez (1974), "Pattern Recognition Principles".

mod fit;
mod model;
mod params;
mod spread;

pub use model::{IsodataModel, Round};
pub use params::Isodata;
