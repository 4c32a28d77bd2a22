use clust_core::distance::{Dissimilarity, FromFn, Metric, PointDistances, Precomputed};
use clust_core::hierarchy::{SpanningTree, UnionFind};
use clust_core::simd::Level;
use clust_core::{Control, Error, Points, Random};
use clust_testkit::{Matrix, on_threads};

fn full_matrix(source: &dyn Dissimilarity) -> Vec<f64> {
    let rows: Vec<usize> = (0..source.n_rows()).collect();
    let mut matrix = vec![0.0; rows.len() * rows.len()];
    source.fill(&rows, 0..rows.len(), &mut matrix).unwrap();
    matrix
}

/// Holds the tree to plain Prim on the full matrix of mutual reachabilities.
#[track_caller]
fn assert_minimal(source: &dyn Dissimilarity, min_samples: usize) {
    let (n, matrix) = (source.n_rows(), full_matrix(source));
    let core =
        |line: &[f64]| *line.to_vec().select_nth_unstable_by(min_samples - 1, f64::total_cmp).1;
    let cores: Vec<f64> = matrix.chunks(n).map(core).collect();
    let reach = |a: usize, b: usize| matrix[a * n + b].max(cores[a]).max(cores[b]);
    let mut outside: Vec<(usize, f64)> = (1..n).map(|row| (row, reach(0, row))).collect();
    let mut expected = Vec::new();
    while let Some(at) = (0..outside.len()).min_by(|&a, &b| outside[a].1.total_cmp(&outside[b].1)) {
        let (row, weight) = outside.swap_remove(at);
        expected.push(weight);
        outside.iter_mut().for_each(|other| other.1 = other.1.min(reach(row, other.0)));
    }
    expected.sort_by(f64::total_cmp);

    let tree = SpanningTree::mutual_reachability(source, min_samples, &Control::new()).unwrap();
    assert_eq!(tree.core_distances(), cores);
    assert_eq!(tree.edges().iter().map(|edge| edge.weight).collect::<Vec<_>>(), expected);
    let mut sets = UnionFind::new(n);
    for edge in tree.edges() {
        assert_eq!(edge.weight, reach(edge.a as usize, edge.b as usize));
        assert!(sets.union(edge.a as usize, edge.b as usize).is_some());
    }
}

/// Blobs whose spreads differ a hundredfold.
fn uneven(n_rows: usize, n_columns: usize, seed: u64) -> Matrix {
    let (centres, mut random) = (Matrix::grid(6, n_columns, 30, seed), Random::new(seed));
    let rows = centres.rows().enumerate().cycle().take(n_rows);
    let cells = rows
        .flat_map(|(blob, centre)| centre.iter().map(move |&x| (x, 2.5_f64.powi(blob as i32 - 3))));
    Matrix {
        values: cells.map(|(x, spread)| x + spread * random.exponential()).collect(),
        n_columns,
    }
}

#[test]
fn weights_equal_prims_on_uneven_densities() {
    for seed in 0..66 {
        let data = uneven(210 + 7 * seed, 2 + seed % 11, seed as u64);
        let source = PointDistances::new(data.points(), Metric::Euclidean).unwrap();
        [1, 2 + seed % 7, 25]
            .into_iter()
            .for_each(|min_samples| assert_minimal(&source, min_samples));
    }
}

#[test]
fn ties_duplicates_and_other_metrics_give_a_minimal_tree() {
    use Metric::*;
    for (n_columns, side) in [(1, 50), (2, 1), (2, 4), (2, 25), (3, 8), (9, 2), (20, 3), (50, 9)] {
        let data = Matrix::grid(450, n_columns, side, 1).map(|x| x + 1.0);
        for metric in [Euclidean, Manhattan, Chebyshev, Cosine, Hamming] {
            let source = PointDistances::new(data.points(), metric).unwrap();
            [1, 5].into_iter().for_each(|min_samples| assert_minimal(&source, min_samples));
        }
    }
}

#[test]
fn matrices_and_closures_give_a_minimal_tree() {
    let data = uneven(500, 3, 0);
    let matrix = full_matrix(&PointDistances::new(data.points(), Metric::Manhattan).unwrap());
    for min_samples in [1, 4] {
        assert_minimal(&Precomputed::square(&matrix, 500).unwrap(), min_samples);
        assert_minimal(&FromFn::new(500, |a, b| matrix[a * 500 + b].round()), min_samples);
    }
}

#[test]
fn tied_trees_are_the_same_on_any_threads_and_instructions() {
    for (data, min_samples) in [
        (Matrix::grid(9000, 2, 150, 0), 1),
        (uneven(6000, 3, 1), 6),
        (Matrix::grid(2000, 12, 3, 2), 4),
    ] {
        let span = |control: &Control| {
            SpanningTree::mutual_reachability(data.points(), min_samples, control)
        };
        let expected = on_threads(1, || span(&Control::new()));
        for level in Level::available() {
            assert!(on_threads(4, || span(&Control::new().at_level(level))) == expected);
        }
    }
}

#[test]
fn a_row_counts_itself_among_its_samples() {
    let points = Points::new(&[0.0, 1.0, 3.0, 7.0], 1).unwrap();
    let span =
        |min_samples| SpanningTree::mutual_reachability(points, min_samples, &Control::new());
    assert_eq!(span(3).unwrap().core_distances(), [3.0, 2.0, 3.0, 6.0]);
    assert!(span(0).is_err() && span(5).is_err());
}

#[test]
fn an_undefined_distance_names_its_rows() {
    let source =
        FromFn::new(600, |a, b| if (a, b) == (400, 590) { f64::NAN } else { (b - a) as f64 });
    let error = SpanningTree::new(&source, &Control::new()).unwrap_err();
    assert!(matches!(error, Error::Pair { row: 400, other: 590, .. }), "{error}");
}
