//! Squared distances from a block's rows to centres, into [`Block::shares`].

use clust_core::simd::Vector;
use clust_core::with_vectors;

use super::block::{Block, Panel, TILE};

/// Each difference is multiplied by its entry of `scales`, if there are any. Without them, the
/// result has the bits of plain differences added in column order.
pub(crate) fn scaled_distances(block: &mut Block, centres: &[f64], scales: Option<&[f64]>) {
    let Block { level, values, shares, .. } = block;
    shares.shape_like(centres.len() / values.n_lines(), values);
    with_vectors!(*level, |zero| match scales {
        Some(scales) => scaled::<_, true>(zero, values, centres, scales, shares),
        None => scaled::<_, false>(zero, values, centres, centres, shares),
    })
}

#[inline(always)]
fn scaled<V: Vector, const IS_SCALED: bool>(
    zero: V,
    values: &Panel,
    centres: &[f64],
    scales: &[f64],
    out: &mut Panel,
) {
    let n_columns = values.n_lines();
    for first in (0..values.n_groups()).step_by(TILE) {
        for cluster in 0..out.n_lines() {
            let centre = &centres[cluster * n_columns..][..n_columns];
            let scales = &scales[cluster * n_columns..][..n_columns];
            let mut sums = [zero; TILE];
            for column in 0..n_columns {
                let (centre, scale) = (zero.splat(centre[column]), zero.splat(scales[column]));
                for (sum, lanes) in sums.iter_mut().zip(values.tile::<TILE>(column, first)) {
                    let difference = zero.load(lanes) - centre;
                    *sum = match IS_SCALED {
                        true => (difference * scale).mul_add(difference * scale, *sum),
                        false => *sum + difference * difference,
                    };
                }
            }
            for (lanes, sum) in out.line_mut(cluster)[first..][..TILE].iter_mut().zip(sums) {
                *lanes = sum.store();
            }
        }
    }
}

/// Each difference is multiplied by its centre's lower triangle, or by the only one.
///
/// A triangle is stored row by row as a square, with rows of zeros up to a whole tile.
pub(crate) fn whitened_distances(block: &mut Block, centres: &[f64], triangles: &[f64]) {
    let Block { level, values, shares, .. } = block;
    let n_columns = values.n_lines();
    shares.shape_like(centres.len() / n_columns, values);
    let triangles = triangles.chunks_exact(n_columns * n_columns.next_multiple_of(TILE)).cycle();
    for (cluster, pair) in centres.chunks_exact(n_columns).zip(triangles).enumerate() {
        with_vectors!(*level, |zero| whiten(zero, values, pair, shares, cluster))
    }
}

#[inline(always)]
fn whiten<V: Vector>(
    zero: V,
    values: &Panel,
    pair: (&[f64], &[f64]),
    out: &mut Panel,
    line: usize,
) {
    match V::HAS_MANY_REGISTERS {
        true => whiten_by::<V, TILE>(zero, values, pair, out, line),
        false => whiten_by::<V, 1>(zero, values, pair, out, line),
    }
}

#[inline(always)]
fn whiten_by<V: Vector, const GROUPS: usize>(
    zero: V,
    values: &Panel,
    (centre, triangle): (&[f64], &[f64]),
    out: &mut Panel,
    line: usize,
) {
    let n_columns = centre.len();
    for first in (0..values.n_groups()).step_by(GROUPS) {
        let mut sums = [zero; GROUPS];
        for top in (0..n_columns).step_by(TILE) {
            let centre = &centre[..n_columns.min(top + TILE)];
            let mut factors = [centre; TILE];
            for (row, factors) in factors.iter_mut().enumerate() {
                *factors = &triangle[(top + row) * n_columns..][..centre.len()];
            }
            let mut products = [[zero; TILE]; GROUPS];
            for (column, &centre) in centre.iter().enumerate() {
                let tile = values.tile::<GROUPS>(column, first);
                for (products, lanes) in products.iter_mut().zip(tile) {
                    let difference = zero.load(lanes) - zero.splat(centre);
                    for (product, factors) in products.iter_mut().zip(factors) {
                        *product = difference.mul_add(zero.splat(factors[column]), *product);
                    }
                }
            }
            for (sum, products) in sums.iter_mut().zip(products) {
                for product in products {
                    *sum = product.mul_add(product, *sum);
                }
            }
        }
        for (lanes, sum) in out.line_mut(line)[first..][..GROUPS].iter_mut().zip(sums) {
            *lanes = sum.store();
        }
    }
}
