//! A whole fit: starts, runs, and the choice among them.

use clust_core::kernel::{Frame, Packed, Rows};
use clust_core::{Control, Data, Error, Points, Random, parallel};

use super::coreset::Coreset;
use super::lloyd::{Iterate, Lloyd, Outcome, Stop};
use super::polish::polish;
use super::refine::refine;
use super::{Init, KMeans, KMeansModel, seeding, sparse};
use crate::space::{Space, shape};

/// Up to this many values, whole starts run side by side; beyond, threads share one start.
const SIDE_BY_SIDE_VALUES: usize = 1 << 17;
/// Starts whose results are held at once.
const BATCH: usize = 64;

/// One plain start from a seed.
type Plain<'a> = dyn Fn(u64, &Control) -> Result<Run, Error> + Sync + 'a;

pub(super) fn fit(
    params: &KMeans,
    data: Data<'_>,
    control: &Control,
) -> Result<KMeansModel, Error> {
    let (n_rows, n_columns) = shape(data)?;
    let centre_magnitude = params.check(n_rows, n_columns)?;
    parallel::enter(params.cost(n_rows, n_columns), || {
        let space = Space::new(data, params.metric, control)?;
        space.check()?;
        let shift = if params.tol > 0.0 { params.tol * space.mean_variance() } else { 0.0 };
        let stop = Stop { max_iter: params.max_iter, shift, gain: -1.0 };
        let is_small = n_rows * n_columns <= SIDE_BY_SIDE_VALUES;
        let choose = |plain: &Plain<'_>, refined: &dyn Fn() -> Result<Run, Error>| {
            choose(params, is_small, plain, refined, control)
        };
        let run = match &space {
            Space::Dense(rows) => {
                let frame = Frame::new(rows, if rows.is_unit() { 1.0 } else { centre_magnitude });
                let job = Job { params, rows, frame, stop };
                choose(&|seed, progress| job.plain(seed, progress), &|| job.refined(control))?
            }
            Space::Sparse(space) => {
                let job = sparse::Job { params, space, stop };
                choose(&|seed, progress| job.run(seed, false, progress), &|| {
                    job.run(params.seed, true, control)
                })?
            }
        };
        Ok(KMeansModel::from_run(&space, run))
    })
}

/// Makes the runs that the settings ask for.
pub(super) fn choose(
    params: &KMeans,
    is_small: bool,
    plain: &Plain<'_>,
    refined: &dyn Fn() -> Result<Run, Error>,
    control: &Control,
) -> Result<Run, Error> {
    match (&params.init, params.n_init) {
        (Init::Centres(_), _) | (_, Some(1)) => plain(params.seed, control),
        (_, Some(n_init)) => best_of(params, n_init, is_small, plain, control),
        (_, None) => refined(),
    }
}

/// The first start is that of a single run, so more starts never do worse.
fn best_of(
    params: &KMeans,
    n_init: usize,
    is_small: bool,
    plain: &Plain<'_>,
    control: &Control,
) -> Result<Run, Error> {
    let (mut seeds, silent) = (Random::new(params.seed), control.silent());
    let mut best: Option<Run> = None;
    for batch in parallel::ranges(n_init, if is_small { BATCH } else { 1 }) {
        control.report("starts", batch.start, n_init)?;
        let seeds = batch.map(|start| if start == 0 { params.seed } else { seeds.seed() });
        let runs = parallel::map(seeds, |seed| match is_small {
            true => parallel::serially(|| plain(seed, &silent)),
            false => plain(seed, &silent),
        });
        for run in runs {
            let run = run?;
            best = best.filter(|best| best.sse <= run.sse).or(Some(run));
        }
    }
    Ok(best.expect("n_init was checked to be at least 1"))
}

struct Job<'a> {
    params: &'a KMeans,
    rows: &'a Rows<'a>,
    frame: Frame,
    stop: Stop,
}

/// A finished run of Lloyd.
pub(crate) struct Run {
    pub centres: Vec<f64>,
    pub labels: Vec<u32>,
    pub sse: f64,
    pub outcome: Outcome,
    pub n_empty: usize,
}

impl<'a> Job<'a> {
    fn start(&self, random: &mut Random, progress: &Control) -> Result<Lloyd<'a>, Error> {
        let (rows, k) = (self.rows, self.params.k);
        let packed = Packed::new(rows, self.frame.clone(), None)?;
        let centres = match &self.params.init {
            Init::PlusPlus => seeding::plus_plus(rows, &packed, k, random, progress)?,
            Init::Random => seeding::random(rows, k, random),
            Init::Centres(given) => self.params.given(given, rows.n_columns())?,
        };
        Lloyd::new(rows, packed, centres)
    }

    fn finish(&self, mut lloyd: Lloyd<'_>, progress: &Control) -> Result<Run, Error> {
        let outcome = lloyd.run(self.stop, progress)?;
        let n_empty = lloyd.empty_clusters().len();
        let (centres, labels) = (lloyd.centres, lloyd.assigner.into_labels());
        Ok(Run { sse: self.rows.sse(&labels, &centres), centres, labels, outcome, n_empty })
    }

    fn plain(&self, seed: u64, progress: &Control) -> Result<Run, Error> {
        self.finish(self.start(&mut Random::new(seed), progress)?, progress)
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
}
