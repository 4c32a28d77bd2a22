//! A fitted DENCLUE, and what it can say about new rows.

use clust_core::distance::{Metric, PointDistances};
use clust_core::{
    AnyPoints, Control, Data, Error, Exemplars, NOISE, Points, Warning, neighbours, parallel,
};
use serde::{Deserialize, Serialize};

use super::Denclue;
use super::climb::climb_all;
use super::field::Field;
use super::units::Units;
use crate::cache::Cache;

/// A peak of the density.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attractor {
    /// Where it is.
    pub place: Vec<f64>,
    /// The logarithm of the density there, which in many columns may itself be out of range.
    pub log_density: f64,
    /// Its cluster, or -1 if it is below the threshold.
    pub label: i32,
}

/// The result of [`Denclue::fit`].
///
/// Saving keeps the training rows and their labels, but not their densities or attractors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct DenclueModel {
    /// With the bandwidth that was used.
    pub(super) settings: Denclue,
    pub(super) attractors: Vec<Attractor>,
    pub(super) rows: Exemplars,
    pub(super) n_iter: usize,
    pub(super) warnings: Vec<Warning>,
    #[serde(skip)]
    pub(super) attractor_of_row: Vec<i32>,
    #[serde(skip)]
    pub(super) log_densities: Vec<f64>,
    #[serde(skip)]
    pub(super) landscape: Cache<Landscape>,
}

pub(super) struct Landscape {
    pub(super) units: Units,
    pub(super) field: Field,
}

#[derive(Deserialize)]
struct Unchecked {
    settings: Denclue,
    attractors: Vec<Attractor>,
    rows: Exemplars,
    n_iter: usize,
    warnings: Vec<Warning>,
}

impl TryFrom<Unchecked> for DenclueModel {
    type Error = Error;

    fn try_from(
        Unchecked { settings, attractors, rows, n_iter, warnings }: Unchecked,
    ) -> Result<Self, Error> {
        settings.check()?;
        let has_rows =
            matches!(rows.points(), Some((Metric::Euclidean, [_, ..]))) && rows.rows().is_none();
        if !has_rows || attractors.is_empty() || settings.bandwidth.is_none() {
            return Err(Error::parameter(
                "the model",
                "incomplete",
                "rows, attractors and a bandwidth",
            ));
        }
        let labels = NOISE..rows.n_clusters() as i32;
        for Attractor { place, label, .. } in &attractors {
            Error::check_count("columns in an attractor", rows.n_columns(), place.len())?;
            if !labels.contains(label) || !place.iter().all(|x| x.is_finite()) {
                return Err(Error::parameter(
                    "an attractor",
                    "faulty",
                    "finite, with a label of the rows",
                ));
            }
        }
        let (attractor_of_row, log_densities, landscape) = Default::default();
        Ok(Self {
            settings,
            attractors,
            rows,
            n_iter,
            warnings,
            attractor_of_row,
            log_densities,
            landscape,
        })
    }
}

impl DenclueModel {
    /// Each training row's cluster, or -1 for noise. Clusters are numbered by their lowest rows.
    pub fn labels(&self) -> &[i32] {
        self.rows.labels()
    }

    /// The peaks, in the order of their lowest rows.
    pub fn attractors(&self) -> &[Attractor] {
        &self.attractors
    }

    /// The attractor that each training row climbed to. Empty once loaded.
    pub fn attractor_of_row(&self) -> &[i32] {
        &self.attractor_of_row
    }

    /// The logarithm of the density at each training row. Empty once loaded.
    pub fn log_densities(&self) -> &[f64] {
        &self.log_densities
    }

    /// The bandwidth that was given or chosen.
    pub fn bandwidth(&self) -> f64 {
        self.settings.bandwidth.unwrap_or(1.0)
    }

    /// The steps of the longest climb.
    pub fn n_iter(&self) -> usize {
        self.n_iter
    }

    /// The training rows, whose kernels make the density.
    pub fn exemplars(&self) -> &Exemplars {
        &self.rows
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        self.rows.n_clusters()
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.rows.n_columns()
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The logarithm of the density at any `points`; it may be -inf beyond 6.5 bandwidths from all rows.
    pub fn log_densities_at<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        let Landscape { units, field } = self.landscape(control)?;
        let (places, probe) = (units.place_points(points.into())?, || field.probe(control.level()));
        let chunks =
            parallel::map_with(places.chunks(256 * self.n_columns()), probe, |probe, places| {
                control.check()?;
                let places = places.chunks(self.n_columns());
                Ok(places.map(|place| units.log_density(probe.measure(place))).collect())
            });
        Ok(chunks.into_iter().collect::<Result<Vec<Vec<f64>>, Error>>()?.concat())
    }

    /// The label of the attractor that each row climbs to, or -1 beyond about 6.5 bandwidths
    /// from all training rows.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with progress and cancellation.
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        self.label(data.into().points()?, control)
    }

    fn label(&self, points: AnyPoints<'_>, control: &Control) -> Result<Vec<i32>, Error> {
        let Landscape { units, field } = self.landscape(control)?;
        let mut ends = units.place_points(points)?;
        let climbs = climb_all(field, &mut ends, self.settings.max_iter, control)?;
        let peaks =
            units.place(self.attractors.iter().flat_map(|peak| &peak.place).copied().collect());
        let [ends, peaks] = [&ends, &peaks].map(|values| Points::new(values, self.n_columns()));
        let nearest = neighbours::nearest(
            &PointDistances::between(ends?, peaks?, Metric::Euclidean)?,
            1,
            control,
        )?;
        let label = |row: usize| match climbs[row].end {
            0.0 => NOISE,
            _ => self.attractors[nearest.targets(row)[0] as usize].label,
        };
        Ok((0..climbs.len()).map(label).collect())
    }

    fn landscape(&self, control: &Control) -> Result<&Landscape, Error> {
        self.landscape.get_or_try(|| {
            let values = self.rows.points().map_or(&[][..], |points| points.1);
            let units = Units::new(values, self.n_columns(), self.settings.bandwidth)?;
            let field = Field::new(&units.place(values.to_vec()), self.n_columns(), control)?;
            Ok(Landscape { units, field })
        })
    }
}
