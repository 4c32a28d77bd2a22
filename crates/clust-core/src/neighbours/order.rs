//! The order of rows in a box tree: halved again and again along the widest column.

use crate::distance::tile::WIDTH;
use crate::kernel::BLOCK;
use crate::{AnyPoints, Control, Error, Float, parallel, with_values};

/// The rows from which a node's widest column is estimated.
const SAMPLE: usize = 32;

/// Smaller nodes are not worth another thread.
const PARALLEL_FROM: usize = 1 << 12;

/// How many of a node's `len` rows go to its first child; `None` for a leaf.
///
/// It depends on the size alone, so no data can make the tree deep. Leaves are whole
/// blocks of the exact tile, and pairs of them whole blocks of the kernel.
pub(super) fn first_half(len: usize) -> Option<usize> {
    let unit = if len > BLOCK { BLOCK } else { WIDTH };
    (len > WIDTH).then(|| len.div_ceil(unit).div_ceil(2) * unit)
}

/// The indices of the rows, in the tree's order.
pub(super) fn spatial(points: AnyPoints<'_>, control: &Control) -> Result<Vec<u32>, Error> {
    with_values!(points.values(), |values| {
        let sorter = Sorter { values, n_columns: points.n_columns(), control };
        let rows = (0_u32..).zip(values.chunks_exact(points.n_columns()));
        let mut items: Vec<u128> =
            rows.map(|(id, row)| (fingerprint(row) << 32 | u64::from(id)).into()).collect();
        sorter.sort(&mut items, &mut Vec::new())?;
        Ok(items.into_iter().map(|item| item as u32).collect())
    })
}

/// 32 bits that equal rows share.
fn fingerprint<T: Float>(row: &[T]) -> u64 {
    let mix = |hash: u64, &value: &T| {
        (hash.rotate_left(23) ^ value.into().to_bits().rotate_left(32))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    row.iter().fold(0, mix) >> 32
}

/// Sorts items that hold, from the top, a coordinate, a fingerprint and a row's index.
///
/// Equal rows thus stay together and in the order of their indices, which lets a
/// search skip all but the first few of them.
struct Sorter<'a, T> {
    values: &'a [T],
    n_columns: usize,
    control: &'a Control,
}

impl<T: Float> Sorter<'_, T> {
    fn sort(&self, items: &mut [u128], moments: &mut Vec<[f64; 2]>) -> Result<(), Error> {
        let Some(half) = first_half(items.len()) else { return Ok(()) };
        self.control.check()?;
        let column = self.widest_column(items, moments);
        for item in items.iter_mut() {
            let bits = f64::to_bits(self.row(*item)[column].into());
            let rank = bits ^ ((bits as i64 >> 63) as u64 | 1 << 63);
            *item = u128::from(rank) << 64 | u128::from(*item as u64);
        }
        items.select_nth_unstable(half);
        let (first, second) = items.split_at_mut(half);
        if half < PARALLEL_FROM {
            return self.sort(first, moments).and_then(|()| self.sort(second, moments));
        }
        parallel::map([first, second], |part| self.sort(part, &mut Vec::new()))
            .into_iter()
            .collect()
    }

    #[inline(always)]
    fn row(&self, item: u128) -> &[T] {
        &self.values[item as u32 as usize * self.n_columns..][..self.n_columns]
    }

    /// The column of largest variance in a sample.
    fn widest_column(&self, items: &[u128], moments: &mut Vec<[f64; 2]>) -> usize {
        moments.clear();
        moments.resize(self.n_columns, [0.0; 2]);
        let origin = self.row(items[0]);
        for nth in 0..SAMPLE {
            let row = self.row(items[nth * items.len() / SAMPLE]);
            for ((sums, &value), &origin) in moments.iter_mut().zip(row).zip(origin) {
                let offset: f64 = value.into() - origin.into();
                *sums = [sums[0] + offset, sums[1] + offset * offset];
            }
        }
        let spread =
            |column: usize| SAMPLE as f64 * moments[column][1] - moments[column][0].powi(2);
        (0..self.n_columns).max_by(|&a, &b| spread(a).total_cmp(&spread(b))).unwrap_or(0)
    }
}
