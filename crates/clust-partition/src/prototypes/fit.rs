//! Huang's sweeps, from one start or the best of several.

use clust_core::table::{Preparation, Table, Treatment};
use clust_core::{Control, Error, Random, parallel};

use super::centres::{Centres, Geometry};
use super::starts::Starts;
use super::tally::Tally;
use super::{PrototypeInit, PrototypeModel};
use crate::checks;
use crate::kmeans::Outcome;
use crate::reduce::least;

/// Starts whose results are held at once.
const BATCH: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct Settings<'a> {
    pub k: usize,
    pub init: &'a PrototypeInit,
    pub n_init: usize,
    pub max_iter: usize,
    pub gamma: Option<f64>,
    pub seed: u64,
}

impl Settings<'_> {
    fn n_runs(&self) -> usize {
        if matches!(self.init, PrototypeInit::Cao | PrototypeInit::Prototypes(_)) {
            1
        } else {
            self.n_init
        }
    }

    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        [n_rows, n_columns, self.k.saturating_add(8), self.n_runs()]
            .into_iter()
            .fold(2, usize::saturating_mul)
    }

    fn check(&self, table: &Table) -> Result<(), Error> {
        checks::clusters(self.k, table.n_rows())?;
        checks::positive("max_iter", self.max_iter)?;
        checks::starts("n_init", self.n_init)?;
        match table.gaps().iter().position(|&gaps| gaps == table.n_rows()) {
            Some(at) => Err(Error::Column {
                column: table.columns()[at].name().to_owned(),
                problem: "has only gaps; leave it out".to_owned(),
            }),
            None => Ok(()),
        }
    }
}

struct Run {
    prototypes: Vec<f64>,
    labels: Vec<i32>,
    cost: f64,
    outcome: Outcome,
}

pub(super) fn fit(
    settings: Settings<'_>,
    given: &Table,
    control: &Control,
) -> Result<PrototypeModel, Error> {
    settings.check(given)?;
    parallel::enter(settings.cost(given.n_rows(), given.columns().len()), || {
        // This turns ratios and ordered levels into plain numbers.
        let preparation =
            Preparation::fit(given, &vec![Treatment::default(); given.columns().len()])?;
        let table = &*preparation.apply(given)?;
        let mut geometry = Geometry::new(table.columns().iter(), 1.0);
        geometry.gamma = settings.gamma.unwrap_or_else(|| default_gamma(table, &geometry.numeric));
        let mut init = settings.init.clone();
        if let PrototypeInit::Prototypes(values) = &mut init {
            let what = "values of starting prototypes (k times the columns)";
            Error::check_count(what, settings.k * geometry.width(), values.len())?;
            let faulty = |error| {
                Error::parameter(
                    "init",
                    format!("faulty ({error})"),
                    "values of the table's columns",
                )
            };
            let rows =
                Table::new(given.columns().to_vec(), std::mem::take(values)).map_err(faulty)?;
            *values = preparation.apply(&rows)?.rows().flatten().copied().collect();
        }

        let (silent, n_runs) = (control.silent(), settings.n_runs());
        let starts = Starts::new(table, &geometry, &silent)?;
        let (mut seeds, mut best) = (Random::new(settings.seed), None::<Run>);
        for batch in parallel::ranges(n_runs, BATCH) {
            let runs = parallel::map(batch.map(|start| (start, seeds.seed())), |(start, seed)| {
                control.report("starts", start, n_runs)?;
                let centres = starts.draw(&init, settings.k, &mut Random::new(seed))?;
                run(table, centres, settings.max_iter, if n_runs == 1 { control } else { &silent })
            });
            for run in runs {
                let run = run?;
                best = best.filter(|best| best.cost <= run.cost).or(Some(run));
            }
        }
        let Run { prototypes, labels, cost, outcome } =
            best.expect("n_init was checked to be at least 1");
        let mut is_empty = vec![true; settings.k];
        labels
            .iter()
            .filter(|&&label| label >= 0)
            .for_each(|&label| is_empty[label as usize] = false);
        let warnings =
            outcome.warnings(settings.k, is_empty.iter().filter(|&&is_empty| is_empty).count());
        let (gamma, n_iter) = (geometry.gamma, outcome.n_iter);
        Ok(PrototypeModel {
            columns: preparation,
            prototypes,
            gamma,
            cost,
            n_iter,
            warnings,
            labels,
        })
    })
}

fn default_gamma(table: &Table, numeric: &[usize]) -> f64 {
    let statistics = table.statistics();
    let total: f64 = numeric.iter().map(|&at| statistics[at].variance.sqrt()).sum();
    if total > 0.0 { 0.5 * total / numeric.len() as f64 } else { 1.0 }
}

fn run(
    table: &Table,
    centres: Centres<'_>,
    max_iter: usize,
    progress: &Control,
) -> Result<Run, Error> {
    let (mut members, _) = centres.assign(table, progress)?;
    let mut tally = Tally::new(centres, table, &members)?;
    fill_empty_clusters(&mut tally, table, &mut members, progress)?;
    let mut cost: f64 = tally.centres.assign(table, progress)?.1.iter().sum();
    let mut n_iter = 0;
    loop {
        progress.report("sweeps", n_iter, max_iter)?;
        n_iter += 1;
        let has_moved = sweep(&mut tally, table, &mut members, progress)?;
        fill_empty_clusters(&mut tally, table, &mut members, progress)?;
        tally.sum_afresh(table, &members);
        let (labels, costs) = tally.centres.assign(table, progress)?;
        let before = std::mem::replace(&mut cost, costs.iter().sum());
        let converged = !has_moved || cost >= before;
        if converged || n_iter == max_iter {
            return Ok(Run {
                prototypes: tally.centres.values(),
                labels,
                cost,
                outcome: Outcome { n_iter, converged },
            });
        }
    }
}

/// Moves each row in turn to its nearest prototype. Returns whether any moved.
fn sweep(
    tally: &mut Tally<'_>,
    table: &Table,
    members: &mut [i32],
    control: &Control,
) -> Result<bool, Error> {
    let (mut has_moved, len) = (false, parallel::chunk_len(tally.centres.k));
    for (first, members) in (0..).step_by(len).zip(members.chunks_mut(len)) {
        control.check()?;
        control.level().vectorize(
            #[inline(always)]
            || {
                for (row, member) in table.rows().skip(first).zip(members) {
                    let nearest = tally.centres.nearest(row).0;
                    if nearest != *member {
                        tally.transfer(row, *member as usize, nearest as usize);
                        (*member, has_moved) = (nearest, true);
                    }
                }
            },
        );
    }
    Ok(has_moved)
}

/// Gives each empty cluster the costliest row that has company.
fn fill_empty_clusters(
    tally: &mut Tally<'_>,
    table: &Table,
    members: &mut [i32],
    control: &Control,
) -> Result<(), Error> {
    if !tally.sizes.contains(&0) {
        return Ok(());
    }
    let costs = tally.centres.assign(table, control)?.1.into_iter().map(|cost| -cost).zip(0..);
    let mut rows = least(costs.filter(|entry| entry.0 < 0.0).collect(), members.len()).into_iter();
    for cluster in 0..tally.sizes.len() {
        // A row that equals one just taken costs nothing any more.
        let is_free = |&row: &usize| {
            tally.sizes[members[row] as usize] > 1 && tally.centres.nearest(table.row(row)).1 > 0.0
        };
        if tally.sizes[cluster] == 0
            && let Some(row) = rows.find(is_free)
        {
            tally.transfer(table.row(row), members[row] as usize, cluster);
            members[row] = cluster as i32;
        }
    }
    Ok(())
}
