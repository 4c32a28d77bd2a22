use clust_core::distance::{FromFn, Metric, PointDistances, Precomputed, Source};
use clust_core::hierarchy::SpanningTree;
use clust_core::{Control, Points};
use clust_hier::{Dendrogram, Diana, Genie, Linkage};
use clust_testkit::{Matrix, assert_close};

use crate::{agnes, assert_all_close, full_matrix, heights, naive};

fn line() -> Points<'static, f64> {
    Points::new(&[0.0, 1.0, 3.0, 7.0, 12.0, 20.0], 1).unwrap()
}

/// Blobs, and grids full of ties and duplicates, in few columns and in many.
fn cases() -> Vec<Matrix> {
    let blobs = [(2, 1), (40, 3), (270, 2), (260, 19)]
        .map(|(n, width)| Matrix::blobs(n, width, 3, n as u64));
    let grids = [(50, 1, 9), (280, 2, 6), (270, 3, 12), (260, 9, 2), (70, 2, 1)];
    blobs.into_iter().chain(grids.map(|(n, width, side)| Matrix::grid(n, width, side, 5))).collect()
}

#[test]
fn the_six_numbers_give_the_worked_heights() {
    let expected = [
        [1.0, 2.0, 4.0, 5.0, 8.0],
        [1.0, 3.0, 5.0, 12.0, 20.0],
        [1.0, 2.5, 5.0, 8.166667, 15.4],
        [1.0, 2.5, 5.0, 7.75, 14.375],
        [1.0, 2.5, 5.0, 8.166667, 15.4],
        [1.0, 2.5, 5.0, 7.75, 14.375],
        [1.0, 2.886751, 5.0, 12.124356, 20.207259],
    ];
    for (linkage, expected) in Linkage::ALL.into_iter().zip(expected) {
        assert_all_close(&heights(&agnes(line(), linkage)), &expected, 1e-6);
    }
    assert_close(agnes(line(), Linkage::Average).coefficient(), 0.676407, 1e-6);
    let model = Diana::new(2).fit(line()).unwrap();
    assert_eq!(model.labels(), [0, 0, 0, 0, 1, 1]);
    assert_eq!(heights(model.dendrogram().unwrap()), [1.0, 3.0, 7.0, 8.0, 20.0]);
    assert_close(model.dendrogram().unwrap().coefficient(), 0.766667, 1e-6);
}

#[test]
fn every_merge_joins_a_closest_pair_from_points_or_a_matrix() {
    for data in cases() {
        let matrix = full_matrix(&*Source::from(data.points()));
        let stored = Precomputed::square(&matrix, data.rows().len()).unwrap();
        for linkage in Linkage::ALL {
            naive::assert_greedy(&agnes(data.points(), linkage), &data, &matrix, linkage);
            naive::assert_greedy(&agnes(&stored, linkage), &data, &matrix, linkage);
        }
    }
}

#[test]
fn other_metrics_and_closures_serve_the_first_four_linkages() {
    let data = Matrix::grid(270, 4, 7, 1).map(|x| x + 1.0);
    let cosine = PointDistances::new(data.points(), Metric::Cosine).unwrap();
    let matrix = full_matrix(&cosine);
    let closure = FromFn::new(270, |a, b| matrix[a * 270 + b]);
    for &linkage in &Linkage::ALL[..4] {
        naive::assert_greedy(&agnes(&cosine, linkage), &data, &matrix, linkage);
        naive::assert_greedy(&agnes(&closure, linkage), &data, &matrix, linkage);
    }
}

#[test]
fn centres_and_the_matrix_agree_on_thousands_of_rows() {
    for data in [Matrix::blobs(2500, 2, 9, 0), Matrix::blobs(1200, 30, 2, 1)] {
        let matrix = full_matrix(&*Source::from(data.points()));
        let stored = Precomputed::square(&matrix, data.rows().len()).unwrap();
        for &linkage in &Linkage::ALL[2..] {
            let [found, expected] = [agnes(data.points(), linkage), agnes(&stored, linkage)]
                .map(|tree| tree.to_linkage());
            assert_all_close(found.as_flattened(), expected.as_flattened(), 1e-9);
        }
    }
}

#[test]
fn diana_equals_its_definition_and_stops_at_the_same_labels() {
    let mut skewed = Matrix::blobs(120, 2, 1, 3).map(|x| (9.0 * x).exp2());
    skewed.values[7] = 1e90;
    for data in cases().into_iter().chain([skewed]) {
        let source = PointDistances::new(data.points(), Metric::Manhattan).unwrap();
        let (matrix, n_rows) = (full_matrix(&source), data.rows().len());
        let tree = Diana::default().tree(&source, &Control::new()).unwrap();
        assert_eq!(tree, naive::diana(&matrix));
        let stored = Precomputed::square(&matrix, n_rows).unwrap();
        for k in [1, 2, n_rows.div_ceil(3), n_rows] {
            assert_eq!(
                Diana::new(k).stop(true).fit(&stored).unwrap().labels(),
                tree.cut(k).unwrap()
            );
        }
        let stopped = Diana::default().height(3.0).stop(true).fit(&source).unwrap();
        assert_eq!(stopped.labels(), tree.cut_at(3.0).unwrap());
        assert!(stopped.dendrogram().is_none() && stopped.cut(2).is_err());
    }
}

#[test]
fn genie_equals_its_definition() {
    let children =
        |tree: Dendrogram| tree.merges().iter().map(|m| (m.left, m.right)).collect::<Vec<_>>();
    for data in cases() {
        let spanning = SpanningTree::new(data.points(), &Control::new()).unwrap();
        for threshold in [0.0, 0.3, 0.6, 1.0] {
            let found =
                Genie::default().gini_threshold(threshold).tree(data.points(), &Control::new());
            let expected = Dendrogram::from_edges(&naive::genie(spanning.edges(), threshold));
            assert_eq!(children(found.unwrap()), children(expected));
        }
    }
}

#[test]
fn newick_has_branch_lengths_and_quotes_names() {
    let tree = agnes(Points::new(&[0.0, 1.0, 3.0], 1).unwrap(), Linkage::Single);
    assert_eq!(tree.to_newick(), "(2:2.0,(0:1.0,1:1.0):1.0);");
    let named = tree.to_named_newick(&["it's (a)", "北京", "a_b"]).unwrap();
    assert_eq!(named, "('a_b':2.0,('it''s (a)':1.0,北京:1.0):1.0);");
}

#[test]
fn a_malformed_linkage_matrix_is_refused() {
    let first = [0.0, 1.0, 1.0, 2.0];
    assert!(Dendrogram::from_linkage(&[first, [2.0, 3.0, 2.0, 3.0]]).is_ok());
    for second in [
        [1.0, 2.0, 2.0, 2.0],
        [2.0, 4.0, 2.0, 3.0],
        [2.0, 3.0, -1.0, 3.0],
        [2.5, 3.0, 2.0, 3.0],
        [2.0, 3.0, 2.0, 4.0],
    ] {
        assert!(Dendrogram::from_linkage(&[first, second]).is_err(), "{second:?}");
    }
}
