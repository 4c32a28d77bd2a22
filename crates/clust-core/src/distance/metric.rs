//! The metrics, and how each reduces to a fold over columns.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::tile::{Finish, Fold, Formula};
use crate::{AnyPoints, Error, Values, with_values};

/// How far apart two rows of numbers are.
///
/// It is written, parsed and saved by its name, such as `cosine` or `minkowski:3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Metric {
    /// The root of the summed squared differences.
    #[default]
    Euclidean,
    /// The summed squared differences.
    SquaredEuclidean,
    /// The summed absolute differences.
    Manhattan,
    /// The largest absolute difference.
    Chebyshev,
    /// The q-th root of the summed q-th powers of the differences, for q from 1 to infinity.
    Minkowski(f64),
    /// One minus the cosine of the angle. An all-zero row is an error.
    Cosine,
    /// One minus Pearson's correlation. A constant row is an error.
    Correlation,
    /// The angle on a sphere between rows of latitude and longitude, all in radians.
    Haversine,
    /// Haversine distance in kilometres on the Earth. Rows are still in radians.
    Kilometres,
    /// The share of columns that differ.
    Hamming,
    /// Of the columns where either row is not zero, the share where one is; 0 if there are none.
    Jaccard,
}

/// The Earth's mean radius.
const EARTH_KM: f64 = 6371.0088;

/// Each metric's own name comes before its other names.
const NAMES: [(&str, Metric); 15] = [
    ("euclidean", Metric::Euclidean),
    ("sqeuclidean", Metric::SquaredEuclidean),
    ("manhattan", Metric::Manhattan),
    ("chebyshev", Metric::Chebyshev),
    ("cosine", Metric::Cosine),
    ("correlation", Metric::Correlation),
    ("haversine", Metric::Haversine),
    ("hamming", Metric::Hamming),
    ("jaccard", Metric::Jaccard),
    ("minkowski", Metric::Minkowski(2.0)),
    ("haversine:km", Metric::Kilometres),
    ("l2", Metric::Euclidean),
    ("l1", Metric::Manhattan),
    ("cityblock", Metric::Manhattan),
    ("infinity", Metric::Chebyshev),
];

impl Metric {
    /// Fails if a parameter is out of range.
    pub fn check(self) -> Result<Self, Error> {
        match self {
            Self::Minkowski(q) if q.is_nan() || q < 1.0 => {
                Err(Error::parameter("the Minkowski exponent", q, "at least 1"))
            }
            _ => Ok(self),
        }
    }

    /// What to compute from rows that went through [`Self::embed`].
    pub(crate) fn formula(self, n_columns: usize) -> Formula {
        let (fold, finish) = match self {
            Self::Euclidean | Self::Minkowski(2.0) => (Fold::Squares, Finish::Root),
            Self::SquaredEuclidean => (Fold::Squares, Finish::Keep),
            Self::Manhattan | Self::Minkowski(1.0) => (Fold::Sum, Finish::Keep),
            Self::Chebyshev | Self::Minkowski(f64::INFINITY) => (Fold::Largest, Finish::Keep),
            Self::Minkowski(q) => (Fold::Norm(q), Finish::Keep),
            Self::Cosine | Self::Correlation => (Fold::Squares, Finish::Divide(2.0)),
            Self::Haversine => (Fold::Squares, Finish::Arc(2.0)),
            Self::Kilometres => (Fold::Squares, Finish::Arc(2.0 * EARTH_KM)),
            Self::Hamming => (Fold::Mismatches, Finish::Divide(n_columns as f64)),
            Self::Jaccard => (Fold::Jaccard, Finish::Keep),
        };
        Formula { fold, finish }
    }

