//! Partitioning methods: each row goes to one of k clusters, each with a centre.

#[macro_use]
mod macros;

pub mod isodata;
pub mod kmeans;
pub mod kmedoids;
pub mod minibatch;
pub mod prototypes;

mod checks;
mod draw;
mod reduce;
mod space;

pub use isodata::{Isodata, IsodataModel};
pub use kmeans::{Init, KMeans, KMeansMetric, KMeansModel};
pub use kmedoids::{KMedoids, KMedoidsModel, MedoidAlgorithm, MedoidInit};
pub use minibatch::{MiniBatch, MiniBatchModel};
pub use prototypes::{KModes, KPrototypes, PrototypeInit, PrototypeModel};
