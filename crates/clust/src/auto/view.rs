//! A view: the few Euclidean coordinates in which rows are clustered.

use std::fmt::{self, Display};

use clust_core::{Random, parallel};
use serde::{Deserialize, Serialize};

use super::gaps::Fills;
use super::projection::{MAX_AXES, Noise, principal_axes};
use super::sample::Cells;
use super::term::{Fitted, Form, Offer, Term, place_terms, share_scale};
use crate::{Control, Error};

/// Columns whose spreads differ by less than this may well share a unit.
const MAY_SHARE_A_UNIT: f64 = 30.0;
/// Columns whose spreads differ by more than this may well not.
const MAY_DIFFER_IN_UNIT: f64 = 3.0;

/// How the columns were made comparable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outlook {
    /// The numbers as they are.
    AsGiven,
    /// Latitude and longitude, as places on a sphere.
    Places,
    /// Each number scaled to unit spread, skewed ones after a logarithm.
    Standardised,
    /// The directions in which categories and standardised numbers vary together.
    Associations,
}

impl Display for Outlook {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::AsGiven => "the numbers as given",
            Self::Places => "places on the sphere",
            Self::Standardised => "standardised numbers",
            Self::Associations => "the associations of all columns",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct View {
    pub outlook: Outlook,
    pub terms: Vec<Term>,
    fills: Fills,
    /// Principal axes, each with a weight for every term. Without them, terms are coordinates.
    pub axes: Vec<f64>,
}

/// A view, and the sample's blurred coordinates in it.
pub(super) struct Sighting {
    pub view: View,
    pub values: Vec<f64>,
}

/// The views that the columns make plausible; none if no column tells rows apart.
///
/// Categories that do not go together give none either, unless the rows `must_divide`.
pub(super) fn sightings(
    cells: &Cells<'_>,
    rows: &[usize],
    must_divide: bool,
    seed: u64,
    control: &Control,
) -> Result<Vec<Sighting>, Error> {
    let place = crate::table::find_place(cells.columns());
    let others =
        (0..cells.n_columns).filter(|column| !place.iter().flatten().any(|own| own == column));
    let (mut plain, mut standard, mut codes, mut categories) = (vec![], vec![], vec![], vec![]);
    for offer in
        parallel::map(others, |column| Offer::of(cells, rows, column)).into_iter().flatten()
    {
        match offer {
            Offer::Measure { plain: own, log } => {
                standard.push(log.unwrap_or_else(|| own.clone()));
                plain.push(own);
            }
            Offer::Code(term) => codes.push(term),
            Offer::Categories(terms) => categories.extend(terms),
        }
    }
    let places = place.map_or_else(Vec::new, |place| place_terms(cells, rows, place));
    if plain.is_empty() && places.is_empty() && categories.is_empty() && codes.len() <= 3 {
        // So few distinct rows are themselves the clusters, so the blur leaves them apart.
        plain = codes.drain(..).map(|code| Fitted { step: code.step / 8.0, ..code }).collect();
        standard.clone_from(&plain);
    }

    let mut scales: Vec<f64> = plain.iter().map(|fitted| fitted.term.scale).collect();
    scales.sort_unstable_by(f64::total_cmp);
    let contrast = scales.last().map_or(1.0, |widest| widest / scales[scales.len() / 5]);
    let has_logs = standard.iter().any(|fitted| fitted.term.form != Form::Plain);
    let is_mixed = !places.is_empty() && !plain.is_empty();
    standard.extend(places.iter().cloned());
    share_scale(&mut plain);

    let mut plans = Vec::new();
    if plain.is_empty() {
        plans.push((Outlook::Places, places));
    } else if !is_mixed && contrast <= MAY_SHARE_A_UNIT {
        plans.push((Outlook::AsGiven, plain));
    }
    if is_mixed || has_logs || contrast > MAY_DIFFER_IN_UNIT {
        plans.push((Outlook::Standardised, standard.clone()));
    }
    if !(codes.is_empty() && categories.is_empty()) {
        plans.push((Outlook::Associations, [standard, codes, categories].concat()));
    }
    let mut sightings: Vec<Sighting> = Vec::new();
    for (outlook, terms) in plans.into_iter().filter(|(_, terms)| !terms.is_empty()) {
        let is_last_resort = must_divide && sightings.is_empty();
        sightings.extend(Sighting::new(
            outlook,
            &terms,
            cells,
            rows,
            is_last_resort,
            seed,
            control,
        )?);
    }
    Ok(sightings)
}

impl Sighting {
    fn new(
        outlook: Outlook,
        fitted: &[Fitted],
        cells: &Cells<'_>,
        rows: &[usize],
        is_needed: bool,
        seed: u64,
        control: &Control,
    ) -> Result<Option<Self>, Error> {
        let (width, mut random) = (fitted.len(), Random::new(seed));
        let pairs = || rows.iter().flat_map(|&row| fitted.iter().map(move |fitted| (row, fitted)));
        let mut values: Vec<f64> =
            pairs().map(|(row, fitted)| fitted.blurred(cells, row, &mut random)).collect();
        let fills = Fills::learn(&mut values, width, &mut random, control)?;
        let noise = match outlook {
            Outlook::Associations => {
                // Each term has unit variance at most, and its blur adds to that.
                let blur = |fitted: &Fitted| match fitted.term.form {
                    Form::Plain | Form::Is(_) => (fitted.step / fitted.term.scale).powi(2) / 12.0,
                    _ => 0.0,
                };
                Some(Noise::Known(1.0 + fitted.iter().map(blur).fold(0.0, f64::max).min(0.5)))
            }
            Outlook::Places => Some(Noise::Curvature),
            _ => (width > MAX_AXES).then_some(Noise::Unknown),
        };
        let mut view = View {
            outlook,
            terms: fitted.iter().map(|fitted| fitted.term.clone()).collect(),
            fills,
            axes: Vec::new(),
        };
        if let Some(noise) = noise {
            view.axes = principal_axes(&values, width, noise, is_needed, &mut random, control)?;
            if view.axes.is_empty() {
                return Ok(None);
            }
            let mut projected = Vec::with_capacity(rows.len() * view.n_axes());
            values.chunks_exact(width).for_each(|terms| view.project(terms, &mut projected));
            values = projected;
        }
        Ok(Some(Self { view, values }))
    }
}

impl View {
    /// The number of coordinates.
    pub fn n_axes(&self) -> usize {
        if self.axes.is_empty() { self.terms.len() } else { self.axes.len() / self.terms.len() }
    }

