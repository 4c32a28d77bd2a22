//! Mini-batch k-means: centres that follow small random batches of rows.
//!
//! Each centre is the running mean of the rows that it has been given. Use it
//! when [k-means](crate::kmeans) takes too long or rows arrive in pieces; its
//! SSE is usually a few percent higher.
//!
//! The start is a k-means fit on a sample. A centre that is rarely nearest moves
//! to a random row, unless it stands for a small group far from all other centres.
//!
//! ```
//! use clust_core::Points;
//! use clust_partition::MiniBatch;
//!
//! let method = MiniBatch::new(2);
//! let first = method.partial_fit(None, Points::new(&[0.0, 10.0], 1)?)?;
//! let second = method.partial_fit(Some(&first), Points::new(&[2.0, 14.0], 1)?)?;
//! assert_eq!(second.centres().iter().sum::<f64>(), 1.0 + 12.0);
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! O(b k d) time for a batch of b rows in d columns, then O(n k d) to label n rows.
//!
//! # Reference
//! Sculley (2010), "Web-Scale K-Means Clustering", WWW '10, 1177-1178.

mod fit;
mod learner;
mod model;
mod params;

pub use model::MiniBatchModel;
pub use params::MiniBatch;
