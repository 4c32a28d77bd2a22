//! The saved-model file, which `docs/saved-models.md` describes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_value::Value;

use crate::table::Preparation;
use crate::{Error, Model};

const FORMAT: u64 = 1;

/// JSON has no infinity or NaN, so each is written as an object with this one key.
const FLOAT_KEY: &str = "$float";

/// A model, and for one that was fitted on a table, how that table's columns were prepared.
///
/// ```
/// use clust::{KMeans, Points, SavedModel};
///
/// let model = KMeans::new(2).fit(Points::new(&[0.0, 1.0, 9.0, 10.0], 1)?)?;
/// let json = SavedModel::new(model.clone()).to_json();
/// let loaded = SavedModel::from_json(&json)?;
/// assert_eq!(loaded.model().predict(Points::new(&[8.0], 1)?)?, [model.labels()[2]]);
/// # Ok::<(), clust::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SavedModel {
    model: Model,
    preparation: Option<Preparation>,
}

#[derive(Serialize, Deserialize)]
struct File {
    format: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<Value>,
    model: Option<Value>,
}

impl SavedModel {
    /// A model that takes its columns by position, as they are.
    pub fn new(model: impl Into<Model>) -> Self {
        Self { model: model.into(), preparation: None }
    }

    /// Adds the names, types and scalings of the model's columns.
    pub fn with_preparation(self, preparation: Preparation) -> Result<Self, Error> {
        let (expected, found) = (self.model.n_columns(), preparation.columns().len());
        Error::check_count("columns, as in the model", expected, found)?;
        Ok(Self { preparation: Some(preparation), ..self })
    }

    /// The model. Once loaded, it has no training labels.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What to do to a table before the model labels it.
    pub fn preparation(&self) -> Option<&Preparation> {
        self.preparation.as_ref()
    }

    /// The file's text, in which every float is exact.
    pub fn to_json(&self) -> String {
        let (columns, model) = (self.preparation.as_ref().map(encode), Some(encode(&self.model)));
        let file = File { format: Some(FORMAT), columns, model };
        serde_json::to_string_pretty(&file).expect("models have only text for keys") + "\n"
    }

    /// Reads and validates a file's text.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let file: File =
            serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(invalid)?;
        match file.format {
            Some(FORMAT) => {}
            Some(other) => {
                return Err(invalid(format!(
                    "it has format {other}, and this version reads {FORMAT}"
                )));
            }
            None => return Err(invalid("it has no format number")),
        }
        let model: Model = decode(file.model.ok_or_else(|| invalid("it holds no model"))?)?;
        match file.columns {
            Some(columns) => Self::new(model).with_preparation(decode(columns)?).map_err(invalid),
            None => Ok(Self::new(model)),
        }
    }
}

fn invalid(reason: impl ToString) -> Error {
    Error::InvalidModel { reason: reason.to_string() }
}

pub(crate) fn encode(value: &impl Serialize) -> Value {
    let mut tree = serde_value::to_value(value).expect("models are plain data");
    let as_object = |float: f64| {
        let entry = (Value::String(FLOAT_KEY.to_owned()), Value::String(float.to_string()));
        Value::Map(BTreeMap::from([entry]))
    };
    replace(&mut tree, &|node| match *node {
        Value::F64(float) if !float.is_finite() => Some(as_object(float)),
        Value::F32(float) if !float.is_finite() => Some(as_object(float.into())),
        _ => None,
    });
    tree
}

pub(crate) fn decode<T: for<'de> Deserialize<'de>>(mut tree: Value) -> Result<T, Error> {
    let key = Value::String(FLOAT_KEY.to_owned());
    replace(&mut tree, &|node| {
        let Value::Map(entries) = node else { return None };
        let Value::String(text) = entries.get(&key)? else { return None };
        text.parse().ok().map(Value::F64)
    });
    tree.deserialize_into().map_err(invalid)
}

/// Puts what `substitute` returns in the place of each node. JSON's parser limits the depth.
fn replace(node: &mut Value, substitute: &impl Fn(&Value) -> Option<Value>) {
    match (substitute(node), node) {
        (Some(new), node) => *node = new,
        (None, Value::Seq(items)) => items.iter_mut().for_each(|item| replace(item, substitute)),
        (None, Value::Map(map)) => map.values_mut().for_each(|item| replace(item, substitute)),
        (None, Value::Option(Some(inner)) | Value::Newtype(inner)) => replace(inner, substitute),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_float_survives_in_any_position() {
        #[derive(Serialize, Deserialize)]
        #[serde(tag = "method")]
        enum Tagged {
            Any { list: Vec<f64>, optional: Option<f64>, single: f32, text: String },
        }
        let floats = [f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324, f64::MAX, 0.1 + 0.2];
        let (optional, single, text) = (Some(f64::NAN), f32::NEG_INFINITY, "inf".to_owned());
        let tree = encode(&Tagged::Any { list: floats.to_vec(), optional, single, text });

        let json = serde_json::to_string(&tree).unwrap();
        let Tagged::Any { list, optional, single, text } =
            decode(serde_json::from_str(&json).unwrap()).unwrap();
        assert!(list.iter().map(|x| x.to_bits()).eq(floats.map(f64::to_bits)));
        assert!(optional.is_some_and(f64::is_nan));
        assert_eq!((single, text.as_str()), (f32::NEG_INFINITY, "inf"));
    }
}
