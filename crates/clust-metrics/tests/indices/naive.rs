//! The definitions, written as plainly as possible.

use std::collections::{BTreeMap, BTreeSet};

use clust_metrics::Internal;
use clust_testkit::Matrix;

fn members(labels: &[i32]) -> Vec<BTreeSet<usize>> {
    let mut groups = BTreeMap::<_, BTreeSet<usize>>::new();
    for (row, label) in labels.iter().enumerate() {
        groups.entry(label).or_default().insert(row);
    }
    groups.into_values().collect()
}

/// Tries every one-to-one match of classes to clusters.
pub fn accuracy_and_s2(truth: &[i32], labels: &[i32]) -> (f64, f64) {
    fn best(classes: &[BTreeSet<usize>], free: &[&BTreeSet<usize>], n: f64) -> (f64, f64) {
        let Some((class, rest)) = classes.split_first() else { return (0.0, 0.0) };
        let mut top = best(rest, free, n);
        for (at, cluster) in free.iter().enumerate() {
            let (hits, a) = (class.intersection(cluster).count() as f64, class.len() as f64);
            let specificity =
                if a == n { 1.0 } else { 1.0 - (cluster.len() as f64 - hits) / (n - a) };
            let balance = 2.0 / (a / hits + 1.0 / specificity);
            let others = best(rest, &[&free[..at], &free[at + 1..]].concat(), n);
            let sums = (others.0 + hits, others.1 + balance);
            top = if sums > top { sums } else { top };
        }
        top
    }
    let (classes, clusters, n) = (members(truth), members(labels), truth.len() as f64);
    let (hits, balance) = best(&classes, &clusters.iter().collect::<Vec<_>>(), n);
    (hits / n, balance / classes.len() as f64)
}

fn distance(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| (x - y) * (x - y)).sum::<f64>().sqrt()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

fn divide(above: f64, below: f64) -> f64 {
    if above == 0.0 { 0.0 } else { above / below }
}

/// Each row's mean distance, to a `power`, to its own cluster and to the next, put through `score`.
pub fn by_row(data: &Matrix, labels: &[i32], power: i32, score: fn(f64, f64) -> f64) -> Vec<f64> {
    let (rows, groups): (Vec<&[f64]>, _) = (data.rows().collect(), members(labels));
    let of_row = |i: usize| {
        let to = |group: &BTreeSet<usize>| {
            mean(group.iter().filter(|&&j| j != i).map(|&j| distance(rows[i], rows[j]).powi(power)))
        };
        let own = groups.iter().find(|group| group.contains(&i)).unwrap();
        let next = groups.iter().filter(|group| !group.contains(&i)).map(to).reduce(f64::min);
        if own.len() == 1 { 0.0 } else { score(to(own), next.unwrap()) }
    };
    (0..rows.len()).map(of_row).collect()
}

pub fn silhouette(a: f64, b: f64) -> f64 {
    divide(b - a, a.max(b))
}

fn dbcv(rows: &[&[f64]], groups: &[BTreeSet<usize>]) -> f64 {
    let groups: Vec<_> = groups.iter().filter(|group| group.len() > 1).collect();
    let (mut cores, p) = (vec![0.0; rows.len()], rows[0].len() as f64);
    for (group, &i) in groups.iter().flat_map(|group| group.iter().map(move |i| (group, i))) {
        let mut near: Vec<f64> = group.iter().map(|&j| distance(rows[i], rows[j])).collect();
        near.retain(|&d| d > 0.0);
        let sum: f64 = near.iter().map(|d| d.powf(-p)).sum();
        cores[i] = if sum > 0.0 { (sum / (group.len() - 1) as f64).powf(-1.0 / p) } else { 0.0 };
    }
    let reach = |i: usize, j: usize| distance(rows[i], rows[j]).max(cores[i]).max(cores[j]);
    let skeleton = |group: &&BTreeSet<usize>| {
        let first = *group.first().unwrap();
        let mut offers: Vec<_> =
            group.iter().skip(1).map(|&j| (reach(first, j), j, first)).collect();
        let mut edges = Vec::new();
        while let Some(&edge) = offers.iter().min_by(|a, b| a.partial_cmp(b).unwrap()) {
            edges.push(edge);
            offers.retain(|offer| offer.1 != edge.1);
            for offer in &mut offers {
                let new = (reach(edge.1, offer.1), offer.1, edge.1);
                *offer = if new < *offer { new } else { *offer };
            }
        }
        let is_inner = |i: &usize| edges.iter().filter(|e| e.1 == *i || e.2 == *i).count() > 1;
        let inner: Vec<usize> = group.iter().copied().filter(is_inner).collect();
        let inside = edges.iter().filter(|e| inner.contains(&e.1) && inner.contains(&e.2));
        let top =
            inside.map(|e| e.0).reduce(f64::max).or(edges.iter().map(|e| e.0).reduce(f64::max));
        (if inner.is_empty() { vec![first] } else { inner }, top.unwrap())
    };
    let skeletons: Vec<(Vec<usize>, f64)> = groups.iter().map(skeleton).collect();
    let validity = |(g, (inner, a)): (usize, &(Vec<usize>, f64))| {
        let others =
            skeletons.iter().enumerate().filter(|other| other.0 != g).flat_map(|other| &other.1.0);
        let b = others.flat_map(|&j| inner.iter().map(move |&i| (i, j))).map(|(i, j)| reach(i, j));
        let b = b.fold(f64::INFINITY, f64::min);
        groups[g].len() as f64 * divide(b - a, b.max(*a))
    };
    skeletons.iter().enumerate().map(validity).sum::<f64>() / rows.len() as f64
}

