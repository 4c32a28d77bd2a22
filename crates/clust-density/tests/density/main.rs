//! The density and grid methods against worked values, oracles and their definitions.

mod dbscan;
mod denclue;
mod hdbscan;
mod optics;
mod sting;

use std::collections::{BTreeMap, HashMap};

use clust_core::distance::{Dissimilarity, Metric, PointDistances};
use clust_testkit::{Matrix, fixture_json};
use serde::de::DeserializeOwned;
use serde_json::Value;

const L: [f64; 6] = [0.0, 1.0, 3.0, 7.0, 12.0, 20.0];

/// One for each way of searching.
const METRICS: [Metric; 6] = [
    Metric::Euclidean,
    Metric::Manhattan,
    Metric::Chebyshev,
    Metric::Cosine,
    Metric::Hamming,
    Metric::Jaccard,
];

fn column(values: &[f64]) -> Matrix {
    Matrix { values: values.to_vec(), n_columns: 1 }
}

/// Whole numbers with many ties and duplicates, and no row that lacks a direction.
fn lattice(n_rows: usize, n_columns: usize, side: usize, seed: u64) -> Matrix {
    let mut data = Matrix::grid(n_rows, n_columns, side, seed);
    data.values.iter_mut().step_by(n_columns).for_each(|first| *first += 1.0);
    data
}

fn under(data: &Matrix, metric: Metric) -> PointDistances<'_> {
    PointDistances::new(data.points(), metric).unwrap()
}

fn all_distances(source: &dyn Dissimilarity) -> Vec<Vec<f64>> {
    let line = |row| {
        let mut line = vec![0.0; source.n_targets()];
        source.fill(&[row], 0..line.len(), &mut line).unwrap();
        line
    };
    (0..source.n_rows()).map(line).collect()
}

fn core_distances(distances: &[Vec<f64>], min_samples: usize) -> Vec<f64> {
    let core =
        |line: &Vec<f64>| *line.clone().select_nth_unstable_by(min_samples - 1, f64::total_cmp).1;
    distances.iter().map(core).collect()
}

/// Numbers the groups that `is_linked` connects among the `members`, by their lowest members.
fn flood(n_rows: usize, members: &[usize], is_linked: impl Fn(usize, usize) -> bool) -> Vec<i32> {
    let (mut labels, mut next) = (vec![-1; n_rows], 0);
    for &seed in members {
        if labels[seed] >= 0 {
            continue;
        }
        labels[seed] = next;
        let mut stack = vec![seed];
        while let Some(row) = stack.pop() {
            for &other in members {
                if labels[other] < 0 && is_linked(row, other) {
                    labels[other] = next;
                    stack.push(other);
                }
            }
        }
        next += 1;
    }
    labels
}

/// The same clusters, numbered by their lowest rows.
fn renumbered(labels: &[i32]) -> Vec<i32> {
    let mut numbers = HashMap::new();
    let number = |&label: &i32| {
        let next = numbers.len() as i32;
        if label < 0 { label } else { *numbers.entry(label).or_insert(next) }
    };
    labels.iter().map(number).collect()
}

/// An oracle's answers on one input.
struct Case {
    data: Matrix,
    fields: Value,
}

impl Case {
    fn all(method: &str) -> Vec<Self> {
        let file: Value = fixture_json("density.json");
        let sets: BTreeMap<String, Vec<Vec<f64>>> =
            serde_json::from_value(file["sets"].clone()).unwrap();
        let case = |fields: &Value| {
            let rows = &sets[fields["data"].as_str().unwrap()];
            Self {
                data: Matrix { values: rows.concat(), n_columns: rows[0].len() },
                fields: fields.clone(),
            }
        };
        file[method].as_array().unwrap().iter().map(case).collect()
    }

    fn get<T: DeserializeOwned>(&self, field: &str) -> T {
        serde_json::from_value(self.fields[field].clone()).unwrap()
    }

    #[track_caller]
    fn assert_close(&self, field: &str, found: &[f64], tolerance: f64) {
        let expected: Vec<f64> = self.get(field);
        assert_eq!(found.len(), expected.len());
        for (&found, expected) in found.iter().zip(expected) {
            clust_testkit::assert_close(found.min(1e300), expected, tolerance);
        }
    }
}
