//! What is done to a table before a method sees it, kept to be done again for new rows.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::data::check_columns;
use super::scaling::Scaler;
use super::{Column, ColumnType, Scaling, Table, find_name};
use crate::{Error, MAX_MAGNITUDE, parallel};

/// What to do to one column: fill its gaps, scale it, then stretch it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Treatment {
    impute: bool,
    scaling: Scaling,
    stretch: f64,
}

impl Default for Treatment {
    fn default() -> Self {
        Self { impute: false, scaling: Scaling::None, stretch: 1.0 }
    }
}

impl Treatment {
    /// Fills gaps with the median, or for categories with the commonest one.
    pub fn impute(self, impute: bool) -> Self {
        Self { impute, ..self }
    }

    /// Rescales the values, which a nominal column does not allow.
    pub fn scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// Multiplies the scaled values, to make the column count for more or less.
    pub fn stretch(self, stretch: f64) -> Self {
        Self { stretch, ..self }
    }
}

/// The columns that a model was fitted on, with their fill values and scalings.
///
/// ```
/// use clust_core::table::{Preparation, Scaling, Table, Treatment};
///
/// let known = Table::builder().numbers("age", [20.0, 30.0, 60.0]).build()?;
/// let treatment = Treatment::default().impute(true).scaling(Scaling::Range);
/// let preparation = Preparation::fit(&known, &[treatment])?;
///
/// let new = preparation.align(Table::builder().numbers("Age", [f64::NAN, 40.0]).build()?)?;
/// assert_eq!(preparation.apply(&new)?.points()?.values(), [0.25, 0.5]);
/// # Ok::<(), clust_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Step>", into = "Vec<Step>")]
pub struct Preparation {
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Step {
    #[serde(flatten)]
    column: Column,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fill: Option<f64>,
    scaling: Scaler,
    stretch: f64,
}

impl Preparation {
    /// Learns from `table`, with one treatment for each column. Scalings see only observed values.
    pub fn fit(table: &Table, treatments: &[Treatment]) -> Result<Self, Error> {
        Error::check_count("treatments, one a column", table.columns.len(), treatments.len())?;
        let wants_z = treatments.iter().any(|treatment| treatment.scaling == Scaling::Z);
        let statistics = if wants_z { table.statistics() } else { Vec::new() };
        let fit = |(at, (column, treatment)): (usize, (&Column, &Treatment))| {
            let cells = table.cells(at).map(|cell| column.measure(cell));
            let scaling = match (treatment.scaling, column.kind) {
                (Scaling::Z, ColumnType::Interval) => Scaler::z(statistics[at]),
                (scaling, _) => Scaler::fit(scaling, cells),
            };
            let fill = treatment.impute.then(|| table.typical(at)).flatten();
            Step { column: column.clone(), fill, scaling, stretch: treatment.stretch }
        };
        let columns = table.columns.iter().zip(treatments).enumerate();
        Self::try_from(parallel::enter(table.values.len(), || parallel::map(columns, fit)))
    }

    /// The columns that it takes, in order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = &Column> + Clone {
        self.steps.iter().map(|step| &step.column)
    }

    /// How a column is scaled. Panics if there is no such column.
    pub fn scaling(&self, column: usize) -> Scaling {
        self.steps[column].scaling.scaling()
    }

    /// What fills a column's gaps, if anything does. Panics if there is no such column.
    pub fn fill(&self, column: usize) -> Option<f64> {
        self.steps[column].fill
    }

    /// Picks the known columns out of `table` by name, and gives them their known types and
    /// categories. An unseen category gets a value of its own, and so matches nothing.
    pub fn align(&self, table: Table) -> Result<Table, Error> {
        align(self.columns(), table)
    }

