//! Which leaf a row is in.

use clust_core::{AnyPoints, Error, MAX_MAGNITUDE, parallel, with_values};
use serde::{Deserialize, Serialize};

const MAX_LEVELS: usize = 20;

/// With more axes, nearly every row is alone in its cell even at the first level.
pub(super) const MAX_AXES: usize = 32;

/// The farthest that a leaf may be from the box, in leaves.
pub(super) const MAX_INDEX: i32 = 1 << 30;

/// Beyond the box, leaves go on at the same size, and have roots of their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Grid {
    pub(super) n_columns: usize,
    pub(super) levels: usize,
    pub(super) axes: Vec<usize>,
    pub(super) bounds: Vec<[f64; 2]>,
}

impl Grid {
    pub(super) fn new(
        points: AnyPoints<'_>,
        levels: usize,
        axes: Option<Vec<usize>>,
        bounds: Option<Vec<[f64; 2]>>,
    ) -> Result<Self, Error> {
        let n_columns = points.n_columns();
        let axes = axes.unwrap_or_else(|| (0..n_columns).collect());
        let is_given = bounds.is_some();
        let bounds = bounds.unwrap_or_else(|| vec![[0.0; 2]; axes.len()]);
        let mut grid = Self { n_columns, levels, axes, bounds };
        grid.check()?;
        if !is_given {
            grid.bounds = grid.axes.iter().map(|&column| ends(points, column)).collect();
        }
        Ok(grid)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if self.levels > MAX_LEVELS {
            return Err(Error::parameter("levels", self.levels, format!("from 0 to {MAX_LEVELS}")));
        }
        if !(1..=MAX_AXES).contains(&self.axes.len()) {
            let expected = format!("from 1 to {MAX_AXES}; choose a few columns as the axes");
            return Err(Error::parameter("the number of axes", self.axes.len(), expected));
        }
        for (at, &column) in self.axes.iter().enumerate() {
            if column >= self.n_columns || self.axes[..at].contains(&column) {
                let expected = format!("a column below {}, named once", self.n_columns);
                return Err(Error::parameter("an axis", column, expected));
            }
        }
        Error::check_count("bounds, a pair for each axis", self.axes.len(), self.bounds.len())?;
        let is_valid =
            |&[low, high]: &[f64; 2]| -MAX_MAGNITUDE <= low && low <= high && high <= MAX_MAGNITUDE;
        match self.bounds.iter().find(|bounds| !is_valid(bounds)) {
            Some(bounds) => Err(Error::parameter(
                "a pair of bounds",
                format!("{bounds:?}"),
                "finite, the lower first",
            )),
            None => Ok(()),
        }
    }

    /// Writes the index of the leaf of `row`, or returns false if that is too far from the box.
    #[inline(always)]
    pub(super) fn locate<T: Copy + Into<f64>>(&self, row: &[T], index: &mut [i32]) -> bool {
        let (side, mut is_near) = (1 << self.levels, true);
        for ((index, &column), &[low, high]) in index.iter_mut().zip(&self.axes).zip(&self.bounds) {
            let x: f64 = row[column].into();
            let along = if low == high {
                0.0
            } else {
                (f64::from(side) * (x - low) / (high - low)).floor()
            };
            is_near &= along.abs() <= f64::from(MAX_INDEX);
            *index = if x <= high { (along as i32).min(side - 1) } else { along as i32 };
        }
        is_near
    }

    /// The ends, along each axis, of the cell at `index` in `level`.
    pub(super) fn extent(&self, level: usize, index: &[i32]) -> Vec<[f64; 2]> {
        let along = |(&index, &[low, high]): (&i32, &[f64; 2])| {
            [index, index + 1]
                .map(|edge| low + (high - low) * f64::from(edge) / f64::from(1 << level))
        };
        index.iter().zip(&self.bounds).map(along).collect()
    }
}

fn ends(points: AnyPoints<'_>, column: usize) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], x: f64| {
        [if x < low { x } else { low }, if x > high { x } else { high }]
    };
    let (width, empty) = (points.n_columns(), [f64::INFINITY, f64::NEG_INFINITY]);
    let parts = with_values!(points.values(), |values| {
        parallel::map(values.chunks(width << 16), |rows| {
            rows.chunks_exact(width).map(|row| row[column].into()).fold(empty, widen)
        })
    });
    parts.into_iter().flatten().fold(empty, widen)
}
