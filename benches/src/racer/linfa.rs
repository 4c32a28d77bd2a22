//! The peer linfa-clustering.

use linfa::traits::{Fit, Predict};
use linfa::{DatasetBase, Float};
use linfa_clustering::{KMeans, KMeansInit};
use ndarray::Array2;

use crate::case::{Case, Matrix, Outcome};
use crate::measure::{Measurement, measure};

pub fn kmeans(case: &Case) -> Outcome<Measurement> {
    match case.matrix("X")? {
        Matrix::F32(values, n_columns) => kmeans_on(case, values, n_columns),
        Matrix::F64(values, n_columns) => kmeans_on(case, values, n_columns),
    }
}

fn kmeans_on<T: Float + Into<f64>>(
    case: &Case,
    values: Vec<T>,
    width: usize,
) -> Outcome<Measurement> {
    let count = |name, default| case.params.get(name).and_then(|n| n.as_u64()).unwrap_or(default);
    let k = count("k", 8) as usize;
    let mut params = KMeans::params(k).n_runs(count("n_init", 1) as usize);
    params = params.max_n_iterations(count("max_iter", 300));
    if case.has("centres") {
        let centres =
            Array2::from_shape_vec((k, width), case.values::<f64>("centres", "float64")?)?;
        let start = KMeansInit::Precomputed(centres.mapv(T::cast));
        params = params.init_method(start).tolerance(T::min_positive_value());
    }
    let data = DatasetBase::from(Array2::from_shape_vec((values.len() / width, width), values)?);
    measure(
        || {
            let model = params.fit(&data)?;
            let labels: ndarray::Array1<usize> = model.predict(&data.records);
            Ok((model, labels))
        },
        |(model, labels)| {
            let squares = data.records.indexed_iter().map(|((row, column), &value)| {
                Into::<f64>::into(value - model.centroids()[(labels[row], column)]).powi(2)
            });
            squares.sum()
        },
    )
}
