//! Clustering with no method and no k given.
//!
//! The columns suggest a few *views*: as given, standardised, on a sphere, or
//! reduced to the directions in which categories and numbers vary together. In
//! each, k-means, Gaussian mixtures and cuts of spanning trees propose
//! clusterings for many k. Each is measured, chiefly by the density valleys
//! between its clusters, and a small selector fitted on generated data picks
//! one. One cluster is a candidate too.
//!
//! ```
//! use clust::{Auto, Points};
//!
//! let ring = |step: u32, radius: f64| {
//!     let angle = f64::from(step) * 2.4;
//!     [radius * angle.cos(), radius * angle.sin()]
//! };
//! let values: Vec<f64> = (0..200).flat_map(|step| [ring(step, 1.0), ring(step, 3.0)]).flatten().collect();
//! let model = Auto::new().fit(Points::new(&values, 2)?)?;
//! assert_eq!(model.n_clusters(), 2);
//! assert!(model.labels().chunks(2).all(|pair| pair == &model.labels()[..2]));
//! # Ok::<(), clust::Error>(())
//! ```
//!
//! # Cost
//! The choice is made on at most 10,000 rows. The rest are sorted and labelled.

mod candidates;
mod choice;
mod evidence;
mod explain;
mod gaps;
mod landscape;
mod model;
mod params;
mod profile;
mod projection;
mod sample;
mod selector;
mod survey;
mod term;
mod view;

pub use candidates::Family;
pub use choice::Verdict;
pub use model::AutoModel;
pub use params::Auto;
pub use view::Outlook;
