//! Summing a block's weighted differences from the centres, and their products.

use clust_core::simd::{Eight, Level, Vector};
use clust_core::{AnyPoints, with_values, with_vectors};

use super::Shape;
use super::block::{BLOCK_ROWS, Panel, TILE};

/// From this many columns, gathering only the rows that have a share can pay.
const GATHER_FROM: usize = 12;

/// Adds to the clusters' `sums`, a block at a time.
pub(super) struct Summer<'a> {
    points: AnyPoints<'a>,
    about: &'a [f64],
    shape: Shape,
    level: Level,
    /// For each cluster, rows and their weights that wait to fill a block of their own.
    waiting: Vec<(Vec<usize>, Vec<f64>)>,
    gathered: Panel,
    gathered_weights: Panel,
    differences: Panel,
}

impl<'a> Summer<'a> {
    pub(super) fn new(points: AnyPoints<'a>, about: &'a [f64], shape: Shape, level: Level) -> Self {
        let (gathered, gathered_weights, differences) = Default::default();
        let may_gather = shape == Shape::Triangle && points.n_columns() >= GATHER_FROM;
        let n_lists = if may_gather { about.len() / points.n_columns() } else { 0 };
        let waiting = vec![Default::default(); n_lists];
        Self { points, about, shape, level, waiting, gathered, gathered_weights, differences }
    }

    /// Adds the rows from `first`, in `values`, with a line of `shares` for each cluster.
    pub(super) fn add(
        &mut self,
        first: usize,
        values: &Panel,
        weights: &Panel,
        shares: &mut Panel,
        sums: &mut [f64],
    ) {
        let (n_columns, about) = (values.n_lines(), self.about);
        with_vectors!(self.level, |zero| weigh(zero, weights.line(0), shares));
        if self.shape == Shape::Squares {
            return with_vectors!(self.level, |zero| squares(zero, values, shares, about, sums));
        }
        for (cluster, sums) in sums.chunks_exact_mut(self.shape.len(n_columns)).enumerate() {
            let shares = shares.line(cluster);
            let count_in = |lanes: &Eight| lanes.0.iter().filter(|&&share| share > 0.0).count();
            let count = || self.level.vectorize(|| shares.iter().map(count_in).sum::<usize>());
            // To gather a value takes about as long as 32 products.
            if self.waiting.is_empty() || count() * (n_columns + 32) > 8 * shares.len() * n_columns
            {
                let centre = &about[cluster * n_columns..][..n_columns];
                add_triangle(self.level, values, shares, centre, &mut self.differences, sums);
                continue;
            }
            for (group, lanes) in shares.iter().enumerate().filter(|(_, lanes)| count_in(lanes) > 0)
            {
                let (rows, weights) = &mut self.waiting[cluster];
                for (lane, &share) in lanes.0.iter().enumerate().filter(|(_, share)| **share > 0.0)
                {
                    rows.push(first + 8 * group + lane);
                    weights.push(share);
                }
                if rows.len() > BLOCK_ROWS - 8 {
                    self.add_waiting(cluster, sums);
                }
            }
        }
    }

    /// Adds the rows that still wait.
    pub(super) fn finish(&mut self, sums: &mut [f64]) {
        let clusters = sums.chunks_exact_mut(self.shape.len(self.points.n_columns()));
        for (cluster, sums) in clusters.enumerate().take(self.waiting.len()) {
            self.add_waiting(cluster, sums);
        }
    }

    fn add_waiting(&mut self, cluster: usize, sums: &mut [f64]) {
        let ((rows, weights), n_columns) = (&mut self.waiting[cluster], self.points.n_columns());
        if rows.is_empty() {
            return;
        }
        with_values!(self.points.values(), |values| {
            self.gathered.load((values, n_columns), rows.len(), |at| rows[at])
        });
        weights.resize(8 * self.gathered.n_groups(), 0.0);
        self.gathered_weights.load((weights, 1), weights.len(), |at| at);
        let (shares, centre) = (self.gathered_weights.line(0), &self.about[cluster * n_columns..]);
        add_triangle(self.level, &self.gathered, shares, centre, &mut self.differences, sums);
        rows.clear();
        weights.clear();
    }
}

#[inline(always)]
fn weigh<V: Vector>(zero: V, weights: &[Eight], shares: &mut Panel) {
    for line in 0..shares.n_lines() {
        for (share, weight) in shares.line_mut(line).iter_mut().zip(weights) {
            *share = (zero.load(share) * zero.load(weight)).store();
        }
    }
}

#[inline(always)]
fn total<V: Vector>(zero: V, line: &[Eight]) -> f64 {
    let mut sums = [zero; TILE];
    for tile in line.as_chunks::<TILE>().0 {
        for (sum, lanes) in sums.iter_mut().zip(tile) {
            *sum = *sum + zero.load(lanes);
        }
    }
    ((sums[0] + sums[1]) + (sums[2] + sums[3])).sum()
}

