//! The settings of k-modes and k-prototypes, their defaults and their checks.

use std::borrow::Cow;

use clust_core::table::{Column, ColumnType, Table};
use clust_core::{Control, Data, Error, MAX_MAGNITUDE};
use serde::{Deserialize, Serialize};

use super::PrototypeModel;
use super::fit::{Settings, fit};

/// Where the prototypes start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PrototypeInit {
    /// Rows of common categories that are far from each other. Nothing is random, so it is run once.
    Cao,
    /// The rows nearest to values that are drawn from each column.
    Huang,
    /// Greedy k-means++, on the costs.
    #[serde(rename = "k-means++")]
    PlusPlus,
    /// k distinct rows.
    Random,
    /// These k prototypes, row by row, as the table holds its values. They are run once.
    Prototypes(Vec<f64>),
}

/// The settings of a [k-modes](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KModes {
    k: usize,
    init: PrototypeInit,
    n_init: usize,
    max_iter: usize,
    seed: u64,
}

/// The settings of a [k-prototypes](super) fit. It does not scale the numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KPrototypes {
    k: usize,
    init: PrototypeInit,
    n_init: usize,
    max_iter: usize,
    gamma: Option<f64>,
    seed: u64,
}

macro_rules! shared {
    ($method:ident) => {
        impl Default for $method {
            fn default() -> Self {
                Self::new(8)
            }
        }

        impl $method {
            setters! {
                /// Changes the number of clusters.
                k: usize;
                /// Where the prototypes start.
                init: PrototypeInit;
                /// How many random starts are run, of which the lowest cost wins.
                n_init: usize;
                /// The most sweeps over the rows in one run; 100 by default.
                max_iter: usize;
                /// The seed of every random choice; 0 by default.
                seed: u64;
            }

            /// Clusters a table, or points without weights.
            pub fn fit<'a>(&self, table: impl Into<Data<'a>>) -> Result<PrototypeModel, Error> {
                self.fit_with(table, &Control::new())
            }

            /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
            pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
                self.settings(None).cost(n_rows, n_columns)
            }

            fn settings(&self, gamma: Option<f64>) -> Settings<'_> {
                let Self { k, ref init, n_init, max_iter, seed, .. } = *self;
                Settings { k, init, n_init, max_iter, gamma, seed }
            }
        }
    };
}

shared!(KModes);
shared!(KPrototypes);

impl KModes {
    /// The default settings for `k` clusters, with Cao's start, or else 10 random ones.
    pub fn new(k: usize) -> Self {
        Self { k, init: PrototypeInit::Cao, n_init: 10, max_iter: 100, seed: 0 }
    }

    /// As [`Self::fit`], with progress and cancellation. Each distinct number is a category.
    pub fn fit_with<'a>(
        &self,
        table: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<PrototypeModel, Error> {
        let given = as_table(table.into())?;
        let mut table = Cow::Borrowed(&*given);
        for (at, column) in given.columns().iter().enumerate() {
            if !matches!(column.kind(), ColumnType::Nominal | ColumnType::Binary) {
                table.to_mut().set_type(at, ColumnType::Nominal, column.categories())?;
            }
        }
        let mut init = self.init.clone();
        if let PrototypeInit::Prototypes(values) = &mut init {
            let cells = (0..given.columns().len()).cycle().zip(values);
            for (at, value) in cells.filter(|(at, _)| !given.columns()[*at].kind().has_categories())
            {
                let row = given.cells(at).position(|cell| cell == *value);
                *value = row.map_or(-1.0, |row| table.row(row)[at]);
            }
        }
        fit(Settings { init: &init, ..self.settings(Some(1.0)) }, &table, control)
    }
}

impl KPrototypes {
    /// The default settings for `k` clusters, with 30 starts by k-means++.
    pub fn new(k: usize) -> Self {
        Self { k, init: PrototypeInit::PlusPlus, n_init: 30, max_iter: 100, gamma: None, seed: 0 }
    }

    setters! {
        /// The cost of a category that differs. The default is half the numeric columns'
        /// mean standard deviation, or 1 if that is 0.
        gamma: Some(f64);
    }

    /// As [`Self::fit`], with progress and cancellation. Ordinal columns count as numbers.
    pub fn fit_with<'a>(
        &self,
        table: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<PrototypeModel, Error> {
        check_gamma(self.gamma.unwrap_or(0.0))?;
        fit(self.settings(self.gamma), &*as_table(table.into())?, control)
    }
}

pub(super) fn check_gamma(gamma: f64) -> Result<(), Error> {
    match (0.0..=MAX_MAGNITUDE).contains(&gamma) {
        true => Ok(()),
        false => Err(Error::parameter("gamma", gamma, "from 0 to 1e100")),
    }
}

/// Points become interval columns that are named by their positions.
fn as_table(data: Data<'_>) -> Result<Cow<'_, Table>, Error> {
    let Data::Points(points) = data else { return data.table().map(Cow::Borrowed) };
    if points.weights().is_some() {
        return Err(Error::parameter("the input", "weighted", "without weights for this method"));
    }
    let columns =
        (0..points.n_columns()).map(|at| Column::new(at.to_string(), ColumnType::Interval));
    Table::new(columns.collect(), points.gather(0..points.n_rows())).map(Cow::Owned)
}
