//! The settings of STING and their defaults.

use clust_core::{AnyPoints, Control, Error};
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::{Query, StingModel};

const USUAL_LEVELS: usize = 5;

/// The settings of a [STING](super) fit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sting {
    levels: Option<usize>,
    axes: Option<Vec<usize>>,
    bounds: Option<Vec<[f64; 2]>>,
    query: Query,
}

impl Sting {
    /// Halves each axis `levels` times. The default is 5, or with few rows, as often as
    /// leaves two rows to an occupied leaf on average.
    pub fn new(levels: usize) -> Self {
        Self { levels: Some(levels), ..Self::default() }
    }

    /// The columns that span the grid; all by default. The others still get statistics.
    #[must_use]
    pub fn axes(self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self { axes: Some(columns.into_iter().collect()), ..self }
    }

    /// The ends of each axis; by default, those of the first rows. Rows may lie outside them.
    #[must_use]
    pub fn bounds(self, bounds: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { bounds: Some(bounds.into_iter().collect()), ..self }
    }

    /// The query whose regions are the clusters.
    #[must_use]
    pub fn query(self, query: Query) -> Self {
        Self { query, ..self }
    }

    /// Builds the hierarchy of `points` and answers the query.
    pub fn fit<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<StingModel, Error> {
        self.fit_with(points, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<StingModel, Error> {
        let points = points.into();
        let build = |levels: usize| {
            let grid = Grid::new(points, levels, self.axes.clone(), self.bounds.clone())?;
            let mut model = StingModel::empty(grid, self.query.clone())?;
            model.insert(points, control).map(|()| model)
        };
        let model = build(self.levels.unwrap_or(USUAL_LEVELS))?;
        let is_filled = |&level: &usize| 2 * model.cells(level).len() <= points.n_rows();
        match (1..=USUAL_LEVELS).rfind(is_filled).unwrap_or(1) {
            levels if self.levels.is_none() && levels < USUAL_LEVELS => build(levels),
            _ => Ok(model),
        }
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        n_rows.saturating_mul(n_columns).saturating_mul(16)
    }
}
