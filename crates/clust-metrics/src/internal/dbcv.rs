//! Density-based clustering validation: the sparsest link in a cluster against its gap to others.
//!
//! # Reference
//! Moulavi, Jaskowiak, Campello, Zimek and Sander (2014), "Density-Based Clustering
//! Validation", SDM-14, 839-847.

use std::ops::Range;

use clust_core::distance::Dissimilarity;
use clust_core::{Control, Error, parallel};

use super::ratio;
use crate::labels::Groups;

/// The rows whose distances are held at once.
const STRIP: usize = 4;

/// What is needed of one cluster.
struct Skeleton {
    /// The rows with more than one edge in its tree, with their core distances.
    inner: Vec<(usize, f64)>,
    /// The heaviest edge between those.
    sparseness: f64,
}

/// The index on `rows`, which ascend. Each cluster counts by its full size.
pub(super) fn score(
    source: &dyn Dissimilarity,
    rows: &[usize],
    groups: &Groups,
    dimension: usize,
    control: &Control,
) -> Result<f64, Error> {
    let mut order = rows.to_vec();
    order.sort_by_key(|&row| groups.of_row[row]);
    let clusters = order.chunk_by(|&a, &b| groups.of_row[a] == groups.of_row[b]);
    let clusters: Vec<&[usize]> = clusters.filter(|rows| rows.len() > 1).collect();
    parallel::enter(rows.len().saturating_pow(2).saturating_mul(8), || {
        let skeletons = parallel::map(&clusters, |rows| skeleton(source, rows, dimension, control));
        let skeletons = skeletons.into_iter().collect::<Result<Vec<_>, _>>()?;
        let gaps = separations(source, &skeletons, control)?;
        let mut sum = 0.0;
        for ((rows, skeleton), gap) in clusters.iter().zip(&skeletons).zip(gaps) {
            let size = groups.sizes[groups.of_row[rows[0]] as usize] as f64;
            sum += size * ratio(gap - skeleton.sparseness, gap.max(skeleton.sparseness));
        }
        Ok(sum / groups.of_row.len() as f64)
    })
}

/// Calls `take(row, its distances to all)` for every row, on many threads.
fn each_line<R: Send>(
    source: &dyn Dissimilarity,
    control: &Control,
    take: impl Fn(usize, &mut [f64]) -> R + Sync,
) -> Result<Vec<R>, Error> {
    let len = source.n_rows();
    let strip = |block: &mut Vec<f64>, rows: Range<usize>| {
        control.check()?;
        let block = &mut block[..rows.len() * len];
        source.fill(&rows.clone().collect::<Vec<_>>(), 0..len, block)?;
        let mut results = Vec::with_capacity(STRIP);
        control.level().vectorize(
            #[inline(always)]
            || {
                for (row, line) in rows.zip(block.chunks_exact_mut(len)) {
                    results.push(take(row, line));
                }
            },
        );
        Ok(results)
    };
    let strips = parallel::map_with(parallel::ranges(len, STRIP), || vec![0.0; STRIP * len], strip);
    Ok(strips.into_iter().collect::<Result<Vec<_>, Error>>()?.into_iter().flatten().collect())
}

/// The inverse of the `dimension`-th power mean of inverse distances, in units of the least,
/// so that no power overflows.
#[inline(always)]
fn core_distance(line: &[f64], dimension: usize) -> f64 {
    let mut least = u64::MAX;
    for &distance in line {
        least = least.min(if distance > 0.0 { distance.to_bits() } else { u64::MAX });
    }
    if least == u64::MAX {
        return 0.0;
    }
    let (least, mut sums) = (f64::from_bits(least), [0.0; 32]);
    for distances in line.chunks(32) {
        let (mut bases, mut powers, mut exponent) = ([0.0; 32], [1.0; 32], dimension);
        for (base, &distance) in bases.iter_mut().zip(distances) {
            *base = if distance > 0.0 { least / distance } else { 0.0 };
        }
        while exponent > 0 {
            for (power, base) in powers.iter_mut().zip(&mut bases) {
                *power *= if exponent % 2 == 1 { *base } else { 1.0 };
                *base *= *base;
            }
            exponent /= 2;
        }
        sums.iter_mut().zip(powers).for_each(|(sum, power)| *sum += power);
    }
    let mean = sums.iter().sum::<f64>() / (line.len() - 1) as f64;
    least * libm::pow(mean, -1.0 / dimension as f64)
}

