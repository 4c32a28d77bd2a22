//! Fitted medoids.

use clust_core::{Control, Data, Error, Exemplars, Warning, memory, parallel};
use serde::{Deserialize, Deserializer, Serialize};

/// The result of [`KMedoids::fit`](super::KMedoids::fit).
///
/// Saving keeps the medoids' rows, and not the training rows' labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KMedoidsModel {
    #[serde(deserialize_with = "one_for_each_cluster")]
    pub(super) medoids: Exemplars,
    pub(super) cost: f64,
    pub(super) n_iter: usize,
    pub(super) warnings: Vec<Warning>,
    #[serde(skip)]
    pub(super) labels: Vec<i32>,
}

fn one_for_each_cluster<'de, D: Deserializer<'de>>(saved: D) -> Result<Exemplars, D::Error> {
    let medoids = Exemplars::deserialize(saved)?;
    let k = medoids.rows().map_or(0, <[usize]>::len);
    match k > 0 && medoids.labels().iter().copied().eq(0..k as i32) {
        true => Ok(medoids),
        false => Err(serde::de::Error::custom("the medoids are not one for each cluster")),
    }
}

impl KMedoidsModel {
    /// Each training row's cluster. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// For each cluster, the training row that is its medoid.
    pub fn medoids(&self) -> &[usize] {
        self.medoids.rows().unwrap_or_default()
    }

    /// The medoids' own rows.
    pub fn exemplars(&self) -> &Exemplars {
        &self.medoids
    }

    /// The number of medoids.
    pub fn n_clusters(&self) -> usize {
        self.medoids.labels().len()
    }

    /// The length of a new row.
    pub fn n_columns(&self) -> usize {
        self.medoids.n_columns()
    }

    /// The training rows' weighted sum of dissimilarities to their medoids.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The passes over the rows.
    pub fn n_iter(&self) -> usize {
        self.n_iter
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each row's nearest medoid, the first among equals. After a fit on a matrix or a closure,
    /// `data` holds the distances from the new rows to all training rows.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        self.medoids.predict(data.into(), control)
    }

    /// Each row's dissimilarity to each medoid, row by row.
    pub fn transform<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<f64>, Error> {
        self.transform_with(data, &Control::new())
    }

    /// As [`Self::transform`], with cancellation.
    pub fn transform_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        const ROWS: usize = 256;
        let (data, k): (Data<'_>, _) = (data.into(), self.n_clusters());
        let source = self.medoids.distances(data)?;
        let (source, what) = (&*source, "the distances from every row to every medoid");
        let len = source.n_rows() as u128 * k as u128;
        let mut distances = memory::zeros(len, what, "transform fewer rows at a time")?;
        let job = |(first, block): (usize, &mut [f64])| {
            let rows: Vec<usize> = (first..first + block.len() / k).collect();
            control.check().and_then(|()| source.fill(&rows, 0..k, block))
        };
        let blocks = (0..).step_by(ROWS).zip(distances.chunks_mut(ROWS * k));
        parallel::map(blocks, job).into_iter().collect::<Result<(), Error>>()?;
        Ok(distances)
    }
}
