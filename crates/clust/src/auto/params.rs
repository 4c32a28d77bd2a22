//! The settings of `auto`, and a whole fit.

use clust_core::{Random, parallel};
use serde::{Deserialize, Serialize};

use super::candidates::{Candidate, Family};
use super::choice::{Verdict, decide, search};
use super::evidence::Evidence;
use super::model::{AutoModel, Labeller, Rule};
use super::sample::Cells;
use super::survey::{Entry, Survey};
use super::view::{Outlook, Sighting, sightings};
use crate::distance::Source;
use crate::{Control, Data, Error, Exemplars, KMeans, Points};

/// The rows that a choice is made on, unless a given k needs more.
const SAMPLE_ROWS: usize = 10_000;
const SAMPLE_ROWS_PER_CLUSTER: usize = 20;
/// Fewer rows have no density to speak of.
const LEAST_ROWS: usize = 12;

/// The settings of an [automatic](super) clustering.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Auto {
    k: Option<usize>,
    seed: u64,
}

impl Auto {
    /// The most clusters that can be asked for.
    pub const MAX_GIVEN_K: usize = 1000;

    /// Chooses everything, the number of clusters included.
    pub fn new() -> Self {
        Self::default()
    }

    /// Fixes the number of clusters.
    #[must_use]
    pub fn k(self, k: usize) -> Self {
        Self { k: Some(k), ..self }
    }

    /// The seed of every random choice; 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Clusters points, or a table, which may have categories and gaps.
    pub fn fit<'a>(&self, data: impl Into<Data<'a>>) -> Result<AutoModel, Error> {
        self.fit_with(data, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<AutoModel, Error> {
        let cells = Cells::new(data.into())?;
        parallel::enter(self.cost(cells.n_rows(), cells.n_columns), || {
            let (rows, sightings) = self.look(&cells, control)?;
            let (rule, verdicts) = self.choose(&cells, &rows, &sightings, control)?;
            AutoModel::new(&cells, rule, verdicts, self.k, control)
        })
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        n_rows.saturating_mul(n_columns + 5000)
    }

    /// What the selector is fitted on: the sampled rows, and for each candidate with one of `ks`
    /// clusters, their labels and its evidence. The evidence changes from version to version.
    #[doc(hidden)]
    pub fn survey(
        &self,
        data: Data<'_>,
        ks: &[usize],
        control: &Control,
    ) -> Result<(Vec<usize>, Vec<Specimen>), Error> {
        let (rows, sightings) = self.look(&Cells::new(data)?, control)?;
        let entries = Survey::new(&sightings, self.seed, control)?.entries(ks)?.into_iter();
        Ok((rows, entries.map(|entry| (entry.candidate.labels, entry.evidence)).collect()))
    }

    fn look(
        &self,
        cells: &Cells<'_>,
        control: &Control,
    ) -> Result<(Vec<usize>, Vec<Sighting>), Error> {
        let (k, n_rows) = (self.k.unwrap_or(1), cells.n_rows());
        if !(1..=Self::MAX_GIVEN_K).contains(&k) {
            return Err(Error::parameter("k", k, "from 1 to 1000; k-means takes more"));
        }
        if k > n_rows {
            return Err(Error::TooFewRows { k, n_rows });
        }
        control.report("looking at the columns", 0, 1)?;
        let size = SAMPLE_ROWS.max(SAMPLE_ROWS_PER_CLUSTER * k);
        let mut random = Random::new(self.seed);
        let rows = cells.sample(size, &mut random);
        let sightings = sightings(cells, &rows, k > 1, random.seed(), control)?;
        Ok((rows, sightings))
    }

    fn choose(
        &self,
        cells: &Cells<'_>,
        rows: &[usize],
        sightings: &[Sighting],
        control: &Control,
    ) -> Result<(Option<Rule>, Vec<Verdict>), Error> {
        let mut scored = Vec::new();
        if rows.len() >= LEAST_ROWS {
            scored =
                search(&Survey::new(sightings, self.seed, control)?, self.k, rows.len(), control)?;
        }
        while let Some((chosen, verdicts)) = decide(&scored, sightings)? {
            let Entry { view, candidate, .. } = scored.remove(chosen).1;
            if candidate.k == 1 {
                return Ok((None, verdicts));
            }
            let view = &sightings[view].view;
            let values = view.coordinates(cells, rows.iter().copied());
            let points = Points::new(&values, view.n_axes())?;
            let sizes = candidate.sizes();
            let labeller = candidate.labeller.unwrap_or_else(|| {
                Labeller::Nearest(Exemplars::all(&*Source::from(points), candidate.labels))
            });
            // A cluster that empties once the rows are sharp again was made by their blur.
            let sharp = Candidate::new(
                candidate.family,
                labeller.predict(points, &control.silent())?,
                None,
            );
            let least = |sizes: Vec<usize>| sizes.into_iter().min().unwrap_or(0);
            if sharp.k == candidate.k && 2 * least(sharp.sizes()) >= least(sizes) {
                return Ok((Some(Rule::new(view, labeller)), verdicts));
            }
        }
        let (Some(k @ 2..), Some(Sighting { view, .. })) = (self.k, sightings.first()) else {
            return Ok((None, vec![Verdict::unopposed(1, Outlook::AsGiven, Family::Single)]));
        };
        let values = view.coordinates(cells, rows.iter().copied());
        let centres = KMeans::new(k)
            .seed(self.seed)
            .fit_with(Points::new(&values, view.n_axes())?, control)?;
        let verdict = Verdict::unopposed(k, view.outlook, Family::KMeans);
        Ok((Some(Rule::new(view, Labeller::Centres(centres))), vec![verdict]))
    }
}

/// A candidate's labels and its evidence.
type Specimen = (Vec<i32>, Evidence);
