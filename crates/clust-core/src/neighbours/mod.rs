//! Exact neighbour search.
//!
//! [`nearest`] and [`within`] answer for every row of a source at once, and
//! [`PointIndex`] for one point at a time. Each picks its own way:
//!
//! | Input | Way |
//! |---|---|
//! | points in few columns | a tree of bounding boxes, searched by 32 rows at once |
//! | points in many columns, Euclidean or angular | that tree, with the [kernel](crate::kernel) as a filter |
//! | one point in 2 to 4 columns, Euclidean or angular | kiddo's k-d tree |
//! | any other source, or very few rows | blocks of all pairs |
//!
//! [`ClosePairs`] and [`Remaining`] serve methods that need only some of the neighbours.
//!
//! Every way gives the result of plain `f64` differences. Euclidean distances are
//! compared while still squared, and ties go to the lowest index.
//!
//! ```
//! use clust_core::{Control, Points, neighbours};
//!
//! let points = Points::new(&[0.0, 1.0, 3.0, 7.0], 1)?;
//! assert_eq!(neighbours::nearest(points, 3, &Control::new())?.distances(3), [0.0, 4.0, 6.0]);
//! let counts = neighbours::within(points, 2.0, &Control::new(), |_, found| found.len())?;
//! assert_eq!(counts, [2, 3, 2, 1]);
//! # Ok::<(), clust_core::Error>(())
//! ```

mod batch;
mod collect;
mod filter;
mod index;
mod lists;
mod order;
mod pairs;
mod remaining;
mod scan;
mod search;
mod space;
mod tiles;
mod tree;

pub use index::PointIndex;
pub use lists::{Neighbour, NeighbourLists};
pub use pairs::{ClosePairs, PairVisitor};
pub use remaining::Remaining;
pub use tiles::Tile;

pub(crate) use collect::Goal;
pub(crate) use filter::Filter;
pub(crate) use search::{FILTERED_LEAF, PAIR_COST, Query, Search};
pub(crate) use space::Space;
pub(crate) use tree::BoxTree;

use batch::Batch;
use scan::Scan;

use crate::distance::{Dissimilarity, Source};
use crate::{Control, Error};

/// The `k` nearest targets of every row.
///
/// When the targets are the rows, a row counts itself, at distance 0.
pub fn nearest<'a>(
    source: impl Into<Source<'a>>,
    k: usize,
    control: &Control,
) -> Result<NeighbourLists, Error> {
    Ok(find_nearest(&*source.into(), k, control)?.0)
}

/// Calls `visit(row, found)` with all targets at most `radius` from each row, and returns
/// the results in row order.
///
/// `visit` runs on many threads. `found` is in no useful order, though the same on every
/// run. Only a few rows' neighbours are held at once, so memory is linear for any radius.
pub fn within<'a, R: Send>(
    source: impl Into<Source<'a>>,
    radius: f64,
    control: &Control,
    visit: impl Fn(usize, &[Neighbour]) -> R + Sync,
) -> Result<Vec<R>, Error> {
    let source = source.into();
    check_radius(radius)?;
    match Batch::new(&*source, control)? {
        Some(batch) => batch.within(radius, &visit),
        None => Scan::new(&*source, control).within(radius, &visit),
    }
}

/// What is done with the targets found for a row.
type Visit<'a, R> = &'a (dyn Fn(usize, &[Neighbour]) -> R + Sync);

/// The lists, and the tree of the targets if one was built.
fn find_nearest(
    source: &dyn Dissimilarity,
    k: usize,
    control: &Control,
) -> Result<(NeighbourLists, Option<BoxTree>), Error> {
    check_k(k, source.n_targets())?;
    let mut lists = NeighbourLists::zeroed(source.n_rows(), k)?;
    let batch = Batch::new(source, control)?;
    match &batch {
        Some(batch) => batch.nearest(&mut lists)?,
        None => Scan::new(source, control).nearest(&mut lists)?,
    }
    Ok((lists, batch.map(Batch::into_tree)))
}

fn check_k(k: usize, n_targets: usize) -> Result<(), Error> {
    if (1..=n_targets).contains(&k) {
        return Ok(());
    }
    let expected = format!("from 1 to the number of rows, {n_targets}");
    Err(Error::parameter("the number of neighbours", k, expected))
}

fn check_radius(radius: f64) -> Result<(), Error> {
    if radius >= 0.0 { Ok(()) } else { Err(Error::parameter("the radius", radius, "0 or more")) }
}
