//! What is compared, and how.

use std::collections::HashSet;
use std::path::PathBuf;

use super::journal::Journal;
use super::runner::Runner;
use super::{DataSet, Entry, IndexInfo, Judge, Results};
use crate::metrics::{External, Internal};
use crate::{Control, Error};

/// A limit on seeds and on bootstrap samples, far above real use.
const MAX_REPEATS: usize = 100_000;

/// How a grid of settings becomes one score for a method on a data set.
#[derive(Clone, Debug, PartialEq)]
pub enum Reduce {
    /// Take the setting whose mean over the seeds is best by the index of this name.
    Best(String),
    /// Take the mean over all settings.
    Mean,
}

/// Methods × settings × data sets × seeds.
pub struct Comparison<'a> {
    pub(super) sets: Vec<DataSet<'a>>,
    pub(super) entries: Vec<Entry<'a>>,
    pub(super) judges: Vec<Box<dyn Judge + 'a>>,
    pub(super) seeds: Vec<u64>,
    pub(super) n_samples: usize,
    pub(super) control: Control,
    reduce: Option<Reduce>,
    journal: Option<PathBuf>,
}

impl Default for Comparison<'_> {
    fn default() -> Self {
        let (sets, entries, judges, control) = Default::default();
        let seeds = (0..3).collect();
        Self { sets, entries, judges, seeds, n_samples: 0, control, reduce: None, journal: None }
    }
}

impl<'a> Comparison<'a> {
    /// A comparison of nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a data set.
    #[must_use]
    pub fn data(mut self, set: DataSet<'a>) -> Self {
        self.sets.push(set);
        self
    }

    /// Adds a method.
    #[must_use]
    pub fn method(mut self, entry: Entry<'a>) -> Self {
        self.entries.push(entry);
        self
    }

    /// Adds an index. With none, it is the ARI if every set has a truth, and else the silhouette.
    #[must_use]
    pub fn index(mut self, judge: impl Judge + 'a) -> Self {
        self.judges.push(Box::new(judge));
        self
    }

    /// The seeds of each random method; 0, 1 and 2 by default.
    #[must_use]
    pub fn seeds(self, seeds: impl IntoIterator<Item = u64>) -> Self {
        Self { seeds: seeds.into_iter().take(MAX_REPEATS + 1).collect(), ..self }
    }

    /// How grids are reduced; by default to the best setting by the first index.
    #[must_use]
    pub fn reduce(self, reduce: Reduce) -> Self {
        Self { reduce: Some(reduce), ..self }
    }

    /// Also takes each cluster's stability over this many bootstrap samples, at the first seed.
    #[must_use]
    pub fn stability(self, n_samples: usize) -> Self {
        Self { n_samples, ..self }
    }

    /// Records each run in this file as it ends, and reuses those that are already there.
    #[must_use]
    pub fn journal(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(path.into()), ..self }
    }

    /// Reports progress to `control`, and lets it cancel.
    #[must_use]
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Runs everything, one fit at a time. A fit that fails or panics is a run with an error.
    pub fn run(mut self) -> Result<Results, Error> {
        if self.judges.is_empty() {
            let has_truths = self.sets.iter().all(|set| set.truth.is_some());
            self = if has_truths {
                self.index(External::Ari)
            } else {
                self.index(Internal::Silhouette)
            };
        }
        self.check()?;
        let info = |judge: &dyn Judge| IndexInfo {
            name: judge.name().to_owned(),
            direction: judge.direction(),
            needs_truth: judge.needs_truth(),
        };
        let indices: Vec<IndexInfo> = self.judges.iter().map(|judge| info(&**judge)).collect();
        let selector = match &self.reduce {
            None => Some(0),
            Some(Reduce::Mean) => None,
            Some(Reduce::Best(name)) => {
                Some(indices.iter().position(|index| index.name == *name).ok_or_else(|| {
                    Error::parameter(
                        "the index that picks settings",
                        format!("{name:?}"),
                        "among the comparison's indices",
                    )
                })?)
            }
        };
        let journal = self.journal.as_deref().map(Journal::open).transpose()?;
        let (runs, n_resumed) = Runner::new(&self, journal).run_all()?;
        Ok(Results::new(&self, indices, selector, runs, n_resumed))
    }

    fn check(&self) -> Result<(), Error> {
        check_names("the list of data sets", self.sets.iter().map(|set| &*set.name))?;
        check_names("the list of methods", self.entries.iter().map(|entry| &*entry.name))?;
        check_names("the list of indices", self.judges.iter().map(|judge| judge.name()))?;
        for entry in &self.entries {
            check_names("a grid", entry.settings.iter().map(|setting| &*setting.0))?;
        }
        if !(1..=MAX_REPEATS).contains(&self.seeds.len()) {
            return Err(Error::parameter(
                "the number of seeds",
                self.seeds.len(),
                "from 1 to 100000",
            ));
        } else if self.n_samples > MAX_REPEATS {
            return Err(Error::parameter(
                "the number of bootstrap samples",
                self.n_samples,
                "at most 100000",
            ));
        }
        let external = self.judges.iter().find(|judge| judge.needs_truth());
        if let Some((judge, set)) = external.zip(self.sets.iter().find(|set| set.truth.is_none())) {
            let reason =
                format!("{} needs true classes, and {:?} has none", judge.name(), set.name);
            return Err(Error::Undefined { what: "the comparison", reason });
        }
        self.sets.iter().try_for_each(DataSet::check)
    }
}

fn check_names<'n>(
    what: &'static str,
    mut names: impl Iterator<Item = &'n str>,
) -> Result<(), Error> {
    let mut seen = HashSet::new();
    match names.find(|&name| !seen.insert(name)) {
        Some(name) => {
            Err(Error::parameter(what, format!("one with {name:?} twice"), "free of repeats"))
        }
        None if seen.is_empty() => Err(Error::parameter(what, "empty", "at least one long")),
        None => Ok(()),
    }
}
