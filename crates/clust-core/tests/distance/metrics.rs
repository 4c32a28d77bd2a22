use clust_core::distance::{Dissimilarity, Metric, PointDistances, Precomputed};
use clust_core::simd::Level;
use clust_core::{Error, Points};
use clust_testkit::{Matrix, assert_close, fixture_json};

use crate::{METRICS, full_matrix};

fn definition(metric: Metric, x: &[f64], y: &[f64]) -> f64 {
    let pairs = || x.iter().zip(y);
    let gaps = || pairs().map(|(x, y)| (x - y).abs());
    let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
    let centred = |x: &[f64]| -> Vec<f64> {
        x.iter().map(|value| value - x.iter().sum::<f64>() / x.len() as f64).collect()
    };
    match metric {
        Metric::Euclidean => gaps().map(|gap| gap * gap).sum::<f64>().sqrt(),
        Metric::SquaredEuclidean => gaps().map(|gap| gap * gap).sum(),
        Metric::Manhattan => gaps().sum(),
        Metric::Chebyshev | Metric::Minkowski(f64::INFINITY) => gaps().fold(0.0, f64::max),
        Metric::Minkowski(q) => gaps().map(|gap| gap.powf(q)).sum::<f64>().powf(1.0 / q),
        Metric::Cosine => 1.0 - dot(x, y) / (dot(x, x) * dot(y, y)).sqrt(),
        Metric::Correlation => definition(Metric::Cosine, &centred(x), &centred(y)),
        Metric::Hamming => gaps().filter(|&gap| gap > 0.0).count() as f64 / x.len() as f64,
        Metric::Jaccard => {
            let either = pairs().filter(|&(&x, &y)| x != 0.0 || y != 0.0).count();
            let one = pairs().filter(|&(&x, &y)| (x != 0.0) != (y != 0.0)).count();
            one as f64 / either.max(1) as f64
        }
        _ => {
            let half = |column: usize| ((x[column] - y[column]) / 2.0).sin().powi(2);
            2.0 * (half(0) + x[0].cos() * y[0].cos() * half(1)).sqrt().asin()
        }
    }
}

fn assert_defined(data: &Matrix, metric: Metric, tolerance: f64) {
    let source = || PointDistances::new(data.points(), metric).unwrap();
    let matrix = full_matrix(&source());
    let pairs = data.rows().flat_map(|x| data.rows().map(move |y| (x, y)));
    for (&found, (x, y)) in matrix.iter().zip(pairs) {
        assert_close(found, definition(metric, x, y), if x == y { 1e-15 } else { tolerance });
        assert!(x != y || found == 0.0);
    }
    for level in Level::available() {
        assert_eq!(full_matrix(&source().at_level(level)), matrix, "{metric} at {level:?}");
    }
}

#[test]
fn every_metric_equals_its_definition_at_every_level() {
    for metric in METRICS {
        assert_defined(&Matrix::grid(71, 11, 4, 1), metric, 1e-13);
        assert_defined(&Matrix::blobs(34, 3, 2, 2), metric, 1e-13);
    }
    assert_defined(&Matrix::grid(70, 2, 300, 3).map(|x| x / 100.0 - 1.5), Metric::Haversine, 1e-12);
    assert_defined(&Matrix::grid(40, 2, 2, 3), Metric::Jaccard, 0.0);
}

#[test]
fn euclidean_has_the_bits_of_plain_differences_under_a_large_offset() {
    assert_defined(&Matrix::blobs(50, 19, 3, 0).map(|x| x + 1.7e9), Metric::Euclidean, 0.0);
}

#[test]
fn extreme_units_neither_overflow_nor_vanish() {
    for unit in [1e99, 1e-200] {
        let values = [3.0 * unit, 0.0, 0.0, 4.0 * unit];
        let source =
            |metric| PointDistances::new(Points::new(&values, 2).unwrap(), metric).unwrap();
        assert_close(source(Metric::Cosine).get(0, 1).unwrap(), 1.0, 1e-15);
        let found = source(Metric::Minkowski(4.0)).get(0, 1).unwrap();
        assert_close(found / unit, 337.0_f64.powf(0.25), 1e-14);
    }
}

#[test]
fn a_row_without_distances_is_named() {
    let points = Points::new(&[1.0, 0.5, 0.1, 0.1, 0.0, 0.0, 48.8, 2.3], 2).unwrap();
    for (metric, faulty) in [(Metric::Correlation, 1), (Metric::Cosine, 2), (Metric::Haversine, 3)]
    {
        let error = PointDistances::new(points, metric).err();
        assert!(matches!(error, Some(Error::Row { row, .. }) if row == faulty), "{metric}");
    }
    assert!(PointDistances::new(points, Metric::Minkowski(0.5)).is_err());
    assert!(PointDistances::new(Matrix::iris().points(), Metric::Haversine).is_err());
}

#[test]
fn names_round_trip() {
    for metric in METRICS.into_iter().chain([Metric::Haversine]) {
        let json = serde_json::to_string(&metric).unwrap();
        assert_eq!(serde_json::from_str::<Metric>(&json).unwrap(), metric);
    }
    assert_eq!("CityBlock".parse(), Ok(Metric::Manhattan));
    assert!("minkowski:nan".parse::<Metric>().is_err());
    assert!("taxi".parse::<Metric>().unwrap_err().to_string().contains("manhattan"));
}

#[test]
fn agrees_with_scipy() {
    #[derive(serde::Deserialize)]
    struct Case {
        points: Vec<Vec<f64>>,
        condensed: Vec<f64>,
    }
    let cases: std::collections::BTreeMap<String, Case> = fixture_json("distances.json");
    assert_eq!(cases.len(), 10);
    for (name, case) in cases {
        let data = Matrix { values: case.points.concat(), n_columns: case.points[0].len() };
        let found =
            full_matrix(&PointDistances::new(data.points(), name.parse().unwrap()).unwrap());
        let expected = full_matrix(&Precomputed::condensed(&case.condensed).unwrap());
        found.into_iter().zip(expected).for_each(|(x, y)| assert_close(x, y, 1e-13));
    }
}