#[inline(always)]
fn squares<V: Vector>(zero: V, values: &Panel, shares: &Panel, about: &[f64], sums: &mut [f64]) {
    let (n_columns, mut first) = (values.n_lines(), 0);
    for (cluster, sums) in sums.chunks_exact_mut(1 + 2 * n_columns).enumerate() {
        sums[0] += total(zero, shares.line(cluster));
    }
    while first < n_columns {
        first += match n_columns - first {
            4.. if V::HAS_MANY_REGISTERS => {
                squares_of::<V, 4>(zero, values, first, shares, about, sums)
            }
            2.. => squares_of::<V, 2>(zero, values, first, shares, about, sums),
            _ => squares_of::<V, 1>(zero, values, first, shares, about, sums),
        };
    }
}

/// Sums `N` columns from `first` for every cluster, and returns `N`.
#[inline(always)]
fn squares_of<V: Vector, const N: usize>(
    zero: V,
    values: &Panel,
    first: usize,
    shares: &Panel,
    about: &[f64],
    sums: &mut [f64],
) -> usize {
    let (n_columns, lines) = (values.n_lines(), lines::<N>(values, first));
    for (cluster, sums) in sums.chunks_exact_mut(1 + 2 * n_columns).enumerate() {
        let centre = &about[cluster * n_columns + first..][..N];
        let (mut linear, mut square) = ([zero; N], [zero; N]);
        for (group, share) in shares.line(cluster)[..values.n_groups()].iter().enumerate() {
            for at in 0..N {
                let difference = zero.load(&lines[at][group]) - zero.splat(centre[at]);
                let weighted = difference * zero.load(share);
                linear[at] = linear[at] + weighted;
                square[at] = weighted.mul_add(difference, square[at]);
            }
        }
        for at in 0..N {
            sums[1 + first + at] += linear[at].sum();
            sums[1 + n_columns + first + at] += square[at].sum();
        }
    }
    N
}

#[inline(always)]
fn lines<const N: usize>(panel: &Panel, first: usize) -> [&[Eight]; N] {
    let mut lines = [panel.line(first); N];
    for (at, line) in lines.iter_mut().enumerate() {
        *line = panel.line(first + at);
    }
    lines
}

fn add_triangle(
    level: Level,
    values: &Panel,
    shares: &[Eight],
    centre: &[f64],
    differences: &mut Panel,
    sums: &mut [f64],
) {
    differences.shape_like(values.n_lines(), values);
    let (sums, products) = sums.split_at_mut(1 + values.n_lines());
    with_vectors!(level, |zero| {
        subtract(zero, values, shares, centre, differences, sums);
        triangle(zero, differences, products);
    })
}

/// Sums the weights and the weighted differences. Leaves the differences times the weights'
/// roots, so that their plain products are weighted.
#[inline(always)]
fn subtract<V: Vector>(
    zero: V,
    values: &Panel,
    shares: &[Eight],
    centre: &[f64],
    differences: &mut Panel,
    sums: &mut [f64],
) {
    sums[0] += total(zero, shares);
    let mut roots = [zero; BLOCK_ROWS / 8];
    for (root, share) in roots.iter_mut().zip(shares) {
        *root = zero.load(share).sqrt();
    }
    for (column, sum) in sums[1..].iter_mut().enumerate() {
        let (centre, mut linear) = (zero.splat(centre[column]), [zero; TILE]);
        let tiles =
            values.line(column).as_chunks::<TILE>().0.iter().zip(roots.as_chunks::<TILE>().0);
        for ((lanes, roots), out) in
            tiles.zip(differences.line_mut(column).as_chunks_mut::<TILE>().0)
        {
            for at in 0..TILE {
                let difference = (zero.load(&lanes[at]) - centre) * roots[at];
                linear[at] = difference.mul_add(roots[at], linear[at]);
                out[at] = difference.store();
            }
        }
        *sum += ((linear[0] + linear[1]) + (linear[2] + linear[3])).sum();
    }
}

#[inline(always)]
fn triangle<V: Vector>(zero: V, differences: &Panel, products: &mut [f64]) {
    match V::HAS_MANY_REGISTERS && differences.n_lines() > 2 {
        true => triangle_by::<V, TILE>(zero, differences, products),
        false => triangle_by::<V, 2>(zero, differences, products),
    }
}

#[inline(always)]
fn triangle_by<V: Vector, const N: usize>(zero: V, differences: &Panel, products: &mut [f64]) {
    let n_columns = differences.n_lines();
    for top in (0..n_columns).step_by(N) {
        let rows = lines::<N>(differences, top);
        for left in (0..=top).step_by(N) {
            let columns = lines::<N>(differences, left);
            let mut sums = [[zero; N]; N];
            for group in 0..differences.n_groups() {
                for (sums, row) in sums.iter_mut().zip(rows) {
                    for (sum, column) in sums.iter_mut().zip(columns) {
                        *sum = zero.load(&row[group]).mul_add(zero.load(&column[group]), *sum);
                    }
                }
            }
            for (row, sums) in (top..).zip(sums) {
                for (column, sum) in (left..).zip(sums) {
                    if column <= row && row < n_columns {
                        products[Shape::Triangle.position(row, column)] += sum.sum();
                    }
                }
            }
        }
    }
}
