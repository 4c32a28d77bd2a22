//! Every run of a comparison, and their reduction to a cell for each data set and method.

use serde::{Deserialize, Serialize};

use super::{Comparison, Ranking};
use crate::metrics::Direction;

/// One fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The data set's name.
    pub data: String,
    /// The method's name.
    pub method: String,
    /// The point of its grid; empty if it has none.
    pub setting: String,
    /// The seed.
    pub seed: u64,
    /// The time of the fit alone.
    pub seconds: f64,
    /// The clusters that it found.
    pub n_clusters: usize,
    /// The share of rows that it left as noise.
    pub noise_share: f64,
    /// A value for each index, where there is one.
    pub scores: Vec<Option<f64>>,
    /// Each cluster's label, size and bootstrap stability from 0 to 1, if that was asked for.
    pub stability: Vec<(i32, usize, f64)>,
    /// Why it failed.
    pub error: Option<String>,
}

/// An index of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct IndexInfo {
    /// Its name.
    pub name: String,
    /// Which values are better.
    #[serde(skip)]
    pub direction: Direction,
    /// Whether it scores against the true classes.
    pub needs_truth: bool,
}

/// A mean over runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation; `None` for a single run.
    pub sd: Option<f64>,
}

impl Spread {
    /// `None` unless every run has a value, since leaving failures out would flatter a method.
    fn of(values: impl Iterator<Item = Option<f64>>) -> Option<Self> {
        let values: Vec<f64> = values.collect::<Option<_>>()?;
        let (count, first) = (values.len() as f64, *values.first()?);
        if values.iter().all(|&value| value == first) {
            return Some(Self { mean: first, sd: (count > 1.0).then_some(0.0) });
        }
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let sd = Some((squares / (count - 1.0)).sqrt()).filter(|sd| sd.is_finite());
        (!mean.is_nan()).then_some(Self { mean, sd })
    }
}

/// One method on one data set, with its grid reduced.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Cell {
    /// The data set's name.
    pub data: String,
    /// The method's name.
    pub method: String,
    /// The setting that was picked, if one was.
    pub setting: String,
    /// Whether the true classes picked it, which flatters the scores.
    pub is_tuned_on_truth: bool,
    /// For each index, its mean and spread; `None` if any of the runs has no value.
    pub scores: Vec<Option<Spread>>,
    /// The mean time of a fit, likewise.
    pub seconds: Option<f64>,
    /// The stability of the picked setting's clusters, as in [`Run::stability`].
    pub stability: Vec<(i32, usize, f64)>,
    /// The first error among its runs.
    pub error: Option<String>,
}

/// What a [`Comparison`] found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// The data sets' names.
    pub data: Vec<String>,
    /// The methods' names.
    pub methods: Vec<String>,
    /// The indices.
    pub indices: Vec<IndexInfo>,
    /// How to read the scores: what was given, tuned, charged and sampled.
    pub notes: Vec<String>,
    /// By data set, then by method.
    pub cells: Vec<Cell>,
    /// One for each index.
    pub rankings: Vec<Ranking>,
    /// Every fit.
    pub runs: Vec<Run>,
    /// How many of them came from the journal.
    pub n_resumed: usize,
}

impl Results {
    /// `selector` is the index that picks a setting, if one does.
    pub(super) fn new(
        plan: &Comparison<'_>,
        indices: Vec<IndexInfo>,
        selector: Option<usize>,
        runs: Vec<Run>,
        n_resumed: usize,
    ) -> Self {
        let groups = runs.chunk_by(|a, b| (&a.data, &a.method) == (&b.data, &b.method));
        let cells: Vec<Cell> = groups.map(|runs| reduce(runs, &indices, selector)).collect();
        let methods: Vec<String> = plan.entries.iter().map(|entry| entry.name.clone()).collect();
        let ranking = |(at, index): (usize, &IndexInfo)| {
            let means: Vec<_> = cells.iter().map(|cell| Some(cell.scores[at]?.mean)).collect();
            Ranking::new(&index.name, index.direction, &methods, &means)
        };
        Self {
            data: plan.sets.iter().map(|set| set.name.clone()).collect(),
            notes: notes(plan, selector.map(|at| &indices[at])),
            rankings: indices.iter().enumerate().map(ranking).collect(),
            methods,
            indices,
            cells,
            runs,
            n_resumed,
        }
    }

