//! A fitted mixture, and what it can say about rows.

use std::f64::consts::TAU;

use clust_core::{AnyPoints, Control, Error, Random, Warning, memory};
use serde::{Deserialize, Serialize};

use super::components::Parameters;
use super::{Components, Covariance};
use crate::blocks::{by_rows, map_blocks};
use crate::checks;

/// The result of [`GaussianMixture::fit`](super::GaussianMixture::fit).
///
/// Saving keeps everything but the training rows' labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct MixtureModel {
    #[serde(flatten)]
    pub(super) components: Components,
    #[serde(flatten)]
    history: History,
    #[serde(skip)]
    labels: Vec<i32>,
}

/// How the components came about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct History {
    pub(super) regularisation: Vec<f64>,
    pub(super) lower_bounds: Vec<f64>,
    pub(super) converged: bool,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Deserialize)]
struct Unchecked {
    #[serde(flatten)]
    components: Components,
    #[serde(flatten)]
    history: History,
}

impl TryFrom<Unchecked> for MixtureModel {
    type Error = Error;

    fn try_from(Unchecked { components, history }: Unchecked) -> Result<Self, Error> {
        let floors = &history.regularisation;
        if !floors.is_empty() {
            Error::check_count("values of regularisation", components.n_columns, floors.len())?;
        }
        floors.iter().try_for_each(|&floor| checks::not_negative("regularisation", floor))?;
        Ok(Self::with_history(components, history))
    }
}

/// How well a mixture explains some rows, each counted as often as its weight says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Likelihood {
    /// The sum of the log densities.
    pub total: f64,
    /// Their mean.
    pub mean: f64,
    /// The Bayesian information criterion: q ln n - 2 total, for q parameters. Lower is better.
    pub bic: f64,
    /// Akaike's information criterion: 2 q - 2 total. Lower is better.
    pub aic: f64,
}

impl MixtureModel {
    /// A model with these parameters, stored as its getters return them. It has seen no rows.
    pub fn from_parameters(
        covariance: Covariance,
        weights: Vec<f64>,
        means: Vec<f64>,
        covariances: Vec<f64>,
    ) -> Result<Self, Error> {
        let n_columns = means.len() / weights.len().max(1);
        let parameters = Parameters { covariance, n_columns, weights, means, covariances };
        Ok(Self::with_history(parameters.try_into()?, History::default()))
    }

    pub(super) fn with_history(components: Components, history: History) -> Self {
        Self { components, history, labels: Vec::new() }
    }

    pub(super) fn labelling(self, points: AnyPoints<'_>, control: &Control) -> Result<Self, Error> {
        Ok(Self { labels: self.predict_with(points, control)?, ..self })
    }

    /// Each training row's likeliest component. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// The number of components.
    pub fn n_clusters(&self) -> usize {
        self.weights().len()
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.components.n_columns
    }

    /// The components' shapes.
    pub fn covariance(&self) -> Covariance {
        self.components.covariance
    }

    /// Each component's share of the rows.
    pub fn weights(&self) -> &[f64] {
        &self.components.weights
    }

    /// The means, row by row.
    pub fn means(&self) -> &[f64] {
        &self.components.means
    }

    /// The covariances, stored as [`Covariance`] says.
    pub fn covariances(&self) -> &[f64] {
        &self.components.covariances
    }

    /// For each inverse covariance, the upper triangle U that gives it as U Uᵀ, or its root.
    pub fn precision_factors(&self) -> Vec<f64> {
        self.components.precision_factors()
    }

    /// What the fit added to each column's variance.
    pub fn regularisation(&self) -> &[f64] {
        &self.history.regularisation
    }

    /// The mean log-likelihood at the start of each iteration of the best run.
    pub fn lower_bounds(&self) -> &[f64] {
        &self.history.lower_bounds
    }

    /// The last of the [lower bounds](Self::lower_bounds), or minus infinity.
    pub fn lower_bound(&self) -> f64 {
        self.lower_bounds().last().copied().unwrap_or(f64::NEG_INFINITY)
    }

