//! Iterations as mergeable statistics of blocks of rows, for threads or other machines.
//!
//! An iteration of a mixture or of fuzzy c-means is one pass over the rows and then one update.
//! A [`Step`] describes the pass, and serialises. Wherever a block of rows is, the step turns it
//! into [`Statistics`], whose size does not depend on the rows. Their sum drives the update.
//! A fit on one machine is this same loop, and so is `fit_blocks`, which also finds the start.
//!
//! ```
//! use clust_core::{Control, Points};
//! use clust_prob::GaussianMixture;
//!
//! let blocks = [Points::new(&[0.0, 1.0, 10.0], 1)?, Points::new(&[2.0, 11.0, 12.0], 1)?];
//! let mut iteration = GaussianMixture::new(2).iteration(&[0.0, 10.0], 1)?;
//! while let Some(step) = iteration.step() {
//!     let mut total = step.statistics(blocks[0], &Control::new())?;
//!     total.merge(&step.statistics(blocks[1], &Control::new())?)?;
//!     iteration.update(&total, &Control::new())?;
//! }
//! let model = iteration.finish()?;
//! assert!((model.means()[1] - 11.0).abs() < 1e-9);
//! # Ok::<(), clust_core::Error>(())
//! ```
//!
//! Sums are taken about the current centres, so a far origin costs no precision. If a centre
//! moves by over 100 times its cluster's spread, the next step repeats the pass about the new
//! one. How rows are cut into blocks changes only the rounding.

mod block;
mod distances;
mod holder;
mod moments;
mod shares;
mod statistics;
mod step;

pub(crate) use block::{Block, TILE, by_rows, map_blocks};
pub(crate) use distances::{scaled_distances, whitened_distances};
pub use holder::Engine;
pub(crate) use holder::Holder;
pub(crate) use shares::Shares;
pub use statistics::Statistics;
pub(crate) use statistics::{Moments, Shape};
pub use step::Step;
