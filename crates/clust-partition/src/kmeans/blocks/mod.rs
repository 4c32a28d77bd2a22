//! k-means on rows that are held in blocks, perhaps on other machines.
//!
//! [`KMeans::fit_blocks`](super::KMeans::fit_blocks) hands [`Step`]s to an [`Engine`], which has
//! each block compute its [`Statistics`] and merges them. Both serialise, and neither grows with
//! the rows. From given centres, the result is that of a fit on all rows together.
//!
//! The start is k-means|| (Bahmani, Moseley, Vattani, Kumar and Vassilvitskii, 2012): a few passes
//! draw rows that are far from those drawn so far, and ordinary k-means clusters what they stand
//! for. A row's chance depends on its number alone, so the blocks' sizes change nothing.

mod fit;
mod statistics;
mod step;

use clust_core::Error;
pub use fit::shape;
pub use statistics::{Statistics, foreign};
pub use step::{Memory, Step};

/// Gives a step's statistics, merged over all blocks.
pub type Engine<'a> = &'a (dyn Fn(&Step) -> Result<Statistics, Error> + Sync);
