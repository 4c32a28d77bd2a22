use std::sync::atomic::{AtomicUsize, Ordering};

use clust_core::distance::{FromFn, Metric, PointDistances};
use clust_core::simd::Level;
use clust_core::{Control, Error, Points};
use clust_metrics::Internal::{self, *};
use clust_metrics::{Noise, Scorer, fuzzy_xie_beni, noise_share, silhouette, sse};
use clust_testkit::{Matrix, assert_close, fixture_json, on_threads};

use crate::{column, matrix, naive, oracle, random_labels};

fn score(data: &Matrix, labels: &[i32], index: Internal) -> f64 {
    Scorer::new(data.points()).score(index, labels).unwrap()
}

fn cycle(n_rows: i32, k: i32) -> Vec<i32> {
    (0..n_rows).map(|row| row % k).collect()
}

#[test]
fn worked_example() {
    let data = column(&[0.0, 1.0, 3.0, 7.0, 12.0, 20.0]);
    let expected = [
        (Sse, 90.666667),
        (Silhouette, 0.488151),
        (DaviesBouldin, 0.495238),
        (CalinskiHarabasz, 9.007353),
        (Dunn, 0.307692),
        (XieBeni, 0.111020),
        (Igp, 0.833333),
        (Bwp, 0.547491),
        (Dbcv, 0.440693),
        (Stdi, 1.125919),
        (StdiUnsquared, 1.009615),
    ];
    for (index, value) in expected {
        assert_close(score(&data, &[0, 0, 0, 1, 1, 1], index), value, 5e-7);
    }
}

#[test]
fn stdi_of_the_nine_blobs() {
    let data = matrix(&fixture_json::<Vec<Vec<f64>>>("nine_blobs.json"));
    let labels: Vec<i32> = (0..900).map(|row| row / 100).collect();
    assert_close(score(&data, &labels, Stdi), 196.028309, 5e-9);
}

#[test]
fn agrees_with_scikit_learn() {
    for case in oracle().internal {
        for (name, expected) in case.scores {
            let found = score(&matrix(&case.points), &case.labels, name.parse().unwrap());
            assert_close(found, expected, 1e-9);
        }
    }
}

#[test]
fn dbcv_agrees_with_the_hdbscan_package() {
    #[derive(serde::Deserialize)]
    struct Answers {
        sets: std::collections::BTreeMap<String, Vec<Vec<f64>>>,
        dbcv: Vec<Case>,
    }
    #[derive(serde::Deserialize)]
    struct Case {
        data: String,
        labels: Vec<i32>,
        score: f64,
    }
    let Answers { sets, dbcv } = fixture_json("density.json");
    for case in dbcv {
        assert_close(score(&matrix(&sets[&case.data]), &case.labels, Dbcv), case.score, 1e-9);
    }
}

#[test]
fn dbcv_takes_any_source_with_a_dimension_and_any_unit() {
    let (data, labels) = (Matrix::blobs(60, 300, 3, 0), cycle(60, 3));
    let expected = score(&data, &labels, Dbcv);
    assert!(expected > 0.5);
    assert_close(score(&data.map(|x| x * 1e-60), &labels, Dbcv), expected, 1e-12);
    let points = data.points();
    let source = FromFn::new(60, |i, j| {
        clust_testkit::plain_squared_distance(points.row(i), points.row(j)).sqrt()
    });
    assert!(
        Scorer::new(&source).score(Dbcv, &labels).unwrap_err().to_string().contains("dimension")
    );
    assert_eq!(Scorer::new(&source).dimension(300).score(Dbcv, &labels), Ok(expected));
}

