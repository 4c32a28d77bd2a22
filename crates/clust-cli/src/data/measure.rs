//! How rows are compared, and what a command needs of a table.

use std::fmt::{self, Display};
use std::ops::Range;
use std::str::FromStr;

use clust::Error;
use clust::distance::{Dissimilarity, Metric, PointDistances};

/// The Earth's mean radius.
const EARTH_KM: f64 = 6371.0088;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// Takes columns of every type, and gaps.
    Gower,
    /// Takes complete rows of numbers.
    Metric(Metric),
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
            .map(Self::Metric)
            .map_err(|error| error.to_string().replace("one of ", "one of gower, "))
    }
}

impl Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gower => formatter.write_str("gower"),
            Self::Metric(metric) => metric.fmt(formatter),
        }
    }
}

/// What a command asks of a table.
pub struct Needs {
    pub(super) measure: Option<Measure>,
    pub(super) weights: Option<String>,
    pub(super) labels: Vec<String>,
}

impl Needs {
    /// With `None`, a table with categories or gaps gets Gower, and any other Euclidean distance.
    pub fn measure(measure: Option<Measure>) -> Self {
        Self { measure, weights: None, labels: Vec::new() }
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

/// Haversine distances on the Earth.
pub(super) struct Kilometres<'a>(pub(super) PointDistances<'a>);

impl Dissimilarity for Kilometres<'_> {
    fn n_rows(&self) -> usize {
        self.0.n_rows()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        self.0.fill(rows, targets, block)?;
        block.iter_mut().for_each(|angle| *angle *= EARTH_KM);
        Ok(())
    }
}
