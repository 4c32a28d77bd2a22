//! A mixture's parameters, factored for computing densities.

use std::f64::consts::TAU;

use clust_core::{Control, Error, parallel};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::blocks::{Block, Shape, TILE, scaled_distances, whitened_distances};
use crate::checks;

/// A column is a combination of those before it if they leave this share of its variance.
const DEPENDENT: f64 = 16.0 * f64::EPSILON;

/// What shapes the components may have, and how their covariances are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Covariance {
    /// Any ellipsoid each: k matrices of d × d.
    #[default]
    Full,
    /// One ellipsoid for all: one matrix of d × d.
    Tied,
    /// Ellipsoids along the columns: k rows of d variances.
    #[serde(rename = "diag")]
    Diagonal,
    /// Balls: k variances.
    Spherical,
}

impl Covariance {
    /// The dimensions of the row-major array that holds the covariances.
    pub fn dimensions(self, k: usize, n_columns: usize) -> Vec<usize> {
        match self {
            Self::Full => vec![k, n_columns, n_columns],
            Self::Tied => vec![n_columns, n_columns],
            Self::Diagonal => vec![k, n_columns],
            Self::Spherical => vec![k],
        }
    }

    pub(super) fn shape(self) -> Shape {
        if matches!(self, Self::Full | Self::Tied) { Shape::Triangle } else { Shape::Squares }
    }

    /// The inverse of each covariance, or of each precision. `None` unless all are valid.
    pub(super) fn invert(self, values: &[f64], n_columns: usize) -> Option<Vec<f64>> {
        if self.shape() == Shape::Squares {
            return values.iter().map(|&value| is_variance(value).then(|| value.recip())).collect();
        }
        let invert = |matrix| {
            inverse_factor(matrix, n_columns, &Control::new()).map(|lower| lower.tr_mul(&lower))
        };
        let inverses: Option<Vec<_>> = values.chunks_exact(n_columns.pow(2)).map(invert).collect();
        Some(inverses?.iter().flatten().copied().collect())
    }

    pub(super) fn check_count(
        self,
        what: &'static str,
        values: &[f64],
        k: usize,
        n_columns: usize,
    ) -> Result<(), Error> {
        let len = self.dimensions(k, n_columns).into_iter().fold(1, usize::saturating_mul);
        Error::check_count(what, len, values.len())
    }
}

/// The saved form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Parameters {
    pub(crate) covariance: Covariance,
    pub(crate) n_columns: usize,
    pub(crate) weights: Vec<f64>,
    pub(crate) means: Vec<f64>,
    pub(crate) covariances: Vec<f64>,
}

/// Parameters that are known to be valid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parameters", into = "Parameters")]
pub(crate) struct Components {
    parameters: Parameters,
    /// What turns differences into standard normal values: triangles, or a scale for each mean's value.
    whiteners: Vec<f64>,
    /// The logarithm of each component's weight times its density at its mean.
    constants: Vec<f64>,
}

impl std::ops::Deref for Components {
    type Target = Parameters;

    fn deref(&self) -> &Parameters {
        &self.parameters
    }
}

impl From<Components> for Parameters {
    fn from(components: Components) -> Self {
        components.parameters
    }
}

impl TryFrom<Parameters> for Components {
    type Error = Error;

    fn try_from(parameters: Parameters) -> Result<Self, Error> {
        let Parameters { covariance, n_columns, weights, means, covariances } = &parameters;
        check_weights("weights", weights)?;
        checks::centres("means", means, weights.len(), *n_columns)?;
        covariance.check_count("values of covariances", covariances, weights.len(), *n_columns)?;
        Self::factor(parameters, &Control::new()).ok_or_else(|| not_definite("covariances"))
    }
}

pub(super) fn not_definite(name: &'static str) -> Error {
    Error::parameter(name, "faulty", "symmetric and positive definite")
}

pub(super) fn check_weights(name: &'static str, weights: &[f64]) -> Result<(), Error> {
    let sum: f64 = weights.iter().sum();
    // Weights that were once in single precision are this far off.
    match (sum - 1.0).abs() <= 1e-6 && weights.iter().all(|&weight| weight >= 0.0) {
        true => Ok(()),
        false => Err(Error::parameter(name, "faulty", "numbers from 0 to 1 that sum to 1")),
    }
}

