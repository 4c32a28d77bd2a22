//! Lloyd as it is defined, on whole numbers, where sums are exact and ties are many.

use clust_core::simd::Level;
use clust_core::{Control, Points};
use clust_testkit::{Matrix, assert_close, nearest_centre, seeded};
use proptest::prelude::*;

use super::from_start;

fn lloyd(
    data: &Matrix,
    weights: &[f64],
    start: &[f64],
    max_iter: usize,
) -> (Vec<f64>, Vec<i32>, f64) {
    let (width, mut centres) = (data.n_columns, start.to_vec());
    let assign = |centres: &[f64]| -> Vec<(usize, f64)> {
        data.rows().map(|row| nearest_centre(row, centres)).collect()
    };
    for _ in 0..max_iter {
        let mut members = assign(&centres);
        let counts = |row: &usize| weights[*row] > 0.0;
        let mut farthest: Vec<usize> = (0..members.len()).filter(counts).collect();
        let is_empty = |cluster: &usize| farthest.iter().all(|&row| members[row].0 != *cluster);
        let empty: Vec<usize> = (0..centres.len() / width).filter(is_empty).collect();
        farthest.retain(|&row| members[row].1 > 0.0);
        farthest.sort_by(|&a, &b| members[b].1.total_cmp(&members[a].1));
        for (row, cluster) in farthest.into_iter().zip(empty) {
            members[row].0 = cluster;
        }
        for (place, value) in centres.iter_mut().enumerate() {
            let own = (0..members.len()).filter(|&row| members[row].0 == place / width);
            let weight: f64 = own.clone().map(|row| weights[row]).sum();
            let term = |row: usize| weights[row] * data.values[row * width + place % width];
            if weight > 0.0 {
                *value = own.map(term).sum::<f64>() / weight;
            }
        }
    }
    let members = assign(&centres);
    let sse = members.iter().zip(weights).map(|(member, weight)| member.1 * weight).sum();
    (centres, members.iter().map(|member| member.0 as i32).collect(), sse)
}

fn check(data: &Matrix, k: usize, is_weighted: bool, max_iter: usize) {
    let n_rows = data.points().n_rows();
    let weight = |row: usize| if is_weighted { ((row + 1) % 4) as f64 } else { 1.0 };
    let weights: Vec<f64> = (0..n_rows).map(weight).collect();
    let start = &data.values[..k * data.n_columns];
    let (centres, labels, sse) = lloyd(data, &weights, start, max_iter);

    let method = from_start(start, data.n_columns).tol(0.0).max_iter(max_iter);
    let single = data.to_f32();
    let single = Points::new(&single, data.n_columns).unwrap().weighted(&weights).unwrap();
    let double =
        if is_weighted { data.points().weighted(&weights).unwrap() } else { data.points() };
    for level in Level::available() {
        let control = Control::new().at_level(level);
        for model in [method.fit_with(double, &control), method.fit_with(single, &control)] {
            let model = model.unwrap();
            assert_eq!(model.centres(), centres, "{level:?}");
            assert_eq!(model.labels(), labels, "{level:?}");
            assert_close(model.sse(), sse, 1e-12);
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn agrees_with_the_definition(
        n_rows in 12..300_usize,
        n_columns in prop_oneof![1..10_usize, 15..40_usize],
        side in 2..9_usize,
        k in 1..12_usize,
        is_weighted: bool,
        max_iter in 1..12_usize,
        seed: u64,
    ) {
        check(&Matrix::grid(n_rows, n_columns, side, seed), k, is_weighted, max_iter);
    }
}

#[test]
fn agrees_once_rows_are_regrouped_and_shared_among_threads() {
    for (n_rows, n_columns, k) in [(20_000, 2, 30), (8000, 5, 12), (5000, 24, 20)] {
        let data = Matrix::blobs(n_rows, n_columns, 15, 3).map(|value| (8.0 * value).round());
        check(&data, k, n_columns == 5, 18);
    }
}
