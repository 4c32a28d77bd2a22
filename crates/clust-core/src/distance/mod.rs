//! Metrics and sources of dissimilarities.
