//! Mixtures and fuzzy c-means. The case's parameters are the JSON of their settings.

use clust::{Control, FuzzyCMeans, FuzzyInit, GaussianMixture};

use crate::case::{Case, Outcome};
use crate::measure::{Measurement, measure};

/// The check is minus the lower bound.
pub fn mixture(case: &Case) -> Outcome<Measurement> {
    let mut method: GaussianMixture = serde_json::from_value(case.params.clone().into())?;
    if case.has("means") {
        method = (method.start_weights(case.values("weights", "float64")?))
            .start_means(case.values("means", "float64")?)
            .start_precisions(case.values("precisions", "float64")?);
    }
    let matrix = case.matrix("X")?;
    measure(|| Ok(method.fit(matrix.points()?)?), |model| -model.lower_bound())
}

/// The time includes the final memberships. The check is the objective.
pub fn fuzzy(case: &Case) -> Outcome<Measurement> {
    let method: FuzzyCMeans = serde_json::from_value(case.params.clone().into())?;
    let method = method.init(FuzzyInit::Centres(case.values("centres", "float64")?));
    let matrix = case.matrix("X")?;
    let run = || {
        let points = matrix.points()?;
        let model = method.fit(points)?;
        Ok((model.memberships(points, &Control::new())?, model))
    };
    measure(run, |(_, model)| model.objective())
}