    /// The iterations of the best run.
    pub fn n_iter(&self) -> usize {
        self.lower_bounds().len()
    }

    /// Whether the best run settled.
    pub fn converged(&self) -> bool {
        self.history.converged
    }

    /// The number of free parameters.
    pub fn n_parameters(&self) -> usize {
        let (k, d) = (self.n_clusters(), self.n_columns());
        let in_covariances = match self.covariance() {
            Covariance::Full => k * d * (d + 1) / 2,
            Covariance::Tied => d * (d + 1) / 2,
            Covariance::Diagonal => k * d,
            Covariance::Spherical => k,
        };
        k - 1 + k * d + in_covariances
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        &self.history.warnings
    }

    /// Each row's likeliest component, the lowest among equals.
    pub fn predict<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(points, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        let (points, components) = (points.into(), &self.components);
        checks::columns(self.n_columns(), points)?;
        let mut labels = vec![0; points.n_rows()];
        map_blocks(points, components.row_cost(), &mut labels, control, &|block, labels| {
            components.label(block, labels)
        })?;
        Ok(labels)
    }

    /// Each row's probability of each component, row by row. One below e^-70 of the top is 0.
    pub fn probabilities<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        let (points, components) = (points.into(), &self.components);
        checks::columns(self.n_columns(), points)?;
        by_rows(points, self.n_clusters(), components.row_cost(), control, &|block| {
            components.share(block)
        })
    }

    /// The logarithm of the mixture's density at each row. It is always finite.
    pub fn log_densities<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        let (points, components) = (points.into(), &self.components);
        checks::columns(self.n_columns(), points)?;
        let mut logs = vec![0.0; points.n_rows()];
        map_blocks(points, components.row_cost(), &mut logs, control, &|block, logs| {
            components.share(block);
            block.log_densities.unload(logs);
        })?;
        Ok(logs)
    }

    /// The log-likelihood of `points`, with the BIC and the AIC.
    pub fn likelihood<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Likelihood, Error> {
        let points = points.into();
        let logs = self.log_densities(points, control)?;
        let weight = |row: usize| points.weights().map_or(1.0, |weights| weights[row]);
        let total: f64 = logs.iter().enumerate().map(|(row, log)| weight(row) * log).sum();
        let (n, q) = ((0..logs.len()).map(weight).sum::<f64>(), self.n_parameters() as f64);
        Ok(Likelihood {
            total,
            mean: total / n,
            bic: q * libm::log(n) - 2.0 * total,
            aic: 2.0 * (q - total),
        })
    }

    /// Draws rows from the mixture, in order of component: their values, and their components.
    pub fn sample(
        &self,
        n_rows: usize,
        seed: u64,
        control: &Control,
    ) -> Result<(Vec<f64>, Vec<i32>), Error> {
        checks::at_least_one("the number of rows", n_rows)?;
        let len = n_rows as u128 * self.n_columns() as u128;
        let mut values = memory::zeros(len, "the sample", "draw fewer rows")?;
        let mut random = Random::new(seed);
        let mut sum = 0.0;
        let limits: Vec<f64> = (self.weights().iter())
            .map(|weight| {
                sum += weight;
                sum
            })
            .collect();
        let mut counts = vec![0; limits.len()];
        for _ in 0..n_rows {
            let draw = random.uniform() * sum;
            counts[limits[..limits.len() - 1].partition_point(|&limit| limit <= draw)] += 1;
        }
        let labels: Vec<i32> = (0..)
            .zip(counts)
            .flat_map(|(label, count)| std::iter::repeat_n(label, count))
            .collect();
        for (row, &label) in values.chunks_exact_mut(self.n_columns()).zip(&labels) {
            control.check()?;
            // The method of Box and Muller.
            for pair in row.chunks_mut(2) {
                let radius = (2.0 * random.exponential()).sqrt();
                let turn: [f64; 2] = libm::sincos(TAU * random.uniform()).into();
                pair.iter_mut().zip(turn).for_each(|(value, side)| *value = radius * side);
            }
            self.components.colour(label as usize, row);
        }
        Ok((values, labels))
    }
}
