//! The density and grid methods.

pub mod dbscan;
pub mod denclue;
pub mod hdbscan;
pub mod optics;
pub mod sting;

use clap::Args;
use clust::distance::Metric;

use crate::data::{Dataset, Measure, MeasureArgs, Needs};

/// Distances have the columns' unit here, so unlike elsewhere, text never switches to Gower.
#[derive(Args)]
struct DistanceArgs {
    /// euclidean, sqeuclidean, manhattan, chebyshev, minkowski:Q, cosine, correlation, hamming,
    /// jaccard, gower for mixed columns, or haversine for kilometres between places in degrees
    #[arg(long, value_name = "NAME", default_value = "euclidean")]
    metric: Measure,

    /// FILE is a square or condensed matrix of dissimilarities
    #[arg(long, conflicts_with_all = ["metric", "weights", "ColumnArgs"])]
    precomputed: bool,
}

impl DistanceArgs {
    fn needs(&self) -> Needs {
        MeasureArgs { metric: Some(self.metric), precomputed: self.precomputed }.needs()
    }
}

fn numbers() -> Needs {
    Needs::measure(Some(Measure::Metric(Metric::Euclidean)))
}

/// What follows a distance in text.
fn unit(data: &Dataset) -> &'static str {
    if data.is_on_earth() { " km" } else { "" }
}

/// The shortest text that reads back as `value`.
fn exact(value: f64) -> String {
    let is_plain = value == 0.0 || (1e-4..1e9).contains(&value);
    if is_plain { value.to_string() } else { format!("{value:e}") }
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole as f64)
}
