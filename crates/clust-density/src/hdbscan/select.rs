//! From trees to flat clusters.

use clust_core::hierarchy::{Edge, UnionFind};
use clust_core::{Error, NOISE};

use super::{CondensedCluster, CondensedTree, Hdbscan, Selection};
use crate::checks;

/// Labels the clusters that are kept, by their lowest rows. Returns each row's label, and
/// how near a new row must be to a row of each cluster to join it.
pub(super) fn select(settings: &Hdbscan, tree: &mut CondensedTree) -> (Vec<i32>, Vec<f64>) {
    let CondensedTree { clusters, homes, exits } = tree;
    let mut is_wanted = wanted(settings, clusters);
    let epsilon = settings.cluster_selection_epsilon;
    for (at, cluster) in clusters.iter().enumerate().rev() {
        if let Some(parent) =
            cluster.parent.filter(|&parent| parent > 0 || settings.allow_single_cluster)
        {
            is_wanted[parent] |= is_wanted[at] && cluster.birth < epsilon;
        }
    }
    // The highest of the wanted clusters above each, which are the ones that are kept.
    let mut owners: Vec<Option<usize>> = Vec::with_capacity(clusters.len());
    for (at, cluster) in clusters.iter().enumerate() {
        owners
            .push(cluster.parent.and_then(|parent| owners[parent]).or(is_wanted[at].then_some(at)));
    }
    // The root was born with every outlier, so it keeps only the rows that last.
    let root_reach = if epsilon > 0.0 { epsilon } else { clusters[0].death };
    let mut reaches = Vec::new();
    let label = |(&home, &exit): (&u32, &f64)| match owners[home as usize] {
        Some(owner) if owner > 0 || exit <= root_reach => {
            let reach = if owner > 0 { clusters[owner].birth.next_down() } else { root_reach };
            *clusters[owner].label.get_or_insert_with(|| {
                reaches.push(reach);
                reaches.len() as i32 - 1
            })
        }
        _ => NOISE,
    };
    (homes.iter().zip(&*exits).map(label).collect(), reaches)
}

/// Whether each cluster is at least as good as anything below it.
fn wanted(settings: &Hdbscan, clusters: &[CondensedCluster]) -> Vec<bool> {
    let mut is_wanted = vec![false; clusters.len()];
    let mut below = vec![Vec::<f64>::new(); clusters.len()];
    for (at, cluster) in clusters.iter().enumerate().rev() {
        // A sum in sorted order does not depend on the order of the rows.
        let mut parts = std::mem::take(&mut below[at]);
        parts.sort_unstable_by(f64::total_cmp);
        let total: f64 = parts.iter().sum();
        is_wanted[at] = match settings.selection {
            _ if at == 0 && !settings.allow_single_cluster => false,
            _ if cluster.size < settings.min_cluster_size => false,
            Selection::Leaf => parts.is_empty(),
            Selection::ExcessOfMass => {
                cluster.stability >= total
                    && settings.max_cluster_size.is_none_or(|most| cluster.size <= most)
            }
        };
        if let Some(parent) = cluster.parent {
            below[parent].push(if is_wanted[at] { cluster.stability } else { total });
        }
    }
    is_wanted
}

/// DBSCAN's clusters at `eps` without their border rows, from the `edges` of a
/// [spanning tree](super::HdbscanModel::spanning_tree). Smaller groups than `min_cluster_size` are noise.
pub fn cut(edges: &[Edge], eps: f64, min_cluster_size: usize) -> Result<Vec<i32>, Error> {
    checks::not_negative("the cut's distance", eps)?;
    let n_rows = edges.len() + 1;
    let mut sets = UnionFind::new(n_rows);
    for edge in edges.iter().filter(|edge| edge.weight <= eps) {
        if edge.a.max(edge.b) as usize >= n_rows {
            return Err(Error::parameter(
                "an edge's row",
                edge.a.max(edge.b),
                format!("below {n_rows}"),
            ));
        }
        sets.union(edge.a as usize, edge.b as usize);
    }
    let (mut labels, mut next) = (vec![NOISE; n_rows], 0);
    for row in 0..n_rows {
        let root = sets.find(row);
        if labels[root] == NOISE && sets.size(root) >= min_cluster_size {
            (labels[root], next) = (next, next + 1);
        }
        labels[row] = labels[root];
    }
    Ok(labels)
}
