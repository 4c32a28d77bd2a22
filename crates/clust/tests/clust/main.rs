//! The facade, as a user of the `clust` crate sees it.

mod auto;
mod blocks;
mod choose_k;
mod compare;
mod conformance;
