//! Hierarchical clustering: [`Agnes`] merges from below, [`Diana`] splits from above, and
//! [`Genie`] merges along the spanning tree while keeping sizes even.
//!
//! Each takes any source of dissimilarities. `tree` gives the [`Dendrogram`] alone, and
//! `fit` a [`Hierarchy`], which also has labels, predicts and saves.
//!
//! ```
//! use clust_core::Points;
//! use clust_hier::{Agnes, Linkage};
//!
//! let points = Points::new(&[0.0, 1.0, 3.0, 7.0, 12.0, 20.0], 1)?;
//! let model = Agnes::new(Linkage::Average).k(2).fit(points)?;
//! assert_eq!(model.labels(), [0, 0, 0, 0, 0, 1]);
//! assert_eq!(model.cut(3)?, [0, 0, 0, 1, 1, 2]);
//! # Ok::<(), clust_core::Error>(())
//! ```

mod agnes;
mod diana;
mod genie;
mod model;

pub use agnes::{Agnes, Linkage};
pub use clust_core::hierarchy::{Dendrogram, Merge};
pub use diana::Diana;
pub use genie::Genie;
pub use model::Hierarchy;
