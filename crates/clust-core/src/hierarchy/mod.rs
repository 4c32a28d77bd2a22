//! What hierarchical and density methods share: spanning trees, union-find and dendrograms.
//!
//! ```
//! use clust_core::hierarchy::SpanningTree;
//! use clust_core::{Control, Points};
//!
//! let tree = SpanningTree::new(Points::new(&[0.0, 1.0, 7.0], 1)?, &Control::new())?;
//! assert_eq!(tree.edges()[1].weight, 6.0);
//! assert_eq!(tree.single_linkage().cut(2)?, [0, 0, 1]);
//! # Ok::<(), clust_core::Error>(())
//! ```

mod centroids;
mod cophenetic;
mod dendrogram;
mod newick;
mod spanning;
mod union_find;

pub use centroids::{CentreRule, Centroids};
pub use dendrogram::{Dendrogram, Merge};
pub use spanning::{Edge, SpanningTree};
pub use union_find::UnionFind;
