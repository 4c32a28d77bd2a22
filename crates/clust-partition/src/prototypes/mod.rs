//! k-modes and k-prototypes: k-means for tables with categories.
//!
//! A cluster's prototype has the commonest category of each categorical column and
//! the mean of each numeric one. A row's cost is its squared distance to the
//! prototype over the numbers, plus gamma for each category that differs. k-modes
//! takes every column as categories, with gamma 1.
//!
//! A gap is left out: it adds nothing to a cost and has no part in a prototype.
//! A category that the fit has not seen matches nothing, and a row of only gaps is noise.
//!
//! ```
//! use clust_core::table::Table;
//! use clust_partition::KPrototypes;
//!
//! let table = Table::builder()
//!     .numbers("age", [20.0, 22.0, 60.0, 62.0])
//!     .categories("plan", [Some("basic"), None, Some("plus"), Some("plus")])
//!     .build()?;
//! let model = KPrototypes::new(2).fit(&table)?;
//! assert_eq!(model.cost(), 4.0);
//! assert_eq!(model.prototype(model.labels()[0] as usize), [21.0, 0.0]);
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! For n rows of p columns: O(n k p) time a sweep, and memory for k counts of each category.
//!
//! # References
//! Huang (1998), "Extensions to the k-Means Algorithm for Clustering Large Data Sets with
//! Categorical Values". Cao, Liang and Bai (2009), "A new initialization method for
//! categorical data clustering".

mod centres;
mod fit;
mod model;
mod params;
mod starts;
mod tally;

pub use model::PrototypeModel;
pub use params::{KModes, KPrototypes, PrototypeInit};
