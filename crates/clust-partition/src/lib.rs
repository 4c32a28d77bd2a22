//! Partitioning methods.
