//! The settings of OPTICS, their defaults and their checks.

use std::ops::RangeInclusive;

use clust_core::distance::{Dissimilarity, Source};
use clust_core::{Control, Error, Exemplars, NOISE, parallel};
use serde::{Deserialize, Serialize};

use super::{OpticsModel, Reachability, order, xi};
use crate::checks;

/// The settings of an [OPTICS](super) fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Optics {
    pub(super) min_samples: usize,
    pub(super) max_eps: f64,
    pub(super) eps: Option<f64>,
    pub(super) xi: f64,
    pub(super) min_cluster_size: Option<usize>,
    pub(super) predecessor_correction: bool,
}

impl Default for Optics {
    fn default() -> Self {
        Self::new(5)
    }
}

impl Optics {
    /// `min_samples` rows, itself included, set a row's core distance. The default is 5.
    pub fn new(min_samples: usize) -> Self {
        Self {
            min_samples,
            max_eps: f64::INFINITY,
            eps: None,
            xi: 0.05,
            min_cluster_size: None,
            predecessor_correction: true,
        }
    }

    /// Greater distances count as infinite; there is no limit by default.
    #[must_use]
    pub fn max_eps(self, max_eps: f64) -> Self {
        Self { max_eps, ..self }
    }

    /// Extracts the clusters at this radius, as DBSCAN would but for some border rows.
    #[must_use]
    pub fn eps(self, eps: f64) -> Self {
        Self { eps: Some(eps), ..self }
    }

    /// Extracts the valleys whose sides change by this share in one step. The default, at 0.05.
    #[must_use]
    pub fn xi(self, xi: f64) -> Self {
        Self { xi, eps: None, ..self }
    }

    /// The fewest rows in a valley; `min_samples` by default.
    #[must_use]
    pub fn min_cluster_size(self, size: usize) -> Self {
        Self { min_cluster_size: Some(size), ..self }
    }

    /// Whether a valley drops last rows that were reached from outside it; true by default.
    #[must_use]
    pub fn predecessor_correction(self, predecessor_correction: bool) -> Self {
        Self { predecessor_correction, ..self }
    }

    /// Orders and clusters the rows of `source`.
    pub fn fit<'a>(&self, source: impl Into<Source<'a>>) -> Result<OpticsModel, Error> {
        self.fit_with(source, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        source: impl Into<Source<'a>>,
        control: &Control,
    ) -> Result<OpticsModel, Error> {
        self.model(&*source.into(), control)
    }

    /// Each row's cluster in an order that is already known.
    pub fn extract(&self, reachability: &Reachability) -> Result<Vec<i32>, Error> {
        self.check()?;
        Ok(match self.eps {
            Some(eps) => reachability.cut(eps),
            None => reachability.label(&xi::valleys(self, reachability)),
        })
    }

    /// The positions in the order of every xi valley, inner ones before those around them.
    /// The innermost are the clusters.
    pub fn valleys(
        &self,
        reachability: &Reachability,
    ) -> Result<Vec<RangeInclusive<usize>>, Error> {
        self.check()?;
        Ok(xi::valleys(self, reachability))
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        checks::search_cost(n_rows, n_columns)
    }

    fn check(&self) -> Result<(), Error> {
        checks::at_least("min_samples", self.min_samples, 1)?;
        checks::at_least("min_cluster_size", self.min_cluster_size.unwrap_or(2), 2)?;
        checks::not_negative("max_eps", self.max_eps)?;
        if let Some(eps) = self.eps.filter(|eps| !(0.0..=self.max_eps).contains(eps)) {
            return Err(Error::parameter(
                "eps",
                eps,
                format!("from 0 to max_eps, {}", self.max_eps),
            ));
        }
        if !(0.0..=1.0).contains(&self.xi) {
            return Err(Error::parameter("xi", self.xi, "from 0 to 1"));
        }
        Ok(())
    }

    fn model(&self, source: &dyn Dissimilarity, control: &Control) -> Result<OpticsModel, Error> {
        self.check()?;
        source.check_square()?;
        checks::min_samples(self.min_samples, source.n_rows())?;
        let points = checks::points_of(source);
        checks::unweighted(points, "OPTICS")?;
        let cost = self.cost(source.n_rows(), points.map_or(64, |points| points.n_columns()));
        let reachability = parallel::enter(cost, || order::order(source, self, control))?;
        OpticsModel::new(
            self.clone(),
            reachability,
            Exemplars::all(source, vec![NOISE; source.n_rows()]),
        )
    }
}
