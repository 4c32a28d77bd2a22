use clust_core::Random;
use clust_core::distance::{Metric, Precomputed};
use clust_density::hdbscan::{Selection, cut};
use clust_density::{Dbscan, Hdbscan};
use clust_testkit::{Matrix, assert_close, seeded};
use proptest::prelude::*;

use crate::{
    Case, L, METRICS, all_distances, column, core_distances, flood, lattice, renumbered, under,
};

/// The definition, from the top down, on the full matrix of mutual reachability.
struct Naive {
    reach: Vec<Vec<f64>>,
    min_size: usize,
    is_leaf: bool,
}

/// A kept cluster's rows, each with the height at which it left, and the cluster's last height.
type Kept = (Vec<(usize, f64)>, f64);

impl Naive {
    /// The parts of `rows` that edges below their spanning tree's heaviest connect.
    fn split(&self, rows: &[usize]) -> (f64, Vec<Vec<usize>>) {
        let mut offers: Vec<_> =
            rows[1..].iter().map(|&row| (self.reach[rows[0]][row], row)).collect();
        let mut height = 0.0_f64;
        while let Some(&(weight, new)) = offers.iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
            height = height.max(weight);
            offers.retain(|offer| offer.1 != new);
            offers.iter_mut().for_each(|offer| offer.0 = offer.0.min(self.reach[new][offer.1]));
        }
        let labels = flood(self.reach.len(), rows, |a, b| self.reach[a][b] < height);
        let part = |part| rows.iter().copied().filter(|&row| labels[row] == part).collect();
        (height, (0..=*labels.iter().max().unwrap()).map(part).collect())
    }

    /// The best total stability in or below a cluster, the clusters that give it, and its rows' exits.
    fn best(&self, mut rows: Vec<usize>, birth: f64) -> (f64, Vec<Kept>, Vec<(usize, f64)>) {
        let (mut stability, mut exits) = (0.0, Vec::new());
        let (death, sides) = loop {
            let (height, parts) = self.split(&rows);
            let (mut large, small): (Vec<_>, Vec<_>) =
                parts.into_iter().partition(|part| part.len() >= self.min_size);
            exits.extend(small.concat().into_iter().map(|row| (row, height)));
            let n_leaving = if large.len() == 1 { rows.len() - large[0].len() } else { rows.len() };
            stability += n_leaving as f64 * (1.0 / height - 1.0 / birth);
            if large.len() != 1 {
                break (height, large);
            }
            rows = large.remove(0);
        };
        let (mut below, mut kept, is_leaf) = (0.0, Vec::new(), sides.is_empty());
        for (total, clusters, side_exits) in sides.into_iter().map(|side| self.best(side, death)) {
            below += total;
            kept.extend(clusters);
            exits.extend(side_exits);
        }
        let wins = if self.is_leaf { is_leaf } else { stability >= below };
        if wins && birth.is_finite() {
            (stability, vec![(exits.clone(), death)], exits)
        } else {
            (below, kept, exits)
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn equals_the_definition(
        (n_rows, n_columns) in (9..110_usize, 1..5_usize),
        (side, metric) in (2..60_usize, prop::sample::select(&METRICS[..4])),
        (min_size, min_samples) in (2..9_usize, 1..7_usize),
        (is_leaf, seed) in any::<(bool, u64)>(),
    ) {
        // Roots keep equal values equal, but make exact ties between stabilities rare.
        let data = lattice(n_rows, n_columns, side, seed).map(|x| x.sqrt());
        let source = under(&data, metric);
        let mut reach = all_distances(&source);
        let cores = core_distances(&reach, min_samples);
        for (line, own) in reach.iter_mut().zip(&cores) {
            line.iter_mut().zip(&cores).for_each(|(cell, core)| *cell = cell.max(*own).max(*core));
        }
        let (mut labels, mut probabilities) = (vec![-1; n_rows], vec![0.0; n_rows]);
        let kept = Naive { reach, min_size, is_leaf }.best((0..n_rows).collect(), f64::INFINITY).1;
        for (label, (exits, death)) in (0..).zip(kept) {
            for (row, exit) in exits {
                (labels[row], probabilities[row]) = (label, if exit <= death { 1.0 } else { death / exit });
            }
        }
        let selection = if is_leaf { Selection::Leaf } else { Selection::ExcessOfMass };
        let model = Hdbscan::new(min_size).min_samples(min_samples).selection(selection).fit(&source).unwrap();
        prop_assert_eq!(model.labels(), renumbered(&labels));
        prop_assert_eq!(model.probabilities(), probabilities);
        prop_assert!(model.outlier_scores().iter().all(|score| (0.0..=1.0).contains(score)));
    }
}

#[test]
fn agrees_with_scikit_learn_and_the_hdbscan_package() {
    for case in Case::all("hdbscan") {
        let model = case.get::<Hdbscan>("settings").fit(case.data.points()).unwrap();
        let weights: Vec<f64> =
            model.spanning_tree().unwrap().edges().iter().map(|edge| edge.weight).collect();
        case.assert_close("weights", &weights, 1e-9);
        let expected = renumbered(&case.get::<Vec<i32>>("labels"));
        if case.fields["settings"]["min_samples"] == 2 {
            assert_eq!(model.labels(), expected, "{}", case.fields["settings"]);
            case.assert_close("probabilities", &model.probabilities(), 1e-9);
            case.assert_close("outlier_scores", &model.outlier_scores(), 1e-9);
        } else {
            // They cut tied edges one by one, which moves a few rows.
            assert!(model.labels().iter().zip(expected).filter(|&(&a, b)| a != b).count() <= 3);
        }
    }
}

#[test]
fn the_order_of_the_rows_does_not_matter() {
    let data = Matrix::blobs(300, 2, 3, 1).map(|x| (x * 10.0).round() / 10.0);
    let model = Hdbscan::default().fit(data.points()).unwrap();
    for seed in 0..10 {
        let order = Random::new(seed).distinct(300, 300);
        let values = order.iter().flat_map(|&row| data.points().row(row)).copied().collect();
        let shuffled = Hdbscan::default().fit(Matrix { values, ..data }.points()).unwrap();
        assert_eq!(
            shuffled.labels(),
            renumbered(&order.iter().map(|&row| model.labels()[row]).collect::<Vec<_>>())
        );
        let scores = model.outlier_scores();
        assert!(order.iter().map(|&row| scores[row]).eq(shuffled.outlier_scores()));
    }
}

#[test]
fn a_row_counts_itself() {
    let data = column(&L[..4]);
    let matrix = all_distances(&under(&data, Metric::Euclidean)).concat();
    for model in [
        Hdbscan::new(3).fit(data.points()),
        Hdbscan::new(3).fit(&Precomputed::square(&matrix, 4).unwrap()),
    ] {
        assert_eq!(model.unwrap().spanning_tree().unwrap().core_distances(), [3.0, 2.0, 3.0, 6.0]);
    }
}

#[test]
fn a_deep_tree_needs_no_stack() {
    let pairs = (0..50_000).flat_map(|i| [0.0, 0.25].map(|gap| f64::from(i).powi(2) + gap));
    let data = column(&pairs.collect::<Vec<_>>());
    let fit = move || {
        Hdbscan::new(2)
            .fit(data.points())
            .map(|model| (model.n_clusters(), model.outlier_scores().len()))
    };
    let worker = std::thread::Builder::new().stack_size(1 << 18).spawn(fit).unwrap();
    assert_eq!(worker.join().unwrap(), Ok((50_000, 100_000)));
}

#[test]
fn the_condensed_tree_of_a_three_way_split() {
    let data = column(&[0.0, 1.0, 5.0, 6.0, 10.0, 11.0, 31.0]);
    let model = Hdbscan::new(2).fit(data.points()).unwrap();
    let clusters = model.condensed_tree().unwrap().clusters();
    assert_eq!((clusters.len(), clusters[0].size, clusters[0].death), (4, 7, 4.0));
    assert_close(clusters[0].stability, 6.0 / 4.0 + 1.0 / 20.0, 1e-15);
    assert!(
        clusters[1..]
            .iter()
            .all(|side| (side.parent, side.size, side.stability) == (Some(0), 2, 1.5))
    );
    assert_eq!(model.outlier_scores()[6], 0.95);
    assert_eq!(model.predict(column(&[-3.9, -4.0, 6.5, 30.0]).points()).unwrap(), [0, -1, 1, -1]);
    let merged = Hdbscan::new(2).cluster_selection_epsilon(5.0).allow_single_cluster(true);
    assert_eq!(merged.fit(data.points()).unwrap().labels(), [0, 0, 0, 0, 0, 0, -1]);
}

#[test]
fn a_cut_is_dbscan_without_border_rows() {
    let data = Matrix::blobs(2000, 2, 12, 0);
    let model = Hdbscan::default().fit(data.points()).unwrap();
    let dbscan = Dbscan::new(0.3).fit(data.points()).unwrap();
    let labels = cut(model.spanning_tree().unwrap().edges(), 0.3, 1).unwrap();
    let of_core = |labels: &[i32]| {
        renumbered(&dbscan.core_rows().iter().map(|&row| labels[row]).collect::<Vec<_>>())
    };
    assert_eq!(of_core(&labels), of_core(dbscan.labels()));
}

#[test]
fn bad_settings_are_named() {
    let message = |method: Hdbscan| method.fit(column(&L).points()).unwrap_err().to_string();
    assert!(message(Hdbscan::new(1)).starts_with("min_cluster_size is 1"));
    assert!(message(Hdbscan::new(7)).starts_with("min_cluster_size is 7"));
    assert!(message(Hdbscan::new(2).min_samples(7)).starts_with("min_samples is 7"));
    let all_noise =
        Hdbscan::new(7).min_samples(2).allow_single_cluster(true).fit(column(&L).points());
    assert_eq!(all_noise.unwrap().labels(), [-1; 6]);
}
