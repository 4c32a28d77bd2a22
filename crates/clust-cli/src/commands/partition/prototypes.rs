//! `clust kmodes` and `clust kprototypes`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use clust::table::{Column, ColumnType, Table};
use clust::{KModes, KPrototypes, Method, Model, PrototypeInit};
use serde_json::{Value, json};

use crate::console::Console;
use crate::data::{Dataset, Needs, Numbers};
use crate::fit::MethodOptions;
use crate::summary::Findings;

#[derive(Args)]
#[group(skip)]
pub struct Modes {
    /// Number of clusters [default: 8]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// How the first centres are chosen [default: cao for k-modes, else k-means++]
    #[arg(long)]
    init: Option<Start>,

    /// Runs from a random start, of which the best is kept [default: 10 for k-modes, else 30]
    #[arg(long, value_name = "N")]
    n_init: Option<usize>,

    /// Most sweeps over the rows in a run [default: 100]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,
}

#[derive(Args)]
#[group(skip)]
pub struct Prototypes {
    #[command(flatten)]
    shared: Modes,

    /// The cost of a category that differs [default: half the scaled numbers' mean standard deviation]
    #[arg(long, value_name = "X")]
    gamma: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Start {
    Cao,
    Huang,
    #[value(name = "k-means++", alias = "kmeans++")]
    PlusPlus,
    Random,
}

impl From<Start> for PrototypeInit {
    fn from(start: Start) -> Self {
        match start {
            Start::Cao => Self::Cao,
            Start::Huang => Self::Huang,
            Start::PlusPlus => Self::PlusPlus,
            Start::Random => Self::Random,
        }
    }
}

/// The method, with the options that both have.
macro_rules! configured {
    ($method:ident, $options:expr, $seed:expr) => {{
        let mut method = $options.k.map_or_else($method::default, $method::new).seed($seed);
        method = $options.init.map(Into::into).into_iter().fold(method, $method::init);
        method = $options.n_init.into_iter().fold(method, $method::n_init);
        $options.max_iter.into_iter().fold(method, $method::max_iter)
    }};
}

impl MethodOptions for Modes {
    const NAME: &str = "k-modes";

    fn needs(&self) -> Needs {
        Needs::mismatches(Numbers::AsCategories)
    }

    fn method(&self, seed: u64) -> Method {
        configured!(KModes, self, seed).into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::Prototypes(model) = model else { return };
        let cell = |(column, &value): (&Column, &f64)| match is_categorical(column) {
            true => json!(column.categories()[value as usize]),
            false => json!(value),
        };
        let centre = |cluster| model.columns().zip(model.prototype(cluster)).map(cell).collect();
        findings.score("cost", "cost", model.cost());
        findings.detail("centres", (0..model.n_clusters()).map(centre).collect::<Vec<Value>>());
        findings.detail("iterations", model.n_iter());
    }
}

impl MethodOptions for Prototypes {
    const NAME: &str = "k-prototypes";

    fn needs(&self) -> Needs {
        Needs::mismatches(Numbers::Standardised)
    }

    fn method(&self, seed: u64) -> Method {
        self.gamma
            .into_iter()
            .fold(configured!(KPrototypes, self.shared, seed), KPrototypes::gamma)
            .into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        Modes::describe(model, findings);
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        _: &Console,
    ) -> Result<Option<String>> {
        if let Model::Prototypes(model) = model {
            findings.detail("gamma", model.gamma());
            findings.shares =
                Some(data.with_data(|data| Ok(shares(data.table()?, model.gamma())))?);
        }
        Ok(None)
    }
}

fn is_categorical(column: &Column) -> bool {
    column.kind() == ColumnType::Nominal || column.kind().is_binary()
}

/// Each column's share of the mean cost between two rows.
fn shares(table: &Table, gamma: f64) -> Vec<f64> {
    let part = |(at, (column, about)): (usize, (&Column, clust::table::Statistics))| {
        let n_pairs = (about.count as f64).powi(2);
        if !is_categorical(column) {
            return 2.0 * about.variance * n_pairs;
        }
        let mut counts = vec![0.0; column.categories().len()];
        table.cells(at).filter(|code| !code.is_nan()).for_each(|code| counts[code as usize] += 1.0);
        gamma * (n_pairs - counts.iter().map(|count| count * count).sum::<f64>())
    };
    let parts: Vec<f64> =
        table.columns().iter().zip(table.statistics()).enumerate().map(part).collect();
    let total = parts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    parts.into_iter().map(|part| part / total).collect()
}
