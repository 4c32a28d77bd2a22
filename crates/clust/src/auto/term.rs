//! How a column becomes numbers of a useful scale.

use clust_core::Random;
use serde::{Deserialize, Serialize};

use super::sample::Cells;
use crate::table::ColumnType;

/// A column with no more distinct values than this is a code, like a category.
const FEW_VALUES: usize = 4;
/// From this skewness on, a column is also tried on a log scale.
const SKEWED: f64 = 1.5;
/// A rarer category gets no term, since its few rows would stand out as a cluster.
const LEAST_SHARE: f64 = 0.02;

/// One number made from a row: its form's value, clamped, centred and scaled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Term {
    pub column: usize,
    pub form: Form,
    /// A wild value is held to these, so that it cannot claim a cluster.
    pub limits: [f64; 2],
    pub centre: f64,
    pub scale: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Form {
    Plain,
    /// Linear within `knee` of `origin`, and logarithmic beyond.
    Log {
        origin: f64,
        knee: f64,
    },
    /// 1 for this category and 0 for others.
    Is(String),
    /// One of three coordinates of the place at this column's latitude, in degrees.
    Sphere {
        longitude: usize,
        axis: u8,
    },
}

/// A term, and what the sample says of it.
#[derive(Clone)]
pub(super) struct Fitted {
    pub term: Term,
    /// The step to which the column was rounded.
    pub step: f64,
}

/// What one column offers.
pub(super) enum Offer {
    /// A measured quantity, and its logarithm if it is skewed.
    Measure {
        plain: Fitted,
        log: Option<Fitted>,
    },
    /// A number with only a few values.
    Code(Fitted),
    Categories(Vec<Fitted>),
}

impl Term {
    /// NaN for a gap. `blur` is added to the cell.
    pub fn value(&self, cells: &Cells<'_>, row: usize, blur: f64) -> f64 {
        let value = self.form.value(cells, row, self.column, blur);
        (value.clamp(self.limits[0], self.limits[1]) - self.centre) / self.scale
    }

    pub fn is_valid(&self, n_columns: usize) -> bool {
        let is_finite = [self.limits[0], self.limits[1], self.centre].iter().all(|x| x.is_finite());
        let has_form = match self.form {
            Form::Log { origin, knee } => origin.is_finite() && knee > 0.0,
            Form::Sphere { longitude, axis } => longitude < n_columns && axis < 3,
            _ => true,
        };
        self.column < n_columns
            && has_form
            && is_finite
            && self.limits[0] <= self.limits[1]
            && self.scale > 0.0
    }
}

impl Form {
    pub fn is_log(&self) -> bool {
        matches!(self, Self::Log { .. })
    }

    fn value(&self, cells: &Cells<'_>, row: usize, column: usize, blur: f64) -> f64 {
        let cell = cells.get(row, column);
        match self {
            _ if cell.is_nan() => cell,
            Self::Plain => cell + blur,
            Self::Log { origin, knee } => libm::asinh((cell + blur - origin) / knee),
            Self::Is(name) => f64::from(cells.name(column, cell) == Some(name)) + blur,
            Self::Sphere { longitude, axis } => {
                let [north, east] = [cell, cells.get(row, *longitude)]
                    .map(|angle| libm::sincos(angle.to_radians()));
                // The last term makes a gap in the longitude a gap on every axis.
                [north.1 * east.1, north.1 * east.0, north.0 + 0.0 * east.0][*axis as usize] + blur
            }
        }
    }
}

impl Fitted {
    /// The value with its rounding undone at random. Rounding leaves gaps that would pass for valleys.
    pub fn blurred(&self, cells: &Cells<'_>, row: usize, random: &mut Random) -> f64 {
        self.term.value(cells, row, self.step * (random.uniform() - 0.5))
    }
}

