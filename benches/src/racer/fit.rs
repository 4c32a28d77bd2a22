//! Any method of clust. The case's parameters are the JSON of a `Method`.

use clust::{Method, Model};

use crate::case::{Case, Outcome};
use crate::measure::{Measurement, measure};

fn method(case: &Case) -> Outcome<Method> {
    let mut params = case.params.clone();
    if case.has("centres") {
        let centres: Vec<f64> = case.values("centres", "float64")?;
        params.insert("init".into(), serde_json::json!({ "centres": centres }));
    }
    Ok(serde_json::from_value(params.into())?)
}

pub fn fit(case: &Case) -> Outcome<Measurement> {
    let (method, matrix) = (method(case)?, case.matrix("X")?);
    measure(
        || Ok(method.fit(matrix.points()?)?),
        |model| match model {
            Model::KMeans(model) => model.sse(),
            Model::MiniBatch(model) => model.sse(),
            Model::KMedoids(model) => model.cost(),
            other => other.n_clusters() as f64,
        },
    )
}

/// Fits on the rows `train`, then times labelling `X`. The check is the mean label.
pub fn predict(case: &Case) -> Outcome<Measurement> {
    let (model, matrix) = (method(case)?.fit(case.matrix("train")?.points()?)?, case.matrix("X")?);
    measure(
        || Ok(model.predict(matrix.points()?)?),
        |labels| labels.iter().map(|&label| f64::from(label)).sum::<f64>() / labels.len() as f64,
    )
}
