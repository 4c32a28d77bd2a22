//! Fitted modes or prototypes.

use std::borrow::Cow;

use clust_core::table::{Column, ColumnType, Preparation, Table};
use clust_core::{Control, Data, Error, Warning, parallel};
use serde::{Deserialize, Serialize};

use super::centres::{Centres, Geometry};
use super::params::check_gamma;

/// The result of [`KModes::fit`](super::KModes::fit) or [`KPrototypes::fit`](super::KPrototypes::fit).
///
/// Saving keeps everything but the training rows' labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct PrototypeModel {
    pub(super) columns: Preparation,
    pub(super) prototypes: Vec<f64>,
    pub(super) gamma: f64,
    pub(super) cost: f64,
    pub(super) n_iter: usize,
    pub(super) warnings: Vec<Warning>,
    #[serde(skip)]
    pub(super) labels: Vec<i32>,
}

#[derive(Deserialize)]
struct Unchecked {
    columns: Preparation,
    prototypes: Vec<f64>,
    gamma: f64,
    cost: f64,
    n_iter: usize,
    warnings: Vec<Warning>,
}

impl TryFrom<Unchecked> for PrototypeModel {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self, Error> {
        let Unchecked { columns, prototypes, gamma, cost, n_iter, warnings } = saved;
        check_gamma(gamma)?;
        let as_held = |column: &Column| match column.kind() {
            ColumnType::Ratio | ColumnType::Ordinal => {
                Column::new(column.name(), ColumnType::Interval)
            }
            _ => column.clone(),
        };
        let checked = Table::new(columns.columns().map(as_held).collect(), prototypes.clone())?;
        Error::check_count("gaps in the prototypes", 0, checked.gaps().iter().sum())?;
        Ok(Self { columns, prototypes, gamma, cost, n_iter, warnings, labels: Vec::new() })
    }
}

impl PrototypeModel {
    /// Each training row's cluster, or -1 for a row of only gaps. Empty once loaded.
    pub fn labels(&self) -> &[i32] {
        &self.labels
    }

    /// The columns, whose categories the prototypes refer to.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &Column> + Clone {
        self.columns.columns()
    }

    /// A cluster's mean, or the index of its commonest category, in each column. Ratios are
    /// logarithms, and ordered levels go from 0 to 1. Panics if there is no such cluster.
    pub fn prototype(&self, cluster: usize) -> &[f64] {
        &self.prototypes[cluster * self.n_columns()..][..self.n_columns()]
    }

    /// The number of prototypes.
    pub fn n_clusters(&self) -> usize {
        self.prototypes.len() / self.n_columns()
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.columns().len()
    }

    /// The cost of a category that differs.
    pub fn gamma(&self) -> f64 {
        self.gamma
    }

    /// The sum of the training rows' costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The sweeps of the run that gave these prototypes.
    pub fn n_iter(&self) -> usize {
        self.n_iter
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each row's cheapest prototype, the lowest among equals. A table's columns and categories
    /// are matched by name, and points' columns by position.
    pub fn predict<'a>(&self, table: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(table, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        table: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        let mut table = match table.into() {
            Data::Points(points) => {
                Error::check_count(
                    "columns, as in the model",
                    self.n_columns(),
                    points.n_columns(),
                )?;
                let named =
                    self.columns().map(|column| Column::new(column.name(), ColumnType::Interval));
                Cow::Owned(Table::new(named.collect(), points.gather(0..points.n_rows()))?)
            }
            data => Cow::Borrowed(data.table()?),
        };
        parallel::enter(table.n_rows().saturating_mul(self.prototypes.len()), || {
            if !table.columns().iter().eq(self.columns()) {
                table = Cow::Owned(self.columns.align(table.into_owned())?);
            }
            let geometry = Geometry::new(self.columns(), self.gamma);
            Ok(Centres::new(&geometry, &self.prototypes)
                .assign(&*self.columns.apply(&table)?, control)?
                .0)
        })
    }
}
