//! `dbscan`, `optics`, `hdbscan`, `denclue` and `sting`.

use clust_testkit::assert_close;
use serde_json::{Value, json};

use crate::support::{Folder, assert_says, labels, sizes};

const L: &str = "x\n0\n1\n3\n7\n12\n20\n";

/// Two towns on either side of the date line, two near the pole, and one alone.
const PLACES: &str = "name,Longitude,people,Lat (deg)\n\
    a,179.99,10,-17\nb,-179.97,25,-17\nc,0,31,89.99\nd,180,47,89.99\ne,20,58,40\n";

fn numbers(json: &Value) -> Vec<f64> {
    serde_json::from_value(json.clone()).unwrap()
}

#[test]
fn dbscan_gives_the_textbook_irises_from_a_table_or_a_matrix() {
    let folder = Folder::new();
    let line = "dbscan iris.csv --eps 0.4 --min-samples 10";
    let json = folder.json(line);
    assert_eq!(
        (sizes(&json), &json["n_noise"], &json["n_core"]),
        (vec![10, 13, 44], &json!(83), &json!(33))
    );
    assert_says(&folder.run(line).out, &["83 rows as noise", "33 core rows"]);
    folder.run("distance iris.csv --ignore species -o d.npy");
    let [table, matrix] = ["iris.csv", "d.npy --precomputed"]
        .map(|file| folder.json(&format!("dbscan {file} --eps 0.45")));
    assert_eq!(labels(&table), labels(&matrix));
}

#[test]
fn a_chosen_eps_is_shown_with_others_and_can_be_typed_back() {
    let folder = Folder::new();
    let json = folder.json("dbscan iris.csv");
    assert_eq!((&json["eps_trials"][2]["eps"], &json["n_clusters"]), (&json["eps"], &json!(2)));
    assert_eq!(
        labels(&folder.json(&format!("dbscan iris.csv --eps {}", json["eps"]))),
        labels(&json)
    );
    assert_says(&folder.run("dbscan iris.csv").out, &["largest", "chosen"]);
}

#[test]
fn places_are_found_by_name_and_centred_on_the_sphere() {
    let folder =
        Folder::new().with("p.csv", PLACES).with("new.csv", "Lat (deg),Longitude\n-17,180\n0,0\n");
    let json = folder.json("dbscan p.csv --metric haversine --eps 5 --min-samples 2 --save m.json");
    assert_eq!(labels(&json), [0, 0, 1, 1, -1].map(Some));
    assert_close(numbers(&json["centres"][0])[1], -179.99, 1e-9);
    assert_close(numbers(&json["centres"][1])[0], 90.0, 1e-9);
    assert_eq!(labels(&folder.json("predict m.json new.csv")), [0, -1].map(Some));
    let narrow = folder.json("dbscan p.csv --metric haversine --eps 4 --min-samples 2");
    assert_eq!(labels(&narrow), [-1, -1, 0, 0, -1].map(Some));
    assert_says(&folder.run("hdbscan p.csv --min-cluster-size 2").notes, &["--metric haversine"]);
}

#[test]
fn doubtful_places_are_refused() {
    let folder = Folder::new()
        .with("swapped.csv", "lat,lon\n10,20\n120,45\n")
        .with("trips.csv", "from_lat,from_lon,to_lat,to_lon\n1,2,3,4\n5,6,7,9\n");
    let fail = |rest: &str| folder.fail(&format!("dbscan --metric haversine --eps 1 {rest}"));
    assert_says(&fail("swapped.csv"), &["row 2", "no place on Earth"]);
    assert_says(&fail("trips.csv"), &["from_lat", "--columns"]);
    assert_says(&fail("trips.csv --columns to_lon,to_lat --scale z"), &["--scale"]);
    let json = folder.json("dbscan trips.csv --metric haversine --eps 1 --columns to_lon,to_lat");
    assert_eq!(json["columns"], json!(["to_lat", "to_lon"]));
}

#[test]
fn details_follow_the_rows_of_the_file() {
    let folder = Folder::new().with("g.csv", "x,n\n0,1\n,1\n1,3\n9,1\n");
    let line = "dbscan g.csv --eps 1 --min-samples 4 --weights n --missing skip";
    assert_eq!(folder.json(line)["core"], json!([1, null, 1, 0]));
    let printed = folder.run(&format!("{line} -o - --details"));
    assert_eq!(printed.out, "x,n,cluster,core\n0,1,0,1\n,1,,\n1,3,0,1\n9,1,-1,0\n");
    assert_says(
        &folder.fail("hdbscan g.csv --weights n --missing skip --min-cluster-size 2"),
        &["unweighted"],
    );
}

#[test]
fn all_noise_says_what_to_do() {
    let printed = Folder::new().run("dbscan iris.csv --eps 0.01");
    assert_says(&printed.out, &["no clusters"]);
    assert_says(&printed.notes, &["raise --eps"]);
}

#[test]
fn optics_compares_extractions_from_one_order() {
    let json = Folder::new().with("l.csv", L).json("optics l.csv --min-samples 3 --eps 4,8");
    assert_eq!(json["reachability"], json!([null, 3.0, 2.0, 4.0, 5.0, 8.0]));
    assert_eq!((&json["n_noise"], &json["trials"][1]["n_noise"]), (&json!(2), &json!(0)));
}

#[test]
fn hdbscan_takes_mixed_tables() {
    let json = Folder::new().json("hdbscan iris.csv --metric gower --min-cluster-size 20");
    assert_eq!(sizes(&json), [50, 50, 50]);
    assert_eq!(
        (numbers(&json["probability"]).len(), &json["condensed_tree"][0]["size"]),
        (150, &json!(150))
    );
}

#[test]
fn denclue_lists_its_attractors() {
    let json =
        Folder::new().with("l.csv", L).json("denclue l.csv --bandwidth 1.5 --min-density 0.06");
    assert_eq!(labels(&json), [0, 0, 0, -1, -1, -1].map(Some));
    assert_close(numbers(&json["attractors"][1]["place"])[0], 6.873, 1e-4);
}

#[test]
fn sting_queries_a_column_that_is_no_axis() {
    let folder = Folder::new().with("h.csv", "x,price\n0,5\n1,7\n3,90\n7,80\n12,6\n20,70\n");
    let line = "sting h.csv --axes x --levels 2 --min-count 1 --range price=30.. --cells";
    let json = folder.json(line);
    assert_eq!(labels(&json), [0, 0, 0, 0, -1, 1].map(Some));
    assert_eq!(
        (&json["cells"][0]["count"], &json["cells"][0]["max"]),
        (&json!(3), &json!([3.0, 90.0]))
    );
    assert_says(&folder.fail("sting h.csv --range cost=1..2"), &["cost"]);
}

#[test]
fn every_model_is_saved_and_labels_rows() {
    let folder = Folder::new();
    for method in ["dbscan --eps 0.9", "optics", "hdbscan", "denclue", "sting --levels 2"] {
        let fitted = folder.json(&format!("{method} iris.csv --save m.json"));
        assert_eq!(labels(&folder.json("predict m.json iris.csv")), labels(&fitted), "{method}");
    }
}
