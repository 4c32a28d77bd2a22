//! k-means, fuzzy c-means and mixtures on rows that another engine holds in blocks.
//!
//! [`Method::fit_blocks`] calls the engine with one [`Step`] after another. The engine takes the
//! step to every block, and merges the [`Statistics`] that come back. Both serialise, and neither
//! grows with the rows. A step may be run again, on any machine, so a lost worker costs only time.
//!
//! ```
//! use clust::blocks::{Memory, Step};
//! use clust::{Control, KMeans, Method, Points};
//!
//! let blocks = [Points::new(&[0.0, 1.0, 10.0], 1)?, Points::new(&[2.0, 11.0, 12.0], 1)?];
//! let control = Control::new();
//! let engine = |step: &Step| {
//!     let mut total = step.statistics(blocks[0], 0, &mut Memory::default(), &control)?;
//!     total.merge(&step.statistics(blocks[1], 3, &mut Memory::default(), &control)?)?;
//!     Ok(total)
//! };
//! let model = Method::from(KMeans::new(2)).fit_blocks(&engine, &control)?;
//! assert_eq!(model.cost(), Some(4.0));
//! # Ok::<(), clust::Error>(())
//! ```
//!
//! An engine passes over empty blocks. If it keeps each block's [`Memory`], k-means skips most of
//! its work. From a given start, how rows are cut into blocks changes only the rounding.
//!
//! DBSCAN is spread by `dbscan::cells`, and external indices by
//! [`Contingency::from_counts`](crate::metrics::Contingency::from_counts).

use clust_partition::kmeans::blocks as kmeans;
use clust_prob::blocks as soft;
pub use kmeans::Memory;
use serde::{Deserialize, Serialize};

use crate::{AnyPoints, Control, Error, Method, Model};

/// What to compute from every block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step(Either<kmeans::Step, soft::Step>);

/// A block's answer to a [`Step`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statistics(Either<kmeans::Statistics, soft::Statistics>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Either<K, S> {
    KMeans(K),
    Soft(S),
}

impl Step {
    /// The statistics of the block whose rows are numbered from `first_row`, with their weights.
    ///
    /// `memory` is new, or has only been used with this same block.
    pub fn statistics<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        first_row: usize,
        memory: &mut Memory,
        control: &Control,
    ) -> Result<Statistics, Error> {
        Ok(Statistics(match &self.0 {
            Either::KMeans(step) => {
                Either::KMeans(step.statistics(points.into(), first_row, memory, control)?)
            }
            Either::Soft(step) => {
                *memory = Memory::default();
                Either::Soft(step.statistics(points, control)?)
            }
        }))
    }
}

impl Statistics {
    /// Adds what the same step gave for other rows.
    pub fn merge(&mut self, other: &Self) -> Result<(), Error> {
        match (&mut self.0, &other.0) {
            (Either::KMeans(own), Either::KMeans(other)) => own.merge(other),
            (Either::Soft(own), Either::Soft(other)) => own.merge(other),
            _ => Err(kmeans::foreign()),
        }
    }
}

impl Method {
    /// Fits rows that are held [in blocks](self). The model has no labels; `predict` gives a block's.
    pub fn fit_blocks(
        &self,
        engine: &(dyn Fn(&Step) -> Result<Statistics, Error> + Sync),
        control: &Control,
    ) -> Result<Model, Error> {
        let engine = soft::Engine {
            kmeans: &|step| match engine(&Step(Either::KMeans(step.clone())))?.0 {
                Either::KMeans(statistics) => Ok(statistics),
                Either::Soft(_) => Err(kmeans::foreign()),
            },
            soft: &|step| match engine(&Step(Either::Soft(step.clone())))?.0 {
                Either::Soft(statistics) => Ok(statistics),
                Either::KMeans(_) => Err(kmeans::foreign()),
            },
        };
        match self {
            Self::KMeans(method) => method.fit_blocks(engine.kmeans, control).map(Model::from),
            Self::FuzzyCMeans(method) => method.fit_blocks(engine, control).map(Model::from),
            Self::GaussianMixture(method) => method.fit_blocks(engine, control).map(Model::from),
            _ => {
                let expected = "k-means, fuzzy c-means or a Gaussian mixture, for rows in blocks";
                Err(Error::parameter("the method", "another", expected))
            }
        }
    }
}
