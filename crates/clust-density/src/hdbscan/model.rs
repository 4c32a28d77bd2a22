//! A fitted HDBSCAN, and what it can say about new rows.

use clust_core::hierarchy::SpanningTree;
use clust_core::{Control, Data, Error, Exemplars, Warning};
use serde::{Deserialize, Serialize};

use super::CondensedTree;
use crate::reach;

/// The result of [`Hdbscan::fit`](super::Hdbscan::fit).
///
/// Saving keeps the training rows and their labels, but not the trees or what comes of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct HdbscanModel {
    pub(super) rows: Exemplars,
    pub(super) reaches: Vec<f64>,
    #[serde(skip)]
    pub(super) trees: Option<(SpanningTree, CondensedTree)>,
}

#[derive(Deserialize)]
struct Unchecked {
    rows: Exemplars,
    reaches: Vec<f64>,
}

impl TryFrom<Unchecked> for HdbscanModel {
    type Error = Error;

    fn try_from(Unchecked { rows, reaches }: Unchecked) -> Result<Self, Error> {
        reach::check(&rows, &reaches)?;
        Ok(Self { rows, reaches, trees: None })
    }
}

impl HdbscanModel {
    /// Each training row's cluster, or -1 for noise. Clusters are numbered by their lowest rows.
    pub fn labels(&self) -> &[i32] {
        self.rows.labels()
    }

    /// How firmly each row is in its cluster: its lambda over the cluster's last, at most 1.
    /// Noise has 0. Empty once loaded.
    pub fn probabilities(&self) -> Vec<f64> {
        let Some(tree) = self.condensed_tree() else { return Vec::new() };
        let mut deaths = vec![0.0; self.n_clusters()];
        for cluster in tree.clusters() {
            cluster.label.into_iter().for_each(|label| deaths[label as usize] = cluster.death);
        }
        let probability = |(&label, &exit): (&i32, &f64)| {
            deaths.get(label as usize).map_or(0.0, |&death| share(death, exit))
        };
        self.labels().iter().zip(tree.exits()).map(probability).collect()
    }

    /// Each row's GLOSH score, from 0 to 1: one less its lambda over the greatest in or below
    /// the cluster that it left. Empty once loaded.
    pub fn outlier_scores(&self) -> Vec<f64> {
        let Some(tree) = self.condensed_tree() else { return Vec::new() };
        let mut lowest: Vec<f64> = tree.clusters().iter().map(|cluster| cluster.death).collect();
        for (at, cluster) in tree.clusters().iter().enumerate().rev() {
            if let Some(parent) = cluster.parent {
                lowest[parent] = lowest[parent].min(lowest[at]);
            }
        }
        let score = |(&home, &exit): (&u32, &f64)| 1.0 - share(lowest[home as usize], exit);
        tree.homes().iter().zip(tree.exits()).map(score).collect()
    }

    /// The condensed tree, unless the model was loaded.
    pub fn condensed_tree(&self) -> Option<&CondensedTree> {
        self.trees.as_ref().map(|trees| &trees.1)
    }

    /// The tree of mutual reachability, with the core distances, unless the model was loaded.
    pub fn spanning_tree(&self) -> Option<&SpanningTree> {
        self.trees.as_ref().map(|trees| &trees.0)
    }

    /// The training rows, as they are kept for labelling new rows.
    pub fn exemplars(&self) -> &Exemplars {
        &self.rows
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        self.reaches.len()
    }

    /// The length of a new row: its columns, or its distances to the training rows.
    pub fn n_columns(&self) -> usize {
        self.rows.n_columns()
    }

    /// What the fit found worth a word, which is nothing.
    pub fn warnings(&self) -> &[Warning] {
        &[]
    }

    /// The label of each row's nearest training row, or -1 unless that is nearer than the
    /// height at which its cluster split off.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        reach::predict(&self.rows, &self.reaches, data.into(), control)
    }
}

/// The lambda at `height` over that at `last`, but at most 1.
fn share(last: f64, height: f64) -> f64 {
    if height <= last { 1.0 } else { last / height }
}