impl Components {
    /// Takes parameters of the right sizes. `None` if one is not positive definite, or if cancelled.
    pub(super) fn factor(parameters: Parameters, control: &Control) -> Option<Self> {
        let Parameters { covariance, n_columns, ref covariances, .. } = parameters;
        let mut whiteners = Vec::new();
        let mut log_scales: Vec<f64> = Vec::new();
        if covariance.shape() == Shape::Triangle {
            let matrices = covariances.chunks_exact(n_columns * n_columns);
            let factors = parallel::enter(covariances.len().saturating_mul(n_columns), || {
                parallel::map(matrices, |matrix| inverse_factor(matrix, n_columns, control))
            });
            for lower in factors {
                let lower = lower?;
                log_scales.push(lower.diagonal().iter().map(|&scale| libm::log(scale)).sum());
                whiteners.extend(lower.transpose().iter());
                whiteners
                    .resize(log_scales.len() * n_columns * n_columns.next_multiple_of(TILE), 0.0);
            }
        } else {
            let n_copies = if covariance == Covariance::Spherical { n_columns } else { 1 };
            for &variance in covariances {
                let scale = is_variance(variance).then(|| variance.sqrt().recip())?;
                whiteners.extend(std::iter::repeat_n(scale, n_copies));
            }
            let log_scale = |scales: &[f64]| scales.iter().map(|&x| libm::log(x)).sum::<f64>();
            log_scales.extend(whiteners.chunks_exact(n_columns).map(log_scale));
        }
        let standard = -0.5 * n_columns as f64 * libm::log(TAU);
        let pairs = parameters.weights.iter().zip(log_scales.iter().cycle());
        let constants =
            pairs.map(|(&weight, scale)| libm::log(weight) + scale + standard).collect();
        Some(Self { parameters, whiteners, constants })
    }

    /// Roughly the simple operations for one row's densities.
    pub(super) fn row_cost(&self) -> usize {
        self.weights.len() * (self.covariance.shape().len(self.n_columns) / 4 + 4)
    }

    fn measure(&self, block: &mut Block) {
        match self.covariance.shape() {
            Shape::Triangle => whitened_distances(block, &self.means, &self.whiteners),
            Shape::Squares => scaled_distances(block, &self.means, Some(&self.whiteners)),
        }
    }

    /// Fills the block's shares with probabilities, and its log densities.
    pub(crate) fn share(&self, block: &mut Block) {
        self.measure(block);
        block.weigh(&self.constants);
    }

    /// Writes each row's likeliest component.
    pub(super) fn label(&self, block: &mut Block, labels: &mut [i32]) {
        self.measure(block);
        let best = block.best(&self.constants);
        labels
            .iter_mut()
            .zip(best.iter().flat_map(|lanes| lanes.0))
            .for_each(|(out, best)| *out = best as i32);
    }

    /// Upper triangles U, or scales, with U Uᵀ the precision; stored as the covariances are.
    pub(super) fn precision_factors(&self) -> Vec<f64> {
        let n_columns = self.n_columns;
        match self.covariance {
            Covariance::Diagonal => self.whiteners.clone(),
            Covariance::Spherical => self.whiteners.iter().step_by(n_columns).copied().collect(),
            _ => (self.triangles())
                .flat_map(|lower| {
                    (0..n_columns.pow(2))
                        .map(move |at| lower[at % n_columns * n_columns + at / n_columns])
                })
                .collect(),
        }
    }

    fn triangles(&self) -> std::slice::ChunksExact<'_, f64> {
        self.whiteners.chunks_exact(self.n_columns * self.n_columns.next_multiple_of(TILE))
    }

    /// Turns standard normal values into a draw from one component, by undoing the whitening.
    pub(super) fn colour(&self, component: usize, values: &mut [f64]) {
        let (n_columns, own) = (self.n_columns, component * self.n_columns..);
        if self.covariance.shape() == Shape::Squares {
            values
                .iter_mut()
                .zip(&self.whiteners[own.clone()])
                .for_each(|(value, scale)| *value /= scale);
        } else if let Some(lower) = self.triangles().nth(component % self.triangles().len()) {
            for (at, row) in lower.chunks_exact(n_columns).take(n_columns).enumerate() {
                let known: f64 = row[..at].iter().zip(&*values).map(|(a, b)| a * b).sum();
                values[at] = (values[at] - known) / row[at];
            }
        }
        values.iter_mut().zip(&self.means[own]).for_each(|(value, mean)| *value += mean);
    }
}

fn is_variance(value: f64) -> bool {
    (f64::MIN_POSITIVE..f64::INFINITY).contains(&value)
}

/// The inverse of the lower Cholesky factor, if the matrix is symmetric and positive definite.
fn inverse_factor(values: &[f64], size: usize, control: &Control) -> Option<DMatrix<f64>> {
    control.check().ok()?;
    let matrix = DMatrix::from_column_slice(size, size, values);
    let spreads: Vec<f64> = values.iter().step_by(size + 1).map(|value| value.sqrt()).collect();
    let is_even = |a: usize, b: usize| {
        (matrix[(a, b)] - matrix[(b, a)]).abs() <= 1e-5 * spreads[a] * spreads[b]
    };
    if !(0..size).all(|a| is_variance(matrix[(a, a)]) && (0..a).all(|b| is_even(a, b))) {
        return None;
    }
    let lower = matrix.cholesky()?.unpack();
    if (0..size).any(|at| (lower[(at, at)] / spreads[at]).powi(2) <= DEPENDENT) {
        return None;
    }
    let mut inverse = DMatrix::identity(size, size);
    for at in 0..size {
        control.check().ok()?;
        // The inverse is a triangle too, so each column needs only the corner below it.
        let mut column = inverse.view_range_mut(at.., at);
        lower.view_range(at.., at..).solve_lower_triangular_unchecked_mut(&mut column);
    }
    inverse.iter().all(|value: &f64| value.is_finite()).then_some(inverse)
}
