//! Each fault is named with its place, and [`Folder::fail`] checks that nothing is written.

use crate::support::{Folder, assert_says};

#[test]
fn a_faulty_file_is_an_error_that_names_the_place() {
    let faults: [(&str, &[&str]); 9] = [
        ("x,y\n1,2\n3,NaN\n5,6\n", &["row 2 (line 3)", "\"y\"", "--missing"]),
        ("x,y\n1,2\n3,inf\n5,6\n", &["row 2 (line 3)", "\"y\""]),
        ("x,y\n1,2\n3,4\n5\n7,8\n", &["line 4", "expected 2 cells, but found 1"]),
        ("x,y\n1,2\n3,4,5\n7,8\n9,1\n", &["line 3", "expected 2 cells, but found 3"]),
        ("x,y\n1,2\n3,4\n5,six\n7,8\n9,1\n", &["row 3 (line 4)", "\"y\"", "\"six\""]),
        ("x,y\n1,2\n3,\"4\n5,6\n", &["line 3", "quote"]),
        ("", &["in.csv", "empty"]),
        ("x,y\n", &["in.csv", "no rows"]),
        ("x,y\n1,2\n", &["2 clusters from 1 row"]),
    ];
    for (content, parts) in faults {
        let folder = Folder::new().with("in.csv", content).with("old.csv", "kept");
        assert_says(&folder.fail("kmeans in.csv -k 2 -o old.csv --save model.json"), parts);
    }
}

#[test]
fn a_faulty_option_is_an_error_that_names_it() {
    let folder = Folder::new();
    for (line, part) in [
        ("absent.csv -k 2 -o out.csv", "absent.csv"),
        ("iris.csv -k 0 -o out.csv", "k is 0"),
        ("iris.csv -k 151 -o out.csv", "at most 150"),
        ("iris.csv --truth kind", "\"species\""),
        ("iris.csv --columns species", "holds text"),
        ("iris.csv --scale big", "rank"),
        ("iris.csv --sheet 2", "--sheet"),
        ("iris.csv -o nowhere/out.csv", "nowhere"),
        ("iris.csv -o out.csv --save nowhere/model.json", "nowhere"),
        ("iris.csv -o out.xlsx", ".parquet"),
        ("iris.csv -o - --json", "standard output"),
    ] {
        assert_says(&folder.fail(&format!("kmeans {line}")), &[part]);
    }
}

#[test]
fn a_cell_cannot_steer_the_terminal() {
    let folder = Folder::new().with("in.csv", "x\u{1b}[2J,kind\n1,a\u{1b}[2J\n5,b\n");
    let printed = folder.run("kmeans in.csv -k 2 --truth kind");
    assert!(!(printed.out + &printed.notes).contains('\u{1b}'));
}
