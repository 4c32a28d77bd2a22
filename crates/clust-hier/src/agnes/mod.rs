//! AGNES: merging the two closest clusters, again and again.

mod centres;
mod linkage;
mod matrix;
mod queue;
mod triangle;
mod ward;

use clust_core::distance::{Dissimilarity, Metric, Source};
use clust_core::hierarchy::{CentreRule, Centroids, SpanningTree};
use clust_core::{AnyPoints, Control, Error, parallel};
pub use linkage::Linkage;
use serde::{Deserialize, Serialize};

use crate::model::{Cut, check_source, hierarchical};
use crate::{Dendrogram, Hierarchy};

/// Agglomerative nesting: every row starts as a cluster, and the closest two are merged until
/// one is left. The [`Linkage`] says what closest means.
///
/// By default it is Ward's for Euclidean points, and average for any other source.
///
/// # Cost
/// Single linkage on any source, and Ward, centroid and median on points, take O(n) memory;
/// their time is about O(n log n) in few columns and O(n²) otherwise. The rest take about
/// O(n²) time and up to 4n² bytes, and fail at once if that is not available.
///
/// # References
/// Kaufman and Rousseeuw (1990), "Finding Groups in Data", chapter 5. Müllner (2011),
/// "Modern hierarchical, agglomerative clustering algorithms", arXiv:1109.2378.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Agnes {
    k: usize,
    height: Option<f64>,
    linkage: Option<Linkage>,
}

impl Default for Agnes {
    fn default() -> Self {
        Self { k: 2, height: None, linkage: None }
    }
}

hierarchical!(Agnes);

impl Agnes {
    /// The given linkage, cut into two clusters.
    pub fn new(linkage: Linkage) -> Self {
        Self { linkage: Some(linkage), ..Self::default() }
    }

    fn linkage_for(&self, source: &dyn Dissimilarity) -> Linkage {
        let usual = if euclidean(source).is_some() { Linkage::Ward } else { Linkage::Average };
        self.linkage.unwrap_or(usual)
    }

    fn build_and_cut(
        &self,
        source: &dyn Dissimilarity,
        cut: Cut,
        control: &Control,
    ) -> Result<Hierarchy, Error> {
        let mut model = cut.apply(source, self.build(source, control)?)?;
        model.linkage = Some(self.linkage_for(source));
        Ok(model)
    }

    fn build(&self, source: &dyn Dissimilarity, control: &Control) -> Result<Dendrogram, Error> {
        check_source(source, control)?;
        let (linkage, n_rows) = (self.linkage_for(source), source.n_rows());
        if linkage == Linkage::Single || n_rows == 1 {
            return Ok(SpanningTree::new(source, control)?.single_linkage());
        }
        let merge_all = || match (linkage.rule(), source.as_points()) {
            (Some(rule), Some(measured)) => {
                let expected = || format!("euclidean for {linkage} linkage; average takes any");
                let misfit = || Error::parameter("the metric", measured.metric(), expected());
                let centroids =
                    Centroids::new(euclidean(source).ok_or_else(misfit)?, rule, control)?;
                match rule {
                    CentreRule::Ward => ward::merge_all(centroids, control),
                    _ => centres::merge_all(centroids, control),
                }
            }
            _ => matrix::merge_all(source, linkage, control),
        };
        let mut edges = parallel::enter(self.cost(n_rows, 1), merge_all)?;
        if linkage.rule().is_some() {
            edges.iter_mut().for_each(|edge| edge.weight = edge.weight.sqrt());
        }
        if linkage.is_monotone() {
            // A stable sort, so that a merge stays after those of the same height that it needs.
            edges.sort_by_key(|edge| edge.weight.to_bits());
        }
        Ok(Dendrogram::from_edges(&edges))
    }
}

fn euclidean(source: &dyn Dissimilarity) -> Option<AnyPoints<'_>> {
    let source = source.as_points()?;
    matches!(source.metric(), Metric::Euclidean | Metric::Minkowski(2.0)).then(|| source.points())
}
