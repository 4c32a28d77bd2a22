//! DBSCAN on rows that no one machine holds, with the labels of a fit on all of them.
//!
//! Space is cut into [`Cells`] of about equally many rows. A cell also gets a halo of the rows
//! within twice `eps`: then it knows for itself which of its rows' neighbours are core, and cells
//! need only [`merge`] the clusters that share a core row. Everything here serialises.
//!
//! ```
//! use clust_core::distance::Metric;
//! use clust_core::{Control, Points};
//! use clust_density::Dbscan;
//! use clust_density::dbscan::cells::{Cells, merge};
//!
//! let values: Vec<f64> = (0..40).map(|row| f64::from(row + row / 30 * 5)).collect();
//! let (points, control) = (Points::new(&values, 1)?.into(), Control::new());
//! let cells = Cells::new(&Dbscan::new(1.0).min_samples(3), Metric::Euclidean, points, 2)?;
//! // Each block of rows gives a piece for each cell; here there is one block.
//! let pieces = cells.route(points, 0)?;
//! let (left, left_rows) = cells.cluster(&pieces[..1], &control)?;
//! let (right, _) = cells.cluster(&pieces[1..], &control)?;
//! let numbers = merge(&[left, right]);
//! assert_eq!(numbers, [vec![0], vec![0, 1]]);
//! assert_eq!(left_rows.labels(&numbers[0])?, [0; 20]);
//! # Ok::<(), clust_core::Error>(())
//! ```

mod cluster;
mod split;

pub use cluster::{Members, Outline, merge};
pub use split::{Cells, Piece};
