//! The models that earlier releases saved keep opening, and damaged ones do no harm.

use std::fs;
use std::path::PathBuf;

use clust::table::Table;
use clust::{Control, DataKind, Error, SavedModel};
use clust_io::Input;
use clust_testkit::fixture_path;
use serde_json::{Value, json};

use crate::support::Folder;

fn stored() -> impl Iterator<Item = (PathBuf, Value)> {
    let paths = fs::read_dir(fixture_path("models")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == "json").map(|path| {
        let model = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        (path, model)
    })
}

#[test]
fn each_method_has_a_stored_model_that_opens_whole_and_gives_its_labels() {
    let rows = fs::read(fixture_path("models/rows.csv")).unwrap();
    assert_eq!(stored().count(), 18);
    for (path, model) in stored() {
        let folder = Folder::new().with("rows.csv", &rows).with("model.json", model.to_string());
        let labels = fs::read(path.with_extension("labels")).unwrap();
        let labels: Value = serde_json::from_slice(&labels).unwrap();
        assert_eq!(folder.json("predict model.json rows.csv")["labels"], labels, "{path:?}");

        let again = SavedModel::from_json(&model.to_string()).unwrap().to_json();
        assert_eq!(serde_json::from_str::<Value>(&again).unwrap(), model, "{path:?}");
    }
}

/// The JSON pointers of `node` and all below it, but of long lists only the ends.
fn places(node: &Value, at: String, found: &mut Vec<String>) {
    match node {
        Value::Array(items) => {
            let ends = items
                .iter()
                .enumerate()
                .filter(|(place, _)| *place < 2 || place + 1 == items.len());
            ends.for_each(|(place, item)| places(item, format!("{at}/{place}"), found));
        }
        Value::Object(entries) => {
            entries.iter().for_each(|(key, item)| places(item, format!("{at}/{key}"), found));
        }
        _ => {}
    }
    found.push(at);
}

fn damaged(node: &Value) -> Vec<Value> {
    let mut others = match node {
        Value::Array(items) => {
            vec![json!([]), json!(items.get(1..)), json!([items.as_slice(), items].concat())]
        }
        Value::Number(_) => {
            let whole = [0, 1, 3, -1, 70, 1 << 31, i64::MAX].map(|number| json!(number));
            let floats =
                [json!(1e300), json!(1e-320), json!({"$float": "NaN"}), json!({"$float": "-inf"})];
            [&whole[..], &floats].concat()
        }
        Value::String(_) => {
            ["", "cosine", "haversine", "nominal", "interval", "diag"].map(Value::from).into()
        }
        _ => Vec::new(),
    };
    others.push(Value::Null);
    others
}

fn predict(json: &str, table: &Table) -> Result<Vec<i32>, Error> {
    let saved = SavedModel::from_json(json)?;
    let (model, preparation) = (saved.model(), saved.preparation().ok_or(Error::Empty)?);
    let table = preparation.align(table.clone())?;
    let table = preparation.apply(&table)?;
    let labels = match model.takes() {
        DataKind::Table => model.predict(&*table),
        _ => model.predict(table.points()?),
    }?;
    assert!(labels.iter().all(|&label| (-1..model.n_clusters() as i64).contains(&label.into())));
    Ok(labels)
}

#[test]
fn a_damaged_model_gives_labels_or_an_error() {
    let rows = fs::read_to_string(fixture_path("models/rows.csv")).unwrap();
    let folder = Folder::new().with("rows.csv", rows.replace("\n,", "\n9,"));
    let mut input = Input::open(folder.path("rows.csv"), &Default::default()).unwrap();
    let table = input.read(&[0, 1, 2], &Control::new()).unwrap();
    let mut faults = Vec::new();
    for (path, model) in stored() {
        predict(&model.to_string(), &table).unwrap();
        let mut pointers = Vec::new();
        places(&model, String::new(), &mut pointers);
        for pointer in pointers {
            for other in damaged(model.pointer(&pointer).unwrap()) {
                let mut model = model.clone();
                *model.pointer_mut(&pointer).unwrap() = other.clone();
                if std::panic::catch_unwind(|| predict(&model.to_string(), &table)).is_err() {
                    faults.push(format!("{:?} {pointer} {other:.40}", path.file_name().unwrap()));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
