//! The update of a mixture, its regularisation, and when to stop.

use clust_core::{Control, Error, Warning};

use super::components::{Parameters, not_definite};
use super::model::History;
use super::{Components, Covariance, GaussianMixture, MixtureModel};
use crate::blocks::{Moments, Shares, Statistics, Step};

/// The share of a column's variance that is added to it by default.
const RELATIVE_FLOOR: f64 = 1e-6;

/// One run of EM that is fed [statistics](crate::blocks), from [`GaussianMixture::iteration`].
#[derive(Clone, Debug)]
pub struct MixtureIteration {
    params: GaussianMixture,
    n_columns: usize,
    /// Once it holds components, they are the current ones.
    step: Step,
    /// The regularisation is empty until it is known.
    history: History,
    last_bound: f64,
    is_over: bool,
}

impl MixtureIteration {
    /// The first step takes from `start` whatever the checked `params` do not give.
    pub(super) fn new(
        params: &GaussianMixture,
        start: Shares,
        about: Vec<f64>,
        n_columns: usize,
    ) -> Result<Self, Error> {
        let regularisation = params.reg_covar.map_or(Vec::new(), |floor| vec![floor; n_columns]);
        let mut iteration = Self {
            params: params.clone(),
            n_columns,
            step: Step::new(start, about, n_columns, params.covariance.shape()),
            history: History { regularisation, ..History::default() },
            last_bound: f64::NEG_INFINITY,
            is_over: false,
        };
        let GaussianMixture { reg_covar, start_weights, start_means, start_precisions, .. } =
            params;
        if reg_covar.is_some()
            && [start_weights, start_means, start_precisions].iter().all(|given| given.is_some())
        {
            iteration.adopt(iteration.starting(iteration.estimate(&[]))?, &Control::new())?;
        }
        Ok(iteration)
    }

    pub(super) fn resume(params: &GaussianMixture, earlier: &MixtureModel) -> Result<Self, Error> {
        Error::check_count("components, as in the earlier fit", earlier.n_clusters(), params.k)?;
        if params.covariance != earlier.covariance() {
            let expected = "that of the earlier fit, to go on from it";
            return Err(Error::parameter(
                "covariance",
                format!("{:?}", params.covariance),
                expected,
            ));
        }
        let (shares, means) =
            (Shares::Mixture(earlier.components.clone()), earlier.means().to_vec());
        let (n_columns, floors) = (earlier.n_columns(), earlier.regularisation());
        let regularisation =
            params.reg_covar.map_or(floors.to_vec(), |floor| vec![floor; n_columns]);
        Ok(Self {
            params: params.clone(),
            n_columns,
            step: Step::new(shares, means, n_columns, params.covariance.shape()),
            history: History { regularisation, ..History::default() },
            last_bound: earlier.lower_bound(),
            is_over: params.max_iter == 0,
        })
    }

    /// The pass to make next, or `None` once the run is over.
    pub fn step(&self) -> Option<&Step> {
        (!self.is_over).then_some(&self.step)
    }

    /// The iterations so far.
    pub fn n_iter(&self) -> usize {
        self.history.lower_bounds.len()
    }

    pub(super) fn max_iter(&self) -> usize {
        self.params.max_iter
    }

    /// Takes the current step's statistics, merged over all rows.
    pub fn update(&mut self, statistics: &Statistics, control: &Control) -> Result<(), Error> {
        let Some(step) = self.step() else { return Ok(()) };
        let moments = step.moments(statistics)?;
        let floor = |column: usize| self.history.regularisation.get(column).copied().unwrap_or(0.0);
        if moments.iter().any(|component| component.has_strayed(floor))
            && let Some(again) = step.repeated(&moments)
        {
            self.step = again;
            return Ok(());
        }
        let mut parameters = self.estimate(&moments);
        if self.history.regularisation.is_empty() {
            self.history.regularisation = relative_floors(&moments, self.n_columns);
        }
        regularise(&mut parameters, &self.history.regularisation);
        if !matches!(self.step.shares, Shares::Mixture(_)) {
            return self.adopt(self.starting(parameters)?, control);
        }
        let bound = statistics.log_likelihood() / statistics.weight();
        self.history.lower_bounds.push(bound);
        self.history.converged = (bound - self.last_bound).abs() < self.params.tol;
        self.last_bound = bound;
        self.adopt(parameters, control)
    }

    /// The model, which has no training labels. It is an error while there is a step left.
    pub fn finish(mut self) -> Result<MixtureModel, Error> {
        let iterations = self.n_iter();
        let (Shares::Mixture(components), true) = (self.step.shares, self.is_over) else {
            return Err(Error::Undefined { what: "the model", reason: "steps are left".into() });
        };
        let (k, found) = (self.params.k, components.weights.iter().filter(|&&w| w > 0.0).count());
        let warnings = [
            (iterations > 0 && !self.history.converged)
                .then_some(Warning::NotConverged { iterations }),
            (found < k).then_some(Warning::FewerClusters { k, found }),
        ];
        self.history.warnings = warnings.into_iter().flatten().collect();
        Ok(MixtureModel::with_history(components, self.history))
    }

