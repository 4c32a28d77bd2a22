use clust_testkit::assert_close;

use crate::support::{Folder, assert_says, labels, score, sizes};

const PEOPLE: &str =
    "name,age,plan\nAnn,20,basic\nBo (x),22,basic\nCy,,gold\nDi,61,gold\nEd,25,basic\n";

#[test]
fn iris_gives_the_known_trees() {
    let folder = Folder::new();
    let ward = folder.json("agnes iris.csv -k 3 --truth species");
    assert_eq!((sizes(&ward), &ward["linkage"]), (vec![36, 50, 64], &"ward".into()));
    assert_close(score(&ward, "ari"), 0.731199, 1e-6);
    let average = folder.json("agnes iris.csv --truth species --linkage average --height 2");
    assert_eq!(sizes(&average), [50, 100]);
    assert_close(score(&average, "cophenetic"), 0.877, 1e-3);
    let diana = folder.json("diana iris.csv --truth species -k 3");
    assert_eq!(sizes(&diana), [37, 53, 60]);
    assert_eq!(labels(&folder.json("diana iris.csv --truth species -k 3 --stop")), labels(&diana));
    assert_eq!(sizes(&folder.json("genie iris.csv --truth species --gini-threshold 1")), [50, 100]);
}

#[test]
fn the_tree_is_written_as_newick_or_scipys_matrix() {
    let folder = Folder::new().with("a.csv", "name,x\nit's,0\nb,1\nc,3\n");
    let printed = folder.run("agnes a.csv --linkage single --names name --tree -");
    assert_eq!(printed.out, "(c:2.0,('it''s':1.0,b:1.0):1.0);\n");
    folder.run("agnes a.csv --ignore name --linkage single --tree t.csv");
    assert_eq!(folder.read("t.csv"), "left,right,height,size\n0,1,1.0,2\n2,3,2.0,3\n");
    assert_says(&folder.fail("agnes a.csv --tree a.csv"), &["would be overwritten"]);
    assert_says(&folder.fail("agnes a.csv --tree t.png"), &[".nwk"]);
    assert_says(&folder.fail("agnes a.csv --linkage ward --metric cosine"), &["all zeros"]);
    assert_says(&folder.fail("agnes iris.csv --linkage ward --metric cosine"), &["euclidean"]);
}

#[test]
fn a_mixed_table_is_fitted_saved_and_predicted_under_gower() {
    let new = "plan,age\ngold,58\nbasic,\nunseen,10\n";
    let folder = Folder::new().with("people.csv", PEOPLE).with("new.csv", new);
    let printed = folder.run("agnes people.csv --ignore name --save m.json");
    assert_says(&printed.notes, &["average linkage on gower", "holds 5 rows"]);
    assert!(!folder.read("m.json").contains("Ann"));
    assert_eq!(labels(&folder.json("predict m.json new.csv")), [1, 0, 0].map(Some));
}

#[test]
fn a_matrix_gives_the_labels_of_its_rows_and_predicts_from_distances() {
    let folder = Folder::new();
    let expected = labels(&folder.json("diana iris.csv -k 4 --metric manhattan"));
    for shape in ["", "--condensed"] {
        folder.run(&format!(
            "distance iris.csv --ignore species --metric manhattan {shape} -o d.csv"
        ));
        assert_eq!(labels(&folder.json("diana d.csv --precomputed -k 4 --save m.json")), expected);
    }
    assert_says(&folder.fail("diana d.csv --precomputed -o out.csv"), &["condensed"]);
    folder.run("distance iris.csv --ignore species --metric manhattan -o d.csv");
    assert_eq!(labels(&folder.json("predict m.json d.csv")), expected);
    assert_says(&folder.fail("predict m.json iris.csv"), &["150 distances"]);
}
