//! Choosing the number of clusters.
//!
//! A method is fitted for every k of a range. The elbow, the gap statistic and the
//! internal indices each pick a k, and their curves together recommend one.
//!
//! ```
//! use clust::{KMeans, Method, Points};
//!
//! let values: Vec<f64> = (0..60).map(|i| f64::from(i % 3 * 1000 + i)).collect();
//! let choice = clust::choose_k(&Method::from(KMeans::default()), Points::new(&values, 1)?)?;
//! assert_eq!(choice.k, 3);
//! # Ok::<(), clust::Error>(())
//! ```

mod candidate;
mod choice;
mod gap;
mod picks;
mod settings;
#[cfg(feature = "prob")]
mod soft;
mod traits;

pub(crate) use candidate::Candidate;
pub use choice::{Choice, Criterion};
pub use settings::ChooseK;
pub use traits::{Clusterer, Clustering, Index};

use crate::{Data, Error};

/// Tries `method` with 1 to 10 clusters. [`ChooseK`] has the settings.
pub fn choose_k<'a>(method: &dyn Clusterer, data: impl Into<Data<'a>>) -> Result<Choice, Error> {
    ChooseK::new().run(method, data)
}
