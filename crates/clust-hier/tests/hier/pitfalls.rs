use clust_core::distance::{FromFn, Metric, PointDistances, Precomputed};
use clust_core::{Control, Error, Points};
use clust_hier::{Agnes, Diana, Genie, Linkage};
use clust_testkit::Matrix;

use crate::{agnes, assert_all_close, heights};

#[test]
fn an_inversion_keeps_its_merge_order() {
    let points = Points::new(&[0.0, 0.0, 2.0, 0.0, 1.0, 1.8], 2).unwrap();
    for linkage in [Linkage::Centroid, Linkage::Median] {
        let tree = agnes(points, linkage);
        assert_all_close(&heights(&tree), &[2.0, 1.8], 1e-15);
        assert_eq!(tree.cut(2).unwrap(), [0, 0, 1]);
        assert_eq!(tree.cut_at(1.9).unwrap(), [0, 1, 2]);
    }
}

#[test]
fn deep_trees_need_no_deep_stack() {
    let job = || {
        let squares: Vec<f64> = (0..100_000).map(|x| f64::from(x).powi(2)).collect();
        let points = Points::new(&squares, 1).unwrap();
        let tree = agnes(points, Linkage::Single);
        assert!(tree.merges().iter().zip(2..).all(|(merge, size)| merge.size == size));
        assert_eq!(tree.cut(2).unwrap().iter().sum::<i32>(), 1);
        assert_eq!(tree.cut_at(10.0).unwrap()[..7], [0, 0, 0, 0, 0, 0, 1]);
        assert_eq!(tree.leaf_order()[0], 99_999);
        assert_eq!(tree.to_newick().matches('(').count(), 99_999);
        assert_eq!(agnes(points, Linkage::Ward).n_rows(), 100_000);

        let peeled = FromFn::new(1500, |_, _| 1.0);
        let tree = Diana::default().tree(&peeled, &Control::new()).unwrap();
        assert!(tree.merges().iter().zip(2..).all(|(merge, size)| merge.size == size));
    };
    let serial = move || clust_core::parallel::serially(job);
    std::thread::Builder::new().stack_size(256 << 10).spawn(serial).unwrap().join().unwrap();
}

#[test]
fn undefined_distances_name_their_rows() {
    let points = Points::new(&[1.0, 2.0, 0.0, 0.0, 3.0, 3.0], 2).unwrap();
    for metric in [Metric::Cosine, Metric::Correlation] {
        assert!(matches!(PointDistances::new(points, metric), Err(Error::Row { row: 1, .. })));
    }
    let matrix = Precomputed::condensed(&[1.0, f64::NAN, 1.0]);
    assert!(matches!(matrix, Err(Error::Pair { row: 0, other: 2, .. })));
    let source = FromFn::new(9, |a, b| if (a, b) == (3, 7) { f64::NAN } else { 1.0 });
    let others = [Diana::default().fit(&source), Genie::default().fit(&source)];
    for outcome in
        Linkage::ALL.map(|linkage| Agnes::new(linkage).fit(&source)).into_iter().chain(others)
    {
        assert!(matches!(outcome, Err(Error::Pair { row: 3, other: 7, .. })), "{outcome:?}");
    }
    let twins = [0.1, 0.7, 0.3].repeat(3);
    let twins = PointDistances::new(Points::new(&twins, 3).unwrap(), Metric::Cosine).unwrap();
    assert_eq!(heights(&agnes(&twins, Linkage::Average)), [0.0, 0.0]);
}

#[test]
fn a_matrix_that_cannot_fit_is_refused_before_any_distance() {
    let source = FromFn::new(1_000_000, |_, _| unreachable!());
    let message = Agnes::new(Linkage::Average).fit(&source).unwrap_err().to_string();
    assert!(message.contains("4000.0 GB") && message.contains("Ward"), "{message}");
}

#[test]
fn a_merge_exactly_at_the_height_is_made() {
    let points = Points::new(&[0.0, 1.0, 3.0], 1).unwrap();
    let fit = |height| Agnes::new(Linkage::Single).height(height).fit(points).unwrap().n_clusters();
    assert_eq!([fit(2.0), fit(2.0_f64.next_down())], [1, 2]);
}

#[test]
fn many_equal_rows_merge_at_zero() {
    let data = Matrix::grid(30_000, 2, 2, 0);
    for linkage in [Linkage::Single, Linkage::Ward, Linkage::Centroid] {
        let above =
            heights(&agnes(data.points(), linkage)).into_iter().filter(|&height| height > 0.0);
        assert_eq!(above.count(), 3);
    }
}

#[test]
fn faulty_settings_are_refused() {
    let points = Points::new(&[0.0, 1.0, 3.0], 1).unwrap();
    let manhattan = PointDistances::new(points, Metric::Manhattan).unwrap();
    assert_eq!(Agnes::default().fit(&manhattan).unwrap().linkage(), Some(Linkage::Average));
    let outcomes = [
        (Agnes::new(Linkage::Ward).fit(&manhattan), "must be euclidean for ward"),
        (Agnes::default().k(0).fit(points), "k is 0"),
        (Diana::new(4).stop(true).fit(points), "4 clusters from 3 rows"),
        (Diana::default().height(f64::NAN).fit(points), "height is NaN"),
        (Genie::default().gini_threshold(1.5).fit(points), "from 0 to 1"),
        (Genie::default().fit(points.weighted(&[1.0, 2.0, 1.0]).unwrap()), "unweighted"),
    ];
    for (outcome, expected) in outcomes {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