    /// The cell of a data set and a method, by their names.
    pub fn cell(&self, data: &str, method: &str) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.data == data && cell.method == method)
    }
}

fn reduce(all: &[Run], indices: &[IndexInfo], selector: Option<usize>) -> Cell {
    let spread = |runs: &[Run], at: usize| Spread::of(runs.iter().map(|run| run.scores[at]));
    let settings: Vec<&[Run]> = all.chunk_by(|a, b| a.setting == b.setting).collect();
    let runs = selector.map_or(all, |at| {
        let mean = |runs: &[Run]| Some(spread(runs, at)?.mean);
        let is_better = |new: &[Run], best: &[Run]| {
            mean(new).is_some_and(|new| {
                mean(best).is_none_or(|best| indices[at].direction.prefers(new, best))
            })
        };
        settings.iter().fold(settings[0], |best, new| if is_better(new, best) { new } else { best })
    });
    let is_one_setting = selector.is_some() || settings.len() == 1;
    let seconds = Spread::of(runs.iter().map(|run| run.error.is_none().then_some(run.seconds)));
    Cell {
        data: all[0].data.clone(),
        method: all[0].method.clone(),
        setting: if is_one_setting { runs[0].setting.clone() } else { String::new() },
        is_tuned_on_truth: settings.len() > 1 && selector.is_some_and(|at| indices[at].needs_truth),
        scores: (0..indices.len()).map(|at| spread(runs, at)).collect(),
        seconds: seconds.map(|seconds| seconds.mean),
        stability: if is_one_setting { runs[0].stability.clone() } else { Vec::new() },
        error: runs.iter().find_map(|run| run.error.clone()),
    }
}

fn notes(plan: &Comparison<'_>, selector: Option<&IndexInfo>) -> Vec<String> {
    let named = |is_listed: &dyn Fn(&super::Entry<'_>) -> bool| {
        let names = plan.entries.iter().filter(|entry| is_listed(entry)).map(|entry| &*entry.name);
        Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty())
    };
    let mut notes = Vec::new();
    if let Some(names) = named(&|entry| entry.settings.iter().any(|own| own.1.is_random())) {
        notes.push(match plan.seeds.len() {
            1 => format!("Random methods ran with one seed: {names}."),
            count => format!("Mean ± standard deviation over {count} seeds for: {names}."),
        });
    }
    if let Some(names) = named(&|entry| entry.settings.iter().any(|own| own.1.is_given_k())) {
        notes.push(format!("Given the true number of classes as k: {names}."));
    }
    if let Some(names) = named(&|entry| entry.settings.len() > 1) {
        notes.push(match selector {
            None => format!("Grids were reduced to the mean over all their settings: {names}."),
            Some(index) => format!("Grids were reduced to the setting with the best mean {} on each data set: {names}.", index.name),
        });
        if selector.is_some_and(|index| index.needs_truth) {
            notes.push(
                "* marks a score tuned on the truth, which a user without it could not reach."
                    .into(),
            );
        }
    }
    if plan.judges.iter().any(|judge| !judge.needs_truth()) {
        let charge = "Internal indices are charged for noise: its rows join their nearest cluster, and the score worsens by their share.";
        notes.push(charge.into());
        if plan.sets.iter().any(|set| set.data.n_rows() > super::judge::SAMPLE_SIZE) {
            notes.push(format!(
                "Those that take all pairs used at most {} rows.",
                super::judge::SAMPLE_SIZE
            ));
        }
    }
    notes
}