    /// The coordinates of `rows`, row by row.
    pub fn coordinates(
        &self,
        cells: &Cells<'_>,
        rows: impl ExactSizeIterator<Item = usize>,
    ) -> Vec<f64> {
        let (mut values, mut terms) = (Vec::with_capacity(rows.len() * self.n_axes()), Vec::new());
        for row in rows {
            terms.clear();
            terms.extend(self.terms.iter().map(|term| term.value(cells, row, 0.0)));
            self.fills.fill(&mut terms);
            self.project(&terms, &mut values);
        }
        values
    }

    fn project(&self, terms: &[f64], out: &mut Vec<f64>) {
        if self.axes.is_empty() {
            out.extend(terms);
        }
        let along = |axis: &[f64]| axis.iter().zip(terms).map(|(a, b)| a * b).sum::<f64>();
        out.extend(self.axes.chunks_exact(terms.len()).map(along));
    }

    /// The columns behind the terms of some forms.
    pub fn columns(&self, is_wanted: impl Fn(&Form) -> bool) -> Vec<usize> {
        let mut columns = Vec::new();
        for term in self.terms.iter().filter(|term| is_wanted(&term.form)) {
            columns.push(term.column);
            if let Form::Sphere { longitude, .. } = term.form {
                columns.push(longitude);
            }
        }
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    /// Fails if a column has categories where it had numbers, or the reverse.
    pub fn check_kinds(&self, cells: &Cells<'_>) -> Result<(), Error> {
        let differs =
            |term: &&Term| matches!(term.form, Form::Is(_)) != cells.has_names(term.column);
        let Some(&Term { column, .. }) = self.terms.iter().find(differs) else { return Ok(()) };
        let column =
            cells.columns().get(column).map_or(column.to_string(), |own| own.name().to_owned());
        Err(Error::Column { column, problem: "is not of the type that it had in the fit".into() })
    }

    pub fn is_valid(&self, n_columns: usize) -> bool {
        !self.terms.is_empty()
            && self.terms.iter().all(|term| term.is_valid(n_columns))
            && self.axes.len().is_multiple_of(self.terms.len())
            && self.fills.is_valid(self.terms.len())
    }
}
