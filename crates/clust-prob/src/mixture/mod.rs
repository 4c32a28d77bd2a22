//! Gaussian mixtures: the rows as draws from k bell-shaped components.
//!
//! Expectation-maximisation (EM) starts from k-means' clusters. It shares each row among the
//! components by its probability under each, and refits each component to its shares, until the
//! mean log-likelihood settles. Use it for overlapping, elongated or unequal clusters, for
//! probabilities and densities, and to choose k by the BIC.
//!
//! ```
//! use clust_core::{Control, Points};
//! use clust_prob::GaussianMixture;
//!
//! let points = Points::new(&[0.0, 1.0, 2.0, 10.0, 11.0, 12.0], 1)?;
//! let model = GaussianMixture::new(2).fit(points)?;
//! let between = model.probabilities(Points::new(&[6.0], 1)?, &Control::new())?;
//! assert!((between[0] - 0.5).abs() < 1e-9);
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! # Cost
//! For n rows of d columns: O(n k d²) time an iteration with full or tied covariances, and
//! O(n k d) otherwise. Probabilities are computed on request, so a fit needs no n × k matrix.
//!
//! # References
//! Dempster, Laird and Rubin (1977), "Maximum Likelihood from Incomplete Data via the EM
//! Algorithm". Schwarz (1978), "Estimating the Dimension of a Model".

mod components;
mod fit;
mod iteration;
mod model;
mod params;

pub(crate) use components::Components;
pub use components::Covariance;
pub use iteration::MixtureIteration;
pub use model::{Likelihood, MixtureModel};
pub use params::{GaussianMixture, MixtureInit};
