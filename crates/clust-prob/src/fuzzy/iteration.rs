//! The update of fuzzy c-means, and when to stop.

use clust_core::kernel::squared_distance;
use clust_core::{Control, Error, Warning};

use super::model::Fitted;
use super::{FuzzyCMeans, FuzzyModel};
use crate::blocks::{Moments, Shape, Shares, Statistics, Step};

/// Centres coincide if their squared distance is at most this share of their clusters' variances.
const COINCIDING: f64 = 1e-4;

/// A fit of fuzzy c-means that is fed [statistics](crate::blocks), from
/// [`FuzzyCMeans::iteration`].
#[derive(Clone, Debug)]
pub struct FuzzyIteration {
    step: Option<Step>,
    max_iter: usize,
    tol: f64,
    fitted: Fitted,
    /// Each cluster's weighted mean squared distance.
    spreads: Vec<f64>,
}

impl FuzzyIteration {
    pub(super) fn new(
        params: &FuzzyCMeans,
        start: Shares,
        about: Vec<f64>,
        n_columns: usize,
    ) -> Self {
        let FuzzyCMeans { m, max_iter, tol, .. } = *params;
        let step = Step::new(start, about, n_columns, Shape::Squares).fuzzy(m, None, 0.0);
        let fitted = Fitted { m, n_columns, ..Fitted::default() };
        Self { step: Some(step), max_iter, tol, fitted, spreads: Vec::new() }
    }

    /// The pass to make next, or `None` once the fit is over.
    pub fn step(&self) -> Option<&Step> {
        self.step.as_ref()
    }

    /// The iterations so far.
    pub fn n_iter(&self) -> usize {
        self.fitted.objectives.len()
    }

    /// Takes the current step's statistics, merged over all rows.
    pub fn update(&mut self, statistics: &Statistics, control: &Control) -> Result<(), Error> {
        control.check()?;
        let Some(step) = &self.step else { return Ok(()) };
        let (moments, enough) = (step.moments(statistics)?, self.tol * self.tol);
        let is_converged = self.n_iter() > 0 && statistics.change() < enough;
        if is_converged || self.n_iter() == self.max_iter {
            self.fitted.partition_coefficient = statistics.squared_shares() / statistics.weight();
            let unconverged = Warning::NotConverged { iterations: self.n_iter() };
            let warnings = [(!is_converged).then_some(unconverged), self.coinciding()];
            self.fitted.warnings = warnings.into_iter().flatten().collect();
            self.step = None;
            return Ok(());
        }
        let spreads: Vec<f64> = moments.iter().map(|cluster| cluster.variances().sum()).collect();
        if moments.iter().zip(&spreads).any(|(cluster, &spread)| cluster.has_strayed(|_| spread))
            && let Some(again) = step.repeated(&moments)
        {
            self.step = Some(again);
            return Ok(());
        }
        let Fitted { m, n_columns, centres, objectives, .. } = &mut self.fitted;
        *centres = moments.iter().flat_map(Moments::mean).collect();
        objectives
            .push(moments.iter().zip(&spreads).map(|(own, spread)| own.weight * spread).sum());
        let next =
            Step::new(Shares::Fuzzy(centres.clone()), centres.clone(), *n_columns, Shape::Squares);
        self.step = Some(next.fuzzy(*m, Some(step.shares.clone()), enough));
        self.spreads = spreads;
        Ok(())
    }

    /// The model, which has no training labels. It is an error while there is a step left.
    pub fn finish(self) -> Result<FuzzyModel, Error> {
        match self.step {
            Some(_) => Err(Error::Undefined { what: "the model", reason: "steps are left".into() }),
            None => self.fitted.try_into(),
        }
    }

    fn coinciding(&self) -> Option<Warning> {
        let clusters =
            || self.fitted.centres.chunks_exact(self.fitted.n_columns).zip(&self.spreads);
        let is_new = |&(at, (centre, &spread)): &(usize, (&[f64], &f64))| {
            let mut earlier = clusters().take(at);
            earlier
                .all(|(other, own)| squared_distance(centre, other) > COINCIDING * own.min(spread))
        };
        let (k, found) = (self.spreads.len(), clusters().enumerate().filter(is_new).count());
        (found < k).then_some(Warning::CoincidingCentres { k, found })
    }
}
