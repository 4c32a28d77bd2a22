//! A fitted DBSCAN, and what it can say about new rows.

use clust_core::{Control, Data, Error, Exemplars, NOISE, Warning};
use serde::{Deserialize, Serialize};

use super::Dbscan;

/// What a row is to its cluster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It has enough neighbours.
    Core,
    /// It has too few, but one of them is core.
    Border,
    /// It is in no cluster.
    Noise,
}

/// The result of [`Dbscan::fit`]. Saving keeps the core rows, but not the other rows' labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct DbscanModel {
    pub(super) settings: Dbscan,
    pub(super) core: Exemplars,
    #[serde(skip)]
    pub(super) n_clusters: usize,
    #[serde(skip)]
    pub(super) labels: Vec<i32>,
}

#[derive(Deserialize)]
struct Unchecked {
    settings: Dbscan,
    core: Exemplars,
}

impl TryFrom<Unchecked> for DbscanModel {
    type Error = Error;

    fn try_from(Unchecked { settings, core }: Unchecked) -> Result<Self, Error> {
        settings.check()?;
        let n_clusters = core.n_clusters();
        if n_clusters > core.labels().len() {
            let expected = "at most the number of core rows";
            return Err(Error::parameter("the number of clusters", n_clusters, expected));
        }
        Ok(Self { settings, core, n_clusters, labels: Vec::new() })
    }
}

impl DbscanModel {
    /// Each training row's cluster, or -1 for noise. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// Each training row's role. Empty once loaded.
    pub fn roles(&self) -> Vec<Role> {
        let role = |&label: &i32| if label == NOISE { Role::Noise } else { Role::Border };
        let mut roles: Vec<Role> = self.labels.iter().map(role).collect();
        if !roles.is_empty() {
            self.core_rows().iter().for_each(|&row| roles[row] = Role::Core);
        }
        roles
    }

    /// The training rows that are core, ascending.
    pub fn core_rows(&self) -> &[usize] {
        self.core.rows().unwrap_or_default()
    }

    /// The core rows, as they are kept for labelling new rows.
    pub fn exemplars(&self) -> &Exemplars {
        &self.core
    }

    /// The radius of the fit.
    pub fn eps(&self) -> f64 {
        self.settings.eps
    }

    /// The `min_samples` of the fit.
    pub fn min_samples(&self) -> usize {
        self.settings.min_samples
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        self.n_clusters
    }

    /// The length of a new row: its columns, or its distances to the training rows.
    pub fn n_columns(&self) -> usize {
        self.core.n_columns()
    }

    /// What the fit found worth a word, which is nothing.
    pub fn warnings(&self) -> &[Warning] {
        &[]
    }

    /// The cluster of each row's nearest core row, or -1 if none is within `eps`.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        self.core.predict_within(data.into(), self.settings.eps, control)
    }
}
