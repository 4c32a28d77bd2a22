use clust_core::Control;
use clust_core::distance::{Dissimilarity, FromFn, Metric, Precomputed};
use clust_core::simd::Level;
use clust_density::optics::Reachability;
use clust_density::{Dbscan, Optics};
use clust_testkit::{Matrix, on_threads, seeded};
use proptest::prelude::*;

use crate::{Case, L, METRICS, all_distances, column, core_distances, lattice, renumbered, under};

const INF: f64 = f64::INFINITY;

fn naive(distances: &[Vec<f64>], min_samples: usize, max_eps: f64) -> Reachability {
    let n_rows = distances.len();
    let mut cores = core_distances(distances, min_samples);
    cores.iter_mut().filter(|core| **core > max_eps).for_each(|core| *core = INF);
    let (mut reach, mut predecessors) = (vec![INF; n_rows], vec![-1; n_rows]);
    let (mut ordering, mut left): (Vec<u32>, Vec<usize>) = (Vec::new(), (0..n_rows).collect());
    while let Some(&row) = left.iter().min_by(|&&a, &&b| reach[a].total_cmp(&reach[b])) {
        ordering.push(row as u32);
        left.retain(|&other| other != row);
        for &other in &left {
            let offer = distances[row][other].max(cores[row]);
            if distances[row][other] <= max_eps && offer < reach[other] {
                (reach[other], predecessors[other]) = (offer, row as i32);
            }
        }
    }
    Reachability::new(ordering, reach, cores, predecessors).unwrap()
}

fn assert_defined(data: &Matrix, metric: Metric, min_samples: usize, is_bounded: bool) {
    let source = under(data, metric);
    let (n_rows, distances) = (source.n_rows(), all_distances(&source));
    let max_eps = if is_bounded { core_distances(&distances, n_rows.min(25))[0] } else { INF };
    let expected = naive(&distances, min_samples, max_eps);
    let check = |source: &dyn Dissimilarity, level| {
        let model = Optics::new(min_samples)
            .max_eps(max_eps)
            .fit_with(source, &Control::new().at_level(level));
        assert!(*model.unwrap().reachability() == expected, "{metric} at {level:?}");
    };
    Level::available().into_iter().for_each(|level| check(&source, level));
    check(&Precomputed::square(&distances.concat(), n_rows).unwrap(), Level::default());
    check(&FromFn::new(n_rows, |i, j| distances[i][j]), Level::default());
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn equals_the_definition(
        (n_rows, n_columns) in (8..400_usize, prop::sample::select(&[1, 2, 2, 3, 9][..])),
        (side, metric) in (2..40_usize, prop::sample::select(&METRICS[..])),
        (min_samples, is_bounded, seed) in (1..9_usize, any::<bool>(), any::<u64>()),
    ) {
        assert_defined(&lattice(n_rows, n_columns, side, seed), metric, min_samples, is_bounded);
    }
}

#[test]
fn equals_the_definition_on_blobs_and_places() {
    for n_columns in [2, 4, 30] {
        on_threads(3, || {
            assert_defined(&Matrix::blobs(1100, n_columns, 9, 0), Metric::Euclidean, 5, false)
        });
    }
    assert_defined(&Matrix::blobs(1100, 5, 9, 0), Metric::Euclidean, 5, true);
    assert_defined(&Matrix::grid(600, 2, 30, 0).map(|x| x / 20.0), Metric::Haversine, 4, false);
}

#[test]
fn equals_scikit_learn() {
    for case in Case::all("optics") {
        let model = case.get::<Optics>("settings").fit(case.data.points()).unwrap();
        let found = model.reachability();
        assert_eq!(found.ordering(), case.get::<Vec<u32>>("ordering"));
        assert_eq!(found.predecessors(), case.get::<Vec<i32>>("predecessors"));
        case.assert_close("reachability", found.distances(), 1e-12);
        assert_eq!(model.labels(), case.get::<Vec<i32>>("labels"));
        if let Some(valleys) = case.get::<Option<Vec<(usize, usize)>>>("valleys") {
            assert!(model.valleys().into_iter().map(|valley| valley.into_inner()).eq(valleys));
        }
    }
}

#[test]
fn worked_examples() {
    let fit = |values: &[f64]| Optics::new(3).fit(column(values).points()).unwrap();
    assert_eq!(fit(&L).reachability().distances(), [INF, 3.0, 2.0, 4.0, 5.0, 8.0]);
    assert_eq!(fit(&L[..4]).reachability().core_distances(), [3.0, 2.0, 3.0, 6.0]);
}

#[test]
fn several_infinities() {
    let blob = |start: f64| (0..8).map(move |at| start + f64::from(at));
    let data = column(&blob(0.0).chain([500.0]).chain(blob(100.0)).collect::<Vec<_>>());
    let model = Optics::new(5).max_eps(10.0).fit(data.points()).unwrap();
    assert_eq!(model.reachability().distances().iter().filter(|&&reach| reach == INF).count(), 3);
    let expected = [&[0; 8][..], &[-1], &[1; 8]].concat();
    assert_eq!(
        (model.labels(), model.with_eps(10.0).unwrap().labels()),
        (&expected[..], &expected[..])
    );
    assert_eq!(model.predict(column(&[3.5, 50.0, 101.2, 500.1]).points()).unwrap(), [0, -1, 1, -1]);
    for method in [Optics::new(5), Optics::new(5).eps(0.5)] {
        assert_eq!(method.max_eps(0.5).fit(data.points()).unwrap().labels(), [-1; 17]);
    }
}

#[test]
fn extracting_again_equals_a_new_fit_and_dbscan_on_core_rows() {
    let data = Matrix::blobs(2000, 2, 12, 0);
    let model = Optics::default().fit(data.points()).unwrap();
    let cut = model.with_eps(0.3).unwrap();
    assert_eq!(cut.with_xi(0.1), Optics::default().xi(0.1).fit(data.points()));
    let dbscan = Dbscan::new(0.3).fit(data.points()).unwrap();
    let of_core = |labels: &[i32]| {
        renumbered(&dbscan.core_rows().iter().map(|&row| labels[row]).collect::<Vec<_>>())
    };
    assert_eq!(of_core(cut.labels()), of_core(dbscan.labels()));
}

#[test]
fn many_equal_rows_come_in_their_own_order() {
    let model = Optics::default().fit(column(&[1.0, 5.0].repeat(25_000)).points()).unwrap();
    let expected = (0..50_000).step_by(2).chain((1..50_000).step_by(2));
    assert!(model.reachability().ordering().iter().copied().eq(expected));
}

#[test]
fn bad_input_is_named() {
    let data = column(&L);
    let message = |method: Optics| method.fit(data.points()).unwrap_err().to_string();
    assert!(message(Optics::new(7)).starts_with("min_samples is 7"));
    assert!(message(Optics::new(2).xi(1.5)).starts_with("xi is 1.5"));
    assert!(message(Optics::new(2).max_eps(1.0).eps(2.0)).starts_with("eps is 2"));
    assert!(Optics::new(2).fit(data.points().weighted(&[1.0; 6]).unwrap()).is_err());
    assert!(Reachability::new(vec![0, 0], vec![0.0; 2], vec![0.0; 2], vec![-1; 2]).is_err());
}
