//! Indices that say whether a clustering is any good.
//!
//! [`External`] indices compare labels with known classes, through a [`Contingency`] table.
//! [`Internal`] ones judge labels by the data alone, through a [`Scorer`].
//! The most used have a function of their own.
//!
//! ```
//! use clust_core::Points;
//!
//! let points = Points::new(&[0.0, 1.0, 10.0, 11.0], 1)?;
//! assert!(clust_metrics::silhouette(points, &[0, 0, 1, 1])? > 0.89);
//! assert_eq!(clust_metrics::ari(&[7, 7, 3, 3], &[0, 0, 1, 1])?, 1.0);
//! # Ok::<(), clust_core::Error>(())
//! ```

mod external;
mod hopkins;
mod index;
mod internal;
mod labels;

pub use external::{Average, Contingency, External, PairCounts, ari};
pub use hopkins::Hopkins;
pub use index::Direction;
pub use internal::{Internal, Scorer, fuzzy_xie_beni, silhouette, sse};
pub use labels::{Noise, noise_share};
