//! A fitted fuzzy c-means, and what it can say about rows.

use clust_core::kernel::{Rows, nearest};
use clust_core::{AnyPoints, Control, Error, Points, Warning, memory, parallel};
use serde::{Deserialize, Serialize};

use super::params::check_m;
use crate::blocks::{Shares, by_rows};
use crate::checks;

/// The result of [`FuzzyCMeans::fit`](super::FuzzyCMeans::fit).
///
/// Saving keeps everything but the training rows' labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fitted")]
pub struct FuzzyModel {
    #[serde(flatten)]
    fitted: Fitted,
    #[serde(skip)]
    labels: Vec<i32>,
}

/// The saved form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Fitted {
    pub(super) m: f64,
    pub(super) n_columns: usize,
    pub(super) centres: Vec<f64>,
    pub(super) objectives: Vec<f64>,
    pub(super) partition_coefficient: f64,
    pub(super) warnings: Vec<Warning>,
}

impl TryFrom<Fitted> for FuzzyModel {
    type Error = Error;

    fn try_from(fitted: Fitted) -> Result<Self, Error> {
        check_m(fitted.m)?;
        Points::new(&fitted.centres, fitted.n_columns)?;
        Ok(Self { fitted, labels: Vec::new() })
    }
}

impl FuzzyModel {
    /// A model with these centres, given row by row. It has seen no rows.
    pub fn from_centres(centres: Vec<f64>, n_columns: usize, m: f64) -> Result<Self, Error> {
        Fitted { m, n_columns, centres, ..Fitted::default() }.try_into()
    }

    pub(super) fn labelling(self, points: AnyPoints<'_>, control: &Control) -> Result<Self, Error> {
        Ok(Self { labels: self.predict_with(points, control)?, ..self })
    }

    /// Each training row's cluster of highest membership. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// The centres, row by row.
    pub fn centres(&self) -> &[f64] {
        &self.fitted.centres
    }

    /// The number of centres.
    pub fn n_clusters(&self) -> usize {
        self.centres().len() / self.n_columns()
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.fitted.n_columns
    }

    /// The fuzziness.
    pub fn m(&self) -> f64 {
        self.fitted.m
    }

    /// For each iteration, the sum of its squared distances times the memberships that it
    /// started from, to the power m.
    pub fn objectives(&self) -> &[f64] {
        &self.fitted.objectives
    }

    /// The last of the [objectives](Self::objectives).
    pub fn objective(&self) -> f64 {
        self.objectives().last().copied().unwrap_or(0.0)
    }

    /// The number of iterations.
    pub fn n_iter(&self) -> usize {
        self.objectives().len()
    }

    /// The training rows' mean sum of squared memberships: from 1/k, all alike, to 1, crisp.
    pub fn partition_coefficient(&self) -> f64 {
        self.fitted.partition_coefficient
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        &self.fitted.warnings
    }

    /// Each row's nearest centre, the lowest among equals, which has its highest membership.
    pub fn predict<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(points, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        let points = points.into();
        checks::columns(self.n_columns(), points)?;
        let cost = points.n_rows().saturating_mul(self.centres().len());
        let labels =
            parallel::enter(cost, || nearest(&Rows::new(points, control), self.centres()))?;
        Ok(labels.into_iter().map(|label| label as i32).collect())
    }

    /// Each row's membership of each cluster, row by row.
    pub fn memberships<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        let (points, k) = (points.into(), self.n_clusters());
        checks::columns(self.n_columns(), points)?;
        let (shares, m) = (Shares::Fuzzy(self.centres().to_vec()), Some(self.m()));
        by_rows(points, k, self.centres().len(), control, &|block| shares.fill(block, k, m, &[]))
    }

    /// Each row's distance to each centre, row by row.
    pub fn distances<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        let points = points.into();
        checks::columns(self.n_columns(), points)?;
        let len = points.n_rows() as u128 * self.n_clusters() as u128;
        let mut distances = memory::zeros(len, "the distances to every centre", "pass fewer rows")?;
        Rows::new(points, control).cross_distances(self.centres(), &mut distances, f64::sqrt)?;
        Ok(distances)
    }
}
