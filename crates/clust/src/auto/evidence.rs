//! The measurements by which a candidate is judged. None depends on the unit.

use nalgebra::DMatrix;

use super::candidates::{Candidate, FAMILIES, Family};
use super::landscape::{Landscape, Terrain};
use super::profile::{Valley, valley_between};
use super::view::Outlook;

/// The measurements of each cluster.
pub(super) const N_MEASURES: usize = 33;

/// What the selector reads.
pub struct Evidence {
    /// Each cluster's share of the rows.
    pub shares: Vec<f32>,
    /// Each cluster's measurements.
    pub clusters: Vec<[f32; N_MEASURES]>,
    /// The view, the families that found it, and how well each family agrees.
    pub context: Vec<f32>,
    /// How far the density falls between the least separated cluster and its neighbour.
    pub valley: f64,
    /// The share of rows whose five nearest neighbours are all in their own cluster.
    pub cohesion: f64,
}

/// One cluster's rows and their moments.
pub(super) struct Cluster {
    pub rows: Vec<usize>,
    pub mean: Vec<f64>,
    pub covariance: DMatrix<f64>,
    /// The logarithm of the geometric mean of its spreads.
    log_spread: f64,
}

impl Cluster {
    pub fn new(landscape: &Landscape<'_>, rows: Vec<usize>) -> Self {
        let (points, count) = (landscape.points, rows.len() as f64);
        let width = points.n_columns();
        let mut mean = vec![0.0; width];
        for &row in &rows {
            mean.iter_mut().zip(points.row(row)).for_each(|(mean, value)| *mean += value / count);
        }
        let (mut sums, mut offsets) = (vec![0.0; width * width], vec![0.0; width]);
        for &row in &rows {
            offsets
                .iter_mut()
                .zip(points.row(row))
                .zip(&mean)
                .for_each(|((out, x), mean)| *out = x - mean);
            for (line, a) in sums.chunks_exact_mut(width).zip(&offsets) {
                line.iter_mut().zip(&offsets).for_each(|(sum, b)| *sum += a * b);
            }
        }
        let mut covariance = DMatrix::from_vec(width, width, sums) / count;
        // Shrinking keeps a cluster of few rows from seeming flat.
        let ridge = covariance.trace() / width as f64
            * (1e-4 + 0.5 * width as f64 / (count * count.sqrt()))
            + 1e-12;
        (0..width).for_each(|axis| covariance[(axis, axis)] += ridge);
        let log_spread = libm::log(covariance.determinant().max(1e-300)) / (2 * width) as f64;
        Self { rows, mean, covariance, log_spread }
    }
}

/// How a cluster meets the others in the neighbour lists.
#[derive(Clone, Default)]
struct Border {
    /// Links that leave it, among each row's 3 nearest and among all.
    near_links: f64,
    links: f64,
    /// The sum of the smooth heights of those links.
    heights: f64,
}

/// How a cluster stands in a terrain.
struct Relief {
    /// Of its rows' heights: the lowest tenth, the median, and the highest tenth.
    quantiles: [f64; 3],
    /// The lowest edge that leaves it, and where that leads.
    saddle: (f64, usize),
    /// The greatest prominence of a split inside it.
    inner: f64,
}

fn reliefs(terrain: &Terrain, labels: &[i32], clusters: &[Cluster]) -> Vec<Relief> {
    let relief = |(own, cluster): (usize, &Cluster)| {
        let mut heights: Vec<f64> = cluster.rows.iter().map(|&row| terrain.heights[row]).collect();
        let len = heights.len();
        let quantiles = [len / 10, len / 2, len * 9 / 10]
            .map(|at| *heights.select_nth_unstable_by(at, f64::total_cmp).1);
        // The only cluster has no saddle, and gets one that shows no valley.
        Relief { quantiles, saddle: (quantiles[0], own), inner: 0.0 }
    };
    let mut reliefs: Vec<Relief> = clusters.iter().enumerate().map(relief).collect();
    let ends = |edge: usize| {
        [terrain.edges[edge].a, terrain.edges[edge].b].map(|row| labels[row as usize] as usize)
    };
    for (index, edge) in terrain.edges.iter().enumerate().rev() {
        let [a, b] = ends(index);
        if a != b {
            (reliefs[a].saddle, reliefs[b].saddle) = ((edge.weight, b), (edge.weight, a));
        }
    }
    for split in &terrain.splits {
        let [a, b] = ends(split.edge);
        if a == b {
            reliefs[a].inner = reliefs[a].inner.max(split.prominence);
        }
    }
    reliefs
}

/// Tames a measurement of any size.
fn squash(value: f64) -> f64 {
    libm::asinh(value.clamp(-1e3, 1e3))
}

