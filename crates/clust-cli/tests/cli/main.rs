//! The `clust` command, run as a user runs it.

mod auto;
mod bad_input;
mod columns;
mod compare;
mod density;
mod distance;
mod hierarchy;
mod kmeans;
mod models;
mod output;
mod partition;
mod predict;
mod prob;
mod scores;
mod support;
