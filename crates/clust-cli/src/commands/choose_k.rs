//! `clust choose-k`.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use clust::choose_k::{Choice, Criterion, Index};
use clust::distance::{Dissimilarity, Metric};
use clust::metrics::{Direction, ari};
use clust::{Control, KMeansMetric, Linkage, Method};
use serde_json::{Map, Value, json};

use crate::console::{Console, count, list};
use crate::data::{DataArgs, Dataset, Measure, MeasureArgs, Needs, Numbers};
use crate::outputs::{check_apart, check_writable, write_texts};
use crate::report::{self, ReportArgs};
use crate::summary::{Findings, Summary, columns_table, grid, score_text};

#[derive(Args)]
pub struct ChooseK {
    /// The method to fit
    #[arg(long, default_value = "kmeans")]
    method: Family,

    /// The least k to try [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    min_k: Option<u32>,

    /// The largest k to try [default: ten values from --min-k]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    max_k: Option<u32>,

    /// For agnes: single, complete, average, weighted, centroid, median or ward
    #[arg(long, value_name = "NAME")]
    linkage: Option<Linkage>,

    /// How rows are compared, as in the method's own command
    #[arg(long, value_name = "NAME")]
    metric: Option<Measure>,

    /// FILE is a square or condensed matrix of dissimilarities
    #[arg(long, conflicts_with_all = ["metric", "ColumnArgs"])]
    precomputed: bool,

    /// Reference sets of the gap statistic; 0 leaves it out [default: 100]
    #[arg(long, value_name = "N")]
    references: Option<usize>,

    /// Take the indices that need all pairs of rows on at most this many [default: 10000]
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    /// Seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print one JSON object instead of the summary
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    data: DataArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Family {
    Kmeans,
    Minibatch,
    Kmedoids,
    Kmodes,
    Kprototypes,
    Agnes,
    Diana,
    Genie,
    Fcm,
    Gmm,
}

impl ChooseK {
    pub fn run(self, console: &Console) -> Result<()> {
        if let Some(path) = self.report.path() {
            check_apart(&[path], &[&self.data.file.file])?;
            check_writable(path)?;
        }
        let (method, needs) = self.method()?;
        let data = Dataset::load(&self.data, &needs, console)?;
        let mut settings = clust::ChooseK::new().seed(self.seed).control(console.control());
        settings = self.references.into_iter().fold(settings, clust::ChooseK::references);
        settings = self.sample.into_iter().fold(settings, clust::ChooseK::sample_size);
        if self.min_k.or(self.max_k).is_some() {
            let least = self.min_k.unwrap_or(1) as usize;
            let most = self.max_k.map_or((least + 9).min(data.n_rows()).max(least), |k| k as usize);
            ensure!(least <= most, "--min-k is {least}, which is above --max-k");
            settings = settings.ks(least..=most);
        }
        let agreement = data.truth().map(|truth| Agreement(&truth.codes));
        if let Some(agreement) = &agreement {
            settings = settings.index(agreement);
        }
        let choice = data.with_data(|data| settings.run(&method, data))?;

        let shares = data.shares()?;
        Summary::new("", &data, &choice.labels, choice.k, Findings::default())
            .with_shares(shares.clone())
            .advise(console);
        if choice.k > 1 && choice.ks.len() > 1 && choice.ks.last() == Some(&choice.k) {
            console.note("the largest k that was tried did best; a higher --max-k may do better");
        }
        let page = self.report.page(
            &report::title("Choosing k for the rows", &self.data.file.file),
            |page| {
                report::clustering(
                    page.choice(&choice),
                    &data,
                    (&choice.labels, None),
                    Vec::new(),
                    console,
                )
            },
        )?;
        write_texts(page.as_slice(), console)?;
        if self.json {
            return console.print_json(&as_json(&choice, &data));
        }
        console.print(
            &[headline(&choice), columns_table(&data, shares.as_deref()), curves(&choice)]
                .join("\n"),
        )
    }

    /// The method with its default settings, and what it needs of the table.
    fn method(&self) -> Result<(Method, Needs)> {
        use Family::*;
        let Self { method: family, seed, metric, precomputed, .. } = *self;
        ensure!(self.linkage.is_none() || family == Agnes, "--linkage needs --method agnes");
        let (geometry, allowed): (_, &[Metric]) = match family {
            Kmeans | Minibatch => {
                ("--metric euclidean or cosine", &[Metric::Euclidean, Metric::Cosine])
            }
            Fcm | Gmm => ("only Euclidean rows", &[Metric::Euclidean]),
            _ => ("no --metric", &[]),
        };
        let takes_any = matches!(family, Kmedoids | Agnes | Diana | Genie);
        let is_allowed = |measure| allowed.iter().any(|&metric| measure == Measure::Metric(metric));
        ensure!(
            takes_any || (!precomputed && metric.is_none_or(is_allowed)),
            "this method takes {geometry}; for other dissimilarities, use --method kmedoids or agnes"
        );
        let is_cosine = metric == Some(Measure::Metric(Metric::Cosine));
        let direction = if is_cosine { KMeansMetric::Cosine } else { KMeansMetric::Euclidean };
        let method = match family {
            Kmeans => clust::KMeans::default().seed(seed).metric(direction).into(),
            Minibatch => clust::MiniBatch::default().seed(seed).metric(direction).into(),
            Kmedoids => clust::KMedoids::default().seed(seed).into(),
            Kmodes => clust::KModes::default().seed(seed).into(),
            Kprototypes => clust::KPrototypes::default().seed(seed).into(),
            Agnes => self.linkage.map_or_else(clust::Agnes::default, clust::Agnes::new).into(),
            Diana => clust::Diana::default().into(),
            Genie => clust::Genie::default().into(),
            Fcm => clust::FuzzyCMeans::default().seed(seed).into(),
            Gmm => clust::GaussianMixture::default().seed(seed).into(),
        };
        let needs = match family {
            _ if takes_any => MeasureArgs { metric, precomputed }.needs(),
            Kmodes => Needs::mismatches(Numbers::AsCategories),
            Kprototypes => Needs::mismatches(Numbers::Standardised),
            _ => Needs::measure(metric.or(Some(Measure::Metric(Metric::Euclidean)))),
        };
        Ok((method, needs))
    }
}

/// The ARI against `--truth`, on the rows that have a class.
struct Agreement<'a>(&'a [i32]);

