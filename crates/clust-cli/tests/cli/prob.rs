//! `fcm`, `gmm` and `cobweb`.

use clust_testkit::assert_close;
use serde_json::json;

use crate::support::{Folder, assert_says, labels, score, sizes};

const ANIMALS: &str = "cover,young,mass
fur,live,30.5
fur,live,32.5
feathers,eggs,1.5
feathers,eggs,2.5
fur,,31.5
";

#[test]
fn iris_gives_the_reference_values() {
    let folder = Folder::new();
    let fuzzy = folder.json("fcm iris.csv -k 3 -m 2 --tol 1e-9");
    assert_eq!(sizes(&fuzzy), [40, 50, 60]);
    for (key, expected) in
        [("objective", 60.505711), ("partition_coefficient", 0.783397), ("xie_beni", 0.136908)]
    {
        assert_close(score(&fuzzy, key), expected, 1e-6);
    }
    let mixture = folder.json("gmm iris.csv -k 3 --tol 1e-10 --truth species");
    assert_close(score(&mixture, "ari"), 0.903874, 1e-6);
    assert_close(score(&mixture, "bic"), 44.0 * 150_f64.ln() + 2.0 * 180.1855, 1e-6);
    assert!(mixture["covariances"][2][3][3].is_f64());
    assert!(folder.json("gmm iris.csv -k 3 --covariance spherical")["covariances"][2].is_f64());
}

#[test]
fn memberships_are_columns_of_fits_and_predictions() {
    let rows = (0..20).map(|row| format!("{}.5,{}.5\n", row % 2 * 50 + row % 3, row % 7));
    let folder = Folder::new().with("in.csv", format!("x,y\n,1.5\n{}", rows.collect::<String>()));
    for method in ["fcm", "gmm"] {
        folder.run(&format!("{method} in.csv -k 2 --memberships -o out.csv --save model.json"));
        let out = folder.read("out.csv");
        assert!(out.starts_with("x,y,cluster,membership_0,membership_1\n,1.5,,,\n"), "{out}");
        for line in out.lines().skip(2) {
            let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
            assert_close(cells[3] + cells[4], 1.0, 1e-12);
            assert!(cells[3 + cells[2] as usize] > 0.9);
        }
        folder.run("predict model.json in.csv --memberships -o again.csv");
        assert_eq!(folder.read("again.csv"), out);
        folder.run(&format!("{method} in.csv -k 2 -o plain.csv"));
        assert!(folder.read("plain.csv").starts_with("x,y,cluster\n"));
    }
    folder.run("kmeans in.csv -k 2 --save crisp.json");
    assert_says(&folder.fail("predict crisp.json in.csv --memberships"), &["fcm or gmm"]);
}

#[test]
fn errors_name_the_remedy() {
    let folder = Folder::new().with("few.csv", "x\n1.5\n1.5\n7.5\n9.5\n");
    assert_says(&folder.fail("gmm few.csv -k 2 --reg-covar 0"), &["collapsed", "raise reg_covar"]);
    assert_says(&folder.fail("fcm few.csv -k 2 -m 1"), &["above 1", "k-means"]);
}

#[test]
fn choose_k_uses_the_methods_own_criteria() {
    let folder = Folder::new();
    let mixture = folder.run("choose-k iris.csv --method gmm --max-k 4").out;
    assert_says(&mixture, &["recommended k: 2, as picked by BIC", "574.0*", "AIC"]);
    let fuzzy = folder.json("choose-k iris.csv --method fcm --max-k 4 --references 0").to_string();
    assert_says(&fuzzy, &["xie_beni", "0.1369", "partition_coefficient", "0.7833"]);
}

#[test]
fn cobweb_shows_cuts_saves_and_predicts_gaps() {
    let folder = Folder::new().with("animals.csv", ANIMALS);
    let printed = folder.run("cobweb animals.csv --predict-gaps --save model.json");
    assert_says(&printed.out, &["cluster 1, 2 rows", "cover = feathers (100%)", "predicted 1 gap"]);
    assert_says(&printed.notes, &["holds 5 rows of the data"]);
    let found = folder.json("cobweb animals.csv --predict-gaps");
    assert_eq!(labels(&found), [0, 0, 1, 1, 0].map(Some));
    assert_eq!(found["predictions"], json!([{"row": 5, "column": "young", "value": "live"}]));
    assert_eq!(labels(&folder.json("predict model.json animals.csv")), labels(&found));
    assert_eq!(sizes(&folder.json("cobweb animals.csv --depth 9")), [1; 5]);
}

#[test]
fn cobweb_takes_rows_that_share_no_column_but_no_column_weights() {
    let folder = Folder::new().with("gaps.csv", "a,b\nx,\n,u\ny,v\ny,v\n");
    assert!(labels(&folder.json("cobweb gaps.csv")).iter().all(Option::is_some));
    assert_says(&folder.fail("cobweb gaps.csv --column-weight a=2"), &["--ignore"]);
}
