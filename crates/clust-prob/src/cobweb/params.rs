//! The settings of COBWEB, and a fit.

use clust_core::table::{Preparation, Table, Treatment};
use clust_core::{Control, Error};
use serde::{Deserialize, Serialize};

use super::CobwebModel;
use super::grow::Tree;
use super::saved::Saved;
use super::schema::{Instance, Scale, Schema, check_acuity};

/// The settings of a [COBWEB](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cobweb {
    acuity: Option<f64>,
    depth: usize,
}

impl Default for Cobweb {
    fn default() -> Self {
        Self::new()
    }
}

impl Cobweb {
    /// The default settings.
    pub fn new() -> Self {
        Self { acuity: None, depth: 1 }
    }

    /// The least spread of numbers that counts, in the columns' own units.
    ///
    /// By default, numeric columns are z-scored and the acuity is 0.25, so units do not matter.
    #[must_use]
    pub fn acuity(self, acuity: f64) -> Self {
        Self { acuity: Some(acuity), ..self }
    }

    /// The level whose concepts are the clusters; 1, the root's children, by default.
    #[must_use]
    pub fn depth(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    /// Grows a tree from the rows, in order. A row with no value at all is in no cluster.
    pub fn fit(&self, table: &Table) -> Result<CobwebModel, Error> {
        self.fit_with(table, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with(&self, table: &Table, control: &Control) -> Result<CobwebModel, Error> {
        self.acuity.map(check_acuity).transpose()?;
        let schema = Schema::new(table.columns(), &Scale::of_each(table, self.acuity))?;
        grow(Tree { schema, nodes: Vec::new(), root: 0 }, None, table, self.depth, control)
    }

    /// Goes on growing an `earlier` tree, with its acuities, and labels the new rows.
    ///
    /// Each call copies the tree, so give many rows at a time.
    pub fn resume(
        &self,
        earlier: &CobwebModel,
        table: &Table,
        control: &Control,
    ) -> Result<CobwebModel, Error> {
        // The new rows may bring new categories.
        let table = earlier.align(table)?;
        let saved = Saved { columns: preparation(&table)?, ..earlier.saved.clone() };
        grow(saved.tree()?, Some(&saved.leaves()?), &table, self.depth, control)
    }

    /// Roughly the simple operations that a fit takes, to judge whether it is worth watching.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        n_rows.saturating_mul(n_columns).saturating_mul(256)
    }
}

fn preparation(table: &Table) -> Result<Preparation, Error> {
    Preparation::fit(table, &vec![Treatment::default(); table.columns().len()])
}

/// The tree's examples are numbered through its `earlier` leaves and on through `table`.
fn grow(
    mut tree: Tree,
    earlier: Option<&Table>,
    table: &Table,
    depth: usize,
    control: &Control,
) -> Result<CobwebModel, Error> {
    let n_earlier = earlier.map_or(0, Table::n_rows);
    let (mut leaves, mut instance) = (Vec::with_capacity(table.n_rows()), Instance::default());
    for (row, cells) in table.rows().enumerate() {
        if row % 256 == 0 { control.report("rows", row, table.n_rows()) } else { control.check() }?;
        let has_values = tree.schema.read(cells, &mut instance);
        leaves.push(has_values.then(|| tree.insert(&instance, n_earlier + row)));
    }
    if tree.nodes.is_empty() {
        return Err(Error::Undefined { what: "a concept", reason: "every cell is a gap".into() });
    }
    let (columns, scales) = (preparation(table)?, tree.schema.scales.clone());
    let (n_children, leaf_sizes, leaf_cells) = Default::default();
    let mut saved = Saved { columns, scales, depth, n_children, leaf_sizes, leaf_cells };
    let mut numbers = vec![0; tree.nodes.len()];
    for (at, _) in tree.walk(usize::MAX) {
        let node = &tree.nodes[at];
        numbers[at] = saved.n_children.len();
        saved.n_children.push(node.children.len());
        if node.children.is_empty() {
            let cells = match earlier.filter(|_| node.example < n_earlier) {
                Some(earlier) => earlier.row(node.example),
                None => table.row(node.example - n_earlier),
            };
            saved.leaf_sizes.push(node.counts.n_rows as u32);
            saved.leaf_cells.extend(cells.iter().map(|&cell| Some(cell).filter(|x| !x.is_nan())));
        }
    }
    drop(tree);
    // Counting again from the leaves gives the very bits that a loaded model has.
    let model = CobwebModel::try_from(saved)?;
    Ok(model.labelling(leaves.into_iter().map(|leaf| Some(numbers[leaf?])).collect()))
}
