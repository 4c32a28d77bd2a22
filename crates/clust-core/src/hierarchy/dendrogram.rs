//! The tree of merges that every hierarchical method gives. Nothing here recurses.

use serde::{Deserialize, Serialize};

use super::{Edge, UnionFind};
use crate::{Error, MAX_ROWS};

/// Two clusters becoming one. With n rows, ids below n are rows, and merge i makes id n + i.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The smaller id.
    pub left: u32,
    /// The larger id.
    pub right: u32,
    /// The dissimilarity at which they merge.
    pub height: f64,
    /// The rows in the new cluster.
    pub size: u32,
}

/// The n - 1 merges that join n rows, in the order in which they were made.
///
/// Heights can fall from one merge to the next, under centroid and median linkage.
/// It is serialised as SciPy's matrix, and validated as it is deserialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<[f64; 4]>", into = "Vec<[f64; 4]>")]
pub struct Dendrogram {
    merges: Vec<Merge>,
}

impl Dendrogram {
    /// Merges, for each edge in turn, the clusters that hold its two rows.
    ///
    /// Panics unless the edges form a tree on the rows 0 to `edges.len()`.
    pub fn from_edges(edges: &[Edge]) -> Self {
        let n_rows = edges.len() + 1;
        let mut sets = UnionFind::new(n_rows);
        let mut ids: Vec<u32> = (0..n_rows as u32).collect();
        let merge = |(id, edge): (u32, &Edge)| {
            let (a, b) = (sets.find(edge.a as usize), sets.find(edge.b as usize));
            let (left, right) = (ids[a].min(ids[b]), ids[a].max(ids[b]));
            let root = sets.union(a, b).expect("the edges form a tree");
            ids[root] = id;
            Merge { left, right, height: edge.weight, size: sets.size(root) as u32 }
        };
        Self { merges: (n_rows as u32..).zip(edges).map(merge).collect() }
    }

    /// Reads SciPy's linkage matrix: two ids, a height and a size for each merge.
    pub fn from_linkage(matrix: &[[f64; 4]]) -> Result<Self, Error> {
        let n_rows = matrix.len() + 1;
        if n_rows > MAX_ROWS {
            return Err(Error::parameter("the number of rows", n_rows, "below 2^31"));
        }
        // A cluster's size turns to 0 as it is merged.
        let mut sizes = vec![1_u32; n_rows];
        let merge = |(row, &[a, b, height, size]): (usize, &[f64; 4])| {
            let mut take = |id: f64| {
                let known = sizes.get_mut(id as usize).filter(|_| id as usize as f64 == id)?;
                Some(std::mem::take(known)).filter(|&size| size > 0)
            };
            let total = take(a).zip(take(b)).map(|(a, b)| a + b);
            let is_sound =
                |&total: &u32| f64::from(total) == size && (0.0..=f64::MAX).contains(&height);
            let problem = || "of the linkage matrix is no merge of two earlier clusters".into();
            let size =
                total.filter(is_sound).ok_or_else(|| Error::Row { row, problem: problem() })?;
            sizes.push(size);
            Ok(Merge { left: a.min(b) as u32, right: a.max(b) as u32, height, size })
        };
        Ok(Self { merges: matrix.iter().enumerate().map(merge).collect::<Result<_, Error>>()? })
    }

    /// SciPy's linkage matrix, which its `dendrogram` and `fcluster` accept.
    pub fn to_linkage(&self) -> Vec<[f64; 4]> {
        let row = |m: &Merge| [m.left.into(), m.right.into(), m.height, m.size.into()];
        self.merges.iter().map(row).collect()
    }

    /// The number of rows, which are the leaves.
    pub fn n_rows(&self) -> usize {
        self.merges.len() + 1
    }

    /// The merges, first to last.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The merge that made cluster `id`; `None` for a row.
    pub fn merge_of(&self, id: u32) -> Option<&Merge> {
        self.merges.get((id as usize).checked_sub(self.n_rows())?)
    }

    /// The id of the cluster of all rows.
    pub fn root(&self) -> u32 {
        2 * self.merges.len() as u32
    }

