//! Cluster analysis: exact, fast methods and the indices to judge them.
//!
//! ```
//! use clust::{KMeans, Points};
//!
//! let values = [0.0, 0.0, 0.0, 1.0, 9.0, 9.0, 9.0, 10.0];
//! let model = KMeans::new(2).seed(7).fit(Points::new(&values, 2)?)?;
//! assert_eq!(model.labels()[0], model.labels()[1]);
//! assert_eq!(model.predict(Points::new(&[8.0, 8.0], 2)?)?, [model.labels()[2]]);
//! # Ok::<(), clust::Error>(())
//! ```
//!
//! Each method has its own settings and model. [`Method`] and [`Model`] hold
//! any of them, for programs that choose a method at run time.
//!
//! # Features
//! - `partition` (default): k-means, mini-batch, ISODATA, k-medoids, k-modes and k-prototypes.
//! - `density` (default): DBSCAN, OPTICS, HDBSCAN, DENCLUE and STING.
//! - `hier` (default): AGNES, DIANA and Genie.
//! - `prob` (default): fuzzy c-means, Gaussian mixtures and COBWEB.
//! - `auto` (default): the method, scaling and number of clusters chosen from the data.
//! - `ndarray`, `nalgebra`: borrow those libraries' matrices as [`Points`].

#![cfg_attr(
    not(any(feature = "partition", feature = "density", feature = "hier")),
    allow(unreachable_code, unused, reason = "with no family, no `Method` or `Model` can exist")
)]

#[cfg(feature = "auto")]
pub mod auto;
#[cfg(all(feature = "partition", feature = "prob"))]
pub mod blocks;
pub mod choose_k;
pub mod compare;

mod method;
mod model;
mod registry;
mod saved;

#[cfg(feature = "auto")]
pub use auto::{Auto, AutoModel};
pub use choose_k::{ChooseK, choose_k};
pub use clust_core::{
    AnyPoints, Control, Data, DataKind, Error, Exemplars, Float, NOISE, Points, Progress, Values,
    Warning, distance, generate, hierarchy, neighbours, sparse, table,
};
#[cfg(feature = "density")]
pub use clust_density::{
    Dbscan, DbscanModel, Denclue, DenclueModel, Hdbscan, HdbscanModel, Optics, OpticsModel, Sting,
    StingModel, dbscan, denclue, hdbscan, optics, sting,
};
#[cfg(feature = "hier")]
pub use clust_hier::{Agnes, Diana, Genie, Hierarchy, Linkage};
pub use clust_metrics as metrics;
#[cfg(feature = "partition")]
pub use clust_partition::{
    Init, Isodata, IsodataModel, KMeans, KMeansMetric, KMeansModel, KMedoids, KMedoidsModel,
    KModes, KPrototypes, MedoidAlgorithm, MedoidInit, MiniBatch, MiniBatchModel, PrototypeInit,
    PrototypeModel, isodata, kmeans, kmedoids, minibatch, prototypes,
};
#[cfg(feature = "prob")]
pub use clust_prob::{
    Cobweb, CobwebModel, Covariance, FuzzyCMeans, FuzzyInit, FuzzyModel, GaussianMixture,
    MixtureInit, MixtureModel, cobweb, fuzzy, mixture,
};
pub use registry::{Method, Model};
pub use saved::SavedModel;