#[test]
fn agrees_with_r() {
    #[derive(serde::Deserialize)]
    struct Answers {
        dunn: f64,
        centres: Vec<f64>,
        memberships: Vec<f64>,
        xie_beni: f64,
    }
    let (iris, answers) = (Matrix::iris(), fixture_json::<Answers>("indices_r.json"));
    let species: Vec<i32> = (0..150).map(|row| row / 50).collect();
    assert_close(score(&iris, &species, Dunn), answers.dunn, 1e-12);
    let centres = Points::new(&answers.centres, 4).unwrap();
    let found = fuzzy_xie_beni(iris.points(), centres, &answers.memberships).unwrap();
    assert_close(found, answers.xie_beni, 1e-9);
    assert_close(found, 0.136908, 1e-6);
    assert!(fuzzy_xie_beni(iris.points(), centres, &[f64::NAN; 450]).is_err());
}

#[test]
fn a_shared_pass_equals_the_definitions() {
    // The last has too many clusters for one window of sums.
    for (data, k) in [
        (Matrix::grid(9, 2, 3, 0), 4),
        (Matrix::grid(530, 3, 7, 1), 3),
        (Matrix::blobs(257, 19, 5, 2), 5),
        (Matrix::blobs(1_100, 2, 500, 3), 500),
    ] {
        let n_rows = data.rows().len();
        let clusterings = [cycle(n_rows as i32, k), random_labels(n_rows, 3, 7)];
        let table =
            Scorer::new(data.points()).scores(Internal::ALL, &[&clusterings[0], &clusterings[1]]);
        for (labels, scores) in clusterings.iter().zip(table.unwrap()) {
            for (&index, found) in Internal::ALL.iter().zip(scores) {
                let expected = naive::internal(index, &data, labels);
                assert_close(found.unwrap(), expected, 1e-10);
                assert_close(score(&data, labels, index), expected, 1e-10);
            }
            let found = Scorer::new(data.points()).silhouettes(labels).unwrap();
            let expected = naive::by_row(&data, labels, 1, naive::silhouette);
            assert_eq!(found.len(), n_rows);
            found.iter().zip(expected).for_each(|(x, y)| assert_close(x.unwrap(), y, 1e-12));
        }
    }
}

#[test]
fn distances_are_computed_once_for_all_indices_and_clusterings() {
    let calls = AtomicUsize::new(0);
    let source = FromFn::new(1_000, |i, j| {
        calls.fetch_add(1, Ordering::Relaxed);
        (j - i) as f64
    });
    let clusterings = [2, 3, 4].map(|k| cycle(1_000, k));
    let clusterings = clusterings.each_ref().map(Vec::as_slice);
    Scorer::new(&source).scores(&[Silhouette, Dunn, Bwp], &clusterings).unwrap();
    assert!(calls.into_inner() < 650_000);
}

#[test]
fn bits_do_not_depend_on_threads_level_float_type_or_offset() {
    let (data, labels) = (Matrix::grid(1_500, 50, 9, 0), random_labels(1_500, 4, 1));
    let all = |scorer: Scorer| scorer.scores(Internal::ALL, &[&labels]).unwrap();
    let expected = on_threads(1, || all(Scorer::new(data.points())));
    assert_eq!(on_threads(3, || all(Scorer::new(data.points()))), expected);
    assert_eq!(all(Scorer::new(Points::new(&data.to_f32(), 50).unwrap())), expected);
    assert_eq!(all(Scorer::new(data.map(|x| x + 1.7e12).points())), expected);
    for level in Level::available() {
        assert_eq!(
            all(Scorer::new(data.points()).control(&Control::new().at_level(level))),
            expected
        );
    }
}

#[test]
fn noise_is_left_out_unless_asked() {
    let (data, labels) = (column(&[-50.0, 0.0, 1.0, 10.0, 11.0, 60.0]), [-1, 0, 0, 1, 1, -1]);
    let with = |noise| Scorer::new(data.points()).noise(noise).score(Silhouette, &labels).unwrap();
    assert_close(silhouette(data.points(), &labels).unwrap(), 0.8997, 1e-4);
    assert_close(with(Noise::Cluster), 0.4180, 1e-4);
    assert_close(with(Noise::Singletons), 0.8997 * 4.0 / 6.0, 1e-4);
    assert_eq!(noise_share(&labels), 1.0 / 3.0);
    for &index in Internal::ALL {
        let alone = score(&column(&data.values[1..5]), &labels[1..5], index);
        let share = if index == Dbcv { 4.0 / 6.0 } else { 1.0 };
        assert_close(score(&data, &labels, index), share * alone, 1e-15);
    }
    let rows = Scorer::new(data.points()).silhouettes(&labels).unwrap();
    assert_eq!(rows[..2], [None, Some(9.5 / 10.5)]);
}

