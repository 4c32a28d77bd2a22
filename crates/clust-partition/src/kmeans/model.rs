//! A fitted k-means, and what it can say about new rows.

use clust_core::{Control, Data, Error, Points, Warning, parallel};
use serde::{Deserialize, Serialize};

use super::{KMeansMetric, Run};
use crate::space::{Space, shape};

/// The result of [`KMeans::fit`](super::KMeans::fit).
///
/// Saving keeps everything but the training rows' labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct KMeansModel {
    pub(super) metric: KMeansMetric,
    pub(super) n_columns: usize,
    pub(super) centres: Vec<f64>,
    pub(super) sse: f64,
    pub(super) n_iter: usize,
    pub(super) warnings: Vec<Warning>,
    #[serde(skip)]
    pub(super) labels: Vec<i32>,
}

#[derive(Deserialize)]
struct Unchecked {
    metric: KMeansMetric,
    n_columns: usize,
    centres: Vec<f64>,
    sse: f64,
    n_iter: usize,
    warnings: Vec<Warning>,
}

impl TryFrom<Unchecked> for KMeansModel {
    type Error = String;

    fn try_from(saved: Unchecked) -> Result<Self, String> {
        let Unchecked { metric, n_columns, centres, sse, n_iter, warnings } = saved;
        let model = Self::from_centres(centres, n_columns, metric);
        Ok(Self { sse, n_iter, warnings, ..model.map_err(|error| format!("centres: {error}"))? })
    }
}

impl KMeansModel {
    /// A model that predicts with these centres, given row by row. It has seen no rows.
    ///
    /// Under cosine, centres that are not of unit length are scaled to it.
    pub fn from_centres(
        mut centres: Vec<f64>,
        n_columns: usize,
        metric: KMeansMetric,
    ) -> Result<Self, Error> {
        let rows = metric.rows(Points::new(&centres, n_columns)?.into(), &Control::new());
        if let Some(row) = (0..rows.n_rows()).find(|&row| rows.lacks_direction(row)) {
            let problem = "of the centres is all zero, so it has no direction under cosine".into();
            return Err(Error::Row { row, problem });
        }
        let scaled = rows.gather(0..rows.n_rows());
        // Scaling a unit centre again could change its last bits.
        if scaled.iter().zip(&centres).any(|(scaled, given)| (scaled - given).abs() > 1e-12) {
            centres = scaled;
        }
        let (warnings, labels) = Default::default();
        Ok(Self { metric, n_columns, centres, sse: 0.0, n_iter: 0, warnings, labels })
    }

    /// Each training row's cluster, or -1 for an all-zero row under cosine. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// The centres, row by row.
    pub fn centres(&self) -> &[f64] {
        &self.centres
    }

    /// The number of centres.
    pub fn n_clusters(&self) -> usize {
        self.centres.len() / self.n_columns
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// What "near" means to this model.
    pub fn metric(&self) -> KMeansMetric {
        self.metric
    }

    /// The training rows' weighted sum of squared distances to their centres.
    ///
    /// Under cosine the rows have unit length, so each term is twice the cosine distance.
    pub fn sse(&self) -> f64 {
        self.sse
    }

    /// The iterations of the run of Lloyd that gave these centres.
    pub fn n_iter(&self) -> usize {
        self.n_iter
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each row's nearest centre, the lowest among equals.
    pub fn predict<'a>(&self, rows: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(rows, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        rows: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        self.on_rows(
            rows.into(),
            control,
            &|space| Ok(space.publish(space.nearest(&self.centres)?)),
        )
    }

    /// The [SSE](Self::sse) of other rows, each with its nearest centre.
    pub fn sse_of<'a>(&self, rows: impl Into<Data<'a>>, control: &Control) -> Result<f64, Error> {
        self.on_rows(rows.into(), control, &|space| {
            Ok(space.total(&space.assign(&self.centres)?.distances))
        })
    }

    /// Each row's distance to each centre, row by row. Under cosine, an all-zero row is at 1.
    pub fn transform<'a>(&self, rows: impl Into<Data<'a>>) -> Result<Vec<f64>, Error> {
        self.transform_with(rows, &Control::new())
    }

    /// As [`Self::transform`], with cancellation.
    pub fn transform_with<'a>(
        &self,
        rows: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        self.on_rows(rows.into(), control, &|rows| self.distances(rows))
    }

    fn distances(&self, rows: &Space<'_>) -> Result<Vec<f64>, Error> {
        let k = self.n_clusters();
        let mut distances = clust_core::memory::zeros(
            rows.n_rows() as u128 * k as u128,
            "the distances from every row to every centre",
            "transform fewer rows at a time",
        )?;
        if self.metric == KMeansMetric::Cosine {
            rows.cross_distances(&self.centres, &mut distances, |squared| squared / 2.0)?;
            rows.zero_rows().for_each(|row| distances[row * k..][..k].fill(1.0));
        } else {
            rows.cross_distances(&self.centres, &mut distances, f64::sqrt)?;
        }
        Ok(distances)
    }

    fn on_rows<R: Send>(
        &self,
        data: Data<'_>,
        control: &Control,
        job: &(dyn Fn(&Space<'_>) -> Result<R, Error> + Sync),
    ) -> Result<R, Error> {
        let (n_rows, n_columns) = shape(data)?;
        Error::check_count("columns, as in the model", self.n_columns, n_columns)?;
        let cost = n_rows.saturating_mul(self.centres.len());
        parallel::enter(cost, || job(&Space::new(data, self.metric, control)?))
    }

    pub(crate) fn from_run(space: &Space<'_>, mut run: Run) -> Self {
        let labels = space.publish(std::mem::take(&mut run.labels));
        let n_zero_rows = space.zero_rows().count();
        Self { labels, ..Self::unlabelled(space.metric(), space.n_columns(), n_zero_rows, run) }
    }

    /// `count` is that of the all-zero rows.
    pub(super) fn unlabelled(
        metric: KMeansMetric,
        n_columns: usize,
        count: usize,
        run: Run,
    ) -> Self {
        let Run { centres, sse, outcome, n_empty, .. } = run;
        let mut warnings = outcome.warnings(centres.len() / n_columns, n_empty);
        warnings.extend((count > 0).then_some(Warning::ZeroRows { count }));
        let (n_iter, labels) = (outcome.n_iter, Vec::new());
        Self { metric, n_columns, centres, sse, n_iter, warnings, labels }
    }
}