fn skeleton(
    source: &dyn Dissimilarity,
    rows: &[usize],
    dimension: usize,
    control: &Control,
) -> Result<Skeleton, Error> {
    let cluster = source.select(rows);
    let cores = each_line(
        &*cluster,
        control,
        #[inline(always)]
        |_, line| core_distance(line, dimension),
    )?;
    let edges = control.level().vectorize(
        #[inline(always)]
        || span(&*cluster, &cores, control),
    )?;
    let mut degrees = vec![0; rows.len()];
    edges.iter().flat_map(|&(a, b, _)| [a, b]).for_each(|end| degrees[end] += 1);
    let mut inner: Vec<usize> = (0..rows.len()).filter(|&at| degrees[at] > 1).collect();
    if inner.is_empty() {
        inner.push(0);
    }
    let heaviest = |least_degree: usize| {
        let edges = edges.iter().filter(|&&(a, b, _)| degrees[a].min(degrees[b]) >= least_degree);
        edges.map(|edge| edge.2).reduce(f64::max)
    };
    let sparseness = heaviest(2).or_else(|| heaviest(1)).unwrap_or(0.0);
    Ok(Skeleton { inner: inner.into_iter().map(|at| (rows[at], cores[at])).collect(), sparseness })
}

/// Prim's tree of mutual reachability from row 0. Which rows are inner depends on how its many
/// ties are broken, so the lowest new row wins, attached to the lowest row.
#[inline(always)]
fn span(
    source: &dyn Dissimilarity,
    cores: &[f64],
    control: &Control,
) -> Result<Vec<(usize, usize, f64)>, Error> {
    // Weights are compared as bits, and this is above them all.
    const JOINED: u64 = u64::MAX;
    let len = cores.len();
    let (mut weights, mut ends) = (vec![f64::INFINITY.to_bits(); len], vec![0; len]);
    let (mut line, mut edges, mut newest) = (vec![0.0; len], Vec::new(), 0);
    for _ in 1..len {
        control.check()?;
        weights[newest] = JOINED;
        source.fill(&[newest], 0..len, &mut line)?;
        let (own, mut least) = (cores[newest].to_bits(), JOINED);
        for ((weight, end), (distance, core)) in
            weights.iter_mut().zip(&mut ends).zip(line.iter().zip(cores))
        {
            let offer = distance.abs().to_bits().max(core.to_bits()).max(own);
            let wins =
                (*weight != JOINED) & ((offer < *weight) | ((offer == *weight) & (newest < *end)));
            *weight = if wins { offer } else { *weight };
            *end = if wins { newest } else { *end };
            least = least.min(*weight);
        }
        newest = weights.iter().position(|&weight| weight == least).unwrap_or(0);
        edges.push((ends[newest], newest, f64::from_bits(least)));
    }
    Ok(edges)
}

/// Each cluster's least mutual reachability from its inner rows to another's.
fn separations(
    source: &dyn Dissimilarity,
    skeletons: &[Skeleton],
    control: &Control,
) -> Result<Vec<f64>, Error> {
    let (rows, cores): (Vec<usize>, Vec<f64>) =
        skeletons.iter().flat_map(|of| of.inner.clone()).unzip();
    let mut spans = Vec::new();
    for skeleton in skeletons {
        let start = spans.len();
        spans.resize(start + skeleton.inner.len(), start..start + skeleton.inner.len());
    }
    let gaps = each_line(
        &*source.select(&rows),
        control,
        #[inline(always)]
        |row, line| {
            line[spans[row].clone()].fill(f64::MAX);
            let mut least = u64::MAX;
            for (distance, core) in line.iter().zip(&cores) {
                least = least.min(distance.abs().to_bits().max(core.to_bits()));
            }
            f64::from_bits(least).max(cores[row])
        },
    )?;
    spans.dedup();
    Ok(spans.into_iter().map(|span| gaps[span].iter().copied().fold(f64::MAX, f64::min)).collect())
}
