//! `clust score`.

mod labels;
mod report;

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use clust::distance::Dissimilarity;
use clust::metrics::{Contingency, External, Internal, Noise, Scorer};
use clust_io::{DistanceMatrix, Input, ReadOptions};

use self::labels::Labels;
use self::report::Report;
use crate::console::Console;
use crate::data::{DataArgs, Dataset, Measure, Needs};

#[derive(Args)]
pub struct Score {
    /// The clusters to score; -1 is noise, and a row with an empty cell is left out
    #[arg(long, value_name = "COLUMN")]
    labels: String,

    /// gower, or a metric as in `clust distance` [default: gower for categories or gaps, else euclidean]
    #[arg(long, value_name = "NAME")]
    metric: Option<Measure>,

    /// FILE is a square or condensed matrix of dissimilarities
    #[arg(long, requires = "labels_file")]
    #[arg(conflicts_with_all = ["metric", "columns", "ignore", "types", "scale", "column_weight", "missing"])]
    precomputed: bool,

    /// With --precomputed, the table that holds --labels and --truth, in the matrix's order
    #[arg(long, value_name = "FILE", requires = "precomputed")]
    labels_file: Option<PathBuf>,

    /// Only compare the labels with --truth, and read no other column
    #[arg(long, requires = "truth", conflicts_with_all = ["metric", "precomputed"])]
    external: bool,

    /// omit, singletons or cluster [default: omit, but singletons against --truth]
    #[arg(long, value_name = "HOW")]
    noise: Option<Noise>,

    /// Take the indices that need all pairs of rows on at most this many
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    sample: usize,

    /// Take no sample
    #[arg(long, conflicts_with = "sample")]
    exact: bool,

    /// Seed of the sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print one JSON object instead of the summary
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    data: DataArgs,
}

impl Score {
    pub fn run(self, console: &Console) -> Result<()> {
        let (labels, mut report) = match &self.labels_file {
            Some(path) => self.on_matrix(Input::open(path, &ReadOptions::default())?, console)?,
            None if self.external => self.on_labels(self.data.file.open(console)?, console)?,
            None => self.on_table(console)?,
        };
        if let Some((classes, clusters)) = labels.against_truth()? {
            let noise = self.noise.unwrap_or(Noise::Singletons);
            let table =
                Contingency::with_noise(&classes, &clusters, noise)?.control(console.control());
            for &index in External::ALL {
                report.external.push((index, table.score(index)?));
            }
        }
        if self.json {
            console.print_json(&report.json(&labels))
        } else {
            console.print(&report.text(&labels))
        }
    }

    fn on_labels(&self, input: Input, console: &Console) -> Result<(Labels, Report)> {
        let truth = self.data.columns.truth.as_deref();
        Ok((Labels::read(input, &self.labels, truth, console)?, Report::default()))
    }

    fn on_matrix(&self, labels: Input, console: &Console) -> Result<(Labels, Report)> {
        let ((labels, mut report), file) = (self.on_labels(labels, console)?, &self.data.file);
        let matrix = DistanceMatrix::read(&file.file, &file.options(), console.control())?;
        let distances = matrix.distances()?;
        let (n_rows, n_labels) = (distances.n_rows(), labels.n_rows());
        ensure!(
            n_rows == n_labels,
            "the matrix has {n_rows} rows, but --labels-file has {n_labels}"
        );
        self.judge(&distances, &labels, &mut report, console)?;
        report.metric = Some("precomputed".into());
        Ok((labels, report))
    }

    fn on_table(&self, console: &Console) -> Result<(Labels, Report)> {
        let needs = Needs::measure(self.metric).labels([self.labels.clone()]);
        let data = match Dataset::load(&self.data, &needs, console) {
            Ok(data) => data,
            Err(error) => return self.without_features(error, console),
        };
        let labels = Labels::new(&data.labelings()[0], data.truth(), data.n_skipped())?;
        if self.metric.is_none() && data.measure() == Measure::Gower {
            console.note(
                "the table has categories or gaps, so it is measured by Gower; \
                 --metric euclidean uses its numbers alone, as k-means does",
            );
        }
        let distances = data.distances()?;
        let mut report = Report::of(&data)?;
        self.judge(&*distances, &labels, &mut report, console)
            .map_err(|error| data.explain(error))?;
        Ok((labels, report))
    }

    /// A file of only labels and classes needs no `--external`; otherwise `error` stands.
    fn without_features(
        &self,
        error: anyhow::Error,
        console: &Console,
    ) -> Result<(Labels, Report)> {
        let file = &self.data.file;
        let Some(truth) = self.data.columns.truth.as_ref().filter(|_| file.file.is_file()) else {
            return Err(error);
        };
        match Input::open(&file.file, &file.options()) {
            Ok(input) if input.columns().len() <= 2 => self.on_labels(input, console),
            Ok(input) if input.find(truth).and(input.find(&self.labels)).is_ok() => {
                Err(anyhow!("{error}; or add --external to compare the labels with --truth alone"))
            }
            _ => Err(error),
        }
    }

    /// Adds the internal indices that have a value.
    fn judge(
        &self,
        source: &dyn Dissimilarity,
        labels: &Labels,
        report: &mut Report,
        console: &Console,
    ) -> Result<(), clust::Error> {
        let clusters = labels.treated(self.noise.unwrap_or(Noise::Omit));
        let size = if self.exact { usize::MAX } else { self.sample };
        let scorer = Scorer::new(source).sample(size, self.seed).control(console.control());
        let scores = scorer.scores(Internal::ALL, &[&clusters])?.remove(0);
        report.internal = Internal::ALL
            .iter()
            .zip(scores)
            .filter_map(|(&index, score)| Some((index, score?)))
            .collect();
        // DBCV charges for noise, but rows without a label are not noise.
        let n_labelled = labels.n_rows() - labels.n_skipped();
        for (_, score) in report.internal.iter_mut().filter(|(index, _)| *index == Internal::Dbcv) {
            *score *= clusters.len() as f64 / n_labelled as f64;
        }
        let n_scored = clusters.iter().filter(|&&label| label != clust::NOISE).count();
        report.sample = (n_scored > size).then_some(size);
        report.is_noise_omitted = matches!(self.noise, None | Some(Noise::Omit));
        if !report.internal.iter().any(|(index, _)| index.is_pairwise()) {
            let Err(error) = scorer.score(Internal::Silhouette, &clusters) else { return Ok(()) };
            if report.internal.is_empty() && self.data.columns.truth.is_none() {
                return Err(error);
            }
            console.note(error);
        }
        Ok(())
    }
}