    /// The rows in cluster `id`.
    pub fn size(&self, id: u32) -> usize {
        self.merge_of(id).map_or(1, |merge| merge.size as usize)
    }

    /// The height of cluster `id`; 0 for a row.
    pub fn height(&self, id: u32) -> f64 {
        self.merge_of(id).map_or(0.0, |merge| merge.height)
    }

    /// Undoes the last `k - 1` merges. Clusters are numbered in the order of their first rows.
    pub fn cut(&self, k: usize) -> Result<Vec<i32>, Error> {
        match self.n_rows() {
            _ if k == 0 => Err(Error::parameter("k", 0, "at least 1")),
            n_rows if k > n_rows => Err(Error::TooFewRows { k, n_rows }),
            n_rows => Ok(self.labels(|merge| merge < n_rows - k)),
        }
    }

    /// The largest clusters with no merge above `height`, as in SciPy's `fcluster`.
    ///
    /// A merge exactly at `height` is made.
    pub fn cut_at(&self, height: f64) -> Result<Vec<i32>, Error> {
        if height.is_nan() || height < 0.0 {
            return Err(Error::parameter("the height", height, "0 or more"));
        }
        let mut is_made = vec![true; self.n_rows()];
        for merge in &self.merges {
            let has_parts = is_made[merge.left as usize] && is_made[merge.right as usize];
            is_made.push(has_parts && merge.height <= height);
        }
        Ok(self.labels(|merge| is_made[self.n_rows() + merge]))
    }

    fn labels(&self, is_made: impl Fn(usize) -> bool) -> Vec<i32> {
        let n_rows = self.n_rows();
        let mut tops: Vec<u32> = (0..=self.root()).collect();
        for (at, merge) in self.merges.iter().enumerate().rev().filter(|&(at, _)| is_made(at)) {
            tops[merge.left as usize] = tops[n_rows + at];
            tops[merge.right as usize] = tops[n_rows + at];
        }
        let (mut numbers, mut next) = (vec![-1; tops.len()], 0);
        let label = |&top: &u32| {
            let number = &mut numbers[top as usize];
            if *number < 0 {
                (*number, next) = (next, next + 1);
            }
            *number
        };
        tops[..n_rows].iter().map(label).collect()
    }

    /// For each id, where its first row stands in [`Self::leaf_order`].
    pub fn starts(&self) -> Vec<u32> {
        let mut starts = vec![0; self.root() as usize + 1];
        for (at, merge) in self.merges.iter().enumerate().rev() {
            let start = starts[self.n_rows() + at];
            starts[merge.left as usize] = start;
            starts[merge.right as usize] = start + self.size(merge.left) as u32;
        }
        starts
    }

    /// The rows from left to right in a drawing with no crossings, as SciPy's `leaves_list`.
    pub fn leaf_order(&self) -> Vec<usize> {
        let mut order = vec![0; self.n_rows()];
        for (row, start) in self.starts().into_iter().enumerate().take(self.n_rows()) {
            order[start as usize] = row;
        }
        order
    }

    /// How strong the structure is, from 0 to 1: the mean, over rows, of one minus the height
    /// of the row's first merge as a share of the last.
    ///
    /// This is the agglomerative coefficient of AGNES and the divisive coefficient of DIANA.
    pub fn coefficient(&self) -> f64 {
        let (top, n_rows) = (self.height(self.root()), self.n_rows());
        let part = |merge: &Merge| {
            let n_leaves = [merge.left, merge.right].map(|id| f64::from((id as usize) < n_rows));
            (n_leaves[0] + n_leaves[1]) * (1.0 - merge.height / top)
        };
        if top > 0.0 { self.merges.iter().map(part).sum::<f64>() / n_rows as f64 } else { 0.0 }
    }
}

impl TryFrom<Vec<[f64; 4]>> for Dendrogram {
    type Error = Error;

    fn try_from(matrix: Vec<[f64; 4]>) -> Result<Self, Error> {
        Self::from_linkage(&matrix)
    }
}

impl From<Dendrogram> for Vec<[f64; 4]> {
    fn from(tree: Dendrogram) -> Self {
        tree.to_linkage()
    }
}
