//! Every reduction of the kernel against plain differences, on every instruction set.

mod points;
mod sums;

use clust_core::kernel::{
    Assigner, BLOCK, Coverage, Frame, Move, Packed, Probes, Rows, lanes_of, nearest,
};
use clust_core::simd::Level;
use clust_core::{Control, Random};
use clust_testkit::{Matrix, assert_close, nearest_centre, plain_squared_distance, seeded};
use proptest::prelude::*;

/// Rows with ties and duplicates, then moved or stretched to strain the filter.
fn awkward_rows() -> impl Strategy<Value = Matrix> {
    let n_columns = prop_oneof![1..10_usize, 15..70_usize, Just(300)];
    (12..200_usize, n_columns, 2..6_usize, 0..7, any::<u64>()).prop_map(
        |(n_rows, n_columns, side, strain, seed)| {
            let mut data = Matrix::grid(n_rows, n_columns, side, seed);
            match strain {
                0 => data = data.map(|value| 1.7e9 + value / 10.0),
                1 => data = data.map(|value| value * 1e-90),
                2 => data = data.map(|value| value * 3e90),
                3 => data.values[n_columns * 5] = 1e30,
                4 => data.values.iter_mut().step_by(2 * n_columns).for_each(|value| *value += 1e7),
                _ => {}
            }
            data
        },
    )
}

