//! `score`, `choose-k` and `tendency`.

use clust_testkit::{Matrix, assert_close};
use serde_json::json;

use crate::support::{Folder, assert_says, score};

const NOISY: &str = "x,found,class\n0,0,a\n1,0,a\n10,1,b\n11,1,b\n-50,-1,c\n60,-1,c\n";

#[test]
fn scores_what_a_method_wrote() {
    let folder = Folder::new();
    folder.run("kmeans iris.csv -k 3 -o out.csv");
    let line = "score out.csv --labels cluster --truth species";
    let json = folder.json(line);
    for (key, expected) in [("sse", 78.851441), ("silhouette", 0.552819), ("ari", 0.730238)] {
        assert_close(score(&json, key), expected, 1e-6);
    }
    assert_says(&folder.run(line).out, &["3 clusters in 150 rows", "0.553  higher", "lower"]);
    assert_says(&folder.run("score out.csv --labels cluster").notes, &["Gower", "--metric"]);
}

#[test]
fn noise_is_left_out_and_reported_unless_asked() {
    let folder = Folder::new().with("n.csv", NOISY);
    let line = "score n.csv --labels found --truth class";
    let [default, cluster] =
        ["", "--noise cluster"].map(|how| folder.json(&format!("{line} {how}")));
    assert_close(score(&default, "silhouette"), 0.8997, 1e-4);
    assert_close(score(&cluster, "silhouette"), 0.4180, 1e-4);
    assert!(score(&default, "ari") < 1.0 && score(&cluster, "ari") == 1.0);
    assert_says(&folder.run(line).out, &["33.3% are noise"]);
}

#[test]
fn a_row_without_a_label_is_skipped() {
    let folder = Folder::new().with("g.csv", "x,found\n0,a\n1,a\n500,\n10,b\n11,b\n");
    let json = folder.json("score g.csv --labels found");
    assert_eq!((score(&json, "sse"), &json["n_skipped"]), (1.0, &json!(1)));
}

#[test]
fn labels_alone_and_a_matrix_can_be_scored() {
    let folder = Folder::new().with("l.csv", "found,class\n0,a\n0,a\n1,a\n1,b\n");
    assert_eq!(score(&folder.json("score l.csv --labels found --truth class"), "purity"), 0.75);
    folder.run("distance iris.csv --ignore species -o d.npy");
    let json = folder.json("score d.npy --precomputed --labels-file iris.csv --labels species");
    assert_close(score(&json, "silhouette"), 0.503477, 1e-6);
    let message = folder.fail("score d.npy --precomputed --labels-file l.csv --labels found");
    assert_says(&message, &["150 rows", "has 4"]);
}

#[test]
fn a_sample_is_marked() {
    let json = Folder::new().json("score iris.csv --labels species --sample 60");
    assert_eq!(
        (&json["sampled"]["silhouette"], &json["sampled"]["sse"]),
        (&json!(60), &json!(null))
    );
}

#[test]
fn labels_that_cannot_be_scored_say_why() {
    let folder = Folder::new().with("b.csv", "x,one,none\n0,7,-1\n1,7,-1\n5,7,-1\n");
    assert_says(&folder.run("score b.csv --labels one --columns x").notes, &["one cluster"]);
    assert_says(&folder.fail("score b.csv --labels none --columns x"), &["every row is noise"]);
    assert_says(&folder.fail("score b.csv --labels nine"), &["nine"]);
}

#[test]
fn irises_have_three_clusters() {
    let folder = Folder::new();
    let line = "choose-k iris.csv --references 10 --max-k 6 --truth species";
    let json = folder.json(line);
    let picks = ["silhouette", "calinski_harabasz", "ari"].map(|name| json["picks"][name].as_u64());
    assert_eq!((&json["k"], picks), (&json!(3), [2, 3, 3].map(Some)));
    assert_says(&folder.run(line).out, &["recommended k: 3", "0.681*"]);
    assert_says(&folder.fail("choose-k iris.csv --min-k 5 --max-k 2"), &["--min-k"]);
    assert_says(&folder.fail("choose-k iris.csv --max-k 200"), &["150 rows"]);
}

#[test]
fn every_method_that_takes_k_finds_three_groups() {
    let matrix = Matrix::blobs(90, 2, 1, 0);
    let line = |(row, cells): (usize, &[f64])| {
        let (group, [a, b]) = (row % 3, [[0.0, 0.0], [30.0, 0.0], [15.0, 26.0]][row % 3]);
        format!("{},{},t{group},u{group},v{}\n", cells[0] + a, cells[1] + b, row % 2)
    };
    let rows: String = matrix.rows().enumerate().map(line).collect();
    let folder = Folder::new().with("g.csv", format!("x,y,t,u,v\n{rows}"));
    folder.run("distance g.csv --columns x,y -o d.npy");
    for options in [
        "g.csv --method minibatch",
        "g.csv --method kmedoids --metric manhattan",
        "g.csv --method kprototypes --ignore v",
        "g.csv --method kmodes --columns t,u",
        "g.csv --method agnes --linkage complete --ignore v",
        "g.csv --method genie --columns x,y",
        "d.npy --method diana --precomputed",
        "g.csv --method fcm",
        "g.csv --method gmm",
    ] {
        assert_eq!(
            folder.json(&format!("choose-k {options} --max-k 6 --references 5"))["k"],
            3,
            "{options}"
        );
    }
    assert_says(&folder.fail("choose-k g.csv --metric gower"), &["kmedoids"]);
}

#[test]
fn uniform_noise_has_no_clusters() {
    let matrix = Matrix::grid(600, 2, 1 << 20, 0);
    let rows: String = matrix.rows().map(|row| format!("{},{}\n", row[0], row[1])).collect();
    let folder = Folder::new().with("u.csv", rows).with("same.csv", "x\n1\n1\n1\n");
    assert_says(&folder.run("choose-k u.csv --references 10").out, &["recommended k: 1"]);
    assert_says(&folder.run("tendency u.csv").out, &["little sign"]);
    assert!(score(&folder.json("tendency iris.csv"), "hopkins") > 0.95);
    assert_says(&folder.fail("tendency same.csv"), &["equal"]);
}
