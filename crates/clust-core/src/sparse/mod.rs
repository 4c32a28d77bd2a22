//! Rows that are mostly zeros, such as the term weights of texts. They are never made dense.
//!
//! ```
//! use clust_core::distance::{Dissimilarity, Metric};
//! use clust_core::sparse::{SparseDistances, SparseRows};
//!
//! // The rows (3, 0, 0) and (0, 0, 4).
//! let rows = SparseRows::new(vec![0, 1, 2], vec![0, 2], vec![3.0, 4.0], 3)?;
//! assert_eq!(SparseDistances::new(&rows, Metric::Euclidean)?.get(0, 1)?, 5.0);
//! # Ok::<(), clust_core::Error>(())
//! ```

mod distances;
mod rows;

pub use distances::SparseDistances;
pub use rows::SparseRows;
