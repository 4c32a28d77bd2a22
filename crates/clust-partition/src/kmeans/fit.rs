//! A whole fit: starts, runs, and the choice among them.

use clust_core::kernel::{Frame, Packed, Rows};
use clust_core::{AnyPoints, Control, Error, Points, Random, Warning, parallel};

use super::coreset::Coreset;
use super::lloyd::{Lloyd, Outcome, Stop};
use super::model::publish;
use super::polish::polish;
use super::refine::refine;
use super::{Init, KMeans, KMeansModel, seeding};

/// Up to this many values, whole starts run side by side; beyond, threads share one start.
const SIDE_BY_SIDE_VALUES: usize = 1 << 17;
/// Starts whose results are held at once.
const BATCH: usize = 64;

pub(super) fn fit(
    params: &KMeans,
    points: AnyPoints<'_>,
    control: &Control,
) -> Result<KMeansModel, Error> {
    let centre_magnitude = params.check(&points)?;
    parallel::enter(params.cost(points.n_rows(), points.n_columns()), || {
        let rows = params.metric.rows(points, control);
        rows.check_magnitude()?;
        if (0..rows.n_rows()).all(|row| rows.weight(row) == 0.0) {
            let reason = "every row that counts is all zero, so none has a direction".into();
            return Err(Error::Undefined { what: "cosine k-means", reason });
        }
        let shift = if params.tol > 0.0 { params.tol * rows.mean_variance() } else { 0.0 };
        let job = Job {
            params,
            frame: Frame::new(&rows, if rows.is_unit() { 1.0 } else { centre_magnitude }),
            rows: &rows,
            stop: Stop { max_iter: params.max_iter, shift, gain: -1.0 },
        };
        let run = match (&params.init, params.n_init) {
            (Init::Centres(_), _) | (_, Some(1)) => job.plain(params.seed, control)?,
            (_, Some(n_init)) => job.best_of(n_init, control)?,
            (_, None) => job.refined(control)?,
        };
        Ok(job.model(run))
    })
}

struct Job<'a> {
    params: &'a KMeans,
    rows: &'a Rows<'a>,
    frame: Frame,
    stop: Stop,
}

/// A finished run of Lloyd.
struct Run {
    centres: Vec<f64>,
    labels: Vec<u32>,
    sse: f64,
    outcome: Outcome,
    n_empty: usize,
}

impl<'a> Job<'a> {
    fn start(&self, random: &mut Random, progress: &Control) -> Result<Lloyd<'a>, Error> {
        let (rows, k) = (self.rows, self.params.k);
        let packed = Packed::new(rows, self.frame.clone(), None)?;
        let centres = match &self.params.init {
            Init::PlusPlus => seeding::plus_plus(rows, &packed, k, random, progress)?,
            Init::Random => seeding::random(rows, k, random),
            Init::Centres(given) => {
                KMeansModel::from_centres(given.clone(), rows.n_columns(), self.params.metric)?
                    .centres
            }
        };
        Lloyd::new(rows, packed, centres)
    }

    fn finish(&self, mut lloyd: Lloyd<'_>, progress: &Control) -> Result<Run, Error> {
        let outcome = lloyd.run(self.stop, progress)?;
        let n_empty = lloyd.empty_clusters().count();
        let (centres, labels) = (lloyd.centres, lloyd.assigner.into_labels());
        Ok(Run { sse: self.rows.sse(&labels, &centres), centres, labels, outcome, n_empty })
    }

    fn plain(&self, seed: u64, progress: &Control) -> Result<Run, Error> {
        self.finish(self.start(&mut Random::new(seed), progress)?, progress)
    }

    /// The first start is that of a single run, so more starts never do worse.
    fn best_of(&self, n_init: usize, control: &Control) -> Result<Run, Error> {
        let is_small = self.rows.n_rows() * self.rows.n_columns() <= SIDE_BY_SIDE_VALUES;
        let (mut seeds, silent) = (Random::new(self.params.seed), control.silent());
        let mut best: Option<Run> = None;
        for batch in parallel::ranges(n_init, if is_small { BATCH } else { 1 }) {
            control.report("starts", batch.start, n_init)?;
            let seeds = batch.map(|start| if start == 0 { self.params.seed } else { seeds.seed() });
            let runs = parallel::map(seeds, |seed| match is_small {
                true => parallel::serially(|| self.plain(seed, &silent)),
                false => self.plain(seed, &silent),
            });
            for run in runs {
                let run = run?;
                best = best.filter(|best| best.sse <= run.sse).or(Some(run));
            }
        }
        Ok(best.expect("n_init was checked to be at least 1"))
    }

    fn refined(&self, control: &Control) -> Result<Run, Error> {
        let mut random = Random::new(self.params.seed);
        let mut lloyd = self.start(&mut random, control)?;
        match Coreset::draw(&lloyd, &mut random) {
            None => {
                refine(&mut lloyd, self.stop.max_iter, &mut random, control)?;
                polish(&mut lloyd, self.stop.max_iter, &control.silent())?;
            }
            Some(Coreset { values, weights }) => {
                let points = Points::new(&values, self.rows.n_columns())?.weighted(&weights)?;
                let rows = self.params.metric.rows(points.into(), control);
                let packed = Packed::new(&rows, self.frame.clone(), None)?;
                let mut small = Lloyd::new(&rows, packed, lloyd.centres.clone())?;
                refine(&mut small, self.stop.max_iter, &mut random, control)?;
                lloyd.restart(small.centres)?;
            }
        }
        self.finish(lloyd, control)
    }

    fn model(&self, run: Run) -> KMeansModel {
        let Run { centres, labels, sse, outcome: Outcome { n_iter, converged }, n_empty } = run;
        let (rows, k) = (self.rows, self.params.k);
        let is_zero = |&row: &usize| rows.lacks_direction(row);
        let count = if rows.is_unit() { (0..rows.n_rows()).filter(is_zero).count() } else { 0 };
        let warnings = [
            (!converged).then_some(Warning::NotConverged { iterations: n_iter }),
            (n_empty > 0).then_some(Warning::FewerClusters { k, found: k - n_empty }),
            (count > 0).then_some(Warning::ZeroRows { count }),
        ];
        KMeansModel {
            metric: self.params.metric,
            n_columns: rows.n_columns(),
            centres,
            sse,
            n_iter,
            warnings: warnings.into_iter().flatten().collect(),
            labels: publish(rows, labels),
        }
    }
}
