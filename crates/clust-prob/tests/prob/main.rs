//! Each method against its definition, its oracle and its pitfalls.

mod blocks;
mod cobweb;
mod fuzzy;
mod mixture;
mod naive_cobweb;
mod oracles;

use clust_testkit::{Matrix, assert_close};

#[track_caller]
fn assert_all_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    found
        .iter()
        .zip(expected)
        .for_each(|(&found, &expected)| assert_close(found, expected, tolerance));
}

fn column(values: &[f64]) -> Matrix {
    Matrix { values: values.to_vec(), n_columns: 1 }
}

/// The adjusted Rand index against row i being in class i mod `n_classes`.
fn ari_with_cycle(labels: &[i32], n_classes: i32) -> f64 {
    let classes: Vec<i32> = (0..n_classes).cycle().take(labels.len()).collect();
    clust_metrics::ari(&classes, labels).unwrap()
}

/// Weights of 0 to 3, and the rows repeated that often.
fn weights_and_repeats(data: &Matrix) -> (Vec<f64>, Matrix) {
    let weights: Vec<f64> = (0..data.rows().len()).map(|row| (row % 4) as f64).collect();
    let values = data.rows().enumerate().flat_map(|(row, values)| values.repeat(row % 4)).collect();
    (weights, Matrix { values, ..*data })
}
