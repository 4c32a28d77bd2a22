use clust_core::Control;
use clust_core::kernel::{ClusterSums, Move, Rows};
use clust_testkit::Matrix;

fn rows(data: &Matrix) -> Rows<'_> {
    Rows::new(data.points().into(), &Control::new())
}

fn means(sums: &ClusterSums, data: &Matrix, k: usize) -> Vec<f64> {
    let mut centres = vec![0.0; k * data.n_columns];
    sums.write_means(Control::new().level(), &mut centres);
    centres
}

#[test]
fn merged_blocks_give_the_means_of_the_whole() {
    for (n_columns, k) in [(3, 4), (50, 200)] {
        let data = Matrix::grid(6000, n_columns, 100, 0);
        let labels: Vec<u32> = (0..6000).map(|row| row % k as u32).collect();
        let mut merged = ClusterSums::new(k, n_columns);
        for (values, labels) in data.values.chunks(2500 * n_columns).zip(labels.chunks(2500)) {
            let block = Matrix { values: values.to_vec(), n_columns };
            merged.merge(&ClusterSums::of(&rows(&block), labels, k));
        }
        let sum = |place| data.values[place..].iter().step_by(k * n_columns).sum::<f64>();
        let expected: Vec<f64> = (0..k * n_columns).map(|p| sum(p) / (6000 / k) as f64).collect();
        assert_eq!(means(&merged, &data, k), expected);
    }
}

#[test]
fn a_huge_row_leaves_no_trace_when_it_moves_out() {
    let data = Matrix { values: vec![0.1, 1e7, 0.1, 0.1], n_columns: 1 };
    let mut sums = ClusterSums::of(&rows(&data), &[0; 4], 2);
    sums.apply(&rows(&data), &[vec![Move { row: 1, from: 0, to: 1 }]]);
    assert_eq!((means(&sums, &data, 2), sums.count(0)), (vec![0.1, 1e7], 3));
    assert!(!sums.is_worn());
}
