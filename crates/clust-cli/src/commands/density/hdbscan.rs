//! `clust hdbscan`.

use clap::{Args, ValueEnum};
use clust::hdbscan::Selection;
use clust::{Hdbscan, Method, Model};

use super::DistanceArgs;
use crate::data::Needs;
use crate::fit::MethodOptions;
use crate::summary::Findings;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The fewest rows in a cluster [default: 5]
    #[arg(long, value_name = "N")]
    min_cluster_size: Option<usize>,

    /// The neighbours, itself included, that set a row's core distance [default: --min-cluster-size]
    #[arg(long, value_name = "N", alias = "min-pts")]
    min_samples: Option<usize>,

    /// Which clusters of the tree are kept
    #[arg(long, default_value = "eom", alias = "cluster-selection-method")]
    selection: Kept,

    /// Undo the splits below this distance
    #[arg(long, value_name = "X", alias = "epsilon", allow_negative_numbers = true)]
    cluster_selection_epsilon: Option<f64>,

    /// Split larger clusters, however stable they are
    #[arg(long, value_name = "N")]
    max_cluster_size: Option<usize>,

    /// Let the result be one cluster
    #[arg(long)]
    allow_single_cluster: bool,

    #[command(flatten)]
    distance: DistanceArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kept {
    /// The most stable
    Eom,
    /// The smallest
    Leaf,
}

impl MethodOptions for Options {
    const NAME: &str = "HDBSCAN";

    fn needs(&self) -> Needs {
        self.distance.needs()
    }

    fn method(&self, _: u64) -> Method {
        let mut method = self.min_cluster_size.map_or_else(Hdbscan::default, Hdbscan::new);
        method = self.min_samples.into_iter().fold(method, Hdbscan::min_samples);
        method = self
            .cluster_selection_epsilon
            .into_iter()
            .fold(method, Hdbscan::cluster_selection_epsilon);
        method = self.max_cluster_size.into_iter().fold(method, Hdbscan::max_cluster_size);
        if let Kept::Leaf = self.selection {
            method = method.selection(Selection::Leaf);
        }
        method.allow_single_cluster(self.allow_single_cluster).into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::Hdbscan(model) = model else { return };
        findings.column("probability", model.probabilities());
        findings.column("outlier_score", model.outlier_scores());
        findings.detail("condensed_tree", model.condensed_tree().map(|tree| tree.clusters()));
        findings.if_all_noise(
            "lower --min-cluster-size, or if there may be just one, add --allow-single-cluster",
        );
    }
}
