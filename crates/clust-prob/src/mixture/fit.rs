//! A whole fit: starts, runs, and the choice among them.

use clust_core::{AnyPoints, Control, Error, Random, parallel};
use clust_partition::{Init, KMeans};

use super::{GaussianMixture, MixtureInit, MixtureIteration, MixtureModel};
use crate::blocks::Shares;
use crate::checks;

pub(super) fn fit(
    params: &GaussianMixture,
    earlier: Option<&MixtureModel>,
    points: AnyPoints<'_>,
    control: &Control,
) -> Result<MixtureModel, Error> {
    checks::rows(points, params.k, control)?;
    params.check(points.n_columns())?;
    parallel::enter(params.cost(points.n_rows(), points.n_columns()), || {
        let model = match earlier {
            Some(earlier) => run(MixtureIteration::resume(params, earlier)?, points, control)?,
            None => best_of_starts(params, points, control)?,
        };
        model.labelling(points, control)
    })
}

/// The first start is that of a single run, so more starts never do worse.
fn best_of_starts(
    params: &GaussianMixture,
    points: AnyPoints<'_>,
    control: &Control,
) -> Result<MixtureModel, Error> {
    let n_init = if params.start_means.is_some() { 1 } else { params.n_init };
    let inner = if n_init == 1 { control.clone() } else { control.silent() };
    let attempt = |seed| run(start(params, seed, points, &inner)?, points, &inner);
    let (mut best, mut seeds) = (attempt(params.seed), Random::new(params.seed));
    for done in 1..n_init {
        control.report("starts", done, n_init)?;
        // A start that collapses is passed over, unless all do.
        best = match (best, attempt(seeds.seed())) {
            (Ok(best), Ok(next)) if next.lower_bound() > best.lower_bound() => Ok(next),
            (Err(Error::Undefined { .. }), next) => next,
            (best, Ok(_) | Err(Error::Undefined { .. })) => Ok(best?),
            (_, Err(error)) => return Err(error),
        };
    }
    best
}

fn start(
    params: &GaussianMixture,
    seed: u64,
    points: AnyPoints<'_>,
    control: &Control,
) -> Result<MixtureIteration, Error> {
    let (kmeans, silent) = (KMeans::new(params.k).seed(seed), control.silent());
    let centres = match (&params.start_means, params.init) {
        (Some(means), _) => means.clone(),
        (_, MixtureInit::KMeans) => {
            // Refined starts would nearly all be the same, so later ones are plain.
            let kmeans = if seed == params.seed { kmeans } else { kmeans.n_init(1) };
            kmeans.fit_with(points, &silent)?.centres().to_vec()
        }
        (_, MixtureInit::PlusPlus) => kmeans.starting_centres(points, &silent)?,
        (_, MixtureInit::RandomFromData) => {
            kmeans.init(Init::Random).starting_centres(points, &silent)?
        }
        (_, MixtureInit::Random) => {
            let about = points.gather([0]).repeat(params.k);
            return MixtureIteration::new(params, Shares::Random(seed), about, points.n_columns());
        }
    };
    MixtureIteration::new(params, Shares::Nearest(centres.clone()), centres, points.n_columns())
}

fn run(
    mut iteration: MixtureIteration,
    points: AnyPoints<'_>,
    control: &Control,
) -> Result<MixtureModel, Error> {
    while let Some(step) = iteration.step() {
        let statistics = step.statistics(points, control)?;
        iteration.update(&statistics, control)?;
        control.report("iterations", iteration.n_iter(), iteration.max_iter())?;
    }
    iteration.finish()
}
