use crate::support::{Folder, assert_says, labels};

const KNOWN: &str = "age,spend,member\n20,100,yes\n22,900,no\n60,110,yes\n64,950,no\n";

#[test]
fn a_saved_model_labels_its_own_rows_as_the_fit_did() {
    let folder = Folder::new();
    let fitted = folder.json("kmeans iris.csv -k 3 --truth species --scale z --save model.json");
    let again = folder.json("predict model.json iris.csv --truth species");
    assert_eq!(labels(&again), labels(&fitted));
    assert_eq!(again["scores"]["ari"], fitted["scores"]["ari"]);
    assert!(!folder.read("model.json").contains("species"));
}

#[test]
fn columns_are_matched_by_name_and_get_the_saved_scaling_and_fill() {
    let new = "Member;extra;spend;age\nNO;a;940,5;63\nyes;b;105;21\nno;c;920;\n";
    let folder = Folder::new().with("known.csv", KNOWN).with("new.csv", new);
    let fitted = folder.json("kmeans known.csv -k 4 --scale z --missing impute --save model.json");
    let (fitted, found) = (labels(&fitted), labels(&folder.json("predict model.json new.csv")));
    // The median age, 41, is nearer to 22 than to 64.
    assert_eq!(found, [fitted[3], fitted[0], fitted[1]]);
}

#[test]
fn a_missing_column_is_an_error_and_an_unseen_category_gets_no_cluster() {
    let folder = Folder::new().with("known.csv", KNOWN).with("short.csv", "age,member\n20,yes\n");
    let folder = folder.with("new.csv", "age,spend,member\n20,100,maybe\n20,100,yes\n");
    let fitted = labels(&folder.json("kmeans known.csv -k 2 --save model.json"));
    assert_says(&folder.fail("predict model.json short.csv -o out.csv"), &["\"spend\""]);
    assert_eq!(labels(&folder.json("predict model.json new.csv")), [None, fitted[0]]);
}

#[test]
fn a_damaged_or_later_model_is_refused() {
    let folder = Folder::new();
    folder.run("kmeans iris.csv -k 3 --save model.json");
    let model = folder.read("model.json");
    let folder = folder.with("cut.json", &model[..model.len() / 2]);
    let folder = folder.with("later.json", model.replace("\"format\": 1", "\"format\": 2"));
    assert_says(&folder.fail("predict cut.json iris.csv"), &["not a valid clust model"]);
    assert_says(&folder.fail("predict later.json iris.csv"), &["format 2"]);
    assert_says(&folder.fail("predict iris.csv model.json"), &["the model first"]);
}
