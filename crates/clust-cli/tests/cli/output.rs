//! What `-o` writes.

use crate::support::{Folder, assert_says, labels};

#[test]
fn every_row_and_cell_is_kept_in_order() {
    let folder = Folder::new();
    let json = folder.json("kmeans iris.csv -k 3 -o out.csv");
    let ends = ["cluster".to_owned()].into_iter();
    let ends = ends.chain(labels(&json).into_iter().map(|label| label.unwrap().to_string()));
    let iris = folder.read("iris.csv");
    let expected: String = iris.lines().zip(ends).map(|(a, b)| format!("{a},{b}\n")).collect();
    assert_eq!(folder.read("out.csv"), expected);
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = Folder::new();
    folder.run("kmeans iris.csv -k 3 -o out.csv");
    let mut command = folder.command("kmeans - -k 3 -o -");
    command.write_stdin(folder.read("iris.csv")).assert().success().stdout(folder.read("out.csv"));
}

#[test]
fn parquet_holds_the_same_table() {
    let folder = Folder::new();
    folder.run("kmeans iris.csv -k 3 -o out.parquet");
    let printed = folder.run("kmeans out.parquet -k 3 --truth cluster -o again.csv");
    assert_says(&printed.out, &["78.851", "1.000"]);
    assert_says(&printed.notes, &["\"cluster_2\""]);
    assert_says(&folder.read("again.csv"), &["\n5.1,3.5,1.4,0.2,setosa,"]);
}

#[test]
fn the_input_is_never_overwritten() {
    let folder = Folder::new();
    std::fs::hard_link(folder.path("iris.csv"), folder.path("link.csv")).unwrap();
    for options in ["-o iris.csv", "-o ./iris.csv", "-o link.csv", "--save iris.csv"] {
        assert_says(&folder.fail(&format!("kmeans iris.csv {options}")), &["is an input"]);
    }
    assert_says(&folder.fail("kmeans iris.csv -o a.csv --save ./a.csv"), &["two outputs"]);
}

#[test]
fn formulas_are_made_inert_and_counted_unless_verbatim() {
    let folder = Folder::new().with("in.csv", "x,note\n-1,=1+1\n-2,@SUM(A1)\n-9,plain\n");
    assert_says(&folder.run("kmeans in.csv -k 1 -o out.csv").notes, &["2 cells", "--verbatim"]);
    assert_eq!(folder.read("out.csv"), "x,note,cluster\n-1,'=1+1,0\n-2,'@SUM(A1),0\n-9,plain,0\n");
    folder.run("kmeans in.csv -k 1 -o out.csv --verbatim");
    assert_says(&folder.read("out.csv"), &["\n-1,=1+1,0\n"]);
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().run(&format!("completions {shell}")).out;
        assert_says(&script, &["hdbscan", "min-cluster-size"]);
    }
}
