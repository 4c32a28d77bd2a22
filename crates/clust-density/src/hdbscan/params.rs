//! The settings of HDBSCAN, their defaults and their checks.

use clust_core::distance::{Dissimilarity, Source};
use clust_core::hierarchy::{Edge, SpanningTree};
use clust_core::{Control, Error, Exemplars};
use serde::{Deserialize, Serialize};

use super::{CondensedTree, HdbscanModel, select};
use crate::checks;

/// Which clusters of the condensed tree are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Selection {
    /// Those of the greatest total stability.
    #[default]
    #[serde(rename = "eom")]
    ExcessOfMass,
    /// The leaves, which are smaller and more even.
    #[serde(rename = "leaf")]
    Leaf,
}

/// The settings of an [HDBSCAN](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hdbscan {
    pub(super) min_cluster_size: usize,
    min_samples: Option<usize>,
    pub(super) selection: Selection,
    pub(super) cluster_selection_epsilon: f64,
    pub(super) max_cluster_size: Option<usize>,
    pub(super) allow_single_cluster: bool,
}

impl Default for Hdbscan {
    fn default() -> Self {
        Self::new(5)
    }
}

impl Hdbscan {
    /// A cluster has at least `min_cluster_size` rows. The default is 5.
    pub fn new(min_cluster_size: usize) -> Self {
        Self {
            min_cluster_size,
            min_samples: None,
            selection: Selection::default(),
            cluster_selection_epsilon: 0.0,
            max_cluster_size: None,
            allow_single_cluster: false,
        }
    }

    /// The rows, itself included, that set a row's core distance; `min_cluster_size` by default.
    #[must_use]
    pub fn min_samples(self, min_samples: usize) -> Self {
        Self { min_samples: Some(min_samples), ..self }
    }

    /// Which clusters are kept; the most stable by default.
    #[must_use]
    pub fn selection(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Undoes the splits below this distance; none by default.
    #[must_use]
    pub fn cluster_selection_epsilon(self, cluster_selection_epsilon: f64) -> Self {
        Self { cluster_selection_epsilon, ..self }
    }

    /// Larger clusters are not kept for their stability; there is no limit by default.
    #[must_use]
    pub fn max_cluster_size(self, size: usize) -> Self {
        Self { max_cluster_size: Some(size), ..self }
    }

    /// Whether the root may be kept, with its rows that last longest; false by default.
    #[must_use]
    pub fn allow_single_cluster(self, allow_single_cluster: bool) -> Self {
        Self { allow_single_cluster, ..self }
    }

    /// Clusters the rows of `source`.
    pub fn fit<'a>(&self, source: impl Into<Source<'a>>) -> Result<HdbscanModel, Error> {
        self.fit_with(source, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        source: impl Into<Source<'a>>,
        control: &Control,
    ) -> Result<HdbscanModel, Error> {
        self.model(&*source.into(), control)
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        checks::search_cost(n_rows, n_columns)
    }

    /// The condensed tree, each row's label, and each cluster's reach.
    pub(crate) fn condense(&self, edges: &[Edge]) -> (CondensedTree, Vec<i32>, Vec<f64>) {
        let mut tree = CondensedTree::new(edges, self.min_cluster_size);
        let (labels, reaches) = select::select(self, &mut tree);
        (tree, labels, reaches)
    }

    fn model(&self, source: &dyn Dissimilarity, control: &Control) -> Result<HdbscanModel, Error> {
        checks::at_least("min_cluster_size", self.min_cluster_size, 2)?;
        checks::at_least("max_cluster_size", self.max_cluster_size.unwrap_or(1), 1)?;
        checks::not_negative("cluster_selection_epsilon", self.cluster_selection_epsilon)?;
        source.check_square()?;
        let (n_rows, min_samples) =
            (source.n_rows(), self.min_samples.unwrap_or(self.min_cluster_size));
        if self.min_samples.is_none() && min_samples > n_rows {
            let expected = format!("at most the number of rows (n_samples={n_rows})");
            return Err(Error::parameter("min_cluster_size", min_samples, expected));
        }
        checks::min_samples(min_samples, n_rows)?;
        checks::unweighted(checks::points_of(source), "HDBSCAN")?;

        let spanning = SpanningTree::mutual_reachability(source, min_samples, control)?;
        let (tree, labels, reaches) = self.condense(spanning.edges());
        let rows = Exemplars::all(source, labels);
        Ok(HdbscanModel { rows, reaches, trees: Some((spanning, tree)) })
    }
}
