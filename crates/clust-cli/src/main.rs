//! The `clust` command.

fn main() {}
