//! The summary as one JSON object.

use std::collections::BTreeMap;

use clust::table::ColumnType;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::Summary;
use super::per_row::PerRow;

#[derive(Serialize)]
struct Json<'a> {
    n_clusters: usize,
    sizes: &'a [usize],
    n_rows: usize,
    n_noise: usize,
    n_skipped: usize,
    columns: Vec<&'a str>,
    types: Vec<ColumnType>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shares: Option<&'a [f64]>,
    scores: BTreeMap<&'a str, f64>,
    /// The sample size of each score that was taken on one.
    sampled: BTreeMap<&'a str, usize>,
    #[serde(flatten)]
    details: &'a Map<String, Value>,
    /// For places, each cluster's latitude and longitude.
    #[serde(skip_serializing_if = "Option::is_none")]
    centres: Option<Vec<[f64; 2]>>,
    labels: Labels<'a>,
    #[serde(flatten)]
    per_row: BTreeMap<&'a str, PerRow<'a>>,
}

struct Labels<'a>(&'a Summary<'a>);

impl Serialize for Labels<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.n_rows()).map(|row| self.0.label(row)))
    }
}

impl Summary<'_> {
    pub fn json(&self) -> impl Serialize {
        let columns = if self.data.has_features() { self.data.table().columns() } else { &[] };
        let scores = &self.findings.scores;
        Json {
            n_clusters: self.sizes.len(),
            sizes: &self.sizes,
            n_rows: self.n_rows(),
            n_noise: self.n_noise(),
            n_skipped: self.n_skipped(),
            columns: columns.iter().map(|column| column.name()).collect(),
            types: columns.iter().map(|column| column.kind()).collect(),
            shares: self.shares.as_deref(),
            scores: scores.iter().map(|score| (score.key, score.value)).collect(),
            sampled: scores.iter().filter_map(|score| Some((score.key, score.sample?))).collect(),
            details: &self.findings.details,
            centres: self.data.is_on_earth().then(|| self.places()),
            labels: Labels(self),
            per_row: self.per_row().into_iter().map(|values| (values.name, values)).collect(),
        }
    }
}
