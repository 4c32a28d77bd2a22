//! Genie: single linkage that does not let the clusters' sizes grow too unequal.

use clust_core::distance::{Dissimilarity, Source};
use clust_core::hierarchy::{Edge, SpanningTree, UnionFind};
use clust_core::{Control, Error};
use serde::{Deserialize, Serialize};

use crate::model::{Cut, check_source, hierarchical};
use crate::{Dendrogram, Hierarchy};

/// Genie merges along the minimum spanning tree's lightest edges. While the Gini index of the
/// clusters' sizes is above a threshold, the edge must touch one of the smallest clusters.
///
/// It finds clusters of any shape, and outliers do not become clusters of their own. A merge's
/// height is the least weight among its edge and all later ones, so heights never fall.
///
/// # Cost
/// The spanning tree's: about O(n log n) time in few columns and O(n²) otherwise. O(n) memory.
///
/// # Reference
/// Gagolewski, Bartoszuk and Cena (2016), "Genie: A new, fast, and outlier-resistant
/// hierarchical clustering algorithm", Information Sciences 363, 8-23.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Genie {
    k: usize,
    height: Option<f64>,
    gini_threshold: f64,
}

impl Default for Genie {
    fn default() -> Self {
        Self::new(2)
    }
}

hierarchical!(Genie);

impl Genie {
    /// The default settings, cut into `k` clusters.
    pub fn new(k: usize) -> Self {
        Self { k, height: None, gini_threshold: 0.3 }
    }

    /// How unequal the sizes may be, from 0 to 1; 0.3 by default. 1 is single linkage.
    #[must_use]
    pub fn gini_threshold(self, gini_threshold: f64) -> Self {
        Self { gini_threshold, ..self }
    }

    fn build_and_cut(
        &self,
        source: &dyn Dissimilarity,
        cut: Cut,
        control: &Control,
    ) -> Result<Hierarchy, Error> {
        cut.apply(source, self.build(source, control)?)
    }

    fn build(&self, source: &dyn Dissimilarity, control: &Control) -> Result<Dendrogram, Error> {
        if !(0.0..=1.0).contains(&self.gini_threshold) {
            return Err(Error::parameter("gini_threshold", self.gini_threshold, "from 0 to 1"));
        }
        check_source(source, control)?;
        let edges = SpanningTree::new(source, control)?.into_parts().0;
        let mut order = reorder(edges, self.gini_threshold, control)?;
        let mut least = f64::INFINITY;
        for edge in order.iter_mut().rev() {
            least = least.min(edge.weight);
            edge.weight = least;
        }
        Ok(Dendrogram::from_edges(&order))
    }
}

/// The ascending `edges` in the order of their merges.
fn reorder(mut edges: Vec<Edge>, threshold: f64, control: &Control) -> Result<Vec<Edge>, Error> {
    const USED: f64 = -1.0;
    let n_rows = edges.len() + 1;
    let (mut sets, mut order) = (UnionFind::new(n_rows), Vec::with_capacity(edges.len()));
    let mut sizes = Sizes { sizes: vec![1], counts: vec![n_rows as i64], differences: 0 };
    // Sizes only grow, so an edge that misses the smallest clusters does until they are gone.
    let (mut lightest, mut next_small, mut smallest) = (0, 0, 1);
    for n_clusters in (2..=n_rows).rev() {
        if n_clusters % 4096 == 0 {
            control.report("merging", n_rows - n_clusters, n_rows - 1)?;
        }
        if sizes.sizes[0] as usize != smallest {
            edges.retain(|edge| edge.weight != USED);
            (lightest, next_small, smallest) = (0, 0, sizes.sizes[0] as usize);
        }
        let gini = sizes.differences as f64 / ((n_clusters - 1) as f64 * n_rows as f64);
        let is_free = gini <= threshold;
        let cursor = if is_free { &mut lightest } else { &mut next_small };
        let (edge, pair) = loop {
            let edge = &mut edges[*cursor];
            *cursor += 1;
            if edge.weight != USED {
                let pair = [edge.a, edge.b].map(|row| sets.size(row as usize));
                if is_free || pair.contains(&smallest) {
                    break (edge, pair);
                }
            }
        };
        order.push(*edge);
        edge.weight = USED;
        sets.union(edge.a as usize, edge.b as usize);
        sizes.merge(pair[0] as i64, pair[1] as i64);
    }
    Ok(order)
}

/// The distinct sizes of clusters, ascending, of which there are at most the root of 2n.
struct Sizes {
    sizes: Vec<i64>,
    counts: Vec<i64>,
    /// The sum of the differences in size over all pairs of clusters.
    differences: i64,
}

impl Sizes {
    fn merge(&mut self, a: i64, b: i64) {
        self.count(a, -1);
        self.count(b, -1);
        let change = |(size, count): (&i64, &i64)| {
            count * ((size - a - b).abs() - (size - a).abs() - (size - b).abs())
        };
        self.differences +=
            self.sizes.iter().zip(&self.counts).map(change).sum::<i64>() - (a - b).abs();
        self.count(a + b, 1);
    }

    fn count(&mut self, size: i64, change: i64) {
        match self.sizes.binary_search(&size) {
            Ok(at) if self.counts[at] + change == 0 => {
                self.sizes.remove(at);
                self.counts.remove(at);
            }
            Ok(at) => self.counts[at] += change,
            Err(at) => {
                self.sizes.insert(at, size);
                self.counts.insert(at, change);
            }
        }
    }
}
