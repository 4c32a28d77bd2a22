//! Where the rows of a fit are.

use clust_core::{AnyPoints, Control, Error};
use clust_partition::kmeans::blocks as kmeans;
use clust_partition::{Init, KMeans};

use super::{Statistics, Step};

/// Gives each step's statistics, merged over all blocks.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    /// For the steps of the start.
    pub kmeans: kmeans::Engine<'a>,
    /// For the steps of the iteration.
    pub soft: &'a (dyn Fn(&Step) -> Result<Statistics, Error> + Sync),
}

#[derive(Clone, Copy)]
pub(crate) enum Holder<'a> {
    Here(AnyPoints<'a>),
    Elsewhere { engine: Engine<'a>, n_columns: usize },
}

impl<'a> Holder<'a> {
    /// Checks that `k` clusters can be made from the engine's rows.
    pub(crate) fn elsewhere(engine: Engine<'a>, k: usize) -> Result<Self, Error> {
        match kmeans::shape(engine.kmeans)? {
            (n_rows, _) if k > n_rows => Err(Error::TooFewRows { k, n_rows }),
            (_, n_columns) => Ok(Self::Elsewhere { engine, n_columns }),
        }
    }

    pub(crate) fn n_columns(self) -> usize {
        match self {
            Self::Here(points) => points.n_columns(),
            Self::Elsewhere { n_columns, .. } => n_columns,
        }
    }

    pub(crate) fn some_row(self, control: &Control) -> Result<Vec<f64>, Error> {
        match self {
            Self::Here(points) => Ok(points.gather([0])),
            Self::Elsewhere { .. } => {
                self.starting_centres(&KMeans::new(1).init(Init::Random), &control.silent())
            }
        }
    }

    pub(crate) fn starting_centres(
        self,
        method: &KMeans,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        match self {
            Self::Here(points) => method.starting_centres(points, control),
            Self::Elsewhere { engine, .. } => {
                method.starting_centres_of_blocks(engine.kmeans, control)
            }
        }
    }

    pub(crate) fn centres(self, method: &KMeans, control: &Control) -> Result<Vec<f64>, Error> {
        let model = match self {
            Self::Here(points) => method.fit_with(points, control),
            Self::Elsewhere { engine, .. } => method.fit_blocks(engine.kmeans, control),
        };
        Ok(model?.centres().to_vec())
    }

    /// Only rows that are here can have `given` shares.
    pub(crate) fn statistics(
        self,
        step: &Step,
        given: &[f64],
        control: &Control,
    ) -> Result<Statistics, Error> {
        match self {
            Self::Here(points) => step.statistics_given(points, given, control),
            Self::Elsewhere { engine, .. } => (engine.soft)(step),
        }
    }
}
