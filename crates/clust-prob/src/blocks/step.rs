//! One pass over the rows.

use std::ops::Range;

use clust_core::{AnyPoints, Control, Error, parallel};
use serde::{Deserialize, Serialize};

use super::block::{BLOCK_ROWS, Block, chunk_rows};
use super::moments::Summer;
use super::statistics::{CHANGE, LOG_LIKELIHOOD, N_TOTALS, SQUARED_SHARES, WEIGHT};
use super::{Moments, Shape, Shares, Statistics};
use crate::checks;

/// Each repeat of a pass gains over ten digits, so this many cover any distance.
const MAX_REPEATS: usize = 24;
/// The most numbers in the statistics that wait to be merged, if there are threads enough.
const WAITING_VALUES: usize = 1 << 18;

/// What to compute from every block of rows, for the next update. See the [module](super).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub(crate) shares: Shares,
    /// The centres that differences are taken from.
    about: Vec<f64>,
    n_columns: usize,
    shape: Shape,
    fuzzy: Option<Fuzzy>,
    n_repeats: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fuzzy {
    m: f64,
    earlier: Option<Shares>,
    /// A squared change from the earlier shares at which the fit is known to go on.
    enough: f64,
}

impl Step {
    pub(crate) fn new(shares: Shares, about: Vec<f64>, n_columns: usize, shape: Shape) -> Self {
        Self { shares, about, n_columns, shape, fuzzy: None, n_repeats: 0 }
    }

    /// Weighs rows by their shares to the power `m`, and measures the change from `earlier` ones.
    pub(crate) fn fuzzy(self, m: f64, earlier: Option<Shares>, enough: f64) -> Self {
        Self { fuzzy: Some(Fuzzy { m, earlier, enough }), ..self }
    }

    /// The statistics of one block of rows, honouring their weights. It uses the current threads.
    pub fn statistics<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Statistics, Error> {
        self.statistics_given(points.into(), &[], control)
    }

    /// `given` holds the rows' shares, for a step that uses [`Shares::Given`].
    pub(crate) fn statistics_given(
        &self,
        points: AnyPoints<'_>,
        given: &[f64],
        control: &Control,
    ) -> Result<Statistics, Error> {
        self.check(points, given)?;
        let len = N_TOTALS + self.k() * self.shape.len(self.n_columns);
        // Clearing and merging a chunk's sums is to cost little beside filling them.
        let least = if self.shape == Shape::Triangle { 16 * self.n_columns } else { 1 };
        let chunk_rows =
            chunk_rows(points.n_rows(), len / 4).max(least.next_multiple_of(BLOCK_ROWS));
        let chunks: Vec<_> = parallel::ranges(points.n_rows(), chunk_rows).collect();
        let mut total = Statistics(vec![0.0; len]);
        for wave in chunks.chunks((WAITING_VALUES / len).max(parallel::threads())) {
            let scratch = || {
                (Block::new(control), Summer::new(points, &self.about, self.shape, control.level()))
            };
            let parts = parallel::map_with(wave, scratch, |(block, summer), rows| {
                let mut sums = vec![0.0; len];
                for part in parallel::ranges(rows.len(), BLOCK_ROWS) {
                    control.check()?;
                    block.load(
                        points,
                        Range { start: rows.start + part.start, end: rows.start + part.end },
                    );
                    self.add(block, given, summer, &mut sums);
                }
                summer.finish(&mut sums[N_TOTALS..]);
                Ok(Statistics(sums))
            });
            parts.into_iter().try_for_each(|part: Result<_, Error>| total.merge(&part?))?;
        }
        Ok(total)
    }

    fn add(&self, block: &mut Block, given: &[f64], summer: &mut Summer<'_>, sums: &mut [f64]) {
        let (totals, sums) = sums.split_at_mut(N_TOTALS);
        let m = self.fuzzy.as_ref().map(|fuzzy| fuzzy.m);
        // Recomputing the earlier shares saves storing them, and is needed for few of the rows.
        let unsettled = self.fuzzy.as_ref().filter(|fuzzy| totals[CHANGE] < fuzzy.enough);
        let earlier = unsettled.and_then(|fuzzy| fuzzy.earlier.as_ref());
        if let Some(earlier) = earlier {
            earlier.fill(block, self.k(), m, given);
            std::mem::swap(&mut block.shares, &mut block.earlier);
        }
        self.shares.fill(block, self.k(), m, given);
        totals[WEIGHT] += block.weight();
        if earlier.is_some() {
            totals[CHANGE] += block.squares(Some(&block.earlier));
        }
        if m.is_some() {
            totals[SQUARED_SHARES] += block.squares(None);
        }
        if matches!(self.shares, Shares::Mixture(_)) {
            totals[LOG_LIKELIHOOD] += block.log_likelihood();
        }
        let shares = if m.is_some() { &mut block.raised } else { &mut block.shares };
        summer.add(block.rows.start, &block.values, &block.weights, shares, sums);
    }

    /// A step may have come from elsewhere, so its own sizes are checked too.
    fn check(&self, points: AnyPoints<'_>, given: &[f64]) -> Result<(), Error> {
        checks::columns(self.n_columns, points)?;
        checks::centres("the step", &self.about, self.k(), self.n_columns)?;
        let earlier = self.fuzzy.iter().filter_map(|fuzzy| fuzzy.earlier.as_ref());
        earlier.chain([&self.shares]).try_for_each(|shares| match shares {
            Shares::Nearest(centres) | Shares::Fuzzy(centres) => {
                Error::check_count("values of centres", self.about.len(), centres.len())
            }
            Shares::Mixture(components) => {
                checks::columns(components.n_columns, points)?;
                Error::check_count("components", self.k(), components.weights.len())
            }
            Shares::Given => Error::check_count("shares", points.n_rows() * self.k(), given.len()),
            Shares::Random(_) => Ok(()),
        })
    }

    fn k(&self) -> usize {
        self.about.len() / self.n_columns
    }

    /// Each cluster's part of this step's merged `statistics`.
    pub(crate) fn moments<'a>(
        &'a self,
        statistics: &'a Statistics,
    ) -> Result<Vec<Moments<'a>>, Error> {
        let len = self.shape.len(self.n_columns);
        Error::check_count("statistics", N_TOTALS + self.k() * len, statistics.0.len())?;
        if !(statistics.weight() > 0.0 && statistics.0.iter().all(|sum| sum.is_finite())) {
            let reason = "there are no rows, or their sums overflow; rescale the data".into();
            return Err(Error::Undefined { what: "the update", reason });
        }
        let sums = statistics.0[N_TOTALS..].chunks_exact(len);
        let pairs = self.about.chunks_exact(self.n_columns).zip(sums);
        Ok(pairs.map(|(about, sums)| Moments::new(self.shape, about, sums)).collect())
    }

    /// This step again, about the new means, unless it has been repeated too often.
    pub(crate) fn repeated(&self, moments: &[Moments<'_>]) -> Option<Self> {
        let about = moments.iter().flat_map(Moments::mean).collect();
        (self.n_repeats < MAX_REPEATS).then(|| Self {
            about,
            n_repeats: self.n_repeats + 1,
            ..self.clone()
        })
    }
}
