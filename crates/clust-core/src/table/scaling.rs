//! Putting columns of different units on one footing.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::column::{name_of, named};
use super::statistics::{Statistics, sorted};
use crate::Error;

/// The ranks kept for a column; between them, ranks are interpolated.
const MAX_KNOTS: usize = 4096;

/// A way to rescale one column. Under z, mad and range, a constant column becomes 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scaling {
    /// The values as they are.
    #[default]
    None,
    /// (x - mean) / standard deviation, with n as the divisor.
    Z,
    /// (x - mean) / mean absolute deviation.
    Mad,
    /// (x - least) / (greatest - least).
    Range,
    /// ln(1 + x), mirrored for negative x.
    Log,
    /// The rank, from 0 to 1, with ties sharing their mean rank. Exact up to 4,096 distinct
    /// values, and within 1/4,096 beyond.
    Rank,
}

const NAMES: [(Scaling, &str); 6] = [
    (Scaling::None, "none"),
    (Scaling::Z, "z"),
    (Scaling::Mad, "mad"),
    (Scaling::Range, "range"),
    (Scaling::Log, "log"),
    (Scaling::Rank, "rank"),
];

impl Display for Scaling {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(name_of(&NAMES, *self))
    }
}

impl FromStr for Scaling {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        named(&NAMES, "the scaling", text)
    }
}

/// A scaling with what it learnt from a column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Scaler {
    None,
    Z { centre: f64, spread: f64 },
    Mad { centre: f64, spread: f64 },
    Range { centre: f64, spread: f64 },
    Log,
    Rank { values: Vec<f64>, ranks: Vec<f64> },
}

impl Scaler {
    pub(super) fn fit(scaling: Scaling, cells: impl Iterator<Item = f64> + Clone) -> Self {
        let cells = cells.filter(|cell| !cell.is_nan());
        match scaling {
            Scaling::None => Self::None,
            Scaling::Log => Self::Log,
            Scaling::Z => Self::z(Statistics::of(cells)),
            Scaling::Mad => {
                let centre = Statistics::of(cells.clone()).mean;
                Self::Mad { centre, spread: Statistics::of(cells.map(|x| (x - centre).abs())).mean }
            }
            Scaling::Range => {
                let (centre, spread) = least_and_range(cells);
                Self::Range { centre, spread }
            }
            Scaling::Rank => Self::rank(&sorted(cells)),
        }
    }

    pub(super) fn z(statistics: Statistics) -> Self {
        Self::Z { centre: statistics.mean, spread: statistics.variance.sqrt() }
    }

    fn rank(sorted: &[f64]) -> Self {
        let top = (sorted.len().max(2) - 1) as f64;
        let (mut knots, mut below) = (Vec::new(), 0);
        for ties in sorted.chunk_by(|a, b| a == b) {
            knots.push((ties[0], (below as f64 + (ties.len() - 1) as f64 / 2.0) / top));
            below += ties.len();
        }
        // The first and last knot of each band of ranks bound the error for all between them.
        let band = |knot: &(f64, f64)| (knot.1 * MAX_KNOTS as f64) as usize;
        if knots.len() > MAX_KNOTS {
            let bands = knots.chunk_by(|a, b| band(a) == band(b));
            knots = bands.flat_map(|band| [band[0], band[band.len() - 1]]).collect();
            knots.dedup();
        }
        let (values, ranks) = knots.into_iter().unzip();
        Self::Rank { values, ranks }
    }

    pub(super) fn scaling(&self) -> Scaling {
        match self {
            Self::None => Scaling::None,
            Self::Z { .. } => Scaling::Z,
            Self::Mad { .. } => Scaling::Mad,
            Self::Range { .. } => Scaling::Range,
            Self::Log => Scaling::Log,
            Self::Rank { .. } => Scaling::Rank,
        }
    }

    /// Scales a value that is not a gap.
    #[inline]
    pub(super) fn apply(&self, value: f64) -> f64 {
        match self {
            Self::None => value,
            Self::Z { centre, spread }
            | Self::Mad { centre, spread }
            | Self::Range { centre, spread } => match *spread > 0.0 {
                true => (value - centre) / spread,
                false => 0.0,
            },
            Self::Log => libm::log1p(value.abs()).copysign(value),
            Self::Rank { values, ranks } => match values.partition_point(|&knot| knot <= value) {
                0 => ranks.first().copied().unwrap_or(0.0),
                above if above == values.len() => ranks[above - 1],
                above => {
                    let along = (value - values[above - 1]) / (values[above] - values[above - 1]);
                    ranks[above - 1] + along * (ranks[above] - ranks[above - 1])
                }
            },
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        match self {
            Self::None | Self::Log => true,
            Self::Z { centre, spread }
            | Self::Mad { centre, spread }
            | Self::Range { centre, spread } => {
                centre.is_finite() && spread.is_finite() && *spread >= 0.0
            }
            Self::Rank { values, ranks } => {
                values.len() == ranks.len()
                    && values.is_sorted_by(|a, b| a < b)
                    && values.iter().all(|value| value.abs() <= crate::MAX_MAGNITUDE)
                    && ranks.iter().all(|rank| (0.0..=1.0).contains(rank))
            }
        }
    }
}

/// Both are 0 if there are only gaps.
pub(super) fn least_and_range(cells: impl Iterator<Item = f64>) -> (f64, f64) {
    let ends = (f64::INFINITY, f64::NEG_INFINITY);
    let (least, greatest) = cells.fold(ends, |(low, high), x| (low.min(x), high.max(x)));
    if least <= greatest { (least, greatest - least) } else { (0.0, 0.0) }
}
