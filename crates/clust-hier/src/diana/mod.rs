//! DIANA: splitting the widest cluster, again and again.

mod cluster;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clust_core::distance::{Dissimilarity, Source};
use clust_core::hierarchy::Edge;
use clust_core::{Control, Error, parallel};
use cluster::Cluster;
use serde::{Deserialize, Serialize};

use crate::model::{Cut, check_source, hierarchical};
use crate::{Dendrogram, Hierarchy};

/// Divisive analysis: all rows start as one cluster, and the one of largest diameter is split.
///
/// Its most distant member starts a splinter group, which takes in members one at a time
/// while any is nearer to it, on average, than to the rest. The diameter is the height.
///
/// # Cost
/// O(n²) distances when splits are even, and O(n) memory: there is no matrix.
///
/// # Reference
/// Kaufman and Rousseeuw (1990), "Finding Groups in Data", chapter 6.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Diana {
    k: usize,
    height: Option<f64>,
    stop: bool,
}

impl Default for Diana {
    fn default() -> Self {
        Self::new(2)
    }
}

hierarchical!(Diana);

/// The order of splits: by falling diameter, then by first row, a cluster before its parts.
type Rank = (Reverse<u64>, usize, Reverse<usize>);

fn rank(cluster: &Cluster) -> Rank {
    (Reverse(cluster.diameter.to_bits()), cluster.first_row(), Reverse(cluster.len()))
}

impl Diana {
    /// The whole tree, cut into `k` clusters.
    pub fn new(k: usize) -> Self {
        Self { k, height: None, stop: false }
    }

    /// Whether a fit stops splitting at the cut. It then has the same labels, but no dendrogram.
    #[must_use]
    pub fn stop(self, stop: bool) -> Self {
        Self { stop, ..self }
    }

    fn build_and_cut(
        &self,
        source: &dyn Dissimilarity,
        cut: Cut,
        control: &Control,
    ) -> Result<Hierarchy, Error> {
        if !self.stop {
            return cut.apply(source, self.build(source, control)?);
        }
        check_source(source, control)?;
        let labels =
            parallel::enter(self.cost(source.n_rows(), 1), || split_to(cut, source, control))?;
        Ok(Hierarchy::new(source, labels, None))
    }

    fn build(&self, source: &dyn Dissimilarity, control: &Control) -> Result<Dendrogram, Error> {
        check_source(source, control)?;
        parallel::enter(self.cost(source.n_rows(), 1), || split_all(source, control))
    }
}

/// Every cluster is split in the end, so all that are waiting are split at once.
fn split_all(source: &dyn Dissimilarity, control: &Control) -> Result<Dendrogram, Error> {
    let (mut waiting, mut splits) = (vec![Cluster::of_all(source, control)?], Vec::new());
    loop {
        waiting.retain(|cluster| cluster.len() > 1);
        if waiting.is_empty() {
            break;
        }
        control.report("splitting", splits.len(), source.n_rows() - 1)?;
        let split =
            |cluster: Cluster| (rank(&cluster), cluster.diameter, cluster.split(source, control));
        for (rank, diameter, parts) in parallel::map(std::mem::take(&mut waiting), split) {
            let parts = parts?;
            splits.push((rank, Edge::new(parts[0].first_row(), parts[1].first_row(), diameter)));
            waiting.extend(parts);
        }
    }
    splits.sort_unstable_by_key(|split| Reverse(split.0));
    Ok(Dendrogram::from_edges(&splits.into_iter().map(|split| split.1).collect::<Vec<_>>()))
}

fn split_to(cut: Cut, source: &dyn Dissimilarity, control: &Control) -> Result<Vec<i32>, Error> {
    let (mut waiting, mut done) = (BTreeMap::new(), Vec::new());
    let mut newest = vec![Cluster::of_all(source, control)?];
    loop {
        for cluster in newest {
            if cluster.len() > 1 && cut.height.is_none_or(|height| cluster.diameter > height) {
                waiting.insert(rank(&cluster), cluster);
            } else {
                done.push(cluster);
            }
        }
        let n_clusters = waiting.len() + done.len();
        if cut.height.is_none() && n_clusters == cut.k {
            break;
        }
        let Some((_, widest)) = waiting.pop_first() else { break };
        control.report(
            "splitting",
            n_clusters - 1,
            cut.height.map_or(cut.k, |_| source.n_rows()) - 1,
        )?;
        newest = widest.split(source, control)?.into();
    }
    done.extend(waiting.into_values());
    done.sort_unstable_by_key(Cluster::first_row);
    let mut labels = vec![0; source.n_rows()];
    for (label, cluster) in (0..).zip(&done) {
        cluster.rows().into_iter().for_each(|row| labels[row] = label);
    }
    Ok(labels)
}
