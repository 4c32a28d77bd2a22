//! k-medoids: the k rows that leave the least sum of dissimilarities.
//!
//! Each row belongs to its nearest medoid, the first among equals, and a medoid
//! to its own cluster. Use it where a mean makes no sense, as in a mixed table,
//! or where outliers would pull one away.
//!
//! ```
//! use clust_core::Points;
//! use clust_partition::KMedoids;
//!
//! let model = KMedoids::new(2).fit(Points::new(&[0.0, 1.0, 3.0, 20.0, 21.0, 25.0], 1)?)?;
//! assert_eq!(model.cost(), 8.0);
//! assert!(model.medoids().contains(&1) && model.medoids().contains(&4));
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! For n rows: n² dissimilarities a pass and O(n k) memory. FasterPAM takes a few
//! passes in all, and PAM one for each swap. Dissimilarities that are costly to
//! compute are stored, if there is room. A [sample](KMedoids::sample) makes the time linear in n.
//!
//! # References
//! Kaufman and Rousseeuw (1990), "Finding Groups in Data", chapters 2 and 3. Schubert and
//! Rousseeuw (2021), "Fast and eager k-medoids clustering". Park and Jun (2009), "A simple
//! and fast algorithm for K-medoids clustering". The SD start is reconstructed from the
//! abstract of Xie and Gao (2015).

mod alternate;
mod fit;
mod model;
mod params;
mod problem;
mod starts;
mod swap;

pub use model::KMedoidsModel;
pub use params::{KMedoids, MedoidAlgorithm, MedoidInit};
