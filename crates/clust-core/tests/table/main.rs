//! Tables, their preparation, and Gower's dissimilarity.

mod columns;
mod gower;
mod preparation;

use clust_core::table::Table;

const GAP: f64 = f64::NAN;

/// One nominal column, "x", in which "" is a gap.
fn words(cells: &[&str]) -> Table {
    let cells = cells.iter().map(|&word| Some(word).filter(|word| !word.is_empty()));
    Table::builder().categories("x", cells).build().unwrap()
}

/// One interval column, "x".
fn numbers(cells: impl IntoIterator<Item = f64>) -> Table {
    Table::builder().numbers("x", cells).build().unwrap()
}

fn first_column(table: &Table) -> Vec<f64> {
    table.cells(0).collect()
}