impl Index for Agreement<'_> {
    fn name(&self) -> &str {
        "ari"
    }

    fn direction(&self) -> Direction {
        Direction::Higher
    }

    fn score(
        &self,
        _: &dyn Dissimilarity,
        labels: &[i32],
        _: &Control,
    ) -> Result<f64, clust::Error> {
        let known = self.0.iter().zip(labels).filter(|(class, _)| **class >= 0);
        let (classes, labels): (Vec<i32>, Vec<i32>) = known.unzip();
        if classes.is_empty() {
            return Err(clust::Error::parameter("--truth", "an empty column", "one with classes"));
        }
        ari(&classes, &labels)
    }
}

fn as_json(choice: &Choice, data: &Dataset) -> Value {
    let by_name = |value: fn(&Criterion) -> Option<Value>| -> Map<String, Value> {
        let entry = |criterion: &Criterion| Some((criterion.name.clone(), value(criterion)?));
        choice.criteria.iter().filter_map(entry).collect()
    };
    let columns = if data.has_features() { data.table().columns() } else { &[] };
    json!({
        "k": choice.k,
        "ks": choice.ks,
        "picks": by_name(|criterion| Some(json!(criterion.pick))),
        "scores": by_name(|criterion| Some(json!(criterion.values))),
        "errors": by_name(|criterion| Some(json!(criterion.errors.as_ref()?))),
        "sampled": by_name(|criterion| Some(json!(criterion.sample_size?))),
        "noise_shares": choice.noise_shares,
        "n_rows": data.n_rows() + data.n_skipped(),
        "n_skipped": data.n_skipped(),
        "columns": columns.iter().map(|column| column.name()).collect::<Vec<_>>(),
    })
}

fn headline(choice: &Choice) -> String {
    let agreeing = choice.criteria.iter().filter(|criterion| criterion.pick == Some(choice.k));
    let names: Vec<&str> = agreeing.map(title).collect();
    match choice.k {
        1 if choice.criterion("gap").is_some() && choice.ks.len() > 1 => {
            "recommended k: 1, as no k shows more structure than uniform noise\n".to_owned()
        }
        k if names.is_empty() => format!("recommended k: {k}\n"),
        k => format!("recommended k: {k}, as picked by {}\n", list(names)),
    }
}

/// A line for each k, a column for each criterion, and what the marks mean.
fn curves(choice: &Choice) -> String {
    let line = |first: String, cell: &dyn Fn(&Criterion) -> String| -> Vec<String> {
        [first].into_iter().chain(choice.criteria.iter().map(cell)).collect()
    };
    let header = line("k".into(), &|criterion| format!("{} ", title(criterion)));
    let body = choice.ks.iter().enumerate().map(|(at, &k)| {
        line(k.to_string(), &|criterion| {
            let mark = if criterion.pick == Some(k) { '*' } else { ' ' };
            format!("{}{mark}", criterion.values[at].map(brief).unwrap_or_default())
        })
    });
    let right: Vec<usize> = (0..header.len()).collect();
    let mut text =
        grid([header].into_iter().chain(body), &right) + "\n* marks each criterion's pick.\n";
    let sizes: BTreeSet<usize> =
        choice.criteria.iter().filter_map(|criterion| criterion.sample_size).collect();
    for size in sizes {
        let sampled =
            choice.criteria.iter().filter(|criterion| criterion.sample_size == Some(size));
        text += &format!("On a sample of {}: {}.\n", count(size, "row"), list(sampled.map(title)));
    }
    text
}

/// Short enough for a dozen columns to fit a terminal.
fn title(criterion: &Criterion) -> &str {
    match criterion.name.as_str() {
        "calinski_harabasz" => "CH",
        "davies_bouldin" => "DB",
        "xie_beni" => "XB",
        "dunn" => "Dunn",
        "igp" => "IGP",
        "bwp" => "BWP",
        "stdi" => "STDI",
        "ari" => "ARI",
        "bic" => "BIC",
        "aic" => "AIC",
        "partition_coefficient" => "FPC",
        name => name,
    }
}

fn brief(value: f64) -> String {
    match value.abs() {
        1e7.. => format!("{value:.2e}"),
        1e3.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        _ => score_text(value),
    }
}
