//! k-means: the k centres that leave the least sum of squared distances (SSE).
//!
//! Lloyd's iteration labels each row with its nearest centre, the lowest
//! among equals, and moves each centre to its rows' mean. Use it for compact
//! clusters of similar spread, in columns of comparable units.
//!
//! By default one greedy k-means++ start is refined by moving centres from
//! where they help least to where the error is highest. A stated number of
//! starts, or given centres, mean plain Lloyd. [Sparse rows](clust_core::sparse)
//! stay sparse, and their start is refined by moving one row at a time.
//!
//! ```
//! use clust_core::Points;
//! use clust_partition::KMeans;
//!
//! let points = Points::new(&[0.0, 1.0, 10.0, 11.0], 1)?;
//! let model = KMeans::new(2).fit(points)?;
//! assert_eq!(model.sse(), 1.0);
//! assert_eq!(model.predict(Points::new(&[9.0], 1)?)?[0], model.labels()[3]);
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! For n rows of d columns: O(n k d) time an iteration at worst, and O(n d) memory.
//!
//! # References
//! Lloyd (1982), "Least Squares Quantization in PCM". Arthur and Vassilvitskii
//! (2007), "k-means++: The Advantages of Careful Seeding". Dhillon and Modha
//! (2001), "Concept Decompositions for Large Sparse Text Data Using
//! Clustering". Hartigan (1975), "Clustering Algorithms". Fritzke (2020), "Breathing K-Means".

pub mod blocks;

mod coreset;
mod fit;
mod lloyd;
mod model;
mod params;
mod polish;
mod refine;
pub(crate) mod seeding;
pub(crate) mod sparse;

pub(crate) use fit::Run;
pub(crate) use lloyd::{Outcome, onto_sphere};
mod start;

pub use model::KMeansModel;
pub use params::{Init, KMeans, KMeansMetric};