    /// Fails on the first row that has no distances under this metric.
    pub(crate) fn check_rows(self, points: AnyPoints<'_>) -> Result<(), Error> {
        let n_columns = points.n_columns();
        let (is_faulty, problem): (fn(Values<'_>) -> bool, _) = match self.check()? {
            Self::Cosine => (
                |row| with_values!(row, |row| row.iter().all(|&x| x == 0.0)),
                "is all zeros, so it has no cosine distance; drop it or choose another metric",
            ),
            Self::Correlation => (
                |row| with_values!(row, |row| row.iter().all(|&x| x == row[0])),
                "is constant, so it has no correlation; drop it or choose another metric",
            ),
            Self::Haversine | Self::Kilometres => {
                Error::check_count("columns, latitude and longitude", 2, n_columns)?;
                (
                    |row| with_values!(row, |row| !is_place(row[0].into(), row[1].into())),
                    "is no place on a sphere; haversine takes latitude, then longitude, in radians",
                )
            }
            _ => return Ok(()),
        };
        match (0..points.n_rows()).find(|&row| is_faulty(points.row(row))) {
            Some(row) => Err(Error::Row { row, problem: problem.into() }),
            None => Ok(()),
        }
    }

    /// Whether [`Self::embed`] does more than copy.
    pub(crate) fn moves_rows(self) -> bool {
        matches!(
            self,
            Self::Cosine | Self::Correlation | Self::Haversine | Self::Kilometres | Self::Jaccard
        )
    }

    /// The length of a row after [`Self::embed`].
    pub fn embedded_len(self, n_columns: usize) -> usize {
        if matches!(self, Self::Haversine | Self::Kilometres) { 3 } else { n_columns }
    }

    /// The most that rows within `radius` differ in one [embedded](Self::embed) coordinate,
    /// if there is such a bound.
    pub fn coordinate_reach(self, radius: f64) -> Option<f64> {
        match self {
            Self::SquaredEuclidean => Some(radius.sqrt()),
            Self::Cosine | Self::Correlation => Some((2.0 * radius).sqrt()),
            Self::Kilometres => Some(radius / EARTH_KM),
            Self::Hamming | Self::Jaccard => None,
            _ => Some(radius),
        }
    }

    /// Writes the coordinates in which a checked row is measured.
    ///
    /// Angles become chords of the unit sphere, so that plain differences serve them
    /// too: equal rows are at exactly 0, and close ones lose no digits.
    #[inline]
    pub fn embed(self, row: Values<'_>, out: &mut [f64]) {
        with_values!(row, |row| out.iter_mut().zip(row).for_each(|(out, &x)| *out = x.into()));
        match self {
            Self::Cosine => normalise(out),
            Self::Correlation => {
                // Taking off one value first keeps the mean exact under a large offset.
                let first = out[0];
                out.iter_mut().for_each(|x| *x -= first);
                let mean = out.iter().sum::<f64>() / out.len() as f64;
                out.iter_mut().for_each(|x| *x -= mean);
                normalise(out);
            }
            Self::Haversine | Self::Kilometres => {
                let (latitude, longitude) = (libm::sincos(out[0]), libm::sincos(out[1]));
                let place = [latitude.1 * longitude.1, latitude.1 * longitude.0, latitude.0];
                out.copy_from_slice(&place);
            }
            Self::Jaccard => out.iter_mut().for_each(|x| *x = f64::from(*x != 0.0)),
            _ => {}
        }
    }
}

fn is_place(latitude: f64, longitude: f64) -> bool {
    // A pole rounded to f32 lies just past the true one.
    const SLACK: f64 = 1e-6;
    latitude.abs() <= FRAC_PI_2 + SLACK && longitude.abs() <= TAU + SLACK
}

fn normalise(row: &mut [f64]) {
    // Squares of tiny values would vanish.
    let top = row.iter().fold(0.0, |top, x| x.abs().max(top));
    row.iter_mut().for_each(|x| *x /= top);
    let length = row.iter().map(|x| x * x).sum::<f64>().sqrt();
    row.iter_mut().for_each(|x| *x /= length);
}

impl Display for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Minkowski(q) = self {
            return write!(formatter, "minkowski:{q}");
        }
        formatter.write_str(NAMES.iter().find(|named| named.1 == *self).ok_or(fmt::Error)?.0)
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.to_ascii_lowercase();
        let metric = match name.strip_prefix("minkowski:") {
            Some(exponent) => exponent.parse().ok().map(Self::Minkowski),
            None => NAMES.iter().find(|named| named.0 == name).map(|named| named.1),
        };
        let unknown = || {
            let names: Vec<&str> = NAMES[..9].iter().map(|named| named.0).collect();
            let expected = format!("one of {} or minkowski:Q", names.join(", "));
            Error::parameter("the metric", format!("{text:?}"), expected)
        };
        metric.ok_or_else(unknown)?.check()
    }
}

impl From<Metric> for String {
    fn from(metric: Metric) -> Self {
        metric.to_string()
    }
}

impl TryFrom<String> for Metric {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}
