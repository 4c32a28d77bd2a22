//! A whole fit, and one more batch.

use clust_core::kernel::squared_distance;
use clust_core::{Control, Data, Error, Random, parallel};

use super::learner::Learner;
use super::{MiniBatch, MiniBatchModel};
use crate::kmeans::{Outcome, Run};
use crate::space::{Assignment, Sample, Space};
use crate::{Init, KMeansModel};

pub(super) fn fit(
    params: &MiniBatch,
    data: Data<'_>,
    control: &Control,
) -> Result<MiniBatchModel, Error> {
    params.check()?;
    let space = Space::new(data, params.metric, control)?;
    let (n, mut random) = (space.n_rows(), Random::new(params.seed));
    parallel::enter(params.cost(n, space.n_columns()), || {
        let mut learner = start(params, data, &space, &mut random, control)?;
        let size = params.batch_size.min(n);
        let max_steps = params.max_iter.saturating_mul(n) / size;
        let least_shift = (params.tol > 0.0).then(|| params.tol * space.mean_variance());
        let (draw, smoothing) =
            (space.urn().with_replacement(), (2.0 * size as f64 / (n + 1) as f64).min(1.0));
        let (mut smoothed, mut lowest, mut n_idle) = (0.0, f64::INFINITY, 0);
        while learner.n_steps < max_steps
            && params.patience.is_none_or(|patience| n_idle < patience.max(1))
        {
            control.report("batches", learner.n_steps, max_steps)?;
            let rows: Vec<usize> = (0..size).map(|_| draw(&mut random)).collect();
            let (batch, before) =
                (Sample::new(data, &rows)?, least_shift.map(|_| learner.centres.clone()));
            let batch = Space::new(batch.data()?, params.metric, control)?;
            let error = learner.learn(&batch, params.reassignment_ratio, &mut random)?;
            let shift = before.map(|before| squared_distance(&before, &learner.centres));
            if shift.is_some() && shift <= least_shift {
                break;
            }
            smoothed += (error - smoothed) * if learner.n_steps == 1 { 1.0 } else { smoothing };
            (lowest, n_idle) = if smoothed < lowest { (smoothed, 0) } else { (lowest, n_idle + 1) };
        }
        let (assignment, n_empty) = learner.settle(&space)?;
        let n_iter = (learner.n_steps * size).div_ceil(n);
        Ok(model(learner, &space, assignment, n_iter, n_empty))
    })
}

pub(super) fn partial_fit(
    params: &MiniBatch,
    known: Option<&MiniBatchModel>,
    data: Data<'_>,
    control: &Control,
) -> Result<MiniBatchModel, Error> {
    params.check()?;
    let space =
        Space::new(data, known.map_or(params.metric, |known| known.kmeans.metric()), control)?;
    let mut random =
        Random::new(params.seed.wrapping_add(known.map_or(0, |known| known.n_steps as u64)));
    parallel::enter(params.cost(space.n_rows(), space.n_columns()), || {
        let mut learner = match known {
            Some(known) => {
                Error::check_count(
                    "columns, as in the model",
                    known.n_columns(),
                    space.n_columns(),
                )?;
                let learner = Learner::new(known.centres().to_vec(), known.counts.clone());
                Learner { n_steps: known.n_steps, n_unreviewed: known.n_unreviewed, ..learner }
            }
            // The sample's rows are counted with their batch.
            None => Learner::new(
                start(params, data, &space, &mut random, control)?.centres,
                vec![0.0; params.k],
            ),
        };
        learner.learn(&space, params.reassignment_ratio, &mut random)?;
        let assignment = space.assign(&learner.centres)?;
        Ok(model(learner, &space, assignment, 1, 0))
    })
}

fn start(
    params: &MiniBatch,
    data: Data<'_>,
    space: &Space<'_>,
    random: &mut Random,
    control: &Control,
) -> Result<Learner, Error> {
    let (k, starter) = (params.k, params.starter(random.seed()));
    starter.check(space.n_rows(), space.n_columns())?;
    space.check()?;
    if let Init::Centres(given) = &params.init {
        return Ok(Learner::new(starter.given(given, space.n_columns())?, vec![0.0; k]));
    }
    let size = params.init_size.unwrap_or(params.batch_size.max(k).saturating_mul(3)).max(k);
    let (fitted, mut counts) = if size < space.n_rows() {
        let draw = space.urn().with_replacement();
        let sample = Sample::new(data, &(0..size).map(|_| draw(random)).collect::<Vec<_>>())?;
        let (fitted, mut counts) = (starter.fit_with(sample.data()?, control)?, vec![0.0; k]);
        fitted.labels().iter().for_each(|&label| counts[label as usize] += 1.0);
        (fitted, counts)
    } else {
        let fitted = starter.fit_with(data, control)?;
        let labels: Vec<u32> = fitted.labels().iter().map(|&label| label.max(0) as u32).collect();
        (fitted, space.cluster_weights(&labels, k))
    };
    // A drawn row counts as 1, whatever the unit of the weights.
    let unit = counts.iter().sum::<f64>() / size.min(space.n_rows()) as f64;
    counts.iter_mut().for_each(|count| *count /= unit);
    Ok(Learner::new(fitted.centres().to_vec(), counts))
}

fn model(
    learner: Learner,
    space: &Space<'_>,
    assignment: Assignment,
    n_iter: usize,
    n_empty: usize,
) -> MiniBatchModel {
    let Learner { centres, counts, n_steps, n_unreviewed } = learner;
    let (sse, outcome) = (space.total(&assignment.distances), Outcome { n_iter, converged: true });
    let run = Run { centres, labels: assignment.labels, sse, outcome, n_empty };
    MiniBatchModel { kmeans: KMeansModel::from_run(space, run), counts, n_steps, n_unreviewed }
}
