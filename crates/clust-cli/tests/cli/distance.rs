use crate::support::{Folder, assert_says};

const MIXED: &str = "name,a,b,c\nAda,0,a,\nBo,10,b,x\nCy,5,a,x\n";

#[test]
fn a_mixed_table_gets_gower_and_each_columns_share() {
    let folder = Folder::new().with("in.csv", MIXED);
    let printed = folder.run("distance in.csv --names name");
    assert_eq!(printed.out, ",Ada,Bo,Cy\nAda,0.0,1.0,0.25\nBo,1.0,0.0,0.5\nCy,0.25,0.5,0.0\n");
    assert_says(&printed.notes, &["gower", "52.4%", "47.6%"]);
    let weighted = folder.run("distance in.csv --ignore name --condensed --column-weight b=0");
    assert_eq!(weighted.out, "1.0\n0.5\n0.25\n");
}

#[test]
fn numbers_get_euclidean_distance_unless_another_is_named() {
    let folder = Folder::new().with("in.csv", "x,y\n0,0\n3,4\n");
    assert_eq!(folder.run("distance in.csv --condensed").out, "5.0\n");
    assert_eq!(folder.run("distance in.csv --condensed --metric manhattan").out, "7.0\n");
}

#[test]
fn each_written_shape_reads_back() {
    let folder = Folder::new();
    let square = folder.run("distance iris.csv").out;
    for (options, name) in [("", "d.csv"), ("--condensed", "d.tsv"), ("", "d.npy")] {
        folder.run(&format!("distance iris.csv {options} -o {name}"));
        assert!(folder.run(&format!("distance {name} --precomputed")).out == square, "{name}");
    }
}

#[test]
fn rows_that_share_no_column_are_named() {
    let folder = Folder::new().with("in.csv", "x,y\n1,2\n3,\n,4\n");
    let message = folder.fail("distance in.csv -o out.csv");
    assert_says(&message, &["row 2 (line 3) and row 3 (line 4)", "share no column"]);
}
