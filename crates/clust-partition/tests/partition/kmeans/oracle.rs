//! scikit-learn's stored answers.

use clust_core::Points;
use clust_partition::KMeans;
use clust_testkit::{Matrix, assert_close, fixture_json};
use serde::Deserialize;

use super::{from_start, sorted_sizes};

#[derive(Deserialize)]
struct Answers {
    runs: Vec<Run>,
    iris_seeding: Seeding,
}

#[derive(Deserialize)]
struct Run {
    values: Vec<f64>,
    n_columns: usize,
    weights: Option<Vec<f64>>,
    start: Vec<f64>,
    max_iter: usize,
    tol: f64,
    labels: Vec<i32>,
    centres: Vec<f64>,
    sse: f64,
    n_iter: usize,
    first_distances: Vec<f64>,
}

#[derive(Deserialize)]
struct Seeding {
    k: usize,
    mean: f64,
    sd: f64,
}

#[test]
fn runs_from_given_starts_agree() {
    for (index, run) in fixture_json::<Answers>("kmeans.json").runs.iter().enumerate() {
        let points = Points::new(&run.values, run.n_columns).unwrap();
        let points = run.weights.as_ref().map_or(points, |w| points.weighted(w).unwrap());
        let method = from_start(&run.start, run.n_columns).max_iter(run.max_iter).tol(run.tol);
        let model = method.fit(points).unwrap();
        assert_eq!((model.labels(), model.n_iter()), (&run.labels[..], run.n_iter), "run {index}");
        assert_close(model.sse(), run.sse, 1e-12);
        let distances = model.transform(points).unwrap();
        let centres = model.centres().iter().zip(&run.centres);
        for (&found, &expected) in centres.chain(distances.iter().zip(&run.first_distances)) {
            assert_close(found, expected, 1e-12);
        }
    }
}

#[test]
fn seeding_agrees_in_distribution() {
    let Seeding { k, mean, sd } = fixture_json::<Answers>("kmeans.json").iris_seeding;
    let (iris, method) = (Matrix::iris(), KMeans::new(k).n_init(1).max_iter(1));
    let sse = |seed| method.clone().seed(seed).fit(iris.points()).unwrap().sse();
    let found = (0..2000).map(sse).sum::<f64>() / 2000.0;
    let standard_error = sd * (1.0 / 2000.0 + 1.0 / 4000.0_f64).sqrt();
    assert!((found - mean).abs() < 4.0 * standard_error, "{found} against {mean}");
}

#[test]
fn iris_has_its_known_optimum() {
    let iris = Matrix::iris();
    let refined = (0..50).map(|seed| KMeans::new(3).seed(seed));
    for method in refined.chain([KMeans::new(3).n_init(10)]) {
        let model = method.fit(iris.points()).unwrap();
        assert_close(model.sse(), 78.851441, 1e-8);
        assert_eq!(sorted_sizes(model.labels(), 3), [38, 50, 62]);
    }
}
