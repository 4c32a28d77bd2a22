//! Exact neighbour search.
