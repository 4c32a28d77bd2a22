use std::collections::HashMap;

use clust_core::distance::{Dissimilarity, FromFn, Metric, PointDistances, Precomputed};
use clust_core::table::Table;
use clust_core::{Error, Points, Random, Warning};
use clust_partition::MedoidAlgorithm::{FasterPam, Pam, ParkJun, Sd};
use clust_partition::{KMedoids, KMedoidsModel, MedoidInit};
use clust_testkit::{Matrix, assert_close, fixture_json, seeded};
use proptest::prelude::*;
use serde::Deserialize;

fn sorted(model: &KMedoidsModel) -> Vec<usize> {
    let mut medoids = model.medoids().to_vec();
    medoids.sort_unstable();
    medoids
}

#[test]
fn iris_gives_the_known_costs() {
    let iris = Matrix::iris();
    for (algorithm, start, cost) in [
        (FasterPam, None, 98.131155),
        (Pam, None, 98.131155),
        (ParkJun, Some(vec![78, 61, 96]), 98.868573),
        (Sd, Some(vec![79, 60, 106]), 123.654545),
    ] {
        let method = KMedoids::new(3).algorithm(algorithm);
        let model = method.fit(iris.points()).unwrap();
        assert_close(model.cost(), cost, 1e-8);
        if let Some(rows) = start {
            assert_eq!(method.init(MedoidInit::Rows(rows)).fit(iris.points()).unwrap(), model);
        }
    }
}

#[derive(Deserialize)]
struct Oracle {
    values: Vec<f64>,
    start: Vec<usize>,
    answers: HashMap<String, (Vec<usize>, f64)>,
}

#[test]
fn agrees_with_the_kmedoids_package() {
    let Oracle { values, start, answers } = fixture_json("medoids.json");
    let given = KMedoids::new(start.len()).init(MedoidInit::Rows(start));
    for (name, method) in [
        ("build", given.clone().algorithm(Pam).init(MedoidInit::Auto)),
        ("pam", given.clone().algorithm(Pam)),
        ("fasterpam", given.clone()),
        ("alternating", given.algorithm(ParkJun)),
    ] {
        let model = method.fit(Points::new(&values, 3).unwrap()).unwrap();
        assert_eq!(sorted(&model), answers[name].0, "{name}");
        assert_close(model.cost(), answers[name].1, 1e-12);
    }
}

/// The definitions, with every cost added up afresh.
struct Naive {
    matrix: Vec<Vec<f64>>,
    weights: Vec<f64>,
}

impl Naive {
    fn cost(&self, medoids: &[usize]) -> f64 {
        let nearest = |row: &Vec<f64>| medoids.iter().map(|&at| row[at]).fold(f64::MAX, f64::min);
        self.matrix.iter().zip(&self.weights).map(|(row, weight)| weight * nearest(row)).sum()
    }

