//! Generated and stored inputs.

use std::path::{Path, PathBuf};

use clust_core::{Points, Random};

/// The path of a file in the repository's `fixtures` folder.
pub fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

/// Parses a JSON file of the `fixtures` folder.
pub fn fixture_json<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let text = std::fs::read_to_string(fixture_path(name)).expect("the fixture exists");
    serde_json::from_str(&text).expect("the fixture has the expected shape")
}

/// Owned rows, to borrow as [`Points`].
#[derive(Clone, Debug)]
pub struct Matrix {
    /// The values, row by row.
    pub values: Vec<f64>,
    /// The length of a row.
    pub n_columns: usize,
}

impl Matrix {
    /// The four measurements of Fisher's irises; each species has 50 rows in turn.
    pub fn iris() -> Self {
        let text = std::fs::read_to_string(fixture_path("iris.csv")).expect("iris.csv exists");
        let cells = text.lines().skip(1).flat_map(|line| line.split(',').take(4));
        Self { values: cells.map(|cell| cell.parse().expect("a number")).collect(), n_columns: 4 }
    }

    /// Whole numbers below `side`: duplicates and exact ties, with no rounding to blur them.
    pub fn grid(n_rows: usize, n_columns: usize, side: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let values = (0..n_rows * n_columns).map(|_| random.below(side) as f64).collect();
        Self { values, n_columns }
    }

    /// Bell-shaped blobs of unit spread in a cube of side 20; row i is in blob i mod `n_blobs`.
    pub fn blobs(n_rows: usize, n_columns: usize, n_blobs: usize, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let centres: Vec<f64> = (0..n_blobs * n_columns).map(|_| 20.0 * random.uniform()).collect();
        let values = (centres.iter().cycle().take(n_rows * n_columns))
            .map(|centre| centre + 2.0 * (0..3).map(|_| random.uniform() - 0.5).sum::<f64>())
            .collect();
        Self { values, n_columns }
    }

    /// The same shape with `change` applied to every value.
    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        Self { values: self.values.iter().map(|&value| change(value)).collect(), ..*self }
    }

    /// The values rounded to `f32`.
    pub fn to_f32(&self) -> Vec<f32> {
        self.values.iter().map(|&value| value as f32).collect()
    }

    /// The rows in order.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.n_columns)
    }

    /// Borrows the rows as checked points.
    pub fn points(&self) -> Points<'_, f64> {
        Points::new(&self.values, self.n_columns).expect("valid points")
    }
}
