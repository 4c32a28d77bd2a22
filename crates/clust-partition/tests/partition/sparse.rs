//! Sparse rows give the results of the same rows written out.

use clust_core::distance::{Dissimilarity, Metric, PointDistances};
use clust_core::simd::Level;
use clust_core::sparse::{SparseDistances, SparseRows};
use clust_core::{Control, Error, Points, Random, Warning};
use clust_partition::KMeansMetric::{Cosine, Euclidean};
use clust_partition::{Init, KMeans, KMedoids, KMedoidsModel, MiniBatch};
use clust_testkit::{Matrix, assert_close, fixture_json, nearest_centre, on_threads, seeded};
use proptest::prelude::*;
use serde::Deserialize;

/// Row i has four terms, mostly of topic i mod `n_topics`, which has 200 of them.
fn texts(n_rows: usize, n_topics: usize, n_columns: usize) -> SparseRows {
    let mut random = Random::new(0);
    let mut term = |at: usize| match random.below(4) {
        0 => random.below(200 * n_topics) as u32,
        _ => (at / 4 % n_topics * 200 + random.below(200).min(random.below(200))) as u32,
    };
    let (offsets, columns) =
        ((0..=n_rows).map(|row| 4 * row).collect(), (0..4 * n_rows).map(&mut term).collect());
    SparseRows::new(offsets, columns, vec![1.0; 4 * n_rows], n_columns).unwrap()
}

#[test]
fn rows_are_tidied_and_checked() {
    let new = |offsets: &[usize], columns: &[u32], values: &[f64]| {
        SparseRows::new(offsets.to_vec(), columns.to_vec(), values.to_vec(), 3)
    };
    let rows = new(&[0, 0, 4], &[2, 0, 2, 1], &[1.0, 5.0, 2.0, 0.0]).unwrap();
    assert_eq!((rows.row(1), rows.gather([0])), ((&[0, 2][..], &[5.0, 3.0][..]), vec![0.0; 3]));
    assert!(matches!(
        new(&[0, 0, 1], &[2], &[f64::NAN]),
        Err(Error::NotFinite { row: 1, column: 2, .. })
    ));
    assert!(matches!(new(&[0, 1], &[3], &[1.0]), Err(Error::Row { row: 0, .. })));
    for offsets in [&[0][..], &[0, 2], &[1, 1], &[0, 2, 1]] {
        assert!(new(offsets, &[0], &[1.0]).is_err(), "{offsets:?}");
    }
}

#[derive(Deserialize)]
struct Oracle {
    offsets: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
    start: Vec<f64>,
    labels: Vec<i32>,
    sse: f64,
}

#[test]
fn lloyd_agrees_with_scikit_learn() {
    let Oracle { offsets, columns, values, start, labels, sse } = fixture_json("sparse.json");
    let rows = SparseRows::new(offsets, columns, values, 40).unwrap();
    let model = KMeans::new(11).init(Init::Centres(start)).tol(0.0).fit(&rows).unwrap();
    assert_eq!(model.labels(), labels);
    assert_close(model.sse(), sse, 1e-12);
}

/// Mostly zeros, with repeated rows and a column of only zeros.
fn thinned(n_rows: usize, offset: f64, seed: u64) -> Matrix {
    let mut data = Matrix::blobs(n_rows, 9, 4, seed).map(|x| if x > 12.0 { x - 16.0 } else { 0.0 });
    data.values.chunks_mut(9).for_each(|row| (row[3], row[4]) = (0.0, row[4] + offset));
    data.values.extend_from_within(..9 * (n_rows / 4));
    data
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn distances_agree_with_dense_ones(n in 1..60_usize, offset in prop::sample::select(&[0.5, 1e9]), seed: u64) {
        for data in [thinned(n, offset, seed), Matrix::grid(n, 9, 3, seed)] {
            let (rows, n) = (SparseRows::from_points(data.points()), data.rows().len());
            for name in ["euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski:3", "cosine", "hamming", "jaccard"] {
                let metric: Metric = name.parse().unwrap();
                let (sparse, dense) = (SparseDistances::new(&rows, metric), PointDistances::new(data.points(), metric));
                prop_assert_eq!(sparse.is_ok(), dense.is_ok());
                let (Ok(sparse), Ok(dense)) = (sparse, dense) else { continue };
                let (all, first): (Vec<usize>, _) = ((0..n).collect(), n / 3);
                let [found, expected] = [&sparse as &dyn Dissimilarity, &dense].map(|source| {
                    let mut block = vec![-1.0; n * (n - first)];
                    source.fill(&all, first..n, &mut block).map(|()| block).unwrap()
                });
                found.iter().zip(expected).for_each(|(&a, b)| assert_close(a, b, 1e-13));
                prop_assert_eq!((sparse.get(0, 0), sparse.get(0, n - 1)), (Ok(0.0), sparse.select(&[n - 1, 0]).get(0, 1)));
            }
        }
    }

    #[test]
    fn lloyd_agrees_with_dense_lloyd(k in 1..40_usize, offset in prop::sample::select(&[0.0, 1e7]), seed: u64) {
        let data = thinned(160, offset, seed);
        let weights: Vec<f64> = (0..200).map(|row| f64::from(row % 4)).collect();
        let dense = data.points().weighted(&weights).unwrap();
        let (rows, mut random) = (SparseRows::from_points(dense), Random::new(seed));
        let start: Vec<f64> = data.values[..9 * k].iter().map(|x| x + 0.1 * random.uniform()).collect();
        for metric in if offset == 0.0 { &[Euclidean, Cosine][..] } else { &[Euclidean] } {
            // Later rounds meet rows that are as near to two centres as rounding can tell.
            let method = KMeans::new(k).init(Init::Centres(start.clone())).metric(*metric).max_iter(2);
            let (found, expected) = (method.fit(&rows).unwrap(), method.fit(dense).unwrap());
            assert_close(found.sse(), expected.sse(), 1e-6);
            let distances = expected.transform(&rows).unwrap();
            distances.iter().zip(expected.transform(dense).unwrap()).for_each(|(&a, b)| assert_close(a, b, 1e-9));
        }
    }

    #[test]
    fn ties_go_to_the_lowest_centre(k in 1..20_usize, seed: u64) {
        let (data, centres) = (Matrix::grid(100, 5, 2, seed), Matrix::grid(k, 5, 3, !seed));
        let model = clust_partition::KMeansModel::from_centres(centres.values.clone(), 5, Euclidean).unwrap();
        let expected: Vec<i32> = data.rows().map(|row| nearest_centre(row, &centres.values).0 as i32).collect();
        prop_assert_eq!(model.predict(&SparseRows::from_points(data.points())).unwrap(), expected);
    }
}

