//! Which columns and rows a method sees, and on what scale.

use clust_testkit::assert_close;
use serde_json::json;

use crate::support::{Folder, assert_says, labels, score};

/// Twelve customers in two groups by `spend`, with a counter, a name, a town and a date.
fn customers() -> Folder {
    let row = |i: usize| {
        let (spend, town) = [(10, "Bath"), (900, "York")][i % 2];
        format!("{},name {i},{},{town},2024-0{}-1{}\n", i + 1, spend + i, 1 + i % 2 * 6, i % 3)
    };
    let rows: String = (0..12).map(row).collect();
    Folder::new().with("in.csv", format!("n,name,spend,town,joined\n{rows}"))
}

#[test]
fn text_and_counters_are_left_out_with_a_note() {
    let printed = customers().run("kmeans in.csv -k 2");
    assert_says(&printed.notes, &["\"name\" and \"town\", as text", "\"n\", as counting"]);
    assert_says(&printed.out, &["interval", "date", "2024-01-11", "2024-07-11"]);
}

#[test]
fn options_choose_and_retype_columns() {
    let folder = customers();
    let columns = |options: &str| folder.json(&format!("kmeans in.csv -k 2 {options}"));
    assert_eq!(columns("--columns n,Spend")["columns"], json!(["n", "spend"]));
    assert_eq!(columns("--ignore joined")["columns"], json!(["spend"]));
    let typed = columns("--type town=ordinal:Bath,York --type spend=ratio");
    assert_eq!(typed["types"], json!(["ratio", "ordinal", "date"]));
}

#[test]
fn a_dominant_column_is_noted_until_it_is_scaled_or_weighted() {
    let folder = customers();
    assert_says(&folder.run("kmeans in.csv -k 2").notes, &["\"spend\" makes up", "--scale z"]);
    assert!(!folder.run("kmeans in.csv -k 2 --scale z").notes.contains("makes up"));
    let json = folder.json("kmeans in.csv -k 2 --scale z --column-weight spend=3");
    assert_close(json["shares"][0].as_f64().unwrap(), 0.75, 1e-12);
}

#[test]
fn a_few_rows_with_gaps_stay_without_a_cluster() {
    let folder = Folder::new().with("in.csv", "x,y\n0,1\n1,1\nNA,1\n9,5\n8,5\n9,6\n");
    let json = folder.json("kmeans in.csv -k 2");
    assert_eq!((labels(&json)[2], &json["n_skipped"]), (None, &json!(1)));
    let printed = folder.run("kmeans in.csv -k 2 -o out.csv");
    assert_says(&printed.out, &["1 row skipped"]);
    assert_says(&printed.notes, &["row 3 (line 4), column \"x\""]);
    assert_eq!(folder.read("out.csv").lines().nth(3), Some("NA,1,"));
}

#[test]
fn many_rows_with_gaps_need_a_choice() {
    let folder = Folder::new().with("in.csv", "x,y\n0,1\n0,?\n0,3\n9,\n9,8\n");
    assert_says(&folder.fail("kmeans in.csv -k 2"), &["2 in \"y\"", "--missing impute"]);
    assert_eq!(folder.json("kmeans in.csv -k 2 --missing skip")["n_skipped"], 2);
    // Both gaps become the median, 3.
    let json = folder.json("kmeans in.csv -k 2 --missing impute");
    assert_close(score(&json, "sse"), 8.0 / 3.0 + 12.5, 1e-12);
}

#[test]
fn an_ambiguous_file_names_the_option_that_settles_it() {
    let cases: [(&[u8], &str); 4] = [
        (b"day,x\n01/02/2024,1\n03/04/2024,5\n", "--date-order dmy"),
        (b"x\ty\n1,234\t1\n2,345\t5\n", "--decimal ,"),
        (b"x,caf\xe9\n1,2\n3,4\n", "--encoding windows-1252"),
        (b"a,7,8\n1,2,3\n4,5,6\n7,8,9\n", "--header"),
    ];
    for (content, option) in cases {
        let folder = Folder::new().with("in.txt", content);
        assert_says(&folder.fail("kmeans in.txt -k 2"), &[option]);
        assert_eq!(folder.json(&format!("kmeans in.txt -k 2 {option}"))["n_clusters"], 2);
    }
}
