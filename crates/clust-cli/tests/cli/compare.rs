use clust_testkit::assert_close;
use serde_json::Value;

use crate::support::{Folder, assert_says};

const POINTS: &str = "0 0\n0 1\n9 9\n9 8\n50 0\n";

fn mean(json: &Value, cell: usize) -> f64 {
    json["cells"][cell]["scores"][0]["mean"].as_f64().unwrap()
}

#[test]
fn options_give_tables_in_every_format() {
    let folder = Folder::new();
    let line = "compare iris.csv --truth species -m kmeans -m agnes -m gmm -m kmodes --index ari,silhouette";
    let printed = folder.run(&format!("{line} -o a.csv -o a.md -o a.tex --report a.html"));
    assert_says(
        &printed.out,
        &["0.731", "mean rank", "Seconds for a fit", "true number of classes"],
    );
    assert_says(&folder.read("a.csv"), &["cell,iris,agnes,,,,ari,0.7311"]);
    assert_says(&folder.read("a.md"), &["| data | kmeans | agnes |"]);
    assert_says(&folder.read("a.tex"), &["\\begin{tabular}{lrrrr}"]);
    assert_says(&folder.read("a.html"), &["clust compare iris.csv", "<svg"]);
    assert!(!folder.path("a.csv.journal").exists());
    assert_close(mean(&folder.json(line), 0), 0.730238, 1e-6);
}

#[test]
fn a_plan_takes_truth_and_labels_from_files_and_resumes() {
    let plan = r#"
        data = ["a.txt", { file = "iris.csv", truth = "species" }]
        methods = ["agnes linkage=single,ward", "kmeans k=200"]
        truth-file = "{dir}/{name}.classes"
        truth-noise = "0"
        labels = { mine = "{name}.found" }
    "#;
    let folder = Folder::new().with("plan.toml", plan).with("a.txt", POINTS);
    let folder =
        folder.with("a.classes", "1\n1\n2\n2\n0\n").with("a.found", "cluster\nx\nx\ny\ny\n-1\n");
    let json = folder.json("compare plan.toml --journal runs");
    assert_eq!((mean(&json, 2), &json["cells"][3]["setting"]), (1.0, &"linkage=ward".into()));
    assert_eq!(json["cells"][3]["is_tuned_on_truth"], true);
    let again = folder.run("compare plan.toml --journal runs");
    assert_says(&again.notes, &["took 5 finished runs", "iris.found is missing"]);
    assert_says(&again.out, &["0.731*", "Friedman", "Holm", "200 clusters from 5 rows"]);
}

#[test]
fn faults_are_named_and_no_input_is_overwritten() {
    let folder =
        Folder::new().with("short.csv", "1\n2\n").with("bad.toml", "seeds = 2\nsede = 3\n");
    for (options, expected) in [
        ("", "nothing to compare"),
        ("-m kmeens", "kmeens"),
        ("-m kmeans --index ari", "has none"),
        ("-m kmeans --truth-file short.csv", "2 lines"),
        ("-m kmeans --truth-file short.csv -o short.csv", "overwritten"),
        ("-m kmeans --journal short.csv", "holds something else"),
        ("bad.toml", "line 2"),
    ] {
        assert_says(&folder.fail(&format!("compare iris.csv {options}")), &[expected]);
    }
}

#[test]
fn every_command_writes_its_page() {
    let folder = Folder::new();
    for (command, expected) in [
        ("kmeans -k 3 --scale z", "petal_length</bdi></b> 1.46"),
        ("minibatch -k 3", "silhouettes"),
        ("isodata -k 3", "silhouettes"),
        ("kmedoids -k 3 --metric manhattan", "classical scaling"),
        ("kmodes -k 3", "silhouettes"),
        ("kprototypes -k 3", "silhouettes"),
        ("agnes", "dendrogram"),
        ("diana", "divisive coefficient"),
        ("genie", "dendrogram"),
        ("dbscan", "k-distances"),
        ("optics", "reachability"),
        ("hdbscan", "condensed-tree"),
        ("denclue", "attractors"),
        ("sting", "grid-cells"),
        ("fcm -k 3", "memberships"),
        ("gmm -k 3", "ellipses"),
        ("cobweb", "concept-tree"),
        ("choose-k --references 3", "Recommended k"),
    ] {
        folder.run(&format!("{command} iris.csv --truth species --report page.html"));
        assert_says(&folder.read("page.html"), &[expected, "iris.csv --truth species", "ARI"]);
    }
    assert_says(&folder.fail("kmeans iris.csv --report iris.csv"), &[".html"]);
}