    fn best(&self, choices: impl Iterator<Item = Vec<usize>>) -> Option<Vec<usize>> {
        choices
            .map(|choice| (self.cost(&choice), choice))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|best| best.1)
    }

    fn swaps(medoids: &[usize], row: usize) -> impl Iterator<Item = Vec<usize>> {
        let n_places = if medoids.contains(&row) { 0 } else { medoids.len() };
        (0..n_places).map(move |at| [&medoids[..at], &[row], &medoids[at + 1..]].concat())
    }

    fn build(&self, k: usize) -> Vec<usize> {
        (0..k).fold(Vec::new(), |medoids, _| {
            let others = (0..self.matrix.len()).filter(|row| !medoids.contains(row));
            self.best(others.map(|row| [&medoids[..], &[row]].concat())).unwrap()
        })
    }

    fn improve(&self, mut medoids: Vec<usize>, is_eager: bool) -> Vec<usize> {
        let rows: Vec<usize> = (0..self.matrix.len()).collect();
        loop {
            let before = medoids.clone();
            for rows in rows.chunks(if is_eager { 1 } else { rows.len() }) {
                let best = self.best(rows.iter().flat_map(|&row| Self::swaps(&medoids, row)));
                medoids =
                    best.filter(|best| self.cost(best) < self.cost(&medoids)).unwrap_or(medoids);
            }
            if medoids == before {
                return medoids;
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    // Manhattan distances on a grid have ties and duplicates, and no rounding.
    #[test]
    fn agrees_with_naive(n in 1..150_usize, k in 1..6_usize, side in 2..12_usize, seed: u64) {
        let (data, k, mut random) = (Matrix::grid(n, 2, side, seed), k.min(n), Random::new(seed));
        let weights: Vec<f64> = (0..n).map(|_| 1.0 + random.below(3) as f64).collect();
        let source = PointDistances::new(data.points().weighted(&weights).unwrap(), Metric::Manhattan).unwrap();
        let row = |a: &[f64]| data.rows().map(|b| (a[0] - b[0]).abs() + (a[1] - b[1]).abs()).collect();
        let naive = Naive { matrix: data.rows().map(row).collect(), weights: weights.clone() };
        let start = random.distinct(k, n);
        for (init, start) in [(MedoidInit::Build, naive.build(k)), (MedoidInit::Rows(start.clone()), start)] {
            for algorithm in [Pam, FasterPam] {
                let model = KMedoids::new(k).algorithm(algorithm).init(init.clone()).fit(&source).unwrap();
                prop_assert_eq!(model.medoids(), naive.improve(start.clone(), algorithm == FasterPam));
                prop_assert_eq!(model.cost(), naive.cost(model.medoids()));
            }
        }
    }
}

#[test]
fn every_source_gives_the_same_medoids() {
    let data = Matrix::blobs(600, 2, 5, 0);
    let source = PointDistances::new(data.points(), Metric::Euclidean).unwrap();
    let mut matrix = vec![0.0; 600 * 600];
    source.fill(&(0..600).collect::<Vec<_>>(), 0..600, &mut matrix).unwrap();
    let (stored, closure) =
        (Precomputed::square(&matrix, 600).unwrap(), FromFn::new(600, |a, b| matrix[a * 600 + b]));
    for algorithm in [FasterPam, ParkJun, Sd] {
        let method = KMedoids::new(5).algorithm(algorithm);
        let expected = method.fit(&source).unwrap();
        for other in [&stored as &dyn Dissimilarity, &closure] {
            let model = method.fit(other).unwrap();
            assert_eq!((model.medoids(), model.cost()), (expected.medoids(), expected.cost()));
            let new = Precomputed::between(&matrix[..1200], 600).unwrap();
            assert_eq!(model.predict(&new).unwrap(), expected.labels()[..2]);
        }
    }
}

#[test]
fn samples_find_the_blobs_of_many_rows() {
    let data = Matrix::blobs(200_000, 4, 4, 3);
    let model = KMedoids::new(4).sample(200).fit(data.points()).unwrap();
    assert!(model.labels().chunks(4).all(|labels| labels == &model.labels()[..4]));
    let distances = model.transform(data.points()).unwrap();
    let nearest = distances.chunks(4).map(|row| row.iter().copied().fold(f64::MAX, f64::min));
    assert_close(model.cost(), nearest.sum(), 1e-9);
}

#[test]
fn a_row_of_no_weight_is_no_medoid() {
    let points = Points::new(&[0.0, 1.0, 2.0, 90.0], 1).unwrap().weighted(&[1.0, 0.0, 2.0, 0.0]);
    let model = KMedoids::new(2).fit(points.unwrap()).unwrap();
    assert_eq!((sorted(&model), model.cost()), (vec![0, 2], 0.0));
}

#[test]
fn too_few_distinct_rows_give_a_warning_and_no_empty_cluster() {
    let values = [2.0, 7.0].repeat(50);
    for algorithm in [FasterPam, Pam, ParkJun, Sd] {
        let model =
            KMedoids::new(3).algorithm(algorithm).fit(Points::new(&values, 1).unwrap()).unwrap();
        assert!(matches!(model.warnings(), [Warning::FewerClusters { k: 3, .. }]), "{algorithm:?}");
        assert!(model.medoids().iter().map(|&row| model.labels()[row]).eq(0..3));
    }
}

#[test]
fn rows_that_share_no_column_are_named_even_in_a_sample() {
    let cells =
        |gap: usize| (0..700).map(move |row| if row == gap { f64::NAN } else { row as f64 });
    let table = Table::builder().numbers("a", cells(650)).numbers("b", cells(690)).build().unwrap();
    for seed in 0..4 {
        let error = KMedoids::new(2).seed(seed).fit(&table).unwrap_err();
        assert!(
            matches!(
                error,
                Error::Pair { row: 650, other: 690, .. } | Error::Pair { row: 690, other: 650, .. }
            ),
            "{error}"
        );
    }
}

#[test]
fn faulty_settings_are_refused() {
    let rows = |rows: &[usize]| KMedoids::new(2).init(MedoidInit::Rows(rows.to_vec()));
    for method in [
        KMedoids::new(0),
        KMedoids::new(151),
        rows(&[1, 1]),
        rows(&[1, 150]),
        rows(&[1]),
        KMedoids::new(3).sample(2),
    ] {
        assert!(method.fit(Matrix::iris().points()).is_err(), "{method:?}");
    }
}
