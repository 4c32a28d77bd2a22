//! `clust sting`.

use anyhow::Result;
use clap::Args;
use clust::sting::{Cell, Query};
use clust::{Method, Model, Sting};
use serde_json::{Value, json};

use crate::console::{Console, count};
use crate::data::{Dataset, Needs};
use crate::fit::MethodOptions;
use crate::summary::Findings;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// How often each axis is halved [default: 5, or less if cells would average under two rows]
    #[arg(long, value_name = "N")]
    levels: Option<usize>,

    /// The columns that span the grid; the others can still be queried [default: all]
    #[arg(long, value_name = "A,B")]
    axes: Vec<String>,

    /// The fewest rows in a relevant cell [default: the mean of the occupied cells]
    #[arg(long, value_name = "N")]
    min_count: Option<u64>,

    /// A relevant cell's mean of a column, after any --scale; either end may be left out
    #[arg(long, value_name = "COLUMN=LOW..HIGH", value_parser = ranged)]
    range: Vec<(String, f64, f64)>,

    /// List the occupied leaves and their statistics in --json
    #[arg(long, requires = "json")]
    cells: bool,
}

impl Options {
    fn settings(&self) -> Sting {
        self.levels.map_or_else(Sting::default, Sting::new)
    }
}

impl MethodOptions for Options {
    const NAME: &str = "STING";

    fn needs(&self) -> Needs {
        super::numbers()
    }

    fn method(&self, _: u64) -> Method {
        self.settings().into()
    }

    fn adapt(&self, _: Method, data: &Dataset, _: &mut Findings, _: &Console) -> Result<Method> {
        let mut query = self.min_count.into_iter().fold(Query::new(), Query::min_count);
        for (names, low, high) in &self.range {
            let columns = data.features(names, "--range")?;
            query =
                columns.into_iter().fold(query, |query, column| query.range(column, *low, *high));
        }
        let axes = self.axes.iter().map(|names| data.features(names, "--axes"));
        let (axes, method) =
            (axes.collect::<Result<Vec<_>>>()?.concat(), self.settings().query(query));
        Ok(if axes.is_empty() { method } else { method.axes(axes) }.into())
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::Sting(model) = model else { return };
        let regions = model.regions();
        let n_relevant = regions.of_leaf.iter().filter(|&&region| region != clust::NOISE).count();
        findings.table(format!(
            "{n_relevant} of {} relevant, with at least {}\n",
            count(regions.of_leaf.len(), "occupied cell"),
            count(regions.min_count as usize, "row"),
        ));
        // Each axis is halved over its own range, so no column outweighs another.
        findings.shares = Some(Vec::new());
        findings.detail("levels", model.levels());
        findings.detail("min_count", regions.min_count);
        findings.detail("n_cells", regions.of_leaf.len());
        findings.detail("n_relevant_cells", n_relevant);
        findings.if_all_noise("lower --min-count or --levels, or widen --range");
    }

    fn conclude(
        &self,
        model: &Model,
        _: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<Option<String>> {
        let Model::Sting(model) = model else { return Ok(None) };
        let leaves = model.cells(model.levels());
        if 2 * leaves.len() > model.labels().len() && model.levels() > 1 {
            console.note("most cells hold one row; fewer --levels or --axes would show more");
        }
        let described = |(cell, region): (Cell<'_>, &i32)| -> Value {
            let each =
                |of: &dyn Fn(usize) -> f64| (0..model.n_columns()).map(of).collect::<Vec<_>>();
            json!({
                "extent": cell.extent(),
                "count": cell.count(),
                "mean": each(&|column| cell.mean(column)),
                "sd": each(&|column| cell.sd(column)),
                "min": each(&|column| cell.min(column)),
                "max": each(&|column| cell.max(column)),
                "label": region,
            })
        };
        if self.cells {
            findings.detail(
                "cells",
                leaves.zip(&model.regions().of_leaf).map(described).collect::<Vec<_>>(),
            );
        }
        Ok(None)
    }
}

fn ranged(text: &str) -> Result<(String, f64, f64), &'static str> {
    let end = |text: &str, open: f64| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let parsed = text.rsplit_once('=').and_then(|(column, range)| {
        let (low, high) = range.split_once("..")?;
        Some((column.to_owned(), end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?))
    });
    parsed.ok_or("write COLUMN=LOW..HIGH, as in price=100..250 or price=100..")
}
