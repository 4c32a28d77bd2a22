use clust_core::distance::{Dissimilarity, Metric, PointDistances, Precomputed};
use clust_core::neighbours::{self, Neighbour, PointIndex};
use clust_core::simd::Level;
use clust_core::{Control, Error, Points};
use clust_testkit::{Matrix, on_threads, seeded};
use proptest::prelude::*;

use crate::{METRICS, full_matrix};

type Lists = Vec<Vec<Neighbour>>;

fn by_target(found: &[Neighbour]) -> Vec<Neighbour> {
    let mut found = found.to_vec();
    found.sort_by_key(|found| found.target);
    found
}

fn nearest(source: &dyn Dissimilarity, k: usize, control: &Control) -> Lists {
    let lists = neighbours::nearest(source, k, control).unwrap();
    let list = |row| {
        let pairs = lists.targets(row).iter().zip(lists.distances(row));
        pairs.map(|(&target, &distance)| Neighbour { target: target as usize, distance }).collect()
    };
    (0..lists.n_rows()).map(list).collect()
}

/// Checks every way of searching against a sort of all distances.
fn assert_exact(rows: Option<&Matrix>, targets: &Matrix, metric: Metric, k: usize) {
    let source = |metric| match rows {
        Some(rows) => PointDistances::between(rows.points(), targets.points(), metric).unwrap(),
        None => PointDistances::new(targets.points(), metric).unwrap(),
    };
    let n_targets = targets.rows().len();
    let distances = full_matrix(&source(metric));
    let is_squared = metric == Metric::Euclidean;
    let keys = full_matrix(&source(if is_squared { Metric::SquaredEuclidean } else { metric }));
    let select = |choose: &dyn Fn(&[f64], &mut Vec<usize>)| -> Lists {
        let list = |(keys, distances): (&[f64], &[f64])| {
            let mut chosen = (0..n_targets).collect();
            choose(keys, &mut chosen);
            chosen
                .into_iter()
                .map(|target| Neighbour { target, distance: distances[target] })
                .collect()
        };
        keys.chunks(n_targets).zip(distances.chunks(n_targets)).map(list).collect()
    };
    let expected = select(&|keys, chosen| {
        chosen.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        chosen.truncate(k);
    });
    // Some pair lies exactly at this radius.
    let radius = expected[0][k - 1].distance;
    let limit = if is_squared { radius * radius } else { radius };
    let inside = select(&|keys, chosen| chosen.retain(|&target| keys[target] <= limit));

    for level in Level::available() {
        let control = Control::new().at_level(level);
        assert!(nearest(&source(metric), k, &control) == expected, "{metric} at {level:?}");
        let found = neighbours::within(&source(metric), radius, &control, |row, found| {
            (row, by_target(found))
        });
        assert!(
            found.unwrap().into_iter().eq(inside.iter().cloned().enumerate()),
            "{metric} at {level:?}"
        );
    }
    let index = PointIndex::new(targets.points(), metric).unwrap();
    for (row, point) in rows.unwrap_or(targets).rows().enumerate().step_by(7) {
        assert_eq!(index.nearest(point, k).unwrap(), expected[row], "{metric}");
        assert_eq!(by_target(&index.within(point, radius).unwrap()), inside[row], "{metric}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn euclidean_search_is_exact(
        n_targets in 1..500_usize,
        n_rows in proptest::option::of(1..200_usize),
        n_columns in prop_oneof![1..5_usize, 5..40_usize],
        side in prop_oneof![Just(2), Just(5), Just(1_000_000)],
        k in prop_oneof![1..12_usize, 60..90_usize],
        offset in prop_oneof![Just(0.0), Just(1.7e9)],
        seed: u32,
    ) {
        let grid = |n_rows, seed| Matrix::grid(n_rows, n_columns, side, seed).map(|x| x / 10.0 + offset);
        let rows = n_rows.map(|n_rows| grid(n_rows, 0));
        assert_exact(rows.as_ref(), &grid(n_targets, seed.into()), Metric::Euclidean, k.min(n_targets));
    }
}

#[test]
fn every_metric_is_exact() {
    for metric in METRICS {
        assert_exact(None, &Matrix::blobs(210, 3, 4, 1), metric, 4);
        assert_exact(Some(&Matrix::grid(70, 17, 3, 2)), &Matrix::grid(150, 17, 3, 3), metric, 5);
    }
    assert_exact(None, &Matrix::blobs(400, 2, 5, 0).map(|x| x / 10.0 - 1.0), Metric::Haversine, 6);
}

#[test]
fn the_filter_misses_nothing_among_far_apart_clusters() {
    let mut data = Matrix::blobs(900, 40, 5, 0);
    assert_exact(None, &data, Metric::Euclidean, 5);
    assert_exact(None, &data, Metric::Cosine, 5);
    data.values.iter_mut().step_by(80).for_each(|value| *value += 1e7);
    assert_exact(None, &data, Metric::Euclidean, 5);
}

#[test]
fn shared_coordinates_are_exact() {
    let shapes: [fn(u32) -> [u32; 2]; 3] = [|i| [4, i * 7 % 900], |i| [i / 30, i % 30], |_| [2, 2]];
    for shape in shapes {
        let data =
            Matrix { values: (0..900).flat_map(shape).map(f64::from).collect(), n_columns: 2 };
        assert_exact(None, &data, Metric::Euclidean, 7);
        assert_exact(Some(&Matrix::grid(80, 2, 40, 0)), &data, Metric::Euclidean, 3);
    }
}

#[test]
fn very_many_duplicates_give_their_lowest_indices() {
    let values: Vec<f32> = (0..200_000_u32).flat_map(|row| [(row % 4) as f32, 1.0]).collect();
    let lists = neighbours::nearest(Points::new(&values, 2).unwrap(), 3, &Control::new()).unwrap();
    assert!((0..200_000).all(|row| lists.targets(row) == [0, 4, 8].map(|i| i + row as u32 % 4)));
}

#[test]
fn any_source_and_any_number_of_threads_agree() {
    let (data, control) = (Matrix::grid(700, 3, 6, 0), Control::new());
    let points = PointDistances::new(data.points(), Metric::Manhattan).unwrap();
    let matrix = full_matrix(&points);
    let precomputed = Precomputed::square(&matrix, 700).unwrap();
    assert_eq!(nearest(&precomputed, 9, &control), nearest(&points, 9, &control));
    let within = |source: &dyn Dissimilarity, radius| {
        neighbours::within(source, radius, &control, |_, found| found.to_vec()).unwrap()
    };
    let sorted: Lists = within(&points, 2.0).iter().map(|found| by_target(found)).collect();
    assert_eq!(within(&precomputed, 2.0), sorted);
    assert_eq!(on_threads(1, || within(&points, 2.0)), on_threads(3, || within(&points, 2.0)));
    assert_eq!(within(&points, f64::INFINITY)[5].len(), 700);
}

#[test]
fn bad_requests_are_errors() {
    let (data, control) = (Matrix::iris(), Control::new());
    let index = PointIndex::new(data.points(), Metric::Cosine).unwrap();
    for k in [0, 151] {
        assert!(neighbours::nearest(data.points(), k, &control).is_err());
        assert!(index.nearest(&[1.0; 4], k).is_err());
    }
    assert!(neighbours::within(data.points(), f64::NAN, &control, |_, _| ()).is_err());
    for point in [&[0.0; 4][..], &[1.0; 3], &[f64::NAN; 4]] {
        assert!(index.within(point, 1.0).is_err());
    }
    assert_eq!(index.within(&[1.0; 4], f64::INFINITY).unwrap().len(), 150);
    control.cancel();
    assert_eq!(neighbours::nearest(data.points(), 1, &control).err(), Some(Error::Cancelled));
}
