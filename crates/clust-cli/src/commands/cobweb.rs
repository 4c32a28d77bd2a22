//! `clust cobweb`.

use anyhow::{Result, ensure};
use clap::Args;
use clust::table::Table;
use clust::{Cobweb, DataKind, Method, Model};
use serde_json::{Value, json};

use crate::console::{Console, count, printable};
use crate::data::{Dataset, Measure, Needs};
use crate::fit::MethodOptions;
use crate::summary::Findings;

/// The predictions that the text lists.
const N_LISTED: usize = 20;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The level whose concepts are the clusters; 1 is the root's children [default: 1]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// The least spread of numbers that counts, in their own units [default: a quarter of each column's sd]
    #[arg(long, value_name = "X")]
    acuity: Option<f64>,

    /// Show this many levels of the tree [default: one more than --depth]
    #[arg(long, value_name = "N")]
    levels: Option<usize>,

    /// Predict each missing value from the rest of its row
    #[arg(long)]
    predict_gaps: bool,
}

impl MethodOptions for Options {
    const NAME: &str = "COBWEB";

    fn needs(&self) -> Needs {
        Needs::measure(Some(Measure::Gower)).kind(DataKind::Table)
    }

    fn method(&self, _: u64) -> Method {
        let method = self.depth.into_iter().fold(Cobweb::new(), Cobweb::depth);
        self.acuity.into_iter().fold(method, Cobweb::acuity).into()
    }

    fn adapt(
        &self,
        method: Method,
        data: &Dataset,
        _: &mut Findings,
        _: &Console,
    ) -> Result<Method> {
        let is_even = data.column_weights().iter().all(|&weight| weight == 1.0);
        ensure!(is_even, "cobweb takes no --column-weight; leave a column out with --ignore");
        Ok(method)
    }

    fn describe(model: &Model, findings: &mut Findings) {
        if let Model::Cobweb(model) = model {
            findings.score("category_utility", "category utility", model.category_utility());
        }
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<Option<String>> {
        let Model::Cobweb(model) = model else { return Ok(None) };
        let outline = model.outline(self.levels.unwrap_or(model.depth().saturating_add(1)));
        findings.detail("tree", outline.lines().collect::<Vec<_>>());
        findings.table(outline.lines().map(|line| format!("{}\n", printable(line))).collect());
        if self.predict_gaps {
            let filled = data.with_data(|rows| model.impute(rows.table()?, console.control()))?;
            list_predictions(data, &filled, findings);
        }
        Ok(None)
    }
}

fn list_predictions(data: &Dataset, filled: &Table, findings: &mut Findings) {
    let cells = data.table().rows().enumerate().flat_map(|(row, cells)| {
        let gaps = (0..cells.len()).filter(|&at| cells[at].is_nan());
        gaps.map(move |at| (row, &filled.columns()[at], filled.row(row)[at]))
    });
    let predictions: Vec<Value> = (cells.filter(|cell| !cell.2.is_nan()))
        .map(|(row, column, cell)| {
            let value =
                column.categories().get(cell as usize).map_or(json!(cell), |word| json!(word));
            json!({"row": data.file_row(row) + 1, "column": column.name(), "value": value})
        })
        .collect();
    let mut text = format!("predicted {}\n", count(predictions.len(), "gap"));
    for own in predictions.iter().take(N_LISTED) {
        let line = format!("  row {}, {}: {}", own["row"], own["column"], own["value"]);
        text += &format!("{}\n", printable(&line));
    }
    if predictions.len() > N_LISTED {
        text += "  --json lists them all\n";
    }
    findings.table(text);
    findings.detail("predictions", predictions);
}
