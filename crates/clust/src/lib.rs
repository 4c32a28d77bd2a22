//! Cluster analysis.
