//! A concept tree, and what it can say about new rows.

use std::borrow::Cow;

use clust_core::table::{Column, Table};
use clust_core::{Control, Error, NOISE, Warning, parallel};
use serde::{Deserialize, Serialize, Serializer};

use super::Concept;
use super::concept::typical;
use super::grow::Tree;
use super::saved::Saved;
use super::schema::Instance;

/// The result of [`Cobweb::fit`](super::Cobweb::fit).
///
/// Its leaves are the distinct training rows, so a saved model holds those, but not their labels.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Saved")]
pub struct CobwebModel {
    pub(super) saved: Saved,
    pub(super) tree: Tree,
    /// Each concept's cluster at the model's depth.
    clusters: Vec<i32>,
    leaves: Vec<Option<usize>>,
    labels: Vec<i32>,
}

impl Serialize for CobwebModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved.serialize(serializer)
    }
}

impl TryFrom<Saved> for CobwebModel {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        let (tree, (clusters, leaves, labels)) = (saved.tree()?, Default::default());
        let model = Self { saved, tree, clusters, leaves, labels };
        Ok(Self { clusters: model.clusters_at(model.depth()), ..model })
    }
}

impl CobwebModel {
    pub(super) fn labelling(mut self, leaves: Vec<Option<usize>>) -> Self {
        self.leaves = leaves;
        Self { labels: self.cut(self.depth()), ..self }
    }

    /// Each training row's cluster, or -1 if it has no value at all. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// The [number](Concept::number) of each training row's leaf. Empty once loaded.
    pub fn leaves(&self) -> &[Option<usize>] {
        &self.leaves
    }

    /// The training rows' labels at another depth, where 0 is the root.
    pub fn cut(&self, depth: usize) -> Vec<i32> {
        let clusters = self.clusters_at(depth);
        self.leaves.iter().map(|leaf| leaf.map_or(NOISE, |leaf| clusters[leaf])).collect()
    }

    /// Each concept's cluster, or -1 above them. The clusters are the concepts at `depth`
    /// and the leaves above it, in order.
    pub fn clusters_at(&self, depth: usize) -> Vec<i32> {
        let mut last = NOISE;
        let cluster = |(node, own): (usize, usize)| {
            if own < depth && !self.tree.nodes[node].children.is_empty() {
                return NOISE;
            }
            last += i32::from(own <= depth);
            last
        };
        self.tree.walk(usize::MAX).map(cluster).collect()
    }

    /// The level whose concepts are the clusters.
    pub fn depth(&self) -> usize {
        self.saved.depth
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        self.clusters.last().map_or(0, |&last| last as usize + 1)
    }

    /// The columns that it was fitted on.
    pub fn columns(&self) -> &[Column] {
        &self.tree.schema.columns
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.columns().len()
    }

    /// The number of leaves, each of which holds a row of the data.
    pub fn n_leaves(&self) -> usize {
        self.saved.leaf_sizes.len()
    }

    /// COBWEB has no warnings.
    pub fn warnings(&self) -> &[Warning] {
        &[]
    }

    /// The concept of all rows.
    pub fn root(&self) -> Concept<'_> {
        Concept { model: self, number: 0, depth: 0 }
    }

    /// The concepts down to `max_depth`, parents first and children in order.
    pub fn concepts(&self, max_depth: usize) -> impl Iterator<Item = Concept<'_>> {
        self.tree.walk(max_depth).map(|(number, depth)| Concept { model: self, number, depth })
    }

    pub(super) fn cluster_of(&self, concept: usize) -> Option<usize> {
        self.clusters[concept].try_into().ok()
    }

    /// The category utility of the root's children.
    pub fn category_utility(&self) -> f64 {
        self.root().category_utility()
    }

    /// Each row's cluster, found by going to the child that it would add most to. Nothing is learnt.
    ///
    /// Columns and categories are matched by name. The tree went on changing after each training
    /// row, so a few of those get another label than the fit gave.
    pub fn predict(&self, table: &Table) -> Result<Vec<i32>, Error> {
        self.predict_with(table, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with(&self, table: &Table, control: &Control) -> Result<Vec<i32>, Error> {
        let label = |cells: &[f64], instance: &mut Instance, labels: &mut Vec<i32>| {
            let mut node = 0;
            let has_values = self.tree.schema.read(cells, instance);
            while has_values && self.clusters[node] == NOISE {
                node = self.tree.nodes[node].children[self.tree.rank(node, instance).best];
            }
            labels.push(if has_values { self.clusters[node] } else { NOISE });
        };
        self.map_rows(&*self.align(table)?, control, &label)
    }

    /// The table with each gap predicted from the rest of its row.
    ///
    /// A row goes down while one child suits it best; equally good children are pooled, and end
    /// the way. Each gap takes the commonest category, or the mean, of the last that has values.
    pub fn impute(&self, table: &Table, control: &Control) -> Result<Table, Error> {
        let fill = |cells: &[f64], instance: &mut Instance, filled: &mut Vec<f64>| {
            self.tree.schema.read(cells, instance);
            let has_gaps = cells.iter().any(|cell| cell.is_nan());
            let path = if has_gaps { self.tree.path(instance) } else { Vec::new() };
            let guess =
                |column| path.iter().rev().find_map(|own| typical(&self.tree.schema, own, column));
            let cells = cells.iter().enumerate();
            filled
                .extend(cells.map(|(at, &x)| if x.is_nan() { guess(at).unwrap_or(x) } else { x }));
        };
        let table = self.align(table)?;
        Table::new(table.columns().to_vec(), self.map_rows(&table, control, &fill)?)
    }

    /// The table with the model's columns and categories, and any new categories after those.
    pub(super) fn align<'a>(&self, table: &'a Table) -> Result<Cow<'a, Table>, Error> {
        Error::check_count("columns, as in the model", self.n_columns(), table.columns().len())?;
        match table.columns() == self.columns() {
            true => Ok(Cow::Borrowed(table)),
            false => self.saved.columns.align(table.clone()).map(Cow::Owned),
        }
    }

    fn map_rows<T: Send>(
        &self,
        table: &Table,
        control: &Control,
        job: &(impl Fn(&[f64], &mut Instance, &mut Vec<T>) + Sync),
    ) -> Result<Vec<T>, Error> {
        let chunks = parallel::ranges(table.n_rows(), parallel::chunk_len(32 * self.n_columns()));
        let parts = parallel::map_with(chunks, Instance::default, |instance, rows| {
            let mut part = Vec::new();
            for row in rows {
                control.check()?;
                job(table.row(row), instance, &mut part);
            }
            Ok(part)
        });
        Ok(parts.into_iter().collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect())
    }
}
