//! The density and grid methods, under the metric that the parameter `metric` names.

use clust::distance::{Metric, PointDistances};
use clust::{Method, Model, NOISE};

use crate::case::{Case, Outcome};
use crate::measure::{Measurement, measure};

pub fn fit(case: &Case) -> Outcome<Measurement> {
    let mut params = case.params.clone();
    let metric: Metric =
        params.remove("metric").map_or(Ok(Metric::Euclidean), serde_json::from_value)?;
    let (method, matrix): (Method, _) = (serde_json::from_value(params.into())?, case.matrix("X")?);
    measure(
        || {
            let model = method.fit(&PointDistances::new(matrix.points()?, metric)?)?;
            // Users get these with the peers' fits, and STING labels only when asked.
            std::hint::black_box(model.labels());
            if let Model::Hdbscan(model) = &model {
                std::hint::black_box(model.probabilities());
            }
            Ok(model)
        },
        |model| check(&model),
    )
}

/// As in `race/jobs/density.py`.
fn check(model: &Model) -> f64 {
    match model {
        Model::Hdbscan(model) => {
            model.spanning_tree().iter().flat_map(|tree| tree.edges()).map(|edge| edge.weight).sum()
        }
        Model::Optics(model) => {
            model.reachability().distances().iter().filter(|reach| reach.is_finite()).sum()
        }
        _ => {
            let n_noise = model.labels().iter().filter(|&&label| label == NOISE).count();
            (model.n_clusters() + n_noise) as f64
        }
    }
}
