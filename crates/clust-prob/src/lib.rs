//! Soft and conceptual clustering: memberships, probabilities, and trees of concepts.

pub mod blocks;
pub mod cobweb;
pub mod fuzzy;
pub mod mixture;

mod checks;

pub use cobweb::{Cobweb, CobwebModel};
pub use fuzzy::{FuzzyCMeans, FuzzyInit, FuzzyModel};
pub use mixture::{Covariance, GaussianMixture, MixtureInit, MixtureModel};