#[test]
fn an_index_without_a_value_says_why() {
    let data = column(&[0.0, 1.0, 5.0]);
    let reason = |labels: &[i32]| silhouette(data.points(), labels).unwrap_err().to_string();
    assert!(reason(&[4, 4, 4]).contains("one cluster"));
    assert!(reason(&[0, 1, 2]).contains("every cluster has one row"));
    assert!(reason(&[-1, -1, -1]).contains("every row is noise"));
    assert_eq!(reason(&[0, 1]), "expected 3 labels, one for each row, but found 2");
    let table =
        Scorer::new(data.points()).scores(&[Sse, Dunn], &[&[0, 0, 0], &[-1; 3], &[0, 0, 1]]);
    assert_eq!(table.unwrap(), [[Some(14.0), None], [None, None], [Some(0.5), Some(4.0)]]);
    let manhattan = PointDistances::new(data.points(), Metric::Manhattan).unwrap();
    let error = Scorer::new(&manhattan).score(DaviesBouldin, &[0, 0, 1]).unwrap_err();
    assert!(error.to_string().contains("Euclidean"));
}

#[test]
fn coinciding_rows_give_the_documented_values() {
    let all = |values: &[f64]| {
        let indices = [Silhouette, DaviesBouldin, CalinskiHarabasz, Dunn, XieBeni, Stdi];
        indices.map(|index| score(&column(values), &[0, 0, 0, 1, 1, 1], index))
    };
    assert_eq!(all(&[0.1; 6]), [0.0, f64::INFINITY, 1.0, 0.0, 0.0, 0.0]);
    assert_eq!(
        all(&[0.1, 0.1, 0.1, 0.7, 0.7, 0.7]),
        [1.0, 0.0, 1.0, f64::INFINITY, 0.0, f64::INFINITY]
    );
}

#[test]
fn sse_counts_weights() {
    let data = column(&[1e30, 0.0, 3.0, 9.0]);
    let points = data.points().weighted(&[0.0, 2.0, 1.0, 0.0]).unwrap();
    assert_eq!(sse(points, &[0, 0, 0, 1]), Ok(6.0));
}

#[test]
fn a_sample_is_close_and_misses_no_small_cluster() {
    let (data, labels) = (Matrix::blobs(3_000, 2, 6, 0), cycle(3_000, 6));
    let sampled = |labels: &[i32], size, seed| {
        Scorer::new(data.points()).sample(size, seed).score(Silhouette, labels)
    };
    let exact = score(&data, &labels, Silhouette);
    assert_eq!(sampled(&labels, 3_000, 0), Ok(exact));
    assert_close(sampled(&labels, 600, 0).unwrap(), exact, 0.03);
    assert_ne!(sampled(&labels, 600, 0), sampled(&labels, 600, 1));
    let lopsided: Vec<i32> = (0..3_000).map(|row| i32::from(row == 17)).collect();
    assert_close(sampled(&lopsided, 300, 0).unwrap(), score(&data, &lopsided, Silhouette), 0.05);
    assert!(sampled(&labels, 0, 0).is_err());
}

#[test]
fn cancellation_ends_every_index() {
    let (data, control) = (Matrix::iris(), Control::new());
    control.cancel();
    for &index in Internal::ALL {
        let result = Scorer::new(data.points()).control(&control).score(index, &cycle(150, 3));
        assert_eq!(result, Err(Error::Cancelled));
    }
}
