//! The condensed tree: the splits of single linkage that leave two or more sides large enough.
//!
//! It is built upward one edge at a time, as if no weights tied. A node that then lasts for
//! no height at all is dissolved, which equals cutting edges of equal weight together.

use clust_core::hierarchy::{Edge, UnionFind};
use serde::Serialize;

const NONE: u32 = u32::MAX;

/// A cluster of the condensed tree. Heights are mutual reachabilities.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CondensedCluster {
    /// The cluster that it split from, which comes before it; `None` for the root.
    pub parent: Option<usize>,
    /// The rows that it was born with.
    pub size: usize,
    /// The height at which it split off; infinite for the root.
    pub birth: f64,
    /// The height at which it splits, or its last rows leave.
    pub death: f64,
    /// The sum over its rows of the range of lambda that they spent in it.
    pub stability: f64,
    /// Its label, if it was kept.
    pub label: Option<i32>,
}

/// The clusters at every height, and where each row left them.
#[derive(Clone, Debug, PartialEq)]
pub struct CondensedTree {
    pub(super) clusters: Vec<CondensedCluster>,
    pub(super) homes: Vec<u32>,
    pub(super) exits: Vec<f64>,
}

/// The inverse of a height. It is infinite only at 0, so a difference is never NaN.
pub(super) fn lambda(height: f64) -> f64 {
    if height == 0.0 { f64::INFINITY } else { height.recip().min(f64::MAX) }
}

/// A component that is large enough, from the height at which it `formed` up to its next merge
/// with another such.
struct Node {
    parent: u32,
    formed: f64,
}

impl CondensedTree {
    /// The clusters, the root first.
    pub fn clusters(&self) -> &[CondensedCluster] {
        &self.clusters
    }

    /// For each row, the last cluster that it was in.
    pub fn homes(&self) -> &[u32] {
        &self.homes
    }

    /// For each row, the height at which it left that cluster.
    pub fn exits(&self) -> &[f64] {
        &self.exits
    }

    /// `edges` span the rows, by rising weight.
    pub(super) fn new(edges: &[Edge], min_cluster_size: usize) -> Self {
        let (nodes, arrivals) = grow(edges, min_cluster_size.min(edges.len() + 1));
        let (mut clusters, places) = dissolve(&nodes);
        let (mut homes, mut exits) = (vec![0; edges.len() + 1], vec![0.0; edges.len() + 1]);
        // Adding by rising height gives the same bits in any order of the rows.
        for Arrival { row, node, height } in arrivals {
            let mut home = places[node as usize] as usize;
            if height == clusters[home].birth {
                home = clusters[home].parent.unwrap_or(home);
            }
            let cluster = &mut clusters[home];
            cluster.size += 1;
            cluster.stability += lambda(height) - lambda(cluster.birth);
            (homes[row as usize], exits[row as usize]) = (home as u32, height);
        }
        let mut passed_on = vec![0; clusters.len()];
        for (at, cluster) in clusters.iter_mut().enumerate().rev() {
            if passed_on[at] > 0 {
                cluster.size += passed_on[at];
                cluster.stability +=
                    passed_on[at] as f64 * (lambda(cluster.death) - lambda(cluster.birth));
            }
            if let Some(parent) = cluster.parent {
                passed_on[parent] += cluster.size;
            }
        }
        Self { clusters, homes, exits }
    }
}

/// A row's first coming into a node.
struct Arrival {
    row: u32,
    node: u32,
    height: f64,
}

fn grow(edges: &[Edge], min_size: usize) -> (Vec<Node>, Vec<Arrival>) {
    let n_rows = edges.len() + 1;
    if edges.is_empty() {
        return (
            vec![Node { parent: NONE, formed: 0.0 }],
            vec![Arrival { row: 0, node: 0, height: 0.0 }],
        );
    }
    let (mut sets, mut nodes, mut arrivals) =
        (UnionFind::new(n_rows), Vec::new(), Vec::with_capacity(n_rows));
    // In a small component, the next row of a ring of all its rows; at a large one's root, its node.
    let mut links: Vec<u32> = (0..n_rows as u32).collect();
    for edge in edges {
        let roots = [edge.a, edge.b].map(|row| sets.find(row as usize));
        let sizes = roots.map(|root| sets.size(root));
        let root = sets.union(roots[0], roots[1]).expect("a tree has no cycle");
        if sizes[0] + sizes[1] < min_size {
            links.swap(roots[0], roots[1]);
            continue;
        }
        let (is_large, height) = (sizes.map(|size| size >= min_size), edge.weight);
        let node = match is_large {
            [true, false] => links[roots[0]],
            [false, true] => links[roots[1]],
            _ => {
                nodes.push(Node { parent: NONE, formed: height });
                nodes.len() as u32 - 1
            }
        };
        for side in 0..2 {
            if is_large == [true; 2] {
                nodes[links[roots[side]] as usize].parent = node;
            } else if !is_large[side] {
                let mut row = roots[side] as u32;
                for _ in 0..sizes[side] {
                    arrivals.push(Arrival { row, node, height });
                    row = links[row as usize];
                }
            }
        }
        links[root] = node;
    }
    (nodes, arrivals)
}

/// The clusters, still without rows, and the cluster that each node is part of.
fn dissolve(nodes: &[Node]) -> (Vec<CondensedCluster>, Vec<u32>) {
    let birth =
        |node: &Node| nodes.get(node.parent as usize).map_or(f64::INFINITY, |parent| parent.formed);
    let lasts = |node: &Node| node.formed < birth(node);
    // The nodes that last, among each node's children or through children that do not.
    let mut n_sides = vec![0_u32; nodes.len()];
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.parent != NONE) {
        n_sides[node.parent as usize] += if lasts(node) { 1 } else { n_sides[at] };
    }
    let (mut clusters, mut places) = (Vec::<CondensedCluster>::new(), vec![0; nodes.len()]);
    for (at, node) in nodes.iter().enumerate().rev() {
        let parent = places.get(node.parent as usize).map(|&place| place as usize);
        let siblings = n_sides.get(node.parent as usize).copied();
        places[at] = match parent {
            Some(parent) if !lasts(node) => {
                n_sides[at] = siblings.unwrap_or(0);
                parent as u32
            }
            // One side alone is no split, so the cluster goes on.
            Some(parent) if siblings == Some(1) => {
                clusters[parent].death = node.formed;
                parent as u32
            }
            _ => {
                let (birth, death) = (birth(node), node.formed);
                clusters.push(CondensedCluster {
                    parent,
                    size: 0,
                    birth,
                    death,
                    stability: 0.0,
                    label: None,
                });
                clusters.len() as u32 - 1
            }
        };
    }
    (clusters, places)
}
