//! The settings of fuzzy c-means, their defaults and their checks.

use clust_core::{AnyPoints, Control, Error, MAX_MAGNITUDE, parallel};
use clust_partition::KMeans;
use serde::{Deserialize, Serialize};

use super::{FuzzyIteration, FuzzyModel};
use crate::blocks::{Engine, Holder, Shares, by_rows};
use crate::checks;

/// Where the memberships start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FuzzyInit {
    /// Those of greedy k-means++ centres: rows that are far from each other.
    #[default]
    #[serde(rename = "k-means++")]
    PlusPlus,
    /// Uniform random ones. All centres then start near the mean, where they may stay.
    Random,
    /// Those of these k centres, row by row.
    Centres(Vec<f64>),
    /// These, k for each row. Each row's are scaled to sum to 1.
    Memberships(Vec<f64>),
}

/// The settings of a [fuzzy c-means](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FuzzyCMeans {
    pub(super) k: usize,
    pub(super) m: f64,
    pub(super) init: FuzzyInit,
    pub(super) max_iter: usize,
    pub(super) tol: f64,
    pub(super) seed: u64,
}

impl Default for FuzzyCMeans {
    fn default() -> Self {
        Self::new(8)
    }
}

impl FuzzyCMeans {
    /// The default settings for `k` clusters.
    pub fn new(k: usize) -> Self {
        Self { k, m: 2.0, init: FuzzyInit::default(), max_iter: 1000, tol: 1e-5, seed: 0 }
    }

    /// Changes the number of clusters.
    #[must_use]
    pub fn k(self, k: usize) -> Self {
        Self { k, ..self }
    }

    /// The fuzziness, above 1; 2 by default.
    #[must_use]
    pub fn m(self, m: f64) -> Self {
        Self { m, ..self }
    }

    /// Where the memberships start; from k-means++ centres by default.
    #[must_use]
    pub fn init(self, init: FuzzyInit) -> Self {
        Self { init, ..self }
    }

    /// The most iterations; 1,000 by default.
    #[must_use]
    pub fn max_iter(self, max_iter: usize) -> Self {
        Self { max_iter, ..self }
    }

    /// Stops once the Frobenius norm of the memberships' change is below this; 1e-5 by default.
    #[must_use]
    pub fn tol(self, tol: f64) -> Self {
        Self { tol, ..self }
    }

    /// The seed of the start; 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Clusters `points`, honouring their [weights](clust_core::Points::weighted).
    pub fn fit<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<FuzzyModel, Error> {
        self.fit_with(points, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<FuzzyModel, Error> {
        self.fit_any(points.into(), control)
    }

    fn fit_any(&self, points: AnyPoints<'_>, control: &Control) -> Result<FuzzyModel, Error> {
        parallel::enter(self.cost(points.n_rows(), points.n_columns()), || {
            self.fit_held(self.checked(points, control)?, control)?.labelling(points, control)
        })
    }

    /// Fits rows that an `engine` holds [in blocks](crate::blocks). The model has no labels.
    pub fn fit_blocks(&self, engine: Engine<'_>, control: &Control) -> Result<FuzzyModel, Error> {
        self.check()?;
        self.fit_held(Holder::elsewhere(engine, self.k)?, control)
    }

    fn fit_held(&self, rows: Holder<'_>, control: &Control) -> Result<FuzzyModel, Error> {
        let (start, given) = self.start(rows, control)?;
        let about = match &start {
            Shares::Fuzzy(centres) => centres.clone(),
            _ => rows.some_row(control)?.repeat(self.k),
        };
        let mut iteration = FuzzyIteration::new(self, start, about, rows.n_columns());
        while let Some(step) = iteration.step() {
            iteration.update(&rows.statistics(step, given, control)?, control)?;
            control.report("iterations", iteration.n_iter(), self.max_iter)?;
        }
        iteration.finish()
    }

    /// The memberships that a fit on `points` starts from, row by row.
    pub fn starting_memberships<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        let (points, k) = (points.into(), self.k);
        let (start, given) = self.start(self.checked(points, control)?, control)?;
        let row_cost = k * points.n_columns();
        by_rows(points, k, row_cost, control, &|block| start.fill(block, k, Some(self.m), given))
    }

    /// A fit to drive [block by block](crate::blocks), from `centres` in place of the `init`.
    pub fn iteration(&self, centres: &[f64], n_columns: usize) -> Result<FuzzyIteration, Error> {
        self.check()?;
        checks::centres("init", centres, self.k, n_columns)?;
        Ok(FuzzyIteration::new(self, Shares::Fuzzy(centres.to_vec()), centres.to_vec(), n_columns))
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        let factors = [n_rows + 64, n_columns + 8, self.k, self.max_iter];
        factors.into_iter().fold(1, usize::saturating_mul) / 32
    }

    fn check(&self) -> Result<(), Error> {
        checks::at_least_one("k", self.k)?;
        checks::at_least_one("max_iter", self.max_iter)?;
        checks::not_negative("tol", self.tol)?;
        check_m(self.m)
    }

    fn checked<'a>(&self, points: AnyPoints<'a>, control: &Control) -> Result<Holder<'a>, Error> {
        self.check()?;
        checks::rows(points, self.k, control).map(|()| Holder::Here(points))
    }

    /// The rule of the first memberships, and the matrix that it may need.
    fn start(&self, rows: Holder<'_>, control: &Control) -> Result<(Shares, &[f64]), Error> {
        Ok(match &self.init {
            FuzzyInit::PlusPlus => {
                let seeder = KMeans::new(self.k).seed(self.seed);
                (Shares::Fuzzy(rows.starting_centres(&seeder, control)?), &[])
            }
            FuzzyInit::Random => (Shares::Random(self.seed), &[]),
            FuzzyInit::Centres(centres) => {
                checks::centres("init", centres, self.k, rows.n_columns())?;
                (Shares::Fuzzy(centres.clone()), &[])
            }
            FuzzyInit::Memberships(given) => {
                let Holder::Here(points) = rows else {
                    return Err(Error::parameter(
                        "init",
                        "memberships",
                        "centres, for rows in blocks",
                    ));
                };
                check_memberships(given, points.n_rows(), self.k)?;
                (Shares::Given, given)
            }
        })
    }
}

pub(super) fn check_m(m: f64) -> Result<(), Error> {
    match m > 1.0 && m <= 100.0 {
        true => Ok(()),
        false => Err(Error::parameter("m", m, "above 1 and at most 100; for 1, use k-means")),
    }
}

fn check_memberships(given: &[f64], n_rows: usize, k: usize) -> Result<(), Error> {
    Error::check_count("starting memberships (the rows times k)", n_rows * k, given.len())?;
    let is_faulty = |row: &[f64]| {
        let (least, sum) = row.iter().fold((0.0, 0.0), |(least, sum), &u| (u.min(least), sum + u));
        least < 0.0 || !(MAX_MAGNITUDE.recip()..=MAX_MAGNITUDE).contains(&sum)
    };
    given.chunks_exact(k).position(is_faulty).map_or(Ok(()), |row| {
        let problem = "needs starting memberships that are finite, not negative and not all 0";
        Err(Error::Row { row, problem: problem.into() })
    })
}