pub fn internal(index: Internal, data: &Matrix, labels: &[i32]) -> f64 {
    let (rows, groups): (Vec<&[f64]>, _) = (data.rows().collect(), members(labels));
    let (n, k) = (rows.len(), groups.len());
    let centroid = |group: &BTreeSet<usize>| -> Vec<f64> {
        (0..data.n_columns).map(|column| mean(group.iter().map(|&i| rows[i][column]))).collect()
    };
    let centres: Vec<Vec<f64>> = groups.iter().map(centroid).collect();
    let middle = centroid(&(0..n).collect());
    let spread =
        |g: usize, e| mean(groups[g].iter().map(|&i| distance(rows[i], &centres[g]).powi(e)));
    let sse: f64 = (0..k).map(|g| groups[g].len() as f64 * spread(g, 2)).sum();
    let others = |end: usize, i: usize| (0..end).filter(move |&j| j != i);
    let pairs = |end: usize| (0..end).flat_map(move |i| (0..i).map(move |j| (i, j)));
    let apart = |g: usize, h: usize| distance(&centres[g], &centres[h]);
    let outlying = |g: usize, e| distance(&centres[g], &middle).powi(e);
    let stdi = |e| divide(mean((0..k).map(|g| outlying(g, e))), (0..k).map(|g| spread(g, e)).sum());
    match index {
        Internal::Sse => sse,
        Internal::Dbcv => dbcv(&rows, &groups),
        Internal::Silhouette => mean(by_row(data, labels, 1, silhouette).into_iter()),
        Internal::Bwp => mean(by_row(data, labels, 2, |a, b| divide(b - a, b + a)).into_iter()),
        Internal::DaviesBouldin => {
            let spreads: Vec<f64> = (0..k).map(|g| spread(g, 1)).collect();
            let overlap = |g: usize, h: usize| match apart(g, h) {
                0.0 => f64::INFINITY,
                gap => (spreads[g] + spreads[h]) / gap,
            };
            mean((0..k).map(|g| others(k, g).map(|h| overlap(g, h)).fold(0.0, f64::max)))
        }
        Internal::CalinskiHarabasz => {
            let between: f64 = (0..k).map(|g| groups[g].len() as f64 * outlying(g, 2)).sum();
            (n - k) as f64 * between / ((k - 1) as f64 * sse)
        }
        Internal::Dunn => {
            let gaps = |same: bool| {
                let pairs = pairs(n).filter(move |&(i, j)| (labels[i] == labels[j]) == same);
                pairs.map(|(i, j)| distance(rows[i], rows[j]))
            };
            divide(gaps(false).fold(f64::INFINITY, f64::min), gaps(true).fold(0.0, f64::max))
        }
        Internal::XieBeni => {
            let least = pairs(k).map(|(g, h)| apart(g, h)).fold(f64::INFINITY, f64::min);
            divide(sse, n as f64 * least * least)
        }
        Internal::Igp => {
            let nearest = |i: usize| {
                let gaps = others(n, i).map(|j| (distance(rows[i], rows[j]), j));
                gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
            };
            let hit = |&i: &usize| f64::from(labels[nearest(i)] == labels[i]);
            mean(groups.iter().map(|group| mean(group.iter().map(hit))))
        }
        Internal::Stdi => stdi(2),
        Internal::StdiUnsquared => stdi(1),
        _ => unimplemented!("{index} needs a naive version"),
    }
}
