//! The scores as text or JSON.

use anyhow::Result;
use clust::metrics::{Direction, External, Internal};
use serde_json::{Map, Value, json};

use super::labels::Labels;
use crate::console::{count, printable};
use crate::data::Dataset;
use crate::summary::{columns_table, grid, score_text};

#[derive(Default)]
pub(super) struct Report {
    pub(super) metric: Option<String>,
    columns: Vec<String>,
    columns_table: Option<String>,
    pub(super) internal: Vec<(Internal, f64)>,
    pub(super) external: Vec<(External, f64)>,
    /// The size of the sample that the pairwise indices were taken on.
    pub(super) sample: Option<usize>,
    pub(super) is_noise_omitted: bool,
}

impl Report {
    pub(super) fn of(data: &Dataset) -> Result<Self> {
        Ok(Self {
            metric: Some(data.measure().to_string()),
            columns: data.table().columns().iter().map(|column| column.name().to_owned()).collect(),
            columns_table: Some(columns_table(data, data.shares()?.as_deref())),
            ..Self::default()
        })
    }

    pub(super) fn json(&self, labels: &Labels) -> Value {
        let internal = self.internal.iter().map(|(index, score)| (index.name(), score));
        let scores =
            internal.chain(self.external.iter().map(|(index, score)| (index.name(), score)));
        let sampled = self
            .internal
            .iter()
            .filter_map(|&(index, _)| Some((index.name(), self.sample_of(index)?)));
        json!({
            "n_rows": labels.n_rows(),
            "n_clusters": labels.n_clusters(),
            "n_noise": labels.n_noise(),
            "n_skipped": labels.n_skipped(),
            "metric": self.metric,
            "columns": self.columns,
            "scores": Map::from_iter(scores.map(|(name, &score)| (name.to_owned(), score.into()))),
            "sampled": Map::from_iter(sampled.map(|(name, size)| (name.to_owned(), size.into()))),
        })
    }

    pub(super) fn text(&self, labels: &Labels) -> String {
        let mut parts = vec![self.headline(labels)];
        parts.extend(self.columns_table.clone());
        if let Some(metric) = self.metric.as_ref().filter(|_| !self.internal.is_empty()) {
            let lines = self.internal.iter().map(|&(index, score)| {
                let sample =
                    self.sample_of(index).map(|size| format!("(on a sample of {size} rows)"));
                let mut cells = line(index.name(), score, index.direction());
                cells.extend(sample);
                cells
            });
            parts.push(table(format!("by {metric} distance"), lines));
        }
        if let Some((name, _)) = &labels.truth {
            let lines = self
                .external
                .iter()
                .map(|&(index, score)| line(index.name(), score, index.direction()));
            parts.push(table(printable(&format!("against {name:?}")), lines));
        }
        parts.join("\n")
    }

    fn headline(&self, labels: &Labels) -> String {
        let (n_labelled, n_noise) = (labels.n_rows() - labels.n_skipped(), labels.n_noise());
        let (clusters, rows) = (count(labels.n_clusters(), "cluster"), count(n_labelled, "row"));
        let mut text = printable(&format!("{:?}: {clusters} in {rows}", labels.name));
        if n_noise > 0 {
            text += &format!("; {:.1}% are noise", 100.0 * n_noise as f64 / n_labelled as f64);
            if self.is_noise_omitted {
                text += ", which the indices by distance leave out, but for DBCV";
            }
        }
        if labels.n_skipped() > 0 {
            text += &format!("; {} skipped", count(labels.n_skipped(), "row"));
        }
        text + "\n"
    }

    fn sample_of(&self, index: Internal) -> Option<usize> {
        self.sample.filter(|_| index.is_pairwise())
    }
}

fn line(name: &str, score: f64, direction: Direction) -> Vec<String> {
    let better = if direction == Direction::Higher { "higher" } else { "lower" };
    vec![name.to_owned(), score_text(score), better.to_owned()]
}

fn table(title: String, lines: impl Iterator<Item = Vec<String>>) -> String {
    grid([vec![title, "score".into(), "better".into()]].into_iter().chain(lines), &[1])
}
