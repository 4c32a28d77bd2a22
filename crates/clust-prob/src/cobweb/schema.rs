//! How a table's columns become attributes.

use std::ops::Range;

use clust_core::table::{Column, ColumnType, Table};
use clust_core::{Error, MAX_MAGNITUDE};
use serde::{Deserialize, Serialize};

/// The default acuity, in standard deviations of a column.
const RELATIVE_ACUITY: f64 = 0.25;
/// A column's first so many categories have a count in every concept; later ones only if seen.
pub(super) const LISTED: usize = 32;

/// How a numeric column is read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Scale {
    /// One of the column's values, so that a shift of them all changes nothing.
    pub(super) origin: f64,
    pub(super) unit: f64,
    /// In that unit.
    pub(super) acuity: f64,
}

impl Scale {
    /// One for each numeric column. With a stated `acuity`, columns keep their own units.
    pub(super) fn of_each(table: &Table, acuity: Option<f64>) -> Vec<Self> {
        let columns = table.columns().iter().enumerate().filter(|(_, column)| is_numeric(column));
        let scale = |(at, column): (usize, &Column)| {
            let cells = table.cells(at).filter(|cell| !cell.is_nan());
            let values: Vec<f64> = cells.map(|cell| column.measure(cell)).collect();
            let origin = match values.len() {
                0 => 0.0,
                len => *values.clone().select_nth_unstable_by(len / 2, f64::total_cmp).1,
            };
            let (offsets, n) = (|| values.iter().map(|value| value - origin), values.len() as f64);
            let mean = offsets().sum::<f64>() / n;
            let sd = (offsets().map(|offset| (offset - mean).powi(2)).sum::<f64>() / n).sqrt();
            let unit = if acuity.is_none() && sd > 0.0 { sd } else { 1.0 };
            Self { origin, unit, acuity: acuity.unwrap_or(RELATIVE_ACUITY) }
        };
        columns.map(scale).collect()
    }

    fn check(&self) -> Result<(), Error> {
        if !(self.origin.abs() <= MAX_MAGNITUDE && self.unit > 0.0 && self.unit.is_finite()) {
            return Err(Error::parameter("a column's scale", format!("{self:?}"), "finite"));
        }
        check_acuity(self.acuity)
    }
}

pub(super) fn check_acuity(acuity: f64) -> Result<(), Error> {
    match (MAX_MAGNITUDE.recip()..=MAX_MAGNITUDE).contains(&acuity) {
        true => Ok(()),
        false => Err(Error::parameter("acuity", acuity, "from 1e-100 to 1e100")),
    }
}

/// Ordered levels count as numbers.
fn is_numeric(column: &Column) -> bool {
    !column.kind().has_categories() || column.kind() == ColumnType::Ordinal
}

/// A column's place among the attributes of its kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Attribute {
    Nominal(usize),
    Numeric(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Schema {
    pub(super) columns: Vec<Column>,
    pub(super) attributes: Vec<Attribute>,
    /// For each nominal attribute, where its listed categories' counts are.
    pub(super) listed: Vec<Range<usize>>,
    pub(super) scales: Vec<Scale>,
}

/// A row's attributes.
#[derive(Default)]
pub(super) struct Instance {
    pub(super) categories: Vec<Option<u32>>,
    pub(super) numbers: Vec<Option<f64>>,
}

impl Schema {
    pub(super) fn new(columns: &[Column], scales: &[Scale]) -> Result<Self, Error> {
        let (mut attributes, mut listed) = (Vec::new(), Vec::<Range<usize>>::new());
        for (at, column) in columns.iter().enumerate() {
            if is_numeric(column) {
                attributes.push(Attribute::Numeric(at - listed.len()));
            } else {
                attributes.push(Attribute::Nominal(listed.len()));
                let start = listed.last().map_or(0, |range| range.end);
                listed.push(start..start + column.categories().len().min(LISTED));
            }
        }
        Error::check_count(
            "scales of numeric columns",
            columns.len() - listed.len(),
            scales.len(),
        )?;
        scales.iter().try_for_each(Scale::check)?;
        Ok(Self { columns: columns.to_vec(), attributes, listed, scales: scales.to_vec() })
    }

    /// Fills `instance`, and tells whether the row has any value.
    pub(super) fn read(&self, row: &[f64], instance: &mut Instance) -> bool {
        instance.categories.clear();
        instance.numbers.clear();
        for ((&cell, column), attribute) in row.iter().zip(&self.columns).zip(&self.attributes) {
            let cell = Some(cell).filter(|cell| !cell.is_nan());
            match *attribute {
                Attribute::Nominal(_) => instance.categories.push(cell.map(|cell| cell as u32)),
                Attribute::Numeric(at) => instance.numbers.push(cell.map(|cell| {
                    let Scale { origin, unit, .. } = self.scales[at];
                    // A new row may be any number of units away.
                    ((column.measure(cell) - origin) / unit).clamp(-1e140, 1e140)
                })),
            }
        }
        row.iter().any(|cell| !cell.is_nan())
    }
}
