//! Spanning trees, dendrograms and exemplars against their definitions.

mod exemplars;
mod spanning;
