//! Fuzzy c-means: every row belongs to every cluster, to a degree.
//!
//! A centre is the mean of the rows, weighted by their memberships to the power m. A row's
//! memberships go as its squared distances to the power -1/(m - 1), and sum to 1; a row that
//! lies on centres is shared equally among those. Near m = 1 this is k-means. Use it for
//! overlapping, round clusters in few columns; in many, choose an m well below 2.
//!
//! ```
//! use clust_core::{Control, Points};
//! use clust_prob::FuzzyCMeans;
//!
//! let points = Points::new(&[0.0, 0.0, 5.0, 5.0], 1)?;
//! let model = FuzzyCMeans::new(2).fit(points)?;
//! assert_eq!(model.memberships(Points::new(&[2.5], 1)?, &Control::new())?, [0.5, 0.5]);
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! For n rows of d columns: O(n k d) time an iteration. Memberships are computed on request,
//! so a fit needs no n × k matrix.
//!
//! # Reference
//! Bezdek (1981), "Pattern Recognition with Fuzzy Objective Function Algorithms".

mod iteration;
mod model;
mod params;

pub use iteration::FuzzyIteration;
pub use model::FuzzyModel;
pub use params::{FuzzyCMeans, FuzzyInit};
