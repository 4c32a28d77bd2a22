//! The chosen clustering, and the rule that labels rows by it.

use std::cmp::Reverse;

use clust_core::parallel;
use serde::{Deserialize, Serialize};

use super::choice::Verdict;
use super::sample::Cells;
use super::view::View;
use crate::{Control, Data, Error, Exemplars, KMeansModel, MixtureModel, Points, Warning};

/// The result of [`Auto::fit`](super::Auto::fit). Clusters are numbered from the largest.
///
/// Saving keeps everything but the training rows' labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct AutoModel {
    n_columns: usize,
    /// Empty if it was fitted on points.
    column_names: Vec<String>,
    /// `None` if there is one cluster.
    rule: Option<Rule>,
    /// The choice, then the runners-up.
    verdicts: Vec<Verdict>,
    warnings: Vec<Warning>,
    #[serde(skip)]
    labels: Vec<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rule {
    view: View,
    labeller: Labeller,
    /// The cluster that each of the labeller's labels stands for.
    numbers: Vec<i32>,
}

/// What labels a row, given its coordinates in the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Labeller {
    Centres(KMeansModel),
    Mixture(Box<MixtureModel>),
    Nearest(Exemplars),
}

impl Labeller {
    pub fn predict(&self, points: Points<'_, f64>, control: &Control) -> Result<Vec<i32>, Error> {
        match self {
            Self::Centres(model) => model.predict_with(points, control),
            Self::Mixture(model) => model.predict_with(points, control),
            Self::Nearest(rows) => rows.predict(points.into(), control),
        }
    }

    fn n_clusters(&self) -> usize {
        match self {
            Self::Centres(model) => model.n_clusters(),
            Self::Mixture(model) => model.n_clusters(),
            Self::Nearest(rows) => rows.n_clusters(),
        }
    }
}

impl Rule {
    pub fn new(view: &View, labeller: Labeller) -> Self {
        Self { view: view.clone(), labeller, numbers: Vec::new() }
    }

    /// The labeller's own labels.
    fn apply(&self, cells: &Cells<'_>, control: &Control) -> Result<Vec<i32>, Error> {
        let parts = parallel::map(parallel::ranges(cells.n_rows(), 1 << 15), |rows| {
            let values = self.view.coordinates(cells, rows);
            self.labeller.predict(Points::new(&values, self.view.n_axes())?, &control.silent())
        });
        Ok(parts.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn renumber(&self, labels: Vec<i32>) -> Vec<i32> {
        labels
            .into_iter()
            .map(|label| self.numbers.get(label as usize).map_or(label, |&number| number))
            .collect()
    }
}

impl AutoModel {
    pub(super) fn new(
        cells: &Cells<'_>,
        mut rule: Option<Rule>,
        verdicts: Vec<Verdict>,
        k: Option<usize>,
        control: &Control,
    ) -> Result<Self, Error> {
        control.report("labelling", 0, 1)?;
        let (mut labels, mut found) = (vec![0; cells.n_rows()], 1);
        if let Some(rule) = &mut rule {
            labels = rule.apply(cells, control)?;
            let mut sizes = vec![0_usize; rule.labeller.n_clusters()];
            labels.iter().for_each(|&label| sizes[label as usize] += 1);
            let mut order: Vec<usize> = (0..sizes.len()).collect();
            order.sort_by_key(|&label| Reverse(sizes[label]));
            rule.numbers = vec![0; sizes.len()];
            (0..).zip(order).for_each(|(number, label)| rule.numbers[label] = number);
            (labels, found) =
                (rule.renumber(labels), sizes.iter().filter(|&&size| size > 0).count());
        }
        let k = k.unwrap_or(verdicts[0].k);
        Ok(Self {
            n_columns: cells.n_columns,
            column_names: cells.columns().iter().map(|column| column.name().to_owned()).collect(),
            rule,
            verdicts,
            warnings: (found < k)
                .then_some(Warning::FewerClusters { k, found })
                .into_iter()
                .collect(),
            labels,
        })
    }

    /// Each training row's cluster. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// The number of clusters; 1 if the data shows none.
    pub fn n_clusters(&self) -> usize {
        self.rule.as_ref().map_or(1, |rule| rule.numbers.len())
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What was chosen, and why.
    pub fn choice(&self) -> &Verdict {
        &self.verdicts[0]
    }

    /// The best clusterings that differ from the choice and from each other.
    pub fn runners_up(&self) -> &[Verdict] {
        &self.verdicts[1..]
    }

    /// The positions of the columns that the clusters depend on.
    pub fn columns_used(&self) -> Vec<usize> {
        self.rule.as_ref().map_or_else(Vec::new, |rule| rule.view.columns(|_| true))
    }

    /// The positions of the columns that were put on a log scale.
    pub fn columns_logged(&self) -> Vec<usize> {
        self.rule
            .as_ref()
            .map_or_else(Vec::new, |rule| rule.view.columns(super::term::Form::is_log))
    }

    /// The number of principal axes, if the columns were reduced to some.
    pub fn n_principal_axes(&self) -> Option<usize> {
        let view = &self.rule.as_ref()?.view;
        (!view.axes.is_empty()).then(|| view.n_axes())
    }

    /// The sampled rows that it holds, in the view's coordinates, if it labels by the nearest.
    pub fn exemplars(&self) -> Option<&Exemplars> {
        match &self.rule.as_ref()?.labeller {
            Labeller::Nearest(rows) => Some(rows),
            _ => None,
        }
    }

    /// Labels new rows, which have the columns of the fit in the same order.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        let cells = Cells::new(data.into())?;
        Error::check_count("columns, as in the model", self.n_columns, cells.n_columns)?;
        let mut names = cells.columns().iter().zip(&self.column_names);
        if let Some((column, name)) = names.find(|(column, name)| column.name() != *name) {
            let problem = format!("stands where the model has {name:?}");
            return Err(Error::Column { column: column.name().to_owned(), problem });
        }
        let Some(rule) = &self.rule else { return Ok(vec![0; cells.n_rows()]) };
        rule.view.check_kinds(&cells)?;
        Ok(rule.renumber(rule.apply(&cells, control)?))
    }

    /// A column's name in quotes, or else its position.
    pub(super) fn column_name(&self, at: usize) -> String {
        self.column_names.get(at).map_or_else(|| format!("column {at}"), |name| format!("{name:?}"))
    }

    fn is_valid(&self) -> bool {
        let is_valid = |Rule { view, labeller, numbers }: &Rule| {
            let k = labeller.n_clusters();
            view.is_valid(self.n_columns)
                && numbers.len() == k
                && numbers.iter().all(|&number| (number as usize) < k)
        };
        !self.verdicts.is_empty() && self.rule.as_ref().is_none_or(is_valid)
    }
}

impl Serialize for AutoModel {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for AutoModel {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let model = Some(Self::deserialize(deserializer)?).filter(Self::is_valid);
        model.ok_or_else(|| {
            serde::de::Error::custom("its view, rule and columns do not fit together")
        })
    }
}