#[test]
fn threads_and_instructions_do_not_change_a_fit() {
    // Written out, these rows would take 50 GB.
    let rows = texts(6000, 5, 1 << 20);
    for metric in [Euclidean, Cosine] {
        let method = KMeans::new(5).metric(metric);
        let model = on_threads(1, || method.fit(&rows).unwrap());
        assert_eq!(model.predict(&rows).unwrap(), model.labels());
        for level in Level::available() {
            assert!(
                on_threads(3, || method.fit_with(&rows, &Control::new().at_level(level)).unwrap())
                    == model
            );
        }
    }
}

#[test]
fn the_default_finds_every_topic_of_texts() {
    // Each text has 8 of its topic's 20 terms, and 4 of any.
    let (mut random, n_topics) = (Random::new(0), 25);
    let mut term = |at: usize| match at % 12 {
        0..4 => random.below(20 * n_topics) as u32,
        _ => (at / 12 % n_topics * 20 + random.below(20)) as u32,
    };
    let (offsets, columns) =
        ((0..=7000).map(|row| 12 * row).collect(), (0..84_000).map(&mut term).collect());
    let rows = SparseRows::new(offsets, columns, vec![1.0; 84_000], 20 * n_topics).unwrap();
    for metric in [Euclidean, Cosine] {
        let model = KMeans::new(n_topics).metric(metric).fit(&rows).unwrap();
        let mut first = model.labels()[..n_topics].to_vec();
        assert!(model.labels().chunks(n_topics).all(|labels| labels == first), "{metric:?}");
        first.sort_unstable();
        assert!(first.into_iter().eq(0..n_topics as i32));
    }
}

#[test]
fn awkward_rows_give_warnings_or_errors() {
    let sparse = |values: &[f64]| SparseRows::from_points(Points::new(values, 2).unwrap());
    let model = KMeans::new(3).fit(&sparse(&[0.1, 0.0, 0.0, 0.7].repeat(51))).unwrap();
    assert_eq!(
        (model.sse(), model.warnings()),
        (0.0, &[Warning::FewerClusters { k: 3, found: 2 }][..])
    );
    let model =
        KMeans::new(2).metric(Cosine).fit(&sparse(&[1.0, 0.0, 0.0, 0.0, 0.0, 5.0])).unwrap();
    assert_eq!((model.labels()[1], model.warnings()), (-1, &[Warning::ZeroRows { count: 1 }][..]));
    let zeros = sparse(&[0.0; 8]);
    assert_eq!(KMeans::new(2).fit(&zeros).unwrap().centres(), [0.0; 4]);
    assert_eq!(MiniBatch::new(2).fit(&zeros).unwrap().centres(), [0.0; 4]);
    assert!(KMeans::new(2).metric(Cosine).fit(&zeros).is_err());
    let unreached = KMeans::new(2).metric(Cosine).init(Init::Centres(vec![1.0, 0.0, 0.0, 1.0]));
    assert_eq!(
        unreached.fit(&sparse(&[1.0, 0.0, 2.0, 0.0])).unwrap().centres(),
        [1.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn a_method_of_dissimilarities_keeps_sparse_rows_and_labels_either_kind() {
    let data = thinned(100, 1.0, 0);
    let rows = SparseRows::from_points(data.points());
    let dense =
        KMedoids::new(4).fit(&PointDistances::new(data.points(), Metric::Cosine).unwrap()).unwrap();
    let sparse =
        KMedoids::new(4).fit(&SparseDistances::new(&rows, Metric::Cosine).unwrap()).unwrap();
    assert_close(sparse.cost(), dense.cost(), 1e-12);
    let loaded: KMedoidsModel =
        serde_json::from_str(&serde_json::to_string(&sparse).unwrap()).unwrap();
    assert_eq!(loaded.predict(&rows).unwrap(), sparse.labels());
    assert_eq!(loaded.predict(data.points()).unwrap(), sparse.labels());
    assert_eq!(dense.predict(&rows).unwrap(), dense.labels());
}
