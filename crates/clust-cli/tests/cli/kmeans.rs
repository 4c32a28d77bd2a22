use clust_testkit::{Matrix, assert_close};
use serde_json::json;

use crate::support::{Folder, assert_says, labels, score, sizes};

#[test]
fn iris_gives_the_known_clusters() {
    let printed = Folder::new().run("kmeans iris.csv -k 3 --truth species");
    assert_says(&printed.out, &["38, 50 and 62 rows", "78.851", "0.730", "setosa 100%"]);
}

#[test]
fn json_holds_the_labels_sizes_columns_and_scores() {
    let json = Folder::new().json("kmeans iris.csv -k 3 --truth species");
    assert_eq!((labels(&json).len(), sizes(&json)), (150, vec![38, 50, 62]));
    assert_eq!((&json["n_clusters"], json["columns"].as_array().unwrap().len()), (&json!(3), 4));
    for (key, expected) in [("sse", 78.851441), ("ari", 0.730238), ("silhouette", 0.552819)] {
        assert_close(score(&json, key), expected, 1e-6);
    }
}

#[test]
fn threads_do_not_change_the_result_and_a_costly_score_is_marked_as_sampled() {
    let matrix = Matrix::blobs(30_000, 2, 9, 0);
    let rows: String = matrix.rows().map(|row| format!("{},{}\n", row[0], row[1])).collect();
    let folder = Folder::new().with("big.csv", rows);
    let [one, three] = [1, 3].map(|n| folder.json(&format!("kmeans big.csv -k 5 --threads {n}")));
    assert!(one == three);
    assert!(one["sampled"]["silhouette"].is_u64());
}

#[test]
fn a_weight_counts_as_copies_of_its_row() {
    let folder = Folder::new().with("w.csv", "x,n\n0,3\n4,1\n100,1\n");
    assert_eq!(score(&folder.json("kmeans w.csv -k 2 --weights n"), "sse"), 12.0);
}

#[test]
fn cosine_looks_at_direction_and_leaves_out_rows_with_none() {
    let folder = Folder::new().with("c.csv", "x,y\n1,0\n50,1\n0,2\n1,70\n0,0\n");
    let found = labels(&folder.json("kmeans c.csv -k 2 --metric cosine"));
    assert!(found[0] == found[1] && found[2] == found[3] && found[0] != found[2]);
    assert_eq!(found[4], Some(-1));
}
