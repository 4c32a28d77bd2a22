//! Metrics and sources of dissimilarities.
//!
//! A method or index that needs only dissimilarities takes `impl Into<Source>`:
//! points (which are then Euclidean), or a reference to any [`Dissimilarity`].
//!
//! ```
//! use clust_core::Points;
//! use clust_core::distance::{Dissimilarity, Metric, PointDistances};
//!
//! let points = Points::new(&[0.0, 0.0, 3.0, 4.0], 2)?;
//! let distances = PointDistances::new(points, Metric::Manhattan)?;
//! assert_eq!(distances.get(0, 1)?, 7.0);
//! # Ok::<(), clust_core::Error>(())
//! ```

mod function;
mod metric;
mod points;
mod precomputed;
mod selection;
pub(crate) mod tile;

use std::ops::{Deref, Range};

pub use function::FromFn;
pub use metric::Metric;
pub use points::PointDistances;
pub use precomputed::Precomputed;
pub(crate) use selection::fill_listed;

use crate::sparse::SparseDistances;
use crate::table::Gower;
use crate::{AnyPoints, Error, Points};

/// A matrix of dissimilarities from *rows* to *targets*, produced a block at a time.
///
/// For fitting and scoring the targets are the rows themselves, and the matrix is
/// symmetric with a zero diagonal. For predicting, the rows are new and the targets
/// are the training rows. Every value is finite and not negative.
pub trait Dissimilarity: Sync {
    /// The number of rows.
    fn n_rows(&self) -> usize;

    /// The number of targets.
    fn n_targets(&self) -> usize {
        self.n_rows()
    }

    /// Writes the dissimilarity of `rows[i]` to the j-th of `targets` at
    /// `block[i * targets.len() + j]`, on the calling thread.
    ///
    /// A pair that has none is an [`Error::Pair`]. May panic if an index is out of
    /// range or `block` is not `rows.len() * targets.len()` long.
    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error>;

    /// One dissimilarity. For many, [`fill`](Self::fill) is far faster.
    fn get(&self, row: usize, target: usize) -> Result<f64, Error> {
        let mut value = [0.0];
        self.fill(&[row], target..target + 1, &mut value)?;
        Ok(value[0])
    }

    /// The square source of the given rows among themselves, in the given order.
    ///
    /// The default asks for each run of consecutive targets apart. A source that
    /// computes many targets at once should copy the rows instead.
    fn select(&self, rows: &[usize]) -> Box<dyn Dissimilarity + '_> {
        Box::new(selection::Selection::new(self, rows))
    }

    /// This source as points under a metric, if it is, so that faster ways can be taken.
    fn as_points(&self) -> Option<&PointDistances<'_>> {
        None
    }

    /// This source as sparse rows among themselves, if it is.
    fn as_sparse(&self) -> Option<&SparseDistances<'_>> {
        None
    }

    /// This source as a table's rows, if it is, so that a model can keep some of them.
    fn as_gower(&self) -> Option<&Gower> {
        None
    }

    /// Whether the values are only looked up, so that a [selection](Self::select) saves nothing.
    fn is_stored(&self) -> bool {
        false
    }

    /// Fails unless there are rows, and as many targets.
    fn check_square(&self) -> Result<(), Error> {
        if self.n_rows() == 0 {
            return Err(Error::Empty);
        }
        Error::check_count("distances in each row, one per row", self.n_rows(), self.n_targets())
    }
}

/// Any source of dissimilarities, so that a function which takes one is compiled once.
pub struct Source<'a>(Held<'a>);

enum Held<'a> {
    Owned(Box<dyn Dissimilarity + 'a>),
    Borrowed(&'a dyn Dissimilarity),
}

impl<'a> Source<'a> {
    /// Takes over a source, where [`From`] borrows one.
    pub fn owning(source: impl Dissimilarity + 'a) -> Self {
        Self(Held::Owned(Box::new(source)))
    }
}

impl<'a> Deref for Source<'a> {
    type Target = dyn Dissimilarity + 'a;

    fn deref(&self) -> &Self::Target {
        match &self.0 {
            Held::Owned(source) => &**source,
            Held::Borrowed(source) => *source,
        }
    }
}

impl<'a> From<AnyPoints<'a>> for Source<'a> {
    fn from(points: AnyPoints<'a>) -> Self {
        Self::owning(PointDistances::euclidean(points))
    }
}

impl<'a, T> From<Points<'a, T>> for Source<'a> {
    fn from(points: Points<'a, T>) -> Self {
        AnyPoints::from(points).into()
    }
}

impl<'a, D: Dissimilarity> From<&'a D> for Source<'a> {
    fn from(source: &'a D) -> Self {
        Self(Held::Borrowed(source))
    }
}

impl<'a, 'b: 'a> From<&'a (dyn Dissimilarity + 'b)> for Source<'a> {
    fn from(source: &'a (dyn Dissimilarity + 'b)) -> Self {
        Self(Held::Borrowed(source))
    }
}

/// Passes a `value` that can be a dissimilarity, and names the rows of one that cannot.
fn checked(value: f64, row: usize, other: usize) -> Result<f64, Error> {
    if (0.0..=crate::MAX_MAGNITUDE).contains(&value) {
        return Ok(value);
    }
    let problem = format!("are at distance {value:?}; distances go from 0 to 1e100");
    Err(Error::Pair { row, other, problem })
}
