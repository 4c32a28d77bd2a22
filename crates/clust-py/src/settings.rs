//! Python values as any type that serde can read, so that defaults and checks stay in Rust.

use std::collections::BTreeMap;

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};
use serde::de::DeserializeOwned;
use serde_value::Value;

use crate::error::ParameterError;

/// No setting is nested this deep, but a list that holds itself is.
const MAX_DEPTH: usize = 8;

/// Reads a dictionary of settings. An error names the one at fault.
pub fn read<T: DeserializeOwned>(settings: &Bound<'_, PyDict>) -> PyResult<T> {
    let attempt = |left_out: Option<&Bound<'_, PyAny>>| {
        let kept = settings.iter().filter(|(name, _)| left_out.is_none_or(|out| !out.is(name)));
        entries(kept, 0).deserialize_into::<T>().map_err(|error| error.to_string())
    };
    attempt(None).map_err(|reason| {
        // serde does not say which field it was reading: it is the one that the error leaves with.
        let mut suspects = settings.iter().filter(|(name, _)| name.to_string() != "method");
        match suspects.find(|(name, _)| attempt(Some(name)).err().as_ref() != Some(&reason)) {
            Some((name, value)) => {
                ParameterError::new_err(format!("{name} is {value:?}, {}", explain(&reason)))
            }
            None => ParameterError::new_err(reason),
        }
    })
}

/// Puts serde's reason in a Python user's words.
fn explain(reason: &str) -> String {
    let expected = reason.rsplit_once("Expected ").filter(|_| reason.starts_with("Invalid"));
    match expected.map(|(_, expected)| expected) {
        Some("usize" | "u64" | "u32") => "but must be a whole number, not negative".into(),
        Some("f64") => "but must be a number".into(),
        Some(other) => format!("but must be {other}"),
        None => format!("which is not allowed: {reason}"),
    }
}

fn entries<'py>(
    items: impl Iterator<Item = (Bound<'py, PyAny>, Bound<'py, PyAny>)>,
    depth: usize,
) -> Value {
    let entries = items.map(|(name, value)| (convert(&name, depth), convert(&value, depth)));
    Value::Map(entries.collect::<BTreeMap<_, _>>())
}

/// What has no counterpart becomes empty bytes, which no setting accepts.
fn convert(value: &Bound<'_, PyAny>, depth: usize) -> Value {
    if value.is_none() {
        Value::Unit
    } else if depth > MAX_DEPTH {
        Value::Bytes(Vec::new())
    } else if let Ok(text) = value.cast::<PyString>() {
        Value::String(text.to_string())
    } else if let Ok(dictionary) = value.cast::<PyDict>() {
        entries(dictionary.iter(), depth + 1)
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        let items = value.try_iter().into_iter().flatten().flatten();
        Value::Seq(items.map(|item| convert(&item, depth + 1)).collect())
    } else if let Ok(array) = value.extract::<PyReadonlyArray1<'_, f64>>() {
        Value::Seq(array.as_array().iter().map(|&number| Value::F64(number)).collect())
    } else {
        let flag = value.extract().map(Value::Bool);
        let number = flag
            .or_else(|_| value.extract().map(Value::U64))
            .or_else(|_| value.extract().map(Value::I64))
            .or_else(|_| value.extract().map(Value::F64));
        number.unwrap_or(Value::Bytes(Vec::new()))
    }
}
