//! A whole fit: starts, runs, and the choice among them.

use clust_core::{AnyPoints, Control, Error, Random, parallel};
use clust_partition::{Init, KMeans};

use super::{GaussianMixture, MixtureInit, MixtureIteration, MixtureModel};
use crate::blocks::{Holder, Shares};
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
        fit_held(params, earlier, Holder::Here(points), control)?.labelling(points, control)
    })
}

/// A fit of checked settings, which labels no rows.
pub(super) fn fit_held(
    params: &GaussianMixture,
    earlier: Option<&MixtureModel>,
    rows: Holder<'_>,
    control: &Control,
) -> Result<MixtureModel, Error> {
    match earlier {
        Some(earlier) => run(MixtureIteration::resume(params, earlier)?, rows, control),
        None => best_of_starts(params, rows, control),
    }
}

/// The first start is that of a single run, so more starts never do worse.
fn best_of_starts(
    params: &GaussianMixture,
    rows: Holder<'_>,
    control: &Control,
) -> Result<MixtureModel, Error> {
    let n_init = if params.start_means.is_some() { 1 } else { params.n_init };
    let inner = if n_init == 1 { control.clone() } else { control.silent() };
    let attempt = |seed| run(start(params, seed, rows, &inner)?, rows, &inner);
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
    rows: Holder<'_>,
    control: &Control,
) -> Result<MixtureIteration, Error> {
    let (kmeans, silent) = (KMeans::new(params.k).seed(seed), control.silent());
    let centres = match (&params.start_means, params.init) {
        (Some(means), _) => means.clone(),
        (_, MixtureInit::KMeans) => {
            // Refined starts would nearly all be the same, so later ones are plain.
            let kmeans = if seed == params.seed { kmeans } else { kmeans.n_init(1) };
            rows.centres(&kmeans, &silent)?
        }
        (_, MixtureInit::PlusPlus) => rows.starting_centres(&kmeans, &silent)?,
        (_, MixtureInit::RandomFromData) => {
            rows.starting_centres(&kmeans.init(Init::Random), &silent)?
        }
        (_, MixtureInit::Random) => {
            let about = rows.some_row(control)?.repeat(params.k);
            return MixtureIteration::new(params, Shares::Random(seed), about, rows.n_columns());
        }
    };
    MixtureIteration::new(params, Shares::Nearest(centres.clone()), centres, rows.n_columns())
}

fn run(
    mut iteration: MixtureIteration,
    rows: Holder<'_>,
    control: &Control,
) -> Result<MixtureModel, Error> {
    while let Some(step) = iteration.step() {
        let statistics = rows.statistics(step, &[], control)?;
        iteration.update(&statistics, control)?;
        control.report("iterations", iteration.n_iter(), iteration.max_iter())?;
    }
    iteration.finish()
}