    fn adopt(&mut self, parameters: Parameters, control: &Control) -> Result<(), Error> {
        let components = Components::factor(parameters, control);
        control.check()?;
        let components = components.ok_or_else(|| {
            let reason = "a component collapsed onto too few distinct rows, or columns depend on \
                each other; raise reg_covar, or ask for fewer components";
            Error::Undefined { what: "the likelihood", reason: reason.into() }
        })?;
        let (about, shape) = (components.means.clone(), self.params.covariance.shape());
        self.step = Step::new(Shares::Mixture(components), about, self.n_columns, shape);
        self.is_over = self.history.converged || self.n_iter() == self.params.max_iter;
        Ok(())
    }

    /// Puts what the settings give in the place of what was estimated.
    fn starting(&self, mut parameters: Parameters) -> Result<Parameters, Error> {
        let GaussianMixture { start_weights, start_means, start_precisions, .. } = &self.params;
        parameters.weights = start_weights.clone().unwrap_or(parameters.weights);
        parameters.means = start_means.clone().unwrap_or(parameters.means);
        if let Some(precisions) = start_precisions {
            let covariances = parameters.covariance.invert(precisions, self.n_columns);
            parameters.covariances = covariances.ok_or_else(|| not_definite("start_precisions"))?;
        }
        Ok(parameters)
    }

    /// The likeliest parameters, before regularisation.
    fn estimate(&self, moments: &[Moments<'_>]) -> Parameters {
        let (covariance, n_columns) = (self.params.covariance, self.n_columns);
        let weights = weights(moments);
        let cells = || (0..n_columns).flat_map(|a| (0..n_columns).map(move |b| (a, b)));
        let each = moments.iter();
        let covariances = match covariance {
            Covariance::Full => {
                each.flat_map(|own| cells().map(|(a, b)| own.covariance(a, b))).collect()
            }
            Covariance::Tied => cells().map(|(a, b)| pooled(moments, &weights, a, b)).collect(),
            Covariance::Diagonal => each.flat_map(Moments::variances).collect(),
            Covariance::Spherical => {
                each.map(|own| own.variances().sum::<f64>() / n_columns as f64).collect()
            }
        };
        let means = moments.iter().flat_map(Moments::mean).collect();
        Parameters { covariance, n_columns, weights, means, covariances }
    }
}

fn weights(moments: &[Moments<'_>]) -> Vec<f64> {
    let total: f64 = moments.iter().map(|own| own.weight).sum();
    moments.iter().map(|own| own.weight / total).collect()
}

fn pooled(moments: &[Moments<'_>], weights: &[f64], a: usize, b: usize) -> f64 {
    moments.iter().zip(weights).map(|(own, weight)| weight * own.covariance(a, b)).sum()
}

fn regularise(parameters: &mut Parameters, floors: &[f64]) {
    let (n_columns, values) = (floors.len(), &mut parameters.covariances);
    let add = |(variance, floor): (&mut f64, &f64)| *variance += floor;
    match parameters.covariance {
        Covariance::Full | Covariance::Tied => {
            for matrix in values.chunks_exact_mut(n_columns * n_columns) {
                matrix.iter_mut().step_by(n_columns + 1).zip(floors).for_each(add);
            }
        }
        Covariance::Diagonal => values.iter_mut().zip(floors.iter().cycle()).for_each(add),
        Covariance::Spherical => {
            let floor = floors.iter().sum::<f64>() / n_columns as f64;
            values.iter_mut().for_each(|variance| *variance += floor);
        }
    }
}

/// The default of [`GaussianMixture::reg_covar`], from the starting clusters.
fn relative_floors(moments: &[Moments<'_>], n_columns: usize) -> Vec<f64> {
    let weights = weights(moments);
    let means: Vec<(f64, Vec<f64>)> = (weights.iter().zip(moments))
        .filter(|(weight, _)| **weight > 0.0)
        .map(|(&weight, own)| (weight, own.mean().collect()))
        .collect();
    let between = |column: usize| {
        // Measured from one of the means, a constant column's variance is exactly 0.
        let offsets =
            || means.iter().map(|(weight, own)| (weight, own[column] - means[0].1[column]));
        let centre: f64 = offsets().map(|(weight, offset)| weight * offset).sum();
        offsets().map(|(weight, offset)| weight * (offset - centre).powi(2)).sum()
    };
    let floor = |variance: f64| Some(RELATIVE_FLOOR * variance).filter(|floor| floor.is_normal());
    let own = |column| {
        floor(pooled(moments, &weights, column, column)).or_else(|| floor(between(column)))
    };
    let floors: Vec<Option<f64>> = (0..n_columns).map(own).collect();
    let borrowed = match floors.iter().flatten().count() {
        0 => RELATIVE_FLOOR,
        count => floors.iter().flatten().sum::<f64>() / count as f64,
    };
    floors.into_iter().map(|floor| floor.unwrap_or(borrowed)).collect()
}