impl Evidence {
    /// `whole` is all rows as one cluster, and `agreements` are with the other candidates of this k.
    pub(super) fn gather(
        landscape: &Landscape<'_>,
        whole: &Cluster,
        candidate: &Candidate,
        outlook: Outlook,
        agreements: &[(Family, f64)],
    ) -> Self {
        let (labels, k, lists) = (&candidate.labels, candidate.k, &landscape.lists);
        let mut members = vec![Vec::new(); k];
        labels.iter().enumerate().for_each(|(row, &label)| members[label as usize].push(row));
        let clusters: Vec<Cluster> =
            members.into_iter().map(|rows| Cluster::new(landscape, rows)).collect();
        let [fine, smooth] =
            landscape.terrains.each_ref().map(|terrain| reliefs(terrain, labels, &clusters));

        let (mut borders, mut links, mut n_inside) =
            (vec![Border::default(); k], vec![0_u32; k * k], 0);
        let heights = &landscape.terrains[1].heights;
        for (row, &own) in labels.iter().enumerate() {
            let (own, mut is_inside) = (own as usize, true);
            for (rank, &target) in lists.targets(row).iter().enumerate() {
                let other = labels[target as usize] as usize;
                if other != own {
                    is_inside &= rank > 5;
                    for (side, across) in [(own, other), (other, own)] {
                        links[side * k + across] += 1;
                        borders[side].near_links += f64::from(rank <= 3);
                        borders[side].links += 1.0;
                        borders[side].heights += (heights[row] + heights[target as usize]) / 2.0;
                    }
                }
            }
            n_inside += usize::from(is_inside);
        }

        let (n_rows, width) = (labels.len() as f64, landscape.points.n_columns() as f64);
        // Times the dimension, a difference of heights is a ratio of densities.
        let depth = |heights: f64| squash(landscape.dimension * heights);
        let mut shallowest = 1.0_f64;
        let measure = |own: usize| {
            let (cluster, border, size) =
                (&clusters[own], &borders[own], clusters[own].rows.len() as f64);
            let busiest = (0..k)
                .filter(|&other| links[own * k + other] > 0)
                .max_by_key(|&other| links[own * k + other]);
            let mut neighbours = vec![busiest.unwrap_or(fine[own].saddle.1), smooth[own].saddle.1];
            neighbours.dedup();
            let valleys = neighbours
                .iter()
                .filter(|&&other| other != own)
                .map(|&other| valley_between(landscape.points, cluster, &clusters[other]));
            let valley = valleys
                .min_by(|a, b| a.significance.total_cmp(&b.significance))
                .unwrap_or(Valley::NONE);
            let neighbour = &clusters[neighbours[0]];

            let (near, far) = (&fine[own], &smooth[own]);
            let (near_other, far_other) = (&fine[near.saddle.1], &smooth[far.saddle.1]);
            let border_height =
                if border.links > 0.0 { border.heights / border.links } else { far.saddle.0 };
            // The spread that a Gaussian would have, to be as dense as the cluster's rows are.
            let implied_spread = near.quantiles[1] + libm::log(size) / width;
            let round_spread = libm::log(cluster.covariance.trace() / width) / 2.0;
            let measures: [f64; N_MEASURES] = [
                libm::log(size / n_rows),
                libm::log(size),
                libm::log(neighbour.rows.len() as f64 / size),
                (border.near_links / (6.0 * size)).sqrt(),
                (border.links / (2.0 * size * lists.k() as f64)).sqrt(),
                libm::log1p(border.near_links),
                libm::log1p(border.links),
                depth(near.saddle.0 - near.quantiles[1]),
                depth(near.saddle.0 - near.quantiles[2]),
                depth(near.saddle.0 - near_other.quantiles[1]),
                depth(near.inner),
                depth(far.saddle.0 - far.quantiles[0]),
                depth(far.saddle.0 - far.quantiles[1]),
                depth(far.saddle.0 - far_other.quantiles[0]),
                depth(far.saddle.0 - far_other.quantiles[1]),
                depth(far.inner),
                depth(border_height - far.quantiles[1]),
                depth(far.quantiles[2] - far.quantiles[0]),
                depth(near.saddle.0 - far.quantiles[1]),
                valley.depth,
                squash(valley.significance),
                squash(valley.separation),
                valley.overlap.sqrt(),
                squash(cluster.log_spread - implied_spread),
                squash(round_spread - cluster.log_spread),
                squash(cluster.log_spread - neighbour.log_spread),
                // Each row's gain in log likelihood from giving its cluster a Gaussian of its own.
                squash(width * (whole.log_spread - cluster.log_spread) + libm::log(size / n_rows)),
                squash(whole.log_spread - cluster.log_spread),
                libm::log(k as f64),
                libm::log(width),
                libm::log(landscape.dimension),
                libm::log(landscape.terrains[1].min_samples as f64),
                f64::from(k == 1),
            ];
            let falls = [near.saddle.0 - near.quantiles[1], far.saddle.0 - far.quantiles[0]];
            let [gap, saddle] = falls.map(|fall| -libm::expm1(-landscape.dimension * fall));
            shallowest =
                shallowest.min(gap.max(saddle).max(2.0 * valley.depth / (1.0 + valley.depth)));
            measures.map(|value| value as f32)
        };
        let measures = (0..k).map(measure).collect();
        Self {
            shares: clusters
                .iter()
                .map(|cluster| (cluster.rows.len() as f64 / n_rows) as f32)
                .collect(),
            clusters: measures,
            context: context(candidate, outlook, agreements),
            valley: shallowest.max(0.0),
            cohesion: n_inside as f64 / n_rows,
        }
    }
}

fn context(candidate: &Candidate, outlook: Outlook, agreements: &[(Family, f64)]) -> Vec<f32> {
    let mut context = [Outlook::Standardised, Outlook::Associations]
        .map(|kind| f32::from(outlook == kind))
        .to_vec();
    for (family, is_source) in FAMILIES.into_iter().zip(candidate.sources) {
        let own = agreements.iter().filter(|(other, _)| *other == family);
        let best = own.fold(f64::from(is_source), |best, (_, ari)| best.max(*ari));
        context.extend([f32::from(is_source), best as f32]);
    }
    context
}
