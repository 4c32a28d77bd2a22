//! A fitted OPTICS, and what it can say about new rows.

use std::ops::RangeInclusive;

use clust_core::{Control, Data, Error, Exemplars, Warning};
use serde::{Deserialize, Serialize};

use super::{Optics, Reachability, xi};
use crate::reach;

/// The result of [`Optics::fit`]. Saving keeps all of it, the training rows too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct OpticsModel {
    settings: Optics,
    reachability: Reachability,
    rows: Exemplars,
    #[serde(skip)]
    reaches: Vec<f64>,
}

#[derive(Deserialize)]
struct Unchecked {
    settings: Optics,
    reachability: Reachability,
    rows: Exemplars,
}

impl TryFrom<Unchecked> for OpticsModel {
    type Error = Error;

    fn try_from(Unchecked { settings, reachability, rows }: Unchecked) -> Result<Self, Error> {
        Error::check_count("kept rows", reachability.ordering().len(), rows.labels().len())?;
        let model = Self::new(settings, reachability, rows)?;
        reach::check(&model.rows, &model.reaches)?;
        Ok(model)
    }
}

impl OpticsModel {
    pub(super) fn new(
        settings: Optics,
        reachability: Reachability,
        rows: Exemplars,
    ) -> Result<Self, Error> {
        let rows = rows.relabelled(settings.extract(&reachability)?);
        let mut reaches = vec![settings.eps.unwrap_or(0.0); rows.n_clusters()];
        // A cluster's first row is reached from outside it.
        for pair in reachability.ordering().windows(2) {
            let [before, label] = [pair[0], pair[1]].map(|row| rows.labels()[row as usize]);
            if let Some(reach) = reaches.get_mut(label as usize).filter(|_| before == label) {
                *reach = reach.max(reachability.distances()[pair[1] as usize]);
            }
        }
        Ok(Self { settings, reachability, rows, reaches })
    }

    /// The same order with the clusters extracted at a radius.
    pub fn with_eps(&self, eps: f64) -> Result<Self, Error> {
        Self::new(self.settings.clone().eps(eps), self.reachability.clone(), self.rows.clone())
    }

    /// The same order with the clusters extracted by steepness.
    pub fn with_xi(&self, xi: f64) -> Result<Self, Error> {
        Self::new(self.settings.clone().xi(xi), self.reachability.clone(), self.rows.clone())
    }

    /// Each training row's cluster, or -1 for noise.
    pub fn labels(&self) -> &[i32] {
        self.rows.labels()
    }

    /// The order, with each row's reachability, core distance and predecessor.
    pub fn reachability(&self) -> &Reachability {
        &self.reachability
    }

    /// The settings of the order and of the extraction.
    pub fn settings(&self) -> &Optics {
        &self.settings
    }

    /// The radius of the extraction, unless it was by steepness.
    pub fn eps(&self) -> Option<f64> {
        self.settings.eps
    }

    /// The steepness of the extraction, unless it was at a radius.
    pub fn xi(&self) -> Option<f64> {
        self.settings.eps.is_none().then_some(self.settings.xi)
    }

    /// See [`Optics::valleys`].
    pub fn valleys(&self) -> Vec<RangeInclusive<usize>> {
        xi::valleys(&self.settings, &self.reachability)
    }

    /// The training rows, as they are kept for labelling new rows.
    pub fn exemplars(&self) -> &Exemplars {
        &self.rows
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        self.reaches.len()
    }

    /// The length of a new row: its columns, or its distances to the training rows.
    pub fn n_columns(&self) -> usize {
        self.rows.n_columns()
    }

    /// What the fit found worth a word, which is nothing.
    pub fn warnings(&self) -> &[Warning] {
        &[]
    }

    /// The label of each row's nearest training row, or -1 if that is farther than `eps`, or
    /// under xi, than the greatest reachability inside its cluster.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        reach::predict(&self.rows, &self.reaches, data.into(), control)
    }
}
