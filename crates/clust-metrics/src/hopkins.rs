//! The Hopkins statistic: whether the data has clusters at all.
//!
//! # Reference
//! Hopkins and Skellam (1954), "A new method for determining the type of distribution
//! of plant individuals", Annals of Botany 18, 213-227.

use clust_core::distance::{Metric, PointDistances};
use clust_core::{AnyPoints, Control, Error, Points, Random, neighbours, with_values};

/// At this size the statistic's standard deviation on uniform data is below 0.004.
const MAX_DEFAULT_SAMPLE: usize = 10_000;

/// Compares how far random places are from the data with how far rows are from each other.
///
/// About 0.5 means uniform in the bounding box; near 1, anything lumpier than that,
/// be it many clusters or one.
///
/// ```
/// let values: Vec<f64> = (0..100).map(|i| f64::from(i % 2 * 10_000 + i)).collect();
/// let points = clust_core::Points::new(&values, 1)?;
/// assert!(clust_metrics::Hopkins::new().score(points)? > 0.99);
/// # Ok::<(), clust_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Hopkins {
    sample_size: Option<usize>,
    exponent: Option<f64>,
    seed: u64,
    control: Control,
}

impl Hopkins {
    /// A tenth of the rows but at most 10,000, the usual exponent, and seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the number of rows, and of random places, that are drawn.
    #[must_use]
    pub fn sample_size(self, size: usize) -> Self {
        Self { sample_size: Some(size), ..self }
    }

    /// Sets the power of the distances. The default is the number of columns that vary.
    #[must_use]
    pub fn exponent(self, exponent: f64) -> Self {
        Self { exponent: Some(exponent), ..self }
    }

    /// Sets the seed of the draws.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reports progress to `control`, and lets it cancel.
    #[must_use]
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// The statistic, from 0 to 1. It is undefined if all rows are equal.
    pub fn score<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<f64, Error> {
        self.measure(points.into())
    }

    fn measure(&self, points: AnyPoints<'_>) -> Result<f64, Error> {
        let n_rows = points.n_rows();
        let size = self.sample_size.unwrap_or(n_rows.div_ceil(10).min(MAX_DEFAULT_SAMPLE));
        if !(1..=n_rows).contains(&size) {
            let expected = format!("from 1 to the number of rows, {n_rows}");
            return Err(Error::parameter("the sample size", size, expected));
        }
        let undefined = |reason: &str| Error::Undefined { what: "hopkins", reason: reason.into() };
        let spans = spans(points);
        let n_varying = spans.iter().filter(|(low, high)| low < high).count();
        if n_varying == 0 {
            return Err(undefined("all rows are equal"));
        }
        let exponent = self.exponent.unwrap_or(n_varying as f64);
        if !(exponent > 0.0 && exponent.is_finite()) {
            return Err(Error::parameter("the exponent", exponent, "a positive number"));
        }

        // Data that was drawn from the same seed would otherwise be met again as the places.
        let mut random = Random::new(Random::new(self.seed).seed());
        let mut probes = points.gather(random.distinct(size, n_rows));
        for &(low, high) in spans.iter().cycle().take(size * spans.len()) {
            probes.push((low + (high - low) * random.uniform()).min(high));
        }
        let probes = Points::new(&probes, spans.len())?;
        let source = PointDistances::between(probes, points, Metric::Euclidean)?;
        let found = neighbours::nearest(&source, 2, &self.control)?;
        // A drawn row finds itself first.
        let gaps: Vec<f64> =
            (0..2 * size).map(|at| found.distances(at)[usize::from(at < size)]).collect();

        // In units of the largest gap, no power overflows.
        let unit = gaps.iter().copied().fold(0.0, f64::max);
        if unit == 0.0 {
            return Err(undefined("every sampled distance is 0"));
        }
        let volume =
            |gaps: &[f64]| gaps.iter().map(|gap| libm::pow(gap / unit, exponent)).sum::<f64>();
        let (rows, places) = (volume(&gaps[..size]), volume(&gaps[size..]));
        Ok(places / (places + rows))
    }
}

/// Each column's least and greatest value.
fn spans(points: AnyPoints<'_>) -> Vec<(f64, f64)> {
    let mut spans = vec![(f64::INFINITY, f64::NEG_INFINITY); points.n_columns()];
    with_values!(points.values(), |values| {
        for row in values.chunks_exact(spans.len()) {
            for (span, &value) in spans.iter_mut().zip(row) {
                *span = (span.0.min(value.into()), span.1.max(value.into()));
            }
        }
    });
    spans
}
