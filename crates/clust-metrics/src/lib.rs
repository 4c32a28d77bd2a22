//! Indices that say whether a clustering is any good.
