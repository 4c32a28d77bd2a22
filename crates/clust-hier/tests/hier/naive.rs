//! The definitions, written out with no regard for speed.

use clust_core::hierarchy::Edge;
use clust_hier::{Dendrogram, Linkage};
use clust_testkit::{Matrix, assert_close, plain_squared_distance};

/// A cluster, with each row's share in its centre or its weighted mean.
#[derive(Clone)]
struct Cluster {
    shares: Vec<(usize, f64)>,
    centre: Vec<f64>,
}

/// Replays `tree`, and asserts that every merge joins a closest pair at its distance.
/// That holds for any valid way of breaking ties.
#[track_caller]
pub fn assert_greedy(tree: &Dendrogram, data: &Matrix, matrix: &[f64], linkage: Linkage) {
    let n = tree.n_rows();
    let between = |a: &Cluster, b: &Cluster| {
        let pairs = a
            .shares
            .iter()
            .flat_map(|a| b.shares.iter().map(move |b| (matrix[a.0 * n + b.0], a.1 * b.1)));
        let apart = || plain_squared_distance(&a.centre, &b.centre).sqrt();
        let [n_a, n_b] = [a, b].map(|cluster| cluster.shares.len() as f64);
        match linkage {
            Linkage::Single => pairs.map(|pair| pair.0).fold(f64::INFINITY, f64::min),
            Linkage::Complete => pairs.map(|pair| pair.0).fold(0.0, f64::max),
            Linkage::Average | Linkage::Weighted => pairs.map(|pair| pair.0 * pair.1).sum(),
            Linkage::Centroid | Linkage::Median => apart(),
            Linkage::Ward => (2.0 * n_a * n_b / (n_a + n_b)).sqrt() * apart(),
        }
    };
    let (mut clusters, mut alive) = (Vec::<Cluster>::new(), Vec::<usize>::new());
    let mut distances: Vec<Vec<f64>> = Vec::new();
    for id in 0..2 * n - 1 {
        let cluster = match tree.merge_of(id as u32) {
            None => {
                Cluster { shares: vec![(id, 1.0)], centre: data.rows().nth(id).unwrap().to_vec() }
            }
            Some(merge) => {
                let (a, b) = (merge.left as usize, merge.right as usize);
                let lines =
                    alive.iter().enumerate().map(|(at, &id)| (&distances[id], &alive[..at]));
                let all =
                    lines.flat_map(|(line, earlier)| earlier.iter().map(|&other| line[other]));
                assert_close(merge.height, all.fold(f64::INFINITY, f64::min), 1e-7);
                assert_close(merge.height, distances[b][a], 1e-7);
                alive.retain(|&id| id != a && id != b);
                let (a, b) = (&clusters[a], &clusters[b]);
                let is_even = matches!(linkage, Linkage::Weighted | Linkage::Median);
                let share =
                    if is_even { 0.5 } else { a.shares.len() as f64 / f64::from(merge.size) };
                let parts = [(a, share), (b, 1.0 - share)];
                let shares = parts
                    .iter()
                    .flat_map(|(part, by)| part.shares.iter().map(move |s| (s.0, s.1 * by)));
                let centre =
                    a.centre.iter().zip(&b.centre).map(|(a, b)| a * share + b * (1.0 - share));
                Cluster { shares: shares.collect(), centre: centre.collect() }
            }
        };
        let mut line = vec![f64::NAN; id];
        alive.iter().for_each(|&other| line[other] = between(&clusters[other], &cluster));
        distances.push(line);
        clusters.push(cluster);
        alive.push(id);
    }
}

pub fn diana(matrix: &[f64]) -> Dendrogram {
    let n = matrix.len().isqrt();
    let sum =
        |row: usize, rows: &[usize]| rows.iter().map(|other| matrix[row * n + other]).sum::<f64>();
    let diameter = |rows: &[usize]| {
        rows.iter().flat_map(|a| rows.iter().map(move |b| matrix[a * n + b])).fold(0.0, f64::max)
    };
    let first_best = |values: Vec<f64>| {
        (0..values.len()).fold((0, values[0]), |best, at| {
            if values[at] > best.1 { (at, values[at]) } else { best }
        })
    };
    let (mut clusters, mut edges) = (vec![(0..n).collect::<Vec<_>>()], Vec::new());
    while !clusters.is_empty() {
        let (at, height) = first_best(clusters.iter().map(|rows| diameter(rows)).collect());
        let mut rest = clusters.remove(at);
        let (start, _) = first_best(rest.iter().map(|&row| sum(row, &rest)).collect());
        let mut splinter = vec![rest.remove(start)];
        while rest.len() > 1 {
            // The difference of the means times both counts, so that whole numbers tie exactly.
            let gain = |&row: &usize| {
                sum(row, &rest) * splinter.len() as f64
                    - sum(row, &splinter) * (rest.len() - 1) as f64
            };
            match first_best(rest.iter().map(gain).collect()) {
                (at, gain) if gain > 0.0 => splinter.push(rest.remove(at)),
                _ => break,
            }
        }
        splinter.sort_unstable();
        edges.insert(0, Edge::new(splinter[0], rest[0], height));
        clusters.extend([splinter, rest].into_iter().filter(|rows| rows.len() > 1));
        clusters.sort();
    }
    Dendrogram::from_edges(&edges)
}

/// The spanning tree's ascending `edges`, in the order of Genie's merges.
pub fn genie(edges: &[Edge], threshold: f64) -> Vec<Edge> {
    let n = edges.len() + 1;
    let (mut unused, mut order, mut labels) =
        (edges.to_vec(), Vec::new(), (0..n).collect::<Vec<_>>());
    while !unused.is_empty() {
        let mut counts = vec![0_usize; n];
        labels.iter().for_each(|&label| counts[label] += 1);
        let sizes: Vec<usize> = counts.iter().copied().filter(|&size| size > 0).collect();
        let twice: usize = sizes.iter().flat_map(|a| sizes.iter().map(|b| a.abs_diff(*b))).sum();
        let gini = (twice / 2) as f64 / ((sizes.len() - 1) * n) as f64;
        let is_smallest = |row: u32| Some(&counts[labels[row as usize]]) == sizes.iter().min();
        let is_allowed =
            |edge: &Edge| gini <= threshold || is_smallest(edge.a) || is_smallest(edge.b);
        let edge = unused.remove(unused.iter().position(is_allowed).unwrap());
        let (from, to) = (labels[edge.a as usize], labels[edge.b as usize]);
        labels.iter_mut().filter(|label| **label == from).for_each(|label| *label = to);
        order.push(edge);
    }
    order
}