fn on_every_level(data: &Matrix, check: impl Fn(&Rows<'_>)) {
    for level in Level::available() {
        println!("{level:?}");
        check(&Rows::new(data.points().into(), &Control::new().at_level(level)));
    }
}

fn pack(rows: &Rows<'_>) -> Packed {
    Packed::new(rows, Frame::new(rows, 0.0), None).unwrap()
}

fn plain_labels(data: &Matrix, centres: &[f64]) -> Vec<u32> {
    data.rows().map(|row| nearest_centre(row, centres).0 as u32).collect()
}

/// Moves the first `k` rows, as centres, towards others, and follows them.
fn check_following(data: &Matrix, k: usize, step: f64, passes: usize) {
    let (width, mut random) = (data.n_columns, Random::new(0));
    let mut centres = data.values[..k * width].to_vec();
    let mut path = vec![(centres.clone(), plain_labels(data, &centres))];
    for pass in 0..passes {
        for (cluster, centre) in centres.chunks_exact_mut(width).enumerate() {
            // One centre leaps now and then, as that of an empty cluster does.
            let step = if pass % 5 == 4 && cluster == pass % k { 1.0 } else { step };
            let target = data.points().row(random.below(data.points().n_rows()));
            centre.iter_mut().zip(target).for_each(|(own, far)| *own += step * (far - *own));
        }
        path.push((centres.clone(), plain_labels(data, &centres)));
    }
    on_every_level(data, |rows| {
        let mut assigner = Assigner::new(rows, pack(rows));
        assigner.start(&path[0].0).unwrap();
        let mut labels = assigner.labels().into_owned();
        assert_eq!(labels, path[0].1);
        for (pass, (centres, expected)) in path.iter().enumerate().skip(1) {
            for Move { row, from, to } in assigner.follow(centres, 100).unwrap().concat() {
                assert_eq!(std::mem::replace(&mut labels[row as usize], to), from);
            }
            assert!(labels == *expected && *assigner.labels() == **expected, "pass {pass}");
        }
    });
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn nearest_is_exact(data in awkward_rows(), k in 1..12_usize) {
        let centres = &data.values[..k * data.n_columns];
        let expected = plain_labels(&data, centres);
        on_every_level(&data, |rows| assert_eq!(nearest(rows, centres).unwrap(), expected));
    }

    #[test]
    fn labels_follow_the_centres(data in awkward_rows(), k in 1..12_usize) {
        check_following(&data, k, 0.25, 5);
    }

    #[test]
    fn runners_up_are_exact(data in awkward_rows(), k in 2..12_usize) {
        let centres = &data.values[..k * data.n_columns];
        let second = |row: &[f64]| {
            let distances = centres.chunks_exact(row.len()).map(|c| plain_squared_distance(row, c));
            let mut ranked: Vec<(f64, u32)> = distances.zip(0..).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            ranked[1].1
        };
        let expected: Vec<u32> = data.rows().map(second).collect();
        on_every_level(&data, |rows| {
            let mut assigner = Assigner::new(rows, pack(rows));
            assigner.start(centres).unwrap();
            assert_eq!(assigner.runners_up().unwrap(), expected);
        });
    }

    #[test]
    fn within_misses_no_row_at_the_limit(data in awkward_rows()) {
        let probes = &data.values[..7 * data.n_columns];
        let distance = |row: usize, probe| {
            plain_squared_distance(data.points().row(row), data.points().row(probe))
        };
        let len = data.points().n_rows().min(BLOCK);
        let limits = std::array::from_fn(|lane| distance(lane % len, lane % 7));
        on_every_level(&data, |rows| {
            let (packed, mut masks) = (pack(rows), [0; 7]);
            let probes = Probes::new(rows, packed.frame(), probes);
            packed.within(rows, 0, &limits, &probes, &[0, 1, 2, 3, 4, 5, 6], &mut masks);
            for (probe, mask) in masks.into_iter().enumerate() {
                assert!(lanes_of(mask).all(|lane| lane < len));
                let mut inside = (0..len).filter(|&row| distance(row, probe) <= limits[row]);
                assert!(inside.all(|row| mask >> row & 1 == 1));
            }
        });
    }

    #[test]
    fn coverage_takes_the_best_candidate(data in awkward_rows()) {
        let width = data.n_columns;
        let total = |centres: &[f64]| -> f64 {
            data.rows().map(|row| nearest_centre(row, centres).1).sum()
        };
        on_every_level(&data, |rows| {
            let (packed, mut centres) = (pack(rows), data.values[..width].to_vec());
            let mut coverage = Coverage::new(rows, &packed, &centres);
            for candidates in data.values[width..10 * width].chunks_exact(3 * width) {
                let with = |candidate| total(&[&centres[..], candidate].concat());
                let least = candidates.chunks_exact(width).map(with).fold(f64::INFINITY, f64::min);
                let before = coverage.total();
                let best = coverage.add_best(candidates).unwrap();
                centres.extend(&candidates[best * width..][..width]);
                assert!(total(&centres) - least <= 1e-12 * before);
                assert!((coverage.total() - total(&centres)).abs() <= 1e-12 * coverage.total());
            }
        });
    }
}

#[test]
fn labels_follow_once_rows_are_regrouped() {
    for (n_rows, n_columns, k) in [(9000, 2, 20), (9000, 2, 300), (4000, 7, 30), (3000, 40, 30)] {
        check_following(&Matrix::blobs(n_rows, n_columns, 20, 0).map(f64::round), k, 0.002, 18);
    }
}

#[test]
fn labels_follow_when_tight_blobs_outrun_the_coarse_filter() {
    // With many centres in each blob, 16 bits cannot tell them apart, and rows are packed again.
    let (blobs, mut random) = (Matrix::blobs(10, 64, 10, 0), Random::new(1));
    let values = blobs.values.iter().cycle().take(3000 * 64);
    let values = values.map(|centre| centre + 0.02 * random.uniform()).collect();
    check_following(&Matrix { values, ..blobs }, 300, 1e-4, 6);
}

#[test]
fn rows_are_drawn_in_proportion_to_their_weighted_distance() {
    let data = Matrix { values: vec![0.0, 1.0, 0.0, 3.0, 9.0], n_columns: 1 };
    let points = data.points().weighted(&[1.0, 2.0, 1.0, 2.0, 0.0]).unwrap();
    let rows = Rows::new(points.into(), &Control::new());
    let packed = pack(&rows);
    let coverage = Coverage::new(&rows, &packed, &[0.0]);
    assert_close(coverage.total(), 20.0, 0.0);
    let drawn = [0.0, 0.09, 0.11, 1.0].map(|share| coverage.locate(share));
    assert_eq!(drawn, [1, 1, 3, 3].map(Some));
}
