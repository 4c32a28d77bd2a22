//! What the settings promise.

use std::sync::{Arc, Mutex};

use clust_core::{Control, Error, NOISE, Points, Warning};
use clust_partition::{Init, KMeans, KMeansMetric};
use clust_testkit::{Matrix, assert_close};

use super::{column, from_start, sorted_sizes};

#[test]
fn the_default_finds_every_blob_where_a_plain_start_fails() {
    for n_rows in [2000, 40_000] {
        let data = Matrix::blobs(n_rows, 6, 40, 5);
        let best = from_start(&data.values[..240], 6).fit(data.points()).unwrap().sse();
        let sse = |method: KMeans| method.init(Init::Random).fit(data.points()).unwrap().sse();
        for method in (0..3).map(|seed| KMeans::new(40).seed(seed)) {
            assert!(sse(method.clone().n_init(1)) > 1.05 * best);
            assert!(sse(method) < 1.005 * best);
        }
    }
}

#[test]
fn more_starts_never_do_worse() {
    let data = Matrix::grid(400, 3, 1000, 1);
    let sse = |n_init| KMeans::new(12).n_init(n_init).fit(data.points()).unwrap().sse();
    let costs = [1, 2, 10, 70].map(sse);
    assert!(costs.is_sorted_by(|a, b| a >= b) && costs[3] < costs[0], "{costs:?}");
}

#[test]
fn rows_of_no_weight_are_labelled_but_pull_no_centre() {
    let (values, weights) = ([0.0, 2.0, 10.0, 1000.0], [3.0, 1.0, 2.0, 0.0]);
    for method in [KMeans::new(2), KMeans::new(2).init(Init::Random).n_init(5)] {
        let model = method.fit(column(&values).weighted(&weights).unwrap()).unwrap();
        let own = model.labels().iter().map(|&label| model.centres()[label as usize]);
        assert_eq!((own.collect(), model.sse()), (vec![0.5, 0.5, 10.0, 10.0], 3.0));
    }
}

#[test]
fn cosine_sees_only_direction() {
    let values = [3.0, 4.0, 400.0, 300.0, 0.0, 0.0, -1e-200, 0.0, -7.0, 0.0];
    let points = Points::new(&values, 2).unwrap();
    let model = KMeans::new(2).metric(KMeansMetric::Cosine).fit(points).unwrap();
    let first = model.labels()[0];
    assert_eq!(model.labels(), [first, first, NOISE, 1 - first, 1 - first]);
    assert_eq!(model.warnings(), [Warning::ZeroRows { count: 1 }]);
    assert_eq!(model.predict(points).unwrap(), model.labels());

    let distance = 1.0 - 1.4 * 0.5_f64.sqrt();
    assert_close(model.centres()[2 * first as usize], 0.5_f64.sqrt(), 1e-15);
    assert_close(model.transform(points).unwrap()[first as usize], distance, 1e-15);
    assert_close(model.sse(), 4.0 * distance, 1e-15);
}

#[test]
fn as_many_clusters_as_rows_leave_no_error() {
    let data = Matrix::grid(70, 2, 1 << 20, 0);
    let model = KMeans::new(70).fit(data.points()).unwrap();
    assert_eq!((model.sse(), sorted_sizes(model.labels(), 70)), (0.0, vec![1; 70]));
}

#[test]
fn a_run_cut_short_says_so() {
    let data = Matrix::grid(500, 2, 1000, 0);
    let model = KMeans::new(9).n_init(1).max_iter(2).fit(data.points()).unwrap();
    assert_eq!(model.warnings(), [Warning::NotConverged { iterations: 2 }]);
}

#[test]
fn bad_settings_are_named() {
    let given = |centres: &[f64]| KMeans::new(2).init(Init::Centres(centres.to_vec()));
    for (method, message) in [
        (KMeans::new(0), "k is 0"),
        (KMeans::new(4), "cannot make 4 clusters from 3 rows"),
        (KMeans::new(2).n_init(0), "n_init is 0"),
        (KMeans::new(2).max_iter(0), "max_iter is 0"),
        (KMeans::new(2).tol(f64::NAN), "tol is NaN"),
        (given(&[1.0]), "expected 2 values of starting centres"),
        (given(&[1.0, f64::INFINITY]), "init is faulty (row 1"),
    ] {
        let error = method.fit(column(&[1.0, 2.0, 3.0])).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn an_observer_sees_each_stage_and_can_cancel() {
    let (data, stages) = (Matrix::blobs(500, 2, 5, 0), Arc::new(Mutex::new(Vec::new())));
    let seen = stages.clone();
    let control = Control::new().on_progress(move |step| seen.lock().unwrap().push(step.stage));
    KMeans::new(5).fit_with(data.points(), &control).unwrap();
    stages.lock().unwrap().dedup();
    assert_eq!(*stages.lock().unwrap(), ["seeding", "refining", "k-means"]);

    let handle = Control::new();
    let control = handle.clone().on_progress(move |_| handle.cancel());
    assert_eq!(KMeans::new(5).fit_with(data.points(), &control), Err(Error::Cancelled));
}
