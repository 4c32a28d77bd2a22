use clust_core::distance::{Dissimilarity, FromFn, Metric, PointDistances, Precomputed};
use clust_core::{Error, Points};
use clust_testkit::Matrix;

use crate::full_matrix;

const N: usize = 75;

#[test]
fn all_sources_give_the_same_blocks_and_selections() {
    let data = Matrix::grid(N, 3, 9, 0);
    let narrow = data.to_f32();
    let points = PointDistances::new(Points::new(&narrow, 3).unwrap(), Metric::Euclidean).unwrap();
    let matrix = full_matrix(&PointDistances::new(data.points(), Metric::Euclidean).unwrap());
    let upper: Vec<f64> = (0..N * N).filter(|at| at / N < at % N).map(|at| matrix[at]).collect();
    let mut rounded = matrix.clone();
    (0..N * N).filter(|at| at / N >= at % N).for_each(|at| rounded[at] -= 1e-12);
    let sources: [&dyn Dissimilarity; 5] = [
        &points,
        &Precomputed::square(&matrix, N).unwrap(),
        &Precomputed::square(&rounded, N).unwrap(),
        &Precomputed::condensed(&upper).unwrap(),
        &FromFn::new(N, |i, j| matrix[i * N + j]),
    ];
    let rows = [70, 3, 4, 5, 3, 40, 74];
    let expect = |rows: &[usize], targets: &[usize]| -> Vec<f64> {
        rows.iter()
            .flat_map(|i| targets.iter().map(move |j| i * N + j))
            .map(|at| matrix[at])
            .collect()
    };
    for source in sources {
        assert_eq!(full_matrix(source), matrix);
        for targets in [0..0, 4..5, 5..70, 32..64, 41..N] {
            let mut block = vec![0.0; rows.len() * targets.len()];
            source.fill(&rows, targets.clone(), &mut block).unwrap();
            assert_eq!(block, expect(&rows, &targets.collect::<Vec<_>>()));
        }
        let selection = source.select(&rows);
        assert_eq!(full_matrix(&*selection), expect(&rows, &rows));
        assert_eq!(full_matrix(&*selection.select(&[6, 1])), expect(&[74, 3], &[74, 3]));
    }
}

#[test]
fn new_rows_are_measured_against_targets() {
    let new = Points::new(&[0.0, 10.0], 1).unwrap();
    let old = Points::new(&[1.0_f32, 2.0, 4.0], 1).unwrap();
    let expected = [1.0, 2.0, 4.0, 9.0, 8.0, 6.0];
    let sources: [&dyn Dissimilarity; 3] = [
        &PointDistances::between(new, old, Metric::Manhattan).unwrap(),
        &Precomputed::between(&expected, 3).unwrap(),
        &FromFn::between(2, 3, |i, j| expected[i * 3 + j]),
    ];
    for source in sources {
        assert_eq!(full_matrix(source), expected);
        assert!(source.check_square().is_err());
    }
}

#[test]
fn undefined_distances_name_their_rows() {
    let pair = |error: Error| match error {
        Error::Pair { row, other, .. } => (row, other),
        other => panic!("{other}"),
    };
    for fault in [f64::NAN, f64::INFINITY, -1.0] {
        let condensed = [1.0, 1.0, 1.0, 1.0, fault, 1.0];
        assert_eq!(pair(Precomputed::condensed(&condensed).unwrap_err()), (1, 3));
        assert_eq!(pair(Precomputed::square(&[0.0, fault, fault, 0.0], 2).unwrap_err()), (0, 1));
        assert_eq!(
            pair(FromFn::new(9, |_, _| fault).select(&[7, 2]).get(0, 1).unwrap_err()),
            (7, 2)
        );
    }
    assert_eq!(pair(Precomputed::square(&[0.0, 1.0, 2.0, 0.0], 2).unwrap_err()), (0, 1));
    let similarities = Precomputed::square(&[1.0, 0.5, 0.5, 1.0], 2).unwrap_err();
    assert!(similarities.to_string().contains("similarities"));
    assert!(Precomputed::condensed(&[1.0, 2.0]).is_err());
    assert!(Precomputed::square::<f64>(&[], 0).is_err());
}
