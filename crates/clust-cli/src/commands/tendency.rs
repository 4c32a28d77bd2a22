//! `clust tendency`.

use anyhow::Result;
use clap::Args;
use clust::distance::Metric;
use clust::metrics::Hopkins;
use serde_json::json;

use crate::console::{Console, count};
use crate::data::{DataArgs, Dataset, Measure, Needs};
use crate::summary::columns_table;

/// With fewer rows, chance alone often moves the statistic past the usual marks.
const FEW_ROWS: usize = 100;

#[derive(Args)]
pub struct Tendency {
    /// Rows, and random places, to draw [default: a tenth of the rows, at most 10000]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    /// The power of the distances [default: the number of columns that vary]
    #[arg(long, value_name = "X")]
    exponent: Option<f64>,

    /// Seed of the draws
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print one JSON object instead of the summary
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    data: DataArgs,
}

impl Tendency {
    pub fn run(self, console: &Console) -> Result<()> {
        let needs = Needs::measure(Some(Measure::Metric(Metric::Euclidean)));
        let data = Dataset::load(&self.data, &needs, console)?;
        let mut hopkins = Hopkins::new().seed(self.seed).control(console.control());
        hopkins = self.sample.into_iter().fold(hopkins, Hopkins::sample_size);
        hopkins = self.exponent.into_iter().fold(hopkins, Hopkins::exponent);
        let score = hopkins.score(data.points()?).map_err(|error| data.explain(error))?;
        let rows = count(data.n_rows(), "row");
        if data.n_rows() < FEW_ROWS {
            console.note(format!("with only {rows}, the statistic changes much with --seed"));
        }
        if self.json {
            let columns: Vec<&str> =
                data.table().columns().iter().map(|column| column.name()).collect();
            return console.print_json(&json!({
                "n_rows": data.n_rows() + data.n_skipped(),
                "n_skipped": data.n_skipped(),
                "columns": columns,
                "scores": { "hopkins": score },
            }));
        }
        let reading = match score {
            ..0.25 => {
                "The rows are more evenly spaced than chance, so there is no sign of clusters."
            }
            ..0.75 => {
                "That is about what uniform noise gives, so there is little sign of clusters."
            }
            _ => {
                "The rows are far from uniform. One lump would do that too; `clust choose-k` looks for more."
            }
        };
        let columns = columns_table(&data, data.shares()?.as_deref());
        console.print(&format!("Hopkins statistic of {rows}: {score:.3}\n{reading}\n\n{columns}"))
    }
}
