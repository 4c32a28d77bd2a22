//! COBWEB: a tree of concepts, grown one row at a time.
//!
//! A concept's G is the number of a row's attributes that one could guess from it: the sum of
//! its categories' squared probabilities, plus 1/(2 √π max(sd, acuity)) for each numeric column.
//! The category utility of K children is their mean G, weighted by size, less their parent's,
//! over K. At each concept on its way down, a row takes whichever has the highest utility, the
//! first among equals: join the best child, become a child, merge the two best children, or
//! split the best child and decide again. A leaf holds only equal rows.
//!
//! Use it for categories, mixed columns and gaps, when the clusters are to be read as concepts.
//! The tree depends on the order of the rows, so shuffle sorted data.
//!
//! Two cases are ours to define. A column counts only the rows that have a value in it, so a
//! gap says nothing. And where no choice has any utility, as among numbers closer than the
//! acuity, the row joins the smallest child, which keeps the tree shallow.
//!
//! ```
//! use clust_core::table::Table;
//! use clust_prob::Cobweb;
//!
//! let table = Table::builder()
//!     .categories("cover", ["fur", "fur", "feathers", "feathers"].map(Some))
//!     .categories("young", ["live", "live", "eggs", "eggs"].map(Some))
//!     .build()?;
//! let model = Cobweb::new().fit(&table)?;
//! assert_eq!((model.labels(), model.category_utility()), (&[0, 0, 1, 1][..], 0.5));
//! println!("{}", model.outline(2));
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! A row takes O(b h d) time, for d columns and a tree of height h with b children to a concept.
//! Usually b is a few and h grows as log n. A column with a value for nearly each row makes b
//! large, so leave out identifiers. The tree has up to 2n concepts. A fit uses one thread.
//!
//! # References
//! Fisher (1987), "Knowledge Acquisition via Incremental Conceptual Clustering". Gennari,
//! Langley and Fisher (1989), "Models of Incremental Concept Formation".

mod concept;
mod counts;
mod grow;
mod model;
mod params;
mod saved;
mod schema;

pub use concept::{Concept, Description};
pub use model::CobwebModel;
pub use params::Cobweb;