    /// Fills and scales the table that it was fitted on, or one from [`Preparation::align`].
    ///
    /// Ratio, ordinal and rescaled columns come out as interval ones.
    /// If there is nothing to change, nothing is copied.
    pub fn apply<'a>(&self, table: &'a Table) -> Result<Cow<'a, Table>, Error> {
        Error::check_count("columns", self.steps.len(), table.columns.len())?;
        let mut columns = table.columns.clone();
        let mut busy = Vec::new();
        for (at, (step, column)) in self.steps.iter().zip(&mut columns).enumerate() {
            let known = &step.column;
            let has_unseen = column.kind == ColumnType::Nominal && known.kind == ColumnType::Binary;
            let is_aligned = column.name == known.name
                && column.categories.starts_with(&known.categories)
                && (column.kind == known.kind || (has_unseen && !step.changes_values()));
            if !is_aligned {
                return Err(column.error(format!("does not match the known {:?}", known.name)));
            }
            if step.changes_values() {
                *column = Column::new(&known.name, ColumnType::Interval);
            }
            if step.changes_values() || (step.fill.is_some() && table.gaps[at] > 0) {
                busy.push((at, step));
            }
        }
        if busy.is_empty() {
            return Ok(Cow::Borrowed(table));
        }
        let width = columns.len();
        let chunk_len = parallel::chunk_len(width) * width;
        let mut values = vec![0.0; table.values.len()];
        parallel::map(
            values.chunks_mut(chunk_len).zip(table.values.chunks(chunk_len)),
            |(to, from)| {
                to.copy_from_slice(from);
                for row in to.chunks_exact_mut(width) {
                    busy.iter().for_each(|&(at, step)| row[at] = step.apply(row[at]));
                }
            },
        );
        Table::new(columns, values).map(Cow::Owned)
    }
}

/// See [`Preparation::align`].
pub(super) fn align<'a>(
    known: impl Iterator<Item = &'a Column> + Clone,
    table: Table,
) -> Result<Table, Error> {
    let names = table.columns.iter().map(Column::name);
    let positions = known.clone().enumerate().map(|(at, column)| {
        let is_in_place = table.columns.get(at).is_some_and(|found| found.name == column.name);
        let found = if is_in_place { Some(at) } else { find_name(names.clone(), &column.name) };
        found.ok_or_else(|| column.error("is missing, and the model needs it"))
    });
    let positions: Vec<usize> = positions.collect::<Result<_, _>>()?;
    let mut table = table.select(&positions)?;
    for (at, column) in known.enumerate() {
        table.convert(at, column.clone(), true)?;
    }
    Ok(table)
}

impl Step {
    fn changes_values(&self) -> bool {
        matches!(self.column.kind, ColumnType::Ratio | ColumnType::Ordinal)
            || self.scaling != Scaler::None
            || self.stretch != 1.0
    }

    #[inline]
    fn apply(&self, cell: f64) -> f64 {
        match if cell.is_nan() { self.fill } else { Some(cell) } {
            Some(value) => self.stretch * self.scaling.apply(self.column.measure(value)),
            None => f64::NAN,
        }
    }

    fn check(&self) -> Result<(), Error> {
        let is_misfit = |fill: f64| fill.is_nan() || self.column.objection(fill).is_some();
        let problem = if self.column.kind == ColumnType::Nominal && self.changes_values() {
            "holds categories, which cannot be scaled"
        } else if !(0.0..=MAX_MAGNITUDE).contains(&self.stretch) {
            "must be stretched by a factor from 0 to 1e100"
        } else if !self.scaling.is_valid() {
            "has an impossible scaling"
        } else if self.fill.is_some_and(is_misfit) {
            "has a fill value that it cannot hold"
        } else {
            return Ok(());
        };
        Err(self.column.error(problem))
    }
}

impl TryFrom<Vec<Step>> for Preparation {
    type Error = Error;

    fn try_from(steps: Vec<Step>) -> Result<Self, Error> {
        if steps.is_empty() {
            return Err(Error::Empty);
        }
        check_columns(steps.iter().map(|step| &step.column))?;
        steps.iter().try_for_each(Step::check)?;
        Ok(Self { steps })
    }
}

impl From<Preparation> for Vec<Step> {
    fn from(preparation: Preparation) -> Self {
        preparation.steps
    }
}
