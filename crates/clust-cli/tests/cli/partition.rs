use clust_testkit::assert_close;
use serde_json::json;

use crate::support::{Folder, assert_says, labels, score, sizes};

const PEOPLE: &str = "id,age,spend,plan,active,group\n1,20,9000,basic,yes,a\n2,22,1000,,yes,a\n\
    3,,5000,basic,yes,a\n4,60,1500,plus,no,b\n5,62,8000,plus,no,b\n6,61,5500,plus,no,b\n";

/// Three classes in turn, with a counter, some gaps, weights, and a last row of totals.
fn sorted_by_class() -> Folder {
    let row = |i: usize| {
        let (class, y) =
            (i / 20_000, if i % 1000 == 7 { String::new() } else { (i % 2).to_string() });
        format!("r,{},{},{y},2,c{class}\n", i + 500, 100 * class)
    };
    let rows: String = (0..60_000).map(row).collect();
    Folder::new().with("in.csv", format!("note,n,x,y,w,class\n{rows}Total,,6000000,,,\n"))
}

#[test]
fn minibatch_fits_on_a_sample_and_labels_every_row() {
    let folder = sorted_by_class();
    let options = "in.csv -k 3 --truth class --weights w";
    let json =
        folder.json(&format!("minibatch {options} --sample 2000 -o out.csv --save model.json"));
    assert_eq!((sizes(&json), &json["n_skipped"]), (vec![19_980; 3], &json!(60)));
    assert_eq!((&json["columns"], score(&json, "ari")), (&json!(["x", "y"]), 1.0));
    assert!(json["sampled"]["ari"].is_u64() && json["sampled"]["sse"].is_null());
    assert_close(
        score(&json, "sse"),
        score(&folder.json(&format!("kmeans {options}")), "sse"),
        0.01,
    );

    let found = labels(&json);
    let written = folder.read("out.csv");
    let written = written.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse().ok());
    assert!(written.eq(found.iter().copied().chain([None])));
    assert!(labels(&folder.json("predict model.json in.csv"))[..60_000] == found);
}

#[test]
fn minibatch_finds_a_fault_outside_its_sample() {
    let folder = sorted_by_class();
    let text = folder.read("in.csv").replace(",50500,200,", ",50500,inf,");
    let message = folder.with("in.csv", text).fail("minibatch in.csv -k 3 --sample 50 -o out.csv");
    assert_says(&message, &["row 50001", "\"x\""]);
}

#[test]
fn isodata_tells_what_it_did() {
    let folder = Folder::new();
    let line = "isodata iris.csv -k 6 --min-dist 2 --max-sd 9";
    assert_says(&folder.run(line).out, &["--min-dist 2.000", "merged"]);
    let json = folder.json(line);
    assert!(json["n_clusters"].as_u64() < Some(6) && json["rounds"][0]["merged"][0].is_array());
}

#[test]
fn kmedoids_gives_the_known_costs_from_rows_or_a_matrix() {
    let folder = Folder::new();
    folder.run("distance iris.csv --ignore species -o d.npy");
    for (method, cost) in
        [("fasterpam", 98.131155), ("pam", 98.131155), ("park-jun", 98.868573), ("sd", 123.654545)]
    {
        for input in ["iris.csv --truth species", "d.npy --precomputed"] {
            assert_close(
                score(&folder.json(&format!("kmedoids {input} -k 3 --method {method}")), "cost"),
                cost,
                1e-8,
            );
        }
    }
}

#[test]
fn mixed_tables_need_only_k_and_their_models_label_new_rows() {
    let folder = Folder::new()
        .with("in.csv", PEOPLE)
        .with("new.csv", "spend,age,active,plan\n5000,61,NO,gold\n");
    for method in ["kmedoids", "kmodes", "kprototypes --gamma 2"] {
        let json = folder.json(&format!("{method} in.csv -k 2 --truth group --save model.json"));
        assert_eq!((score(&json, "ari"), &json["n_skipped"]), (1.0, &json!(0)), "{method}");
        assert_eq!(labels(&folder.json("predict model.json in.csv")), labels(&json), "{method}");
        assert_eq!(
            labels(&folder.json("predict model.json new.csv")),
            [labels(&json)[5]],
            "{method}"
        );
    }
    assert_eq!(folder.json("kmedoids in.csv -k 2")["metric"], "gower");
}

#[test]
fn kprototypes_scales_unless_told_and_names_its_modes() {
    let folder = Folder::new().with("in.csv", PEOPLE);
    let printed = folder.run("kprototypes in.csv -k 2 --truth group");
    assert_says(&printed.out, &["interval, scale z", "basic 100%", "plus 100%"]);
    let unscaled = folder.json("kprototypes in.csv -k 2 --truth group --scale none");
    assert!(score(&unscaled, "ari") < 0.5 && unscaled["shares"][1].as_f64() > Some(0.99));
    let weighted = folder.json("kprototypes in.csv -k 2 --column-weight spend=0");
    assert_eq!(weighted["shares"][1], 0.0);
    assert_says(&folder.fail("kprototypes in.csv -k 2 --column-weight plan=2"), &["--gamma"]);
    assert_says(&folder.fail("kmodes in.csv -k 2 --weights spend"), &["--weights"]);
}

#[test]
fn kmodes_takes_numbers_as_categories() {
    let folder = Folder::new().with("in.csv", "legs,kind\n4,dog\n4,dog\n5,dog\n100,bug\n100,bug\n");
    let json = folder.json("kmodes in.csv -k 2");
    assert_eq!(
        (&json["centres"], score(&json, "cost")),
        (&json!([["4", "dog"], ["100", "bug"]]), 1.0)
    );
}
