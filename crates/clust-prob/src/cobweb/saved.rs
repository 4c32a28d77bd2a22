//! The saved form of a concept tree: its shape and its leaves, from which all counts follow.

use clust_core::table::{Column, Preparation, Table};
use clust_core::{Error, MAX_ROWS};
use serde::{Deserialize, Serialize};

use super::counts::Counts;
use super::grow::{Node, Tree};
use super::schema::{Instance, Scale, Schema};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Saved {
    pub(super) columns: Preparation,
    pub(super) scales: Vec<Scale>,
    pub(super) depth: usize,
    /// For each concept, parents first; 0 for a leaf.
    pub(super) n_children: Vec<usize>,
    /// For each leaf, how many rows it holds, and what they are.
    pub(super) leaf_sizes: Vec<u32>,
    pub(super) leaf_cells: Vec<Option<f64>>,
}

impl Saved {
    pub(super) fn leaves(&self) -> Result<Table, Error> {
        let columns: Vec<Column> = self.columns.columns().cloned().collect();
        Table::new(columns, self.leaf_cells.iter().map(|cell| cell.unwrap_or(f64::NAN)).collect())
    }

    /// The tree, numbered in this order, with the leaves' own numbers as their examples.
    pub(super) fn tree(&self) -> Result<Tree, Error> {
        let leaves = self.leaves()?;
        let schema = Schema::new(leaves.columns(), &self.scales)?;
        let n_leaves = self.n_children.iter().filter(|&&count| count == 0).count();
        Error::check_count("rows, one for each leaf", n_leaves, leaves.n_rows())?;
        Error::check_count("sizes, one for each leaf", n_leaves, self.leaf_sizes.len())?;
        let faulty = || Error::parameter("the tree", "faulty", "one tree of under 2^31 rows");
        let n_rows: u64 = self.leaf_sizes.iter().map(|&size| u64::from(size)).sum();
        if n_rows > MAX_ROWS as u64 || self.leaf_sizes.contains(&0) {
            return Err(faulty());
        }
        let mut nodes = vec![Node::default(); self.n_children.len()];
        // From the end, a node's children are the last ones that have no parent yet.
        let (mut orphans, mut example, mut instance) = (Vec::new(), n_leaves, Instance::default());
        for (at, &n_children) in self.n_children.iter().enumerate().rev() {
            nodes[at] = if n_children == 0 {
                example -= 1;
                schema.read(leaves.row(example), &mut instance);
                let counts = Counts::of(&schema, &instance, self.leaf_sizes[example]);
                Node { counts, children: Vec::new(), example }
            } else {
                let kept = orphans.len().checked_sub(n_children).filter(|_| n_children > 1);
                let children: Vec<usize> =
                    orphans.drain(kept.ok_or_else(faulty)?..).rev().collect();
                let mut counts = nodes[children[0]].counts.clone();
                children[1..]
                    .iter()
                    .for_each(|&child| counts.absorb(&schema, &nodes[child].counts));
                Node { counts, children, example: 0 }
            };
            orphans.push(at);
        }
        if orphans.len() == 1 { Ok(Tree { schema, nodes, root: 0 }) } else { Err(faulty()) }
    }
}
