//! Scores, and whatever else a method has to tell.

use anyhow::Result;
use clust::distance::Metric;
use clust::metrics::{Contingency, External, Internal, Scorer};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::console::Console;
use crate::data::{Dataset, Measure};

/// The silhouette takes every pair of rows, so beyond this many it is taken on a sample.
const SILHOUETTE_ROWS: usize = 3000;

pub(super) struct Score {
    pub(super) key: &'static str,
    pub(super) title: &'static str,
    pub(super) value: f64,
    /// The size of the sample, if it was taken on one.
    pub(super) sample: Option<usize>,
}

#[derive(Default)]
pub struct Findings {
    pub(super) scores: Vec<Score>,
    pub(super) details: Map<String, Value>,
    /// Set by a method whose columns do not count as they do in the measure.
    pub shares: Option<Vec<f64>>,
    pub(super) tables: Vec<String>,
    pub(super) columns: Vec<(String, RowValues)>,
    writes_columns: bool,
    /// Set by a method that leaves outliers as noise.
    pub(super) remedy_for_noise: Option<&'static str>,
}

/// A value for each row that was used.
pub(super) enum RowValues {
    Whole(Vec<i32>),
    Real(Vec<f64>),
}

impl super::Summary<'_> {
    pub fn writes_columns(&self) -> bool {
        self.findings.writes_columns
    }
}

impl Findings {
    /// Adds a score, with its key in JSON and its title in text.
    pub fn score(&mut self, key: &'static str, title: &'static str, value: f64) {
        self.scores.push(Score { key, title, value, sample: None });
    }

    /// Adds a key to the JSON object.
    pub fn detail(&mut self, key: &str, value: impl Serialize) {
        self.details.insert(key.to_owned(), serde_json::to_value(value).unwrap_or_default());
    }

    /// Adds lines to the text, in which the user's own are already printable.
    pub fn table(&mut self, text: String) {
        self.tables.push(text);
    }

    /// Adds a value for each row, to the JSON object and to `--details`.
    pub fn column(&mut self, name: &str, values: Vec<f64>) {
        self.columns.push((name.to_owned(), RowValues::Real(values)));
    }

    /// Has `-o` write the columns even without `--details`.
    pub fn write_columns(&mut self) {
        self.writes_columns = true;
    }

    /// As [`Self::column`], for whole numbers.
    pub fn whole_column(&mut self, name: &str, values: impl IntoIterator<Item = i32>) {
        self.columns.push((name.to_owned(), RowValues::Whole(values.into_iter().collect())));
    }

    /// Says what to do if there is no cluster. Small clusters are then not taken for outliers.
    pub fn if_all_noise(&mut self, remedy: &'static str) {
        self.remedy_for_noise = Some(remedy);
    }

    /// Adds the silhouette, where it has a value.
    pub fn judge(
        &mut self,
        data: &Dataset,
        labels: &[i32],
        seed: u64,
        console: &Console,
    ) -> Result<()> {
        let distances = match data.distances() {
            // All-zero rows, which the fit has warned of, have no cosine distances.
            Err(_) if data.measure() == Measure::Metric(Metric::Cosine) => return Ok(()),
            distances => distances?,
        };
        let scorer =
            Scorer::new(&*distances).sample(SILHOUETTE_ROWS, seed).control(console.control());
        let sample = (labels.iter().filter(|&&label| label >= 0).count() > SILHOUETTE_ROWS)
            .then_some(SILHOUETTE_ROWS);
        match scorer.score(Internal::Silhouette, labels) {
            Ok(value) => {
                let has_noise = labels.contains(&clust::NOISE);
                let title = if has_noise { "silhouette without noise" } else { "silhouette" };
                self.scores.push(Score { key: "silhouette", title, value, sample })
            }
            // A method that needs no distances may have clustered rows that have none.
            Err(clust::Error::Undefined { .. } | clust::Error::Pair { .. }) => {}
            Err(error) => return Err(data.explain(error)),
        }
        Ok(())
    }

    /// Adds the agreement with `--truth`, on the rows that have a class.
    pub fn compare(&mut self, data: &Dataset, labels: &[i32]) -> Result<()> {
        let Some(truth) = data.truth() else { return Ok(()) };
        let (classes, labels): (Vec<i32>, Vec<i32>) =
            truth.codes.iter().zip(labels).filter(|(class, _)| **class >= 0).unzip();
        anyhow::ensure!(!classes.is_empty(), "--truth names {:?}, which is empty", truth.name);
        let table = Contingency::new(&classes, &labels)?;
        for (index, title) in [(External::Ari, "ARI"), (External::Nmi, "NMI")] {
            self.score(index.name(), title, table.score(index)?);
        }
        Ok(())
    }
}
