//! From close pairs to labels.
//!
//! In few columns, three quick passes find the core rows, link them and place the border
//! rows, and each skips the nodes that it cannot learn from. Where every pair must be
//! looked at, one pass does it all, by keeping the few pairs that it cannot yet judge.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clust_core::distance::Dissimilarity;
use clust_core::kernel::{BLOCK, lanes_of};
use clust_core::neighbours::{ClosePairs, PairVisitor, Tile};
use clust_core::{Control, Error};

use super::Dbscan;
use super::graph::{Condition, Graph, non_empty};

/// Above every label, and -1 as an `i32`.
const NONE: u32 = u32::MAX;

pub(super) struct Found {
    pub(super) labels: Vec<i32>,
    pub(super) is_core: Vec<bool>,
}

/// Labels the groups of rows that are linked by steps of at most `radius` which meet the
/// `condition`, in the order of their lowest rows.
pub(crate) fn components(
    source: &dyn Dissimilarity,
    radius: f64,
    condition: Option<Condition<'_>>,
    control: &Control,
) -> Result<Vec<i32>, Error> {
    Ok(expand(source, &Dbscan::new(radius).min_samples(1), None, condition, control)?.labels)
}

pub(super) fn expand(
    source: &dyn Dissimilarity,
    settings: &Dbscan,
    weights: Option<&[f64]>,
    condition: Option<Condition<'_>>,
    control: &Control,
) -> Result<Found, Error> {
    let pairs = ClosePairs::new(source, settings.eps, control)?;
    let mut graph = Graph::new(&pairs, settings.min_samples, weights, condition);
    graph.begin(true, pairs.is_costly());
    pairs.visit("neighbours", &graph)?;
    let pending = graph.resolve_pending().filter(|_| pairs.is_costly());
    if pending.is_none() {
        graph.begin(false, true);
        pairs.visit("linking", &graph)?;
    }
    let (is_core, roots) = graph.into_parts();
    let borders = Borders::new(&pairs, &is_core, number(pairs.rows(), &is_core, roots));
    match pending {
        None => pairs.visit("borders", &borders)?,
        Some(pending) => {
            for pair in pending {
                let (first, target) = (pair.first_row as usize, pair.target as usize);
                lanes_of(pair.rows).for_each(|lane| borders.offer(first + lane, target));
            }
        }
    }

    let mut found = Found { labels: vec![0; is_core.len()], is_core: vec![false; is_core.len()] };
    for ((&row, label), &is_core) in pairs.rows().iter().zip(borders.labels).zip(&is_core) {
        found.labels[row as usize] = label.into_inner() as i32;
        found.is_core[row as usize] = is_core;
    }
    Ok(found)
}

/// Turns each core position's root into its cluster, numbered by lowest row.
fn number(rows: &[u32], is_core: &[bool], mut roots: Vec<u32>) -> Vec<u32> {
    // A root comes before its members, so its entry can hold its set's place in this list.
    let mut lowest_rows = Vec::new();
    for (at, &row) in rows.iter().enumerate() {
        if !is_core[at] {
            roots[at] = NONE;
        } else if roots[at] == at as u32 {
            roots[at] = lowest_rows.len() as u32;
            lowest_rows.push(row);
        } else {
            roots[at] = roots[roots[at] as usize];
            let lowest = &mut lowest_rows[roots[at] as usize];
            *lowest = row.min(*lowest);
        }
    }
    let mut order: Vec<u32> = (0..lowest_rows.len() as u32).collect();
    order.sort_unstable_by_key(|&set| lowest_rows[set as usize]);
    let mut labels = lowest_rows;
    (0..).zip(order).for_each(|(label, set)| labels[set as usize] = label);
    roots.iter_mut().for_each(|set| *set = labels.get(*set as usize).map_or(NONE, |&label| label));
    roots
}

/// Gives each row that is not core the lowest label of the core rows close to it.
struct Borders<'a> {
    pairs: &'a ClosePairs<'a>,
    is_core: &'a [bool],
    labels: Vec<AtomicU32>,
    /// A leaf's core rows and its other rows; above a leaf, not 0 if there are any.
    kinds: Vec<[u64; 2]>,
}

impl<'a> Borders<'a> {
    fn new(pairs: &'a ClosePairs<'a>, is_core: &'a [bool], labels: Vec<u32>) -> Self {
        let mut kinds = vec![[0; 2]; pairs.n_nodes()];
        for node in (0..kinds.len()).rev() {
            kinds[node] = match pairs.children(node) {
                Some([a, b]) => [kinds[a][0] | kinds[b][0], kinds[a][1] | kinds[b][1]],
                None => {
                    let flags = &is_core[pairs.positions(node)];
                    let core =
                        flags.iter().rev().fold(0, |mask, &flag| mask << 1 | u64::from(flag));
                    [core, core ^ u64::MAX >> (BLOCK - flags.len())]
                }
            };
        }
        Self { pairs, is_core, labels: labels.into_iter().map(AtomicU32::new).collect(), kinds }
    }

    #[inline]
    fn offer(&self, a: usize, b: usize) {
        if self.is_core[a] != self.is_core[b] {
            let (core, border) = if self.is_core[a] { (a, b) } else { (b, a) };
            let label = self.labels[core].load(Relaxed);
            if label < self.labels[border].load(Relaxed) {
                self.labels[border].fetch_min(label, Relaxed);
            }
        }
    }
}

impl PairVisitor for Borders<'_> {
    fn is_settled(&self, node: usize) -> bool {
        self.kinds[node][1] == 0
    }

    fn wants(&self, a: usize, b: usize) -> bool {
        self.wanted_rows(a, b) != 0
    }

    fn wanted_rows(&self, leaf: usize, node: usize) -> u64 {
        let ([core, sparse], [other_core, other_sparse]) = (self.kinds[leaf], self.kinds[node]);
        (if other_sparse != 0 { core } else { 0 }) | (if other_core != 0 { sparse } else { 0 })
    }

    fn meet(&self, tile: &Tile<'_>) {
        let [first_row, first_target] = tile.leaves.map(|leaf| self.pairs.positions(leaf).start);
        for at in lanes_of(non_empty(tile.candidates)) {
            let unlike = self.kinds[tile.leaves[0]][usize::from(self.is_core[first_target + at])];
            for lane in lanes_of(tile.confirm(at, tile.candidates[at] & unlike)) {
                self.offer(first_row + lane, first_target + at);
            }
        }
    }

    fn revise(&self, _: usize) {}
}
