use clust_core::distance::{Dissimilarity, FromFn, Metric, Precomputed};
use clust_core::simd::Level;
use clust_core::{Control, Points};
use clust_density::Dbscan;
use clust_density::dbscan::Role;
use clust_testkit::{Matrix, on_threads, seeded};
use proptest::prelude::*;

use crate::{Case, METRICS, all_distances, column, core_distances, flood, lattice, under};

fn naive(
    keys: &[Vec<f64>],
    limit: f64,
    min_samples: usize,
    weights: &[f64],
) -> (Vec<i32>, Vec<usize>) {
    let near = |row: usize| (0..keys.len()).filter(move |&other| keys[row][other] <= limit);
    let is_core =
        |&row: &usize| near(row).map(|other| weights[other]).sum::<f64>() >= min_samples as f64;
    let core: Vec<usize> = (0..keys.len()).filter(is_core).collect();
    let of_core = flood(keys.len(), &core, |a, b| keys[a][b] <= limit);
    let label = |row| near(row).map(|other| of_core[other]).filter(|&label| label >= 0).min();
    ((0..keys.len()).map(|row| label(row).unwrap_or(-1)).collect(), core)
}

/// At a radius that some pair lies exactly at, and that leaves about `share` of the rows core.
fn assert_defined(
    data: &Matrix,
    metric: Metric,
    min_samples: usize,
    share: f64,
    is_weighted: bool,
) {
    let source = under(data, metric);
    let (n_rows, distances) = (source.n_rows(), all_distances(&source));
    let mut cores = core_distances(&distances, min_samples.min(n_rows));
    let eps = *cores.select_nth_unstable_by((share * n_rows as f64) as usize, f64::total_cmp).1;
    let weights =
        Matrix::grid(n_rows, 1, 9, 0).map(|w| if is_weighted { w / 4.0 } else { 1.0 }).values;
    let fit = |source: &dyn Dissimilarity, control: &Control| {
        let method = Dbscan::new(eps).min_samples(min_samples);
        let model = if is_weighted {
            method.fit_weighted(source, &weights, control)
        } else {
            method.fit_with(source, control)
        };
        model.map(|model| (model.labels().to_vec(), model.core_rows().to_vec())).unwrap()
    };
    let mut expected = naive(&distances, eps, min_samples, &weights);
    assert!(
        fit(&Precomputed::square(&distances.concat(), n_rows).unwrap(), &Control::new())
            == expected
    );
    if metric == Metric::Euclidean {
        expected = naive(
            &all_distances(&under(data, Metric::SquaredEuclidean)),
            eps * eps,
            min_samples,
            &weights,
        );
    }
    for level in Level::available() {
        assert!(fit(&source, &Control::new().at_level(level)) == expected, "{metric} at {level:?}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn equals_the_definition(
        (n_rows, n_columns) in (1..350_usize, prop::sample::select(&[1, 2, 3, 5, 9, 20][..])),
        (side, metric) in (2..40_usize, prop::sample::select(&METRICS[..])),
        (min_samples, share) in (1..14_usize, 0.0..1.0),
        (is_weighted, seed) in any::<(bool, u64)>(),
    ) {
        assert_defined(&lattice(n_rows, n_columns, side, seed), metric, min_samples, share, is_weighted);
    }
}

#[test]
fn equals_the_definition_on_many_threads() {
    for (data, min_samples) in
        [(Matrix::blobs(1300, 20, 5, 0), 6), (Matrix::blobs(1300, 9, 5, 1), 40)]
    {
        on_threads(4, || assert_defined(&data, Metric::Euclidean, min_samples, 0.5, false));
    }
    // A matrix goes pair by pair, so it checks the tree where the definition would be slow.
    let data = lattice(9000, 2, 170, 0);
    let points = data.points();
    let plain = FromFn::new(9000, |i, j| {
        clust_testkit::plain_squared_distance(points.row(i), points.row(j))
    });
    let found = on_threads(4, || Dbscan::new(2.0).fit(points).unwrap());
    assert!(found.n_clusters() > 100);
    assert!(found.labels() == Dbscan::new(4.0).fit(&plain).unwrap().labels());
}

#[test]
fn too_many_pending_pairs_take_further_passes() {
    assert_defined(&Matrix::blobs(3000, 1, 1, 0).map(f64::abs), Metric::Euclidean, 400, 0.3, false);
    let data = Matrix::grid(3000, 8, 1000, 0);
    assert_defined(&data, Metric::Euclidean, 300, 0.02, false);
}

#[test]
fn equals_scikit_learn() {
    for case in Case::all("dbscan") {
        let weights: Option<Vec<f64>> = case.get("weights");
        let points = weights
            .iter()
            .fold(case.data.points(), |points, weights| points.weighted(weights).unwrap());
        let model = case.get::<Dbscan>("settings").fit(points).unwrap();
        assert_eq!(model.labels(), case.get::<Vec<i32>>("labels"));
        assert_eq!(model.core_rows(), case.get::<Vec<usize>>("core"));
    }
}

#[test]
fn the_textbook_irises() {
    let model = Dbscan::new(0.4).min_samples(10).fit(Matrix::iris().points()).unwrap();
    let size = |cluster| model.labels().iter().filter(|&&label| label == cluster).count();
    assert_eq!(([0, 1, 2, -1].map(size), model.core_rows().len()), ([44, 10, 13, 83], 33));
}

#[test]
fn everything_within_eps_is_one_cluster() {
    for data in
        [Matrix::grid(200_000, 2, 1 << 20, 0).map(|x| x / 1_048_576.0), column(&[3.0; 200_000])]
    {
        let model = Dbscan::new(0.5).min_samples(10).fit(data.points()).unwrap();
        assert!(model.labels().iter().all(|&label| label == 0));
    }
}

#[test]
fn large_offsets_lose_nothing_in_any_number_of_columns() {
    for n_columns in [1, 3, 10, 40] {
        // A first row that differs in every column keeps them all from being dropped.
        let widen = |values: &[f64]| -> Vec<f64> {
            let rows = values
                .iter()
                .flat_map(|&x| (0..n_columns).map(move |at| if at == 0 { x } else { 7e5 }));
            vec![-1.0; n_columns].into_iter().chain(rows).collect()
        };
        let times = widen(&[0.0, 0.1, 0.2, 3.0, 3.3, 60.0].map(|x| x + 1.7e9));
        let model = Dbscan::new(0.5).min_samples(2).fit(Points::new(&times, n_columns).unwrap());
        assert_eq!(model.unwrap().labels(), [-1, 0, 0, 0, 1, 1, -1]);
        let single: Vec<f32> =
            widen(&[5e5, 500_001.0, 500_006.0]).iter().map(|&x| x as f32).collect();
        let model = Dbscan::new(2.0).min_samples(2).fit(Points::new(&single, n_columns).unwrap());
        assert_eq!(model.unwrap().labels(), [-1, 0, 0, -1]);
    }
}

#[test]
fn a_border_row_links_nothing() {
    let mut values = [0.0, 1.0, 2.0, 3.0, 8.0, 13.0, 14.0, 15.0, 16.0];
    for _ in 0..9 {
        values.rotate_left(1);
        let model = Dbscan::new(5.0).min_samples(4).fit(column(&values).points()).unwrap();
        let middle = values.iter().position(|&x| x == 8.0).unwrap();
        assert_eq!((model.n_clusters(), model.labels()[middle]), (2, 0));
        assert_eq!((model.roles()[middle], model.core_rows().len()), (Role::Border, 8));
    }
}

#[test]
fn shared_coordinates() {
    let rows = |n_rows: i32, row: fn(i32) -> [i32; 2]| Matrix {
        values: (0..n_rows).flat_map(row).map(f64::from).collect(),
        n_columns: 2,
    };
    for (data, n_core) in [
        (rows(5000, |i| [7, i]), 0),
        (rows(10_000, |i| [i / 100, i % 100]), 98 * 98),
        (rows(5000, |_| [1, 2]), 5000),
    ] {
        assert_eq!(Dbscan::new(1.0).fit(data.points()).unwrap().core_rows().len(), n_core);
    }
}

#[test]
fn ten_tenths_make_one() {
    let data = column(&[0.0; 10]);
    let n_clusters = |weight: f64| {
        let method = Dbscan::new(1.0).min_samples(1);
        method
            .fit_weighted(data.points(), &[weight; 10], &Control::new())
            .map(|model| model.n_clusters())
    };
    assert_eq!([0.1, 0.099_999, 1e100].map(n_clusters), [Ok(1), Ok(0), Ok(1)]);
    assert!(n_clusters(-1.0).is_err());
}

#[test]
fn places_are_clustered_across_the_date_line() {
    let places = Matrix { values: vec![0.0, 179.99, 0.0, -179.99, 0.0, 170.0], n_columns: 2 }
        .map(f64::to_radians);
    let model = Dbscan::new(2.3).min_samples(2).fit(&under(&places, Metric::Kilometres)).unwrap();
    assert_eq!(model.labels(), [0, 0, -1]);
    assert_eq!(model.predict(places.points()).unwrap(), [0, 0, -1]);
}

#[test]
fn a_suggested_eps_finds_blobs_among_outliers() {
    let mut data = Matrix::blobs(900, 2, 1, 1);
    (0..).zip(data.values.iter_mut().step_by(2)).for_each(|(row, x)| *x += f64::from(row % 3 * 9));
    data.values.extend(Matrix::grid(30, 2, 400, 0).map(|x| x - 200.0).values);
    let choice = Dbscan::default().choose_eps(data.points(), &Control::new()).unwrap();
    let model = Dbscan::new(choice.eps).fit(data.points()).unwrap();
    let n_noise = model.labels().iter().filter(|&&label| label < 0).count();
    assert_eq!((model.n_clusters(), choice.trials[2].n_noise), (3, n_noise));
    assert!((28..50).contains(&n_noise) && choice.trials.is_sorted_by(|a, b| a.eps < b.eps));
}

#[test]
fn bad_settings_are_named() {
    let message = |method: Dbscan| method.fit(column(&[0.0]).points()).unwrap_err().to_string();
    assert!(message(Dbscan::new(f64::NAN)).starts_with("eps is NaN"));
    assert!(message(Dbscan::new(1.0).min_samples(0)).starts_with("min_samples is 0"));
    let none = Dbscan::new(f64::INFINITY).min_samples(usize::MAX).fit(column(&[0.0, 1.0]).points());
    assert_eq!(none.unwrap().labels(), [-1, -1]);
}
