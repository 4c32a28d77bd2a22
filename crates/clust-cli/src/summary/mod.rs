//! What is said about a clustering: sizes, profiles and scores, as text or JSON.

mod findings;
mod json;
mod per_row;
mod profile;
mod text;

use std::borrow::Cow;

use clust::table::Scaling;

pub use self::findings::Findings;
pub use self::text::{columns_table, grid, score_text};
use crate::console::{Console, count};
use crate::data::{Dataset, SKIPPED, Streamed};

pub struct Summary<'a> {
    title: &'static str,
    data: &'a Dataset,
    labels: &'a [i32],
    /// A label for each row of the file.
    file_labels: Cow<'a, [i32]>,
    /// In their place, after a fit on a sample.
    streamed: Option<Streamed>,
    sizes: Vec<usize>,
    shares: Option<Vec<f64>>,
    findings: Findings,
}

impl<'a> Summary<'a> {
    pub fn new(
        title: &'static str,
        data: &'a Dataset,
        labels: &'a [i32],
        n_clusters: usize,
        findings: Findings,
    ) -> Self {
        let mut sizes = vec![0; n_clusters];
        labels.iter().filter(|&&label| label >= 0).for_each(|&label| sizes[label as usize] += 1);
        let mut file_labels = Cow::Borrowed(labels);
        if data.n_skipped() > 0 && !data.is_sample() {
            let mut spread = vec![SKIPPED; labels.len() + data.n_skipped()];
            labels.iter().enumerate().for_each(|(row, &label)| spread[data.file_row(row)] = label);
            file_labels = Cow::Owned(spread);
        }
        Self { title, data, labels, file_labels, streamed: None, sizes, shares: None, findings }
    }

    /// The scores, as a report takes them.
    pub fn scores(&self) -> Vec<clust_report::Score> {
        let convert = |score: &findings::Score| clust_report::Score {
            key: score.key.into(),
            title: score.title.into(),
            value: score.value,
            sample: score.sample,
        };
        self.findings.scores.iter().map(convert).collect()
    }

    /// Adds each column's share of the dissimilarity. An empty list says that there is none.
    pub fn with_shares(self, shares: Option<Vec<f64>>) -> Self {
        Self { shares: shares.filter(|shares| !shares.is_empty()), ..self }
    }

    /// Takes the labels, sizes and SSE of the whole file. Other scores are marked as the sample's.
    pub fn with_streamed(mut self, streamed: Option<Streamed>) -> Self {
        let Some(whole) = &streamed else { return self };
        for score in &mut self.findings.scores {
            match score.key {
                "sse" => score.value = whole.sse,
                _ => score.sample = score.sample.or(Some(self.labels.len())),
            }
        }
        Self { sizes: whole.sizes.clone(), streamed, ..self }
    }

    /// Fails if [`Self::label`] has lost a label.
    pub fn check(&self) -> anyhow::Result<()> {
        self.streamed.as_ref().map_or(Ok(()), Streamed::check)
    }

    /// The label of a row of the file, unless it was skipped.
    #[inline]
    pub fn label(&self, file_row: usize) -> Option<i32> {
        let label = match &self.streamed {
            Some(whole) => whole.label(file_row),
            None => self.file_labels.get(file_row).copied(),
        };
        label.filter(|&label| label != SKIPPED)
    }

    /// The rows of the file.
    fn n_rows(&self) -> usize {
        self.streamed.as_ref().map_or(self.file_labels.len(), |whole| whole.n_rows)
    }

    fn n_skipped(&self) -> usize {
        self.streamed.as_ref().map_or(self.data.n_skipped(), |whole| whole.n_skipped)
    }

    fn n_noise(&self) -> usize {
        self.n_rows() - self.n_skipped() - self.sizes.iter().sum::<usize>()
    }

    /// Notes the usual signs of a table that wanted scaling.
    pub fn advise(&self, console: &Console) {
        let shares = self.shares.as_deref().unwrap_or_default();
        let is_dominant =
            |share: f64| shares.len() > 1 && share > if shares.len() == 2 { 0.9 } else { 0.75 };
        if let Some(at) = shares.iter().position(|&share| is_dominant(share))
            && self.data.column_weights().iter().all(|&weight| weight == 1.0)
        {
            let (name, percent) = (self.data.table().columns()[at].name(), 100.0 * shares[at]);
            let is_scaled = self.data.preparation().scaling(at) != Scaling::None;
            let remedy = if is_scaled { "--column-weight" } else { "--scale z" };
            console.note(format!(
                "{name:?} makes up {percent:.0}% of the dissimilarity; {remedy} gives the other columns more say"
            ));
        }
        if self.data.looks_like_places() {
            console.note("the columns look like latitude and longitude; --metric haversine measures kilometres on the Earth");
        }
        if let Some(remedy) = self.findings.remedy_for_noise {
            if self.sizes.is_empty() {
                console.note(format!("every row is noise; {remedy}"));
            }
            return;
        }
        let usual = self.sizes.iter().sum::<usize>() / self.sizes.len().max(1);
        let is_tiny = |size: usize| size > 0 && size <= 5.max(usual / 1000) && size * 10 <= usual;
        if let Some(cluster) = self.sizes.iter().position(|&size| is_tiny(size)) {
            let row = self.labels.iter().position(|&label| label == cluster as i32).unwrap_or(0);
            console.note(format!(
                "cluster {cluster} is only {} far from the rest, such as row {}; \
                 if a column is skewed, try --scale log or --scale rank",
                count(self.sizes[cluster], "row"),
                self.data.file_row(row) + 1
            ));
        }
    }
}
