//! How rows are compared, and what a command needs of a table.

use std::fmt::{self, Display};
use std::str::FromStr;

use clap::Args;
use clust::DataKind;
use clust::distance::Metric;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// Takes columns of every type, and gaps.
    Gower,
    /// Takes complete rows of numbers.
    Metric(Metric),
    /// The file holds the dissimilarities themselves.
    Precomputed,
}

impl Measure {
    /// The factor on a column's values that multiplies its part in the dissimilarity by `weight`,
    /// if there is one. Haversine's also turns degrees into radians.
    pub(super) fn stretch(self, weight: f64) -> Option<f64> {
        let Self::Metric(metric) = self else { return Some(1.0) };
        match metric {
            Metric::Euclidean | Metric::SquaredEuclidean | Metric::Cosine => Some(weight.sqrt()),
            Metric::Manhattan | Metric::Chebyshev | Metric::Minkowski(f64::INFINITY) => {
                Some(weight)
            }
            Metric::Minkowski(power) => Some(weight.powf(power.recip())),
            Metric::Haversine => (weight == 1.0).then_some(1.0_f64.to_radians()),
            _ => (weight == 1.0).then_some(1.0),
        }
    }
}

impl FromStr for Measure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("gower") {
            return Ok(Self::Gower);
        }
        text.parse()
            .map(|metric| if metric == Metric::Kilometres { Metric::Haversine } else { metric })
            .map(Self::Metric)
            .map_err(|error| error.to_string().replace("one of ", "one of gower, "))
    }
}

impl Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gower => formatter.write_str("gower"),
            Self::Precomputed => formatter.write_str("precomputed"),
            Self::Metric(metric) => metric.fmt(formatter),
        }
    }
}

/// What a command asks of a table.
pub struct Needs {
    pub(super) measure: Option<Measure>,
    pub(super) kind: DataKind,
    pub(super) weights: Option<String>,
    pub(super) labels: Vec<String>,
    pub(super) numbers: Option<Numbers>,
    pub(super) sampling: Option<Sampling>,
}

/// What a method that counts mismatches makes of columns of numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    AsCategories,
    /// It takes their squared differences, z-scaled unless the user says otherwise.
    Standardised,
}

/// How to draw the rows to fit on.
#[derive(Clone, Copy)]
pub(super) struct Sampling {
    rows: Option<usize>,
    pub(super) seed: u64,
}

impl Sampling {
    /// By default about 32 MB of values.
    pub(super) fn size(self, n_columns: usize) -> usize {
        self.rows.unwrap_or(((1 << 22) / n_columns).clamp(10_000, 200_000))
    }
}

impl Needs {
    /// With `None`, a table with categories or gaps gets Gower, and any other Euclidean distance.
    pub fn measure(measure: Option<Measure>) -> Self {
        Self {
            measure,
            kind: DataKind::Points,
            weights: None,
            labels: Vec::new(),
            numbers: None,
            sampling: None,
        }
    }

    /// A table with its gaps, for a method that counts the categories that differ.
    pub fn mismatches(numbers: Numbers) -> Self {
        Self { numbers: Some(numbers), ..Self::measure(Some(Measure::Gower)).kind(DataKind::Table) }
    }

    /// Keeps only a sample of a long file, of so many `rows` or else a default number.
    pub fn sample(self, rows: Option<usize>) -> Self {
        Self { sampling: Some(Sampling { rows, seed: 0 }), ..self }
    }

    /// The seed of the sample, if there is one.
    pub fn seed(self, seed: u64) -> Self {
        Self { sampling: self.sampling.map(|sampling| Sampling { seed, ..sampling }), ..self }
    }

    /// The form in which [`Dataset::with_data`](super::Dataset::with_data) hands over the rows.
    pub fn kind(self, kind: DataKind) -> Self {
        Self { kind, ..self }
    }

    /// Reads a column as the rows' weights, not as a feature.
    pub fn weights(self, weights: Option<String>) -> Self {
        Self { weights, ..self }
    }

    /// Reads columns as [`Labeling`](super::Labeling)s, not as features.
    pub fn labels(self, labels: impl IntoIterator<Item = String>) -> Self {
        Self { labels: labels.into_iter().collect(), ..self }
    }
}

/// The options of a method that takes any dissimilarities.
#[derive(Args)]
pub struct MeasureArgs {
    /// gower, euclidean, sqeuclidean, manhattan, chebyshev, minkowski:Q, cosine, correlation,
    /// haversine, hamming or jaccard [default: gower for categories or gaps, else euclidean]
    #[arg(long, value_name = "NAME")]
    pub metric: Option<Measure>,

    /// FILE is a square or condensed matrix of dissimilarities
    #[arg(long, conflicts_with_all = ["metric", "weights", "ColumnArgs"])]
    pub precomputed: bool,
}

impl MeasureArgs {
    pub fn needs(&self) -> Needs {
        let measure = if self.precomputed { Some(Measure::Precomputed) } else { self.metric };
        Needs::measure(measure).kind(DataKind::Distances)
    }
}
