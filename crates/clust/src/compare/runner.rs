//! Running and scoring every fit.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::journal::Journal;
use super::{Comparison, Contender, DataSet, Run, Task, stability};
use crate::choose_k::{Candidate, Clustering};
use crate::distance::Source;
use crate::metrics::noise_share;
use crate::{Control, Error, NOISE};

pub(super) struct Runner<'c, 'a> {
    plan: &'c Comparison<'a>,
    journal: Option<Journal>,
    /// Fits report no progress of their own.
    quiet: Control,
}

impl<'c, 'a> Runner<'c, 'a> {
    pub(super) fn new(plan: &'c Comparison<'a>, journal: Option<Journal>) -> Self {
        Self { plan, journal, quiet: plan.control.silent() }
    }

    /// The runs by data set, method, setting and seed, and how many came from the journal.
    pub(super) fn run_all(mut self) -> Result<(Vec<Run>, usize), Error> {
        let plan = self.plan;
        let mut fits = Vec::new();
        for entry in &plan.entries {
            for (setting, contender) in &entry.settings {
                let seeds = &plan.seeds[..if contender.is_random() { plan.seeds.len() } else { 1 }];
                let version = (contender.version(), contender.is_given_k());
                fits.extend(
                    seeds
                        .iter()
                        .map(|&seed| (&entry.name, setting, &**contender, seed, version.clone())),
                );
            }
        }
        let indices: Vec<&str> = plan.judges.iter().map(|judge| judge.name()).collect();
        let (mut runs, mut n_resumed) = (Vec::new(), 0);
        for set in &plan.sets {
            let fingerprint = self.journal.as_ref().map(|_| set.fingerprint());
            let (name, data, k) = (&*set.name, set.data, set.n_classes());
            for &(method, setting, contender, seed, ref version) in &fits {
                plan.control.report("comparing", runs.len(), fits.len() * plan.sets.len())?;
                let n_samples = if seed == plan.seeds[0] { plan.n_samples } else { 0 };
                let job = (name, fingerprint, method, setting, version, seed, &indices, n_samples);
                let key = BuildHasherDefault::<DefaultHasher>::new()
                    .hash_one((env!("CARGO_PKG_VERSION"), job));
                if let Some(run) =
                    self.journal.as_mut().and_then(|journal| journal.take(key, indices.len()))
                {
                    runs.push(run);
                    n_resumed += 1;
                    continue;
                }
                let mut run = Run {
                    data: name.to_owned(),
                    method: method.clone(),
                    setting: setting.clone(),
                    seed,
                    scores: vec![None; indices.len()],
                    ..Run::default()
                };
                let task = Task { name, data, rows: None, k, seed };
                run.error =
                    attempt(|| self.fill(&mut run, set, contender, &task, n_samples))?.err();
                if let Some(journal) = self.journal.as_mut().filter(|_| run.error.is_none()) {
                    journal.record(key, &run)?;
                }
                runs.push(run);
            }
        }
        Ok((runs, n_resumed))
    }

    fn fill(
        &self,
        run: &mut Run,
        set: &DataSet<'_>,
        contender: &dyn Contender,
        task: &Task<'_>,
        n_samples: usize,
    ) -> Result<(), Error> {
        let start = Instant::now();
        let labels = contender.cluster(task, &self.quiet)?;
        run.seconds = start.elapsed().as_secs_f64();
        Error::check_count("labels, one for each row", set.data.n_rows(), labels.len())?;
        run.n_clusters =
            labels.iter().filter(|&&label| label != NOISE).collect::<HashSet<_>>().len();
        run.noise_share = noise_share(&labels);

        let clustering = Clustering::new(labels);
        let is_charged = self.plan.judges.iter().any(|judge| !judge.needs_truth());
        let charged =
            is_charged.then(|| Candidate::new(&clustering, &*Source::from(set.data), &self.quiet));
        let (charged, mut scores) = (charged.transpose()?, Vec::new());
        for judge in &self.plan.judges {
            let score = match charged.as_ref().filter(|_| !judge.needs_truth()) {
                Some(charged) => (judge.score(task, &[], &charged.labels, &self.quiet))
                    .map(|score| charged.charge(score, judge.direction())),
                None => judge
                    .score(task, set.truth.unwrap_or(&[]), &clustering.labels, &self.quiet)
                    .map(Some),
            };
            scores.push(match score {
                Err(Error::Undefined { .. }) => None,
                score => score?.filter(|score| !score.is_nan()),
            });
        }
        if n_samples > 0 {
            run.stability =
                stability::measure(contender, task, &clustering.labels, n_samples, &self.quiet)?;
        }
        run.scores = scores;
        Ok(())
    }
}

/// A job's result, or the text of its error or panic. Only cancelling ends the comparison.
pub(super) fn attempt<R>(
    job: impl FnOnce() -> Result<R, Error>,
) -> Result<Result<R, String>, Error> {
    match catch_unwind(AssertUnwindSafe(job)) {
        Ok(Err(Error::Cancelled)) => Err(Error::Cancelled),
        Ok(outcome) => Ok(outcome.map_err(|error| error.to_string())),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            Ok(Err(format!(
                "panicked: {}",
                text.or(panic.downcast_ref().copied()).unwrap_or("no message")
            )))
        }
    }
}
