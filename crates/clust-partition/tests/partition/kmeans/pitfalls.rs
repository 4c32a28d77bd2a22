//! Inputs that break other libraries.

use clust_core::{Points, Warning};
use clust_partition::{Init, KMeans};

use super::{column, from_start, sorted_sizes};

#[test]
fn too_few_distinct_rows_end_with_a_warning() {
    let values = [[2.0; 50], [7.0; 50]].concat();
    for method in [KMeans::new(2), KMeans::new(2).n_init(3), KMeans::new(2).init(Init::Random)] {
        let two = method.fit(column(&values)).unwrap();
        assert!(two.centres() == [2.0, 7.0] || two.centres() == [7.0, 2.0]);
        assert_eq!((two.sse(), two.warnings()), (0.0, &[][..]));

        let three = method.k(3).fit(column(&values)).unwrap();
        assert!(three.centres().iter().all(|centre| centre.is_finite()));
        assert_eq!(three.sse(), 0.0);
        assert_eq!(three.warnings(), [Warning::FewerClusters { k: 3, found: 2 }]);
    }
}

#[test]
fn empty_clusters_take_the_farthest_rows() {
    let (values, method) = ([0.0, 1.0, 10.0, 11.0], from_start(&[5.0, 500.0, 900.0], 1));
    let model = method.fit(column(&values)).unwrap();
    assert_eq!((model.sse(), sorted_sizes(model.labels(), 3)), (0.5, vec![1, 1, 2]));

    for max_iter in 1..4 {
        let model = method.clone().max_iter(max_iter).fit(column(&values)).unwrap();
        assert_eq!(model.predict(column(&values)).unwrap(), model.labels());
        let own = model.labels().iter().map(|&label| model.centres()[label as usize]);
        let sse: f64 = values.iter().zip(own).map(|(value, own)| (value - own).powi(2)).sum();
        assert_eq!(model.sse(), sse);
    }
}

#[test]
fn single_precision_sums_do_not_stall() {
    let values = [1.0_f32, 3.0].repeat(1 << 24);
    let model = KMeans::new(1).fit(Points::new(&values, 1).unwrap()).unwrap();
    assert_eq!((model.centres(), model.sse()), (&[2.0][..], f64::from(1 << 25)));
}

#[test]
fn fill_values_that_pass_through_a_cluster_leave_no_trace() {
    let values = [0.1, 1e90, 3.3e60, 7.7e30, 0.1];
    let model = from_start(&[0.0, -1e95, -2e95, -3e95], 1).fit(column(&values)).unwrap();
    assert_eq!((model.centres(), model.n_iter()), (&[0.1, 1e90, 3.3e60, 7.7e30][..], 2));
}
