//! The arrays and parameters that every contestant of a job is given.

use std::collections::HashMap;
use std::io::Read;
use std::path::PathBuf;

use bytemuck::Pod;
use clust::{AnyPoints, Values};
use serde::Deserialize;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Deserialize)]
pub struct Case {
    arrays: HashMap<String, Stored>,
    pub params: serde_json::Map<String, serde_json::Value>,
}

/// A file of raw, row-major values.
#[derive(Deserialize)]
struct Stored {
    path: PathBuf,
    dtype: String,
    shape: Vec<usize>,
}

/// A matrix in its stored float type.
pub enum Matrix {
    F32(Vec<f32>, usize),
    F64(Vec<f64>, usize),
}

impl Case {
    pub fn read(path: &str) -> Outcome<Self> {
        Ok(serde_json::from_slice(&std::fs::read(path)?)?)
    }

    pub fn has(&self, name: &str) -> bool {
        self.arrays.contains_key(name)
    }

    /// An array that is stored as NumPy's `dtype`.
    pub fn values<T: Pod>(&self, name: &str, dtype: &str) -> Outcome<Vec<T>> {
        let stored = self.arrays.get(name).filter(|stored| stored.dtype == dtype);
        let stored = stored.ok_or(format!("the case has no {dtype} array {name}"))?;
        let mut values = vec![T::zeroed(); stored.shape.iter().product()];
        std::fs::File::open(&stored.path)?.read_exact(bytemuck::cast_slice_mut(&mut values))?;
        Ok(values)
    }

    pub fn matrix(&self, name: &str) -> Outcome<Matrix> {
        let stored = self.arrays.get(name).ok_or(format!("the case has no array {name}"))?;
        Ok(match stored.dtype.as_str() {
            "float32" => Matrix::F32(self.values(name, "float32")?, stored.shape[1]),
            _ => Matrix::F64(self.values(name, "float64")?, stored.shape[1]),
        })
    }
}

impl Matrix {
    /// Checks the values, which belongs in the time.
    pub fn points(&self) -> Result<AnyPoints<'_>, clust::Error> {
        match self {
            Self::F32(values, n_columns) => AnyPoints::new(Values::F32(values), *n_columns),
            Self::F64(values, n_columns) => AnyPoints::new(Values::F64(values), *n_columns),
        }
    }
}
