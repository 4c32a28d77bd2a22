//! What all candidates of one view share: neighbour lists, densities and spanning trees.

use crate::hierarchy::{Edge, SpanningTree, UnionFind};
use crate::neighbours::{self, NeighbourLists};
use crate::{Control, Error, Points};

/// The neighbours kept for each row, itself included.
const NEIGHBOURS: usize = 16;

pub(super) struct Landscape<'a> {
    pub points: Points<'a, f64>,
    pub lists: NeighbourLists,
    /// The dimension of the data near a row, which a curve or a sheet keeps low.
    pub dimension: f64,
    /// At a fine scale, which sees narrow gaps, and at a coarse one, which sees shallow valleys.
    pub terrains: [Terrain; 2],
}

/// A mutual-reachability tree. All heights are logarithms of distances.
pub(super) struct Terrain {
    pub min_samples: usize,
    /// By rising height.
    pub edges: Vec<Edge>,
    /// Each row's core distance: low where rows are dense.
    pub heights: Vec<f64>,
    /// The splits into sides that are not tiny.
    pub splits: Vec<Split>,
}

/// An edge that joins two sides of some least size.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub edge: usize,
    /// How far it lies above the height at which the sparser side reached that size.
    pub prominence: f64,
}

/// A distance's logarithm. Views have unit spread, so this floor only stands in for 0.
fn height(distance: f64) -> f64 {
    libm::log(distance.max(1e-12))
}

impl<'a> Landscape<'a> {
    pub fn new(points: Points<'a, f64>, control: &Control) -> Result<Self, Error> {
        let n_rows = points.n_rows();
        let lists = neighbours::nearest(points, NEIGHBOURS.min(n_rows), control)?;
        // Levina and Bickel's (2004) estimate, pooled over the rows.
        let far = lists.k() - 1;
        let growth = |row| {
            let distances = lists.distances(row);
            (1..far).map(|near| height(distances[far]) - height(distances[near])).sum::<f64>()
        };
        let mean_growth = (0..n_rows).map(growth).sum::<f64>() / (n_rows * (far - 1)) as f64;
        let dimension = mean_growth.recip().clamp(1.0, points.n_columns() as f64);
        let coarse = (n_rows.isqrt() / 2).clamp(8, 40);
        let terrains = [Terrain::new(points, 4, control)?, Terrain::new(points, coarse, control)?];
        Ok(Self { points, lists, dimension, terrains })
    }
}

impl Terrain {
    fn new(points: Points<'_, f64>, min_samples: usize, control: &Control) -> Result<Self, Error> {
        let tree = SpanningTree::mutual_reachability(points, min_samples, control)?;
        let (mut edges, cores) = tree.into_parts();
        edges.iter_mut().for_each(|edge| edge.weight = height(edge.weight));
        // An edge that is as high as a row's core ties with others. Shorter ones come first.
        let length = |edge: &Edge| {
            let [a, b] = [edge.a, edge.b].map(|row| points.row(row as usize));
            clust_core::kernel::squared_distance(a, b)
        };
        edges.sort_by(|a, b| {
            a.weight.total_cmp(&b.weight).then_with(|| length(a).total_cmp(&length(b)))
        });
        let heights = cores.into_iter().map(height).collect();
        let mut terrain = Self { min_samples, edges, heights, splits: Vec::new() };
        terrain.splits = terrain.splits_of(5.max(points.n_rows() / 150));
        Ok(terrain)
    }

    /// The edges that join two sides of `least` rows or more, by rising height.
    pub fn splits_of(&self, least: usize) -> Vec<Split> {
        let mut sets = UnionFind::new(self.heights.len());
        let (mut births, mut splits) = (vec![f64::INFINITY; self.heights.len()], Vec::new());
        for (index, edge) in self.edges.iter().enumerate() {
            let [a, b] = [edge.a, edge.b].map(|row| births[sets.find(row as usize)]);
            if a.max(b).is_finite() {
                splits.push(Split { edge: index, prominence: edge.weight - a.max(b) });
            }
            let root = sets.union(edge.a as usize, edge.b as usize).expect("a tree has no cycle");
            if sets.size(root) >= least {
                births[root] = a.min(b).min(edge.weight);
            }
        }
        splits
    }

    /// The pieces left by cutting the tree at `splits`. Stray rows stay with the side they hang on.
    pub fn cut(&self, splits: &[Split]) -> Vec<i32> {
        let mut is_cut = vec![false; self.edges.len()];
        splits.iter().for_each(|split| is_cut[split.edge] = true);
        let mut sets = UnionFind::new(self.heights.len());
        for (edge, _) in self.edges.iter().zip(is_cut).filter(|(_, is_cut)| !is_cut) {
            sets.union(edge.a as usize, edge.b as usize);
        }
        sets.labels()
    }
}
