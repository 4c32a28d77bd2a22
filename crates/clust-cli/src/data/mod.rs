//! From a file and options to the rows and columns that a method sees.

mod args;
mod load;
mod measure;
mod places;
mod reading;
mod selection;
mod stream;

use std::borrow::Cow;

use anyhow::Result;
use clust::distance::{Dissimilarity, Metric, PointDistances, Precomputed};
use clust::table::{Gower, Preparation, Table};
use clust::{Data, DataKind, Points};
use clust_io::{DistanceMatrix, Input};

pub use self::args::{DataArgs, FileArgs};
pub use self::measure::{Measure, MeasureArgs, Needs, Numbers};
pub use self::reading::Labeling;
use self::reading::Reading;
pub use self::stream::{SKIPPED, Streamed};

/// The features of the rows that can be used. Rows count among those unless a name says "file".
pub struct Dataset {
    reading: Reading,
    preparation: Preparation,
    /// The table after `preparation`, if that changed it.
    prepared: Option<Table>,
    measure: Measure,
    column_weights: Vec<f64>,
    kind: DataKind,
    /// With a matrix, the table only numbers the rows.
    matrix: Option<DistanceMatrix>,
}

impl Dataset {
    fn new(
        reading: Reading,
        preparation: Preparation,
        measure: Measure,
        kind: DataKind,
        column_weights: Vec<f64>,
    ) -> Result<Self> {
        let prepared = match preparation.apply(&reading.table) {
            Ok(Cow::Owned(table)) => Some(table),
            Ok(Cow::Borrowed(_)) => None,
            Err(error) => return Err(reading.rows.explain(&reading.input, error)),
        };
        Ok(Self { reading, preparation, prepared, measure, column_weights, kind, matrix: None })
    }

    /// The features in their own units, with their gaps.
    pub fn table(&self) -> &Table {
        &self.reading.table
    }

    /// The features filled and scaled.
    pub fn prepared(&self) -> &Table {
        self.prepared.as_ref().unwrap_or(self.table())
    }

    /// The features filled and scaled, with the rows' weights.
    pub fn points(&self) -> Result<Points<'_, f64>> {
        let points = self.prepared().points().and_then(|points| match self.weights() {
            Some(weights) => points.weighted(weights),
            None => Ok(points),
        });
        points.map_err(|error| self.explain(error))
    }

    /// The dissimilarities between rows under [`Self::measure`]; haversine's are in kilometres.
    pub fn distances(&self) -> Result<Box<dyn Dissimilarity + '_>> {
        let metric = match (self.measure, &self.matrix) {
            (_, Some(matrix)) => return Ok(Box::new(matrix.distances()?)),
            (Measure::Gower, _) => return Ok(Box::new(self.gower()?)),
            (Measure::Precomputed, _) => {
                let lines = self.points()?;
                let distances = Precomputed::between(lines.values(), lines.n_columns());
                return Ok(Box::new(distances?));
            }
            (Measure::Metric(Metric::Haversine), _) => Metric::Kilometres,
            (Measure::Metric(metric), _) => metric,
        };
        match PointDistances::new(self.points()?, metric) {
            Ok(distances) => Ok(Box::new(distances)),
            Err(clust::Error::Row { row, .. }) if metric == Metric::Kilometres => {
                let problem = "is no place on Earth; give latitude, then longitude, in degrees";
                Err(self.explain(clust::Error::Row { row, problem: problem.to_owned() }))
            }
            Err(error) => Err(self.explain(error)),
        }
    }

    /// Runs `job` on the rows, in the form that the method or model takes.
    pub fn with_data<R>(&self, job: impl FnOnce(Data<'_>) -> Result<R, clust::Error>) -> Result<R> {
        let outcome = match self.kind {
            DataKind::Points => job(self.points()?.into()),
            DataKind::Table => job(self.prepared().into()),
            _ => job(Data::Distances(&*self.distances()?)),
        };
        outcome.map_err(|error| self.explain(error))
    }

    /// Whether the table's columns describe the rows, rather than hold distances.
    pub fn has_features(&self) -> bool {
        self.measure != Measure::Precomputed
    }

    /// Whether the features are a latitude and a longitude, in degrees.
    pub fn is_on_earth(&self) -> bool {
        self.measure == Measure::Metric(Metric::Haversine)
    }

    /// Whether features that are named as those are measured as if they were flat.
    pub fn looks_like_places(&self) -> bool {
        let has = |which| {
            self.table()
                .columns()
                .iter()
                .any(|column| places::coordinate(column.name()) == Some(which))
        };
        !self.is_on_earth() && self.kind == DataKind::Distances && has(0) && has(1)
    }

    /// The positions among the features of the columns that an `option` names.
    pub fn features(&self, names: &str, option: &str) -> Result<Vec<usize>> {
        load::features(&self.reading, names, option)
    }

    /// The matrix that `--precomputed` read.
    pub fn matrix(&self) -> Option<&DistanceMatrix> {
        self.matrix.as_ref()
    }

    fn gower(&self) -> Result<Gower> {
        Ok(Gower::new(self.prepared()).weighted(&self.column_weights)?)
    }

    /// Each column's share of the dissimilarity, if the measure has such parts.
    pub fn shares(&self) -> Result<Option<Vec<f64>>> {
        Ok(match self.measure {
            Measure::Gower => Some(self.gower()?.shares()),
            Measure::Metric(metric) => self.prepared().shares(metric),
            Measure::Precomputed => None,
        })
    }

    pub fn measure(&self) -> Measure {
        self.measure
    }

    pub fn preparation(&self) -> &Preparation {
        &self.preparation
    }

    pub fn column_weights(&self) -> &[f64] {
        &self.column_weights
    }

    pub fn weights(&self) -> Option<&[f64]> {
        self.reading.weights.as_deref()
    }

    pub fn truth(&self) -> Option<&Labeling> {
        self.reading.truth.as_ref()
    }

    /// The columns that [`Needs::labels`] asked for.
    pub fn labelings(&self) -> &[Labeling] {
        &self.reading.labelings
    }

    pub fn input(&self) -> &Input {
        &self.reading.input
    }

    pub fn n_rows(&self) -> usize {
        self.table().n_rows()
    }

    /// The rows of the file that could not be used.
    pub fn n_skipped(&self) -> usize {
        self.reading.rows.n_in_file - self.n_rows()
    }

    /// Whether the rows are only a sample of the file's.
    pub fn is_sample(&self) -> bool {
        self.reading.rows.is_sample
    }

    pub fn file_row(&self, row: usize) -> usize {
        self.reading.rows.file_row(row)
    }

    /// A row's name in the matrix or in the first of the labelings, or else its number in the file.
    pub fn row_name(&self, row: usize) -> String {
        match (self.matrix().and_then(DistanceMatrix::names), self.labelings().first()) {
            (Some(names), _) => names[row].clone(),
            (_, Some(names)) => names.text(row).to_owned(),
            _ => (self.file_row(row) + 1).to_string(),
        }
    }

    /// Restates an error about rows or columns with their places in the file.
    pub fn explain(&self, error: clust::Error) -> anyhow::Error {
        self.reading.rows.explain(self.input(), error)
    }
}
