//! The indices against worked values, oracles and their definitions.

mod external;
mod internal;
mod naive;
mod tendency;

use std::collections::BTreeMap;

use clust_testkit::{Matrix, fixture_json};
use serde::Deserialize;

/// The answers of scikit-learn, SciPy and bcubed.
#[derive(Deserialize)]
struct Oracle {
    external: Vec<Case>,
    internal: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    truth: Vec<i32>,
    #[serde(default)]
    points: Vec<Vec<f64>>,
    labels: Vec<i32>,
    scores: BTreeMap<String, f64>,
}

fn oracle() -> Oracle {
    fixture_json("indices.json")
}

fn matrix(rows: &[Vec<f64>]) -> Matrix {
    Matrix { values: rows.concat(), n_columns: rows[0].len() }
}

fn column(values: &[f64]) -> Matrix {
    Matrix { values: values.to_vec(), n_columns: 1 }
}

fn random_labels(n_rows: usize, k: usize, seed: u64) -> Vec<i32> {
    Matrix::grid(n_rows, 1, k, seed).values.iter().map(|&label| label as i32).collect()
}
