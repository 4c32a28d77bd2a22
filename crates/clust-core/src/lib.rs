//! What every clust method stands on: checked points, distances, vector
//! kernels, neighbour search, and threads that never change a result.

pub mod distance;
pub mod generate;
pub mod hierarchy;
pub mod kernel;
pub mod memory;
pub mod neighbours;
pub mod parallel;
pub mod simd;
pub mod sparse;
pub mod table;

mod control;
#[cfg(any(feature = "nalgebra", feature = "ndarray"))]
mod convert;
mod data;
mod error;
mod exemplars;
mod points;
mod random;

pub use control::{Control, Progress};
pub use data::{Data, DataKind};
pub use error::{Error, Warning};
pub use exemplars::Exemplars;
pub use points::{AnyPoints, Float, MAX_MAGNITUDE, MAX_ROWS, Points, Values};
pub use random::Random;

/// The label of a row that belongs to no cluster.
pub const NOISE: i32 = -1;
