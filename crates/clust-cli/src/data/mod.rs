//! From a file and options to the rows and columns that a method sees.

mod args;
mod load;
mod measure;
mod reading;
mod selection;

use std::borrow::Cow;

use anyhow::Result;
use clust::Points;
use clust::distance::{Dissimilarity, Metric, PointDistances};
use clust::table::{Gower, Preparation, Table};
use clust_io::Input;

pub use self::args::{DataArgs, FileArgs};
use self::measure::Kilometres;
pub use self::measure::{Measure, Needs};
pub use self::reading::Labeling;
use self::reading::Reading;

/// The features of the rows that can be used. Rows count among those unless a name says "file".
pub struct Dataset {
    reading: Reading,
    preparation: Preparation,
    /// The table after `preparation`, if that changed it.
    prepared: Option<Table>,
    measure: Measure,
    column_weights: Vec<f64>,
}

impl Dataset {
    fn new(
        reading: Reading,
        preparation: Preparation,
        measure: Measure,
        column_weights: Vec<f64>,
    ) -> Result<Self> {
        let prepared = match preparation.apply(&reading.table) {
            Ok(Cow::Owned(table)) => Some(table),
            Ok(Cow::Borrowed(_)) => None,
            Err(error) => return Err(reading.rows.explain(&reading.input, error)),
        };
        Ok(Self { reading, preparation, prepared, measure, column_weights })
    }

    /// The features in their own units, with their gaps.
    pub fn table(&self) -> &Table {
        &self.reading.table
    }

    fn prepared(&self) -> &Table {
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

    /// The dissimilarities between rows under [`Self::measure`].
    pub fn distances(&self) -> Result<Box<dyn Dissimilarity + '_>> {
        let Measure::Metric(metric) = self.measure else { return Ok(Box::new(self.gower()?)) };
        let distances =
            PointDistances::new(self.points()?, metric).map_err(|error| match error {
                clust::Error::Row { row, .. } if metric == Metric::Haversine => {
                    let problem = "is no place on Earth; give latitude, then longitude, in degrees"
                        .to_owned();
                    self.explain(clust::Error::Row { row, problem })
                }
                other => self.explain(other),
            })?;
        Ok(if metric == Metric::Haversine {
            Box::new(Kilometres(distances))
        } else {
            Box::new(distances)
        })
    }

    fn gower(&self) -> Result<Gower> {
        Ok(Gower::new(self.prepared()).weighted(&self.column_weights)?)
    }

    /// Each column's share of the dissimilarity, if the measure has such parts.
    pub fn shares(&self) -> Result<Option<Vec<f64>>> {
        Ok(match self.measure {
            Measure::Gower => Some(self.gower()?.shares()),
            Measure::Metric(metric) => self.prepared().shares(metric),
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

    pub fn file_row(&self, row: usize) -> usize {
        self.reading.rows.file_row(row)
    }

    /// Restates an error about rows or columns with their places in the file.
    pub fn explain(&self, error: clust::Error) -> anyhow::Error {
        self.reading.rows.explain(self.input(), error)
    }
}