/// The sorted values of a form, without gaps.
fn observed(cells: &Cells<'_>, rows: &[usize], column: usize, form: &Form) -> Vec<f64> {
    let values = rows.iter().map(|&row| form.value(cells, row, column, 0.0));
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// A term of unit spread, and its skewness; `None` if it is all but constant.
/// The outer hundredths are not trusted.
fn standardised(column: usize, form: Form, sorted: &[f64], step: f64) -> Option<(Fitted, f64)> {
    let trim = (sorted.len() / 100).max(usize::from(sorted.len() >= 20));
    let (low, high) = (*sorted.get(trim)?, sorted[sorted.len() - 1 - trim]);
    let (centre, range) = (sorted[sorted.len() / 2], high - low);
    if range < f64::MIN_POSITIVE {
        return None;
    }
    let values = sorted.iter().map(|value| (value.clamp(low, high) - centre) / range);
    let mean = values.clone().sum::<f64>() / sorted.len() as f64;
    let moment =
        |power| values.clone().map(|x| (x - mean).powi(power)).sum::<f64>() / sorted.len() as f64;
    let spread = moment(2).sqrt();
    let term =
        Term { column, form, limits: [low - range, high + range], centre, scale: spread * range };
    Some((Fitted { term, step }, moment(3) / spread.powi(3)))
}

impl Offer {
    /// `None` for a column that tells no rows apart.
    pub fn of(cells: &Cells<'_>, rows: &[usize], column: usize) -> Option<Self> {
        if cells.has_names(column) {
            return Self::of_categories(cells, rows, column);
        }
        let sorted = observed(cells, rows, column, &Form::Plain);
        let mut gaps: Vec<f64> =
            sorted.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0).collect();
        gaps.sort_unstable_by(f64::total_cmp);
        // Not the least gap, which one value off the grid would set.
        let step = *gaps.get(gaps.len() / 8)?;
        let (plain, skewness) = standardised(column, Form::Plain, &sorted, step)?;
        if gaps.len() < FEW_VALUES {
            return Some(Self::Code(plain));
        }
        let origin = sorted[sorted.len() / 200];
        let above = &sorted[sorted.partition_point(|&value| value <= origin)..];
        let is_skewed = skewness > SKEWED || cells.kind(column) == ColumnType::Ratio;
        let log = above.get(above.len() / 10).filter(|_| is_skewed).and_then(|knee| {
            let form = Form::Log { origin, knee: knee - origin };
            standardised(column, form.clone(), &observed(cells, rows, column, &form), step)
        });
        Some(Self::Measure { plain, log: log.map(|(log, _)| log) })
    }

    /// Scaled as in correspondence analysis, so that each direction of a column has unit variance.
    fn of_categories(cells: &Cells<'_>, rows: &[usize], column: usize) -> Option<Self> {
        let mut names: Vec<&String> =
            rows.iter().filter_map(|&row| cells.name(column, cells.get(row, column))).collect();
        names.sort_unstable();
        let terms = names.chunk_by(|a, b| a == b).filter_map(|run| {
            let share = run.len() as f64 / names.len() as f64;
            let form = Form::Is(run[0].clone());
            let term =
                Term { column, form, limits: [-1.0, 2.0], centre: share, scale: share.sqrt() };
            // The blur of a rare category would swamp the others' signal.
            let step = (2.0 * share.sqrt()).min(1.0);
            (LEAST_SHARE..=1.0 - LEAST_SHARE).contains(&share).then_some(Fitted { term, step })
        });
        let terms: Vec<Fitted> = terms.collect();
        (!terms.is_empty()).then_some(Self::Categories(terms))
    }
}

/// The three coordinates of places, on one scale; none if all rows are in one place.
pub(super) fn place_terms(
    cells: &Cells<'_>,
    rows: &[usize],
    [latitude, longitude]: [usize; 2],
) -> Vec<Fitted> {
    let axes = (0..3).filter_map(|axis| {
        let form = Form::Sphere { longitude, axis };
        standardised(latitude, form.clone(), &observed(cells, rows, latitude, &form), 0.0)
    });
    let mut terms: Vec<Fitted> = axes.map(|(fitted, _)| fitted).collect();
    share_scale(&mut terms);
    terms
}

/// Gives all terms the widest one's scale, which keeps their proportions.
pub(super) fn share_scale(terms: &mut [Fitted]) {
    let scale = terms.iter().map(|fitted| fitted.term.scale).fold(0.0, f64::max);
    terms.iter_mut().for_each(|fitted| fitted.term.scale = scale);
}
