//! `clust auto`.

use anyhow::{Result, ensure};
use clap::Args;
use clust::auto::{Family, Outlook};
use clust::table::{Preparation, Scaling, Table, Treatment};
use clust::{
    Agnes, Auto, AutoModel, DataKind, GaussianMixture, Genie, KMeans, Linkage, Method, Model,
    metrics,
};

use crate::console::Console;
use crate::data::{Dataset, Needs};
use crate::fit::MethodOptions;
use crate::report::{arguments, command_line};
use crate::summary::Findings;

/// On more rows, only k-means is quick enough to run again for a check.
const CHECKED_ROWS: usize = 50_000;
/// A command that agrees less than this, by the adjusted Rand index, is not worth naming.
const NEARLY: f64 = 0.95;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Number of clusters [default: chosen from the data, and perhaps 1]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,
}

impl MethodOptions for Options {
    const NAME: &str = "auto";
    const CHOOSES_MEASURE: bool = true;

    fn needs(&self) -> Needs {
        Needs::measure(None).kind(DataKind::Table)
    }

    fn method(&self, seed: u64) -> Method {
        self.k.into_iter().fold(Auto::new().seed(seed), Auto::k).into()
    }

    fn adapt(
        &self,
        method: Method,
        data: &Dataset,
        _: &mut Findings,
        _: &Console,
    ) -> Result<Method> {
        let is_even = data.column_weights().iter().all(|&weight| weight == 1.0);
        ensure!(is_even, "auto weighs the columns itself, so it takes no --column-weight");
        ensure!(data.weights().is_none(), "auto takes no --weights; kmeans, gmm and dbscan do");
        Ok(method)
    }

    fn describe(model: &Model, findings: &mut Findings) {
        if let Model::Auto(model) = model {
            findings.detail("choice", model.choice());
            findings.detail("runners_up", model.runners_up());
        }
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<Option<String>> {
        let Model::Auto(model) = model else { return Ok(None) };
        let mut text = model.to_string();
        if let Some((words, agreement)) =
            data.with_data(|rows| plain_method(model, rows.table()?, data, console))?
        {
            let command = command_line(with_method(arguments(), &words));
            text += &match agreement {
                1.0.. => format!("This gives the same clusters:\n  {command}\n"),
                _ => format!(
                    "This gives nearly the same clusters (ARI {agreement:.3}):\n  {command}\n"
                ),
            };
            findings.detail("plain", serde_json::json!({ "command": command, "ari": agreement }));
        }
        findings.table(text);
        Ok(None)
    }
}

/// The command and options of the named method that best repeats the clusters, and how well.
fn plain_method(
    model: &AutoModel,
    table: &Table,
    data: &Dataset,
    console: &Console,
) -> Result<Option<(String, f64)>, clust::Error> {
    let (choice, k, width) = (model.choice(), model.n_clusters(), table.columns().len());
    let is_unscaled = (0..width).all(|at| data.preparation().scaling(at) == Scaling::None);
    let (scaling, option) = match choice.outlook {
        Outlook::AsGiven => (Scaling::None, ""),
        Outlook::Standardised if is_unscaled => (Scaling::Z, " --scale z"),
        _ => return Ok(None),
    };
    let has_categories = table.columns().iter().any(|column| column.kind().has_categories());
    if k == 1 || has_categories || table.gaps().iter().any(|&gaps| gaps > 0) {
        return Ok(None);
    }
    let preparation = Preparation::fit(table, &vec![Treatment::default().scaling(scaling); width])?;
    let table = preparation.apply(table)?;

    let mut methods: Vec<(&str, Method)> = vec![("kmeans", KMeans::new(k).into())];
    if table.n_rows() <= CHECKED_ROWS && model.n_principal_axes().is_none() {
        methods.push(("gmm", GaussianMixture::new(k).into()));
        if matches!(choice.family, Family::Gaps | Family::Valleys) {
            methods.push(("genie", Genie::new(k).into()));
            methods.push(("agnes --linkage single", Agnes::new(Linkage::Single).k(k).into()));
        }
    }
    let mut best = None;
    for (name, method) in methods {
        let agreement = match method.fit_with(table.points()?, console.control()) {
            Ok(plain) => metrics::ari(model.labels(), plain.labels())?,
            Err(clust::Error::Undefined { .. }) => continue,
            Err(error) => return Err(error),
        };
        if agreement > best.as_ref().map_or(NEARLY, |(_, most)| *most) {
            best = Some((format!("{name} -k {k}{option}"), agreement));
        }
    }
    Ok(best)
}

/// The arguments, with `method` in place of `auto`, and without the options that it replaces.
fn with_method(mut arguments: impl Iterator<Item = String>, method: &str) -> Vec<String> {
    let mut words: Vec<String> = arguments.by_ref().take_while(|word| word != "auto").collect();
    words.extend(method.split(' ').map(str::to_owned));
    while let Some(word) = arguments.next() {
        if ["-k", "--clusters", "--seed"].contains(&word.as_str()) {
            arguments.next();
        } else if !["-k", "--clusters=", "--seed="].iter().any(|start| word.starts_with(start)) {
            words.push(word);
        }
    }
    words
}
