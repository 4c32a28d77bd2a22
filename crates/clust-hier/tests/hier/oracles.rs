use std::collections::HashMap;

use clust_core::{Control, Points};
use clust_hier::{Diana, Genie, Linkage};
use clust_testkit::{assert_close, fixture_json};
use serde::Deserialize;

use crate::{agnes, assert_all_close, heights};

#[derive(Deserialize)]
struct FromPython {
    values: Vec<f64>,
    scipy: HashMap<String, FromScipy>,
    genie: Vec<FromGenieclust>,
}

#[derive(Deserialize)]
struct FromScipy {
    matrix: Vec<[f64; 4]>,
    leaves: Vec<usize>,
    cophenetic: f64,
    cut_at_2: Vec<i32>,
}

#[derive(Deserialize)]
struct FromGenieclust {
    threshold: f64,
    children: Vec<[u32; 2]>,
    heights: Vec<f64>,
}

#[derive(Deserialize)]
struct FromR {
    values: Vec<f64>,
    heights: Vec<f64>,
    cuts: Vec<Vec<i32>>,
    divisive: f64,
    agglomerative: f64,
}

#[test]
fn scipy_gives_the_same_matrix_leaves_cut_and_correlation() {
    let answers: FromPython = fixture_json("hierarchy.json");
    let points = Points::new(&answers.values, 3).unwrap();
    let firsts = |labels: &[i32]| -> Vec<_> {
        labels.iter().map(|label| labels.iter().position(|other| other == label)).collect()
    };
    for linkage in Linkage::ALL {
        let (tree, expected) = (agnes(points, linkage), &answers.scipy[&linkage.to_string()]);
        assert_all_close(tree.to_linkage().as_flattened(), expected.matrix.as_flattened(), 1e-12);
        assert_eq!(tree.leaf_order(), expected.leaves);
        assert_eq!(firsts(&tree.cut_at(2.0).unwrap()), firsts(&expected.cut_at_2));
        let correlation = tree.cophenetic_correlation(points, &Control::new()).unwrap();
        assert_close(correlation, expected.cophenetic, 1e-12);
    }
}

#[test]
fn genieclust_gives_the_same_merges_and_heights() {
    let answers: FromPython = fixture_json("hierarchy.json");
    for expected in answers.genie {
        let method = Genie::default().gini_threshold(expected.threshold);
        let tree = method.tree(Points::new(&answers.values, 3).unwrap(), &Control::new()).unwrap();
        let theirs = expected.children.iter().map(|&[a, b]| (a.min(b), a.max(b)));
        assert!(tree.merges().iter().map(|merge| (merge.left, merge.right)).eq(theirs));
        assert_all_close(&heights(&tree), &expected.heights, 1e-6);
    }
}

#[test]
fn r_gives_the_same_splits_and_coefficients() {
    let answers: FromR = fixture_json("hierarchy_r.json");
    let points = Points::new(&answers.values, 3).unwrap();
    let tree = Diana::default().tree(points, &Control::new()).unwrap();
    assert_all_close(&heights(&tree), &answers.heights, 1e-12);
    for labels in answers.cuts {
        assert_eq!(tree.cut(*labels.iter().max().unwrap() as usize + 1).unwrap(), labels);
    }
    assert_close(tree.coefficient(), answers.divisive, 1e-12);
    assert_close(agnes(points, Linkage::Average).coefficient(), answers.agglomerative, 1e-12);
}
