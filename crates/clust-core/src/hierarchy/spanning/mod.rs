//! The exact minimum spanning tree.
//!
//! Points are joined by Borůvka's rounds, started from each row's nearest neighbours and
//! finished on the box tree, with the kernel as a filter in many columns. Any other source
//! goes through Prim's algorithm. Both take linear memory. Where weights tie, any of the
//! minimal trees may come out, but the same one on every machine.
//!
//! # Reference
//! March, Ram and Gray (2010), "Fast Euclidean Minimum Spanning Tree: Algorithm,
//! Analysis, and Applications", KDD-10, 603-612.

mod boruvka;
mod foreign;
mod prim;

use super::Dendrogram;
use crate::distance::{Dissimilarity, Source};
use crate::{Control, Error, MAX_ROWS, parallel};

/// A link between two rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// The lower row.
    pub a: u32,
    /// The higher row.
    pub b: u32,
    /// Their dissimilarity, which is finite and not negative.
    pub weight: f64,
}

impl Edge {
    /// An edge between two rows, in either order.
    pub fn new(a: usize, b: usize, weight: f64) -> Self {
        Self { a: a.min(b) as u32, b: a.max(b) as u32, weight: weight.abs() }
    }
}

/// The n - 1 edges of least total weight that connect n rows.
#[derive(Clone, Debug, PartialEq)]
pub struct SpanningTree {
    edges: Vec<Edge>,
    core_distances: Vec<f64>,
}

impl SpanningTree {
    /// The tree whose weights are the dissimilarities.
    pub fn new<'a>(source: impl Into<Source<'a>>, control: &Control) -> Result<Self, Error> {
        Self::build(&*source.into(), 1, control)
    }

    /// The tree whose weights are the greatest of two rows' dissimilarity and core distances.
    ///
    /// A row's core distance is that of its `min_samples`-th nearest row, counting itself.
    pub fn mutual_reachability<'a>(
        source: impl Into<Source<'a>>,
        min_samples: usize,
        control: &Control,
    ) -> Result<Self, Error> {
        Self::build(&*source.into(), min_samples, control)
    }

    /// The edges by rising weight, and by their rows among equals.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Each row's core distance; all are 0 in a plain tree.
    pub fn core_distances(&self) -> &[f64] {
        &self.core_distances
    }

    /// The edges and the core distances.
    pub fn into_parts(self) -> (Vec<Edge>, Vec<f64>) {
        (self.edges, self.core_distances)
    }

    /// The dendrogram that takes the edges in order.
    pub fn single_linkage(&self) -> Dendrogram {
        Dendrogram::from_edges(&self.edges)
    }

    fn build(
        source: &dyn Dissimilarity,
        min_samples: usize,
        control: &Control,
    ) -> Result<Self, Error> {
        source.check_square()?;
        let n_rows = source.n_rows();
        if n_rows > MAX_ROWS {
            return Err(Error::parameter("the number of rows", n_rows, "below 2^31"));
        }
        if !(1..=n_rows).contains(&min_samples) {
            let expected = format!("from 1 to the number of rows, {n_rows}");
            return Err(Error::parameter("min_samples", min_samples, expected));
        }
        parallel::enter(n_rows.saturating_mul(n_rows), || {
            let mut tree = match source.as_points().filter(|points| boruvka::suits(points)) {
                Some(points) => boruvka::span(points, min_samples, control)?,
                None => prim::span(source, min_samples, control)?,
            };
            parallel::sort_by_key(&mut tree.edges, |edge| {
                u128::from(edge.weight.to_bits()) << 64
                    | u128::from(edge.a) << 32
                    | u128::from(edge.b)
            });
            Ok(tree)
        })
    }
}
