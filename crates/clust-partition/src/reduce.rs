//! Sums and minima that several methods take, with the same bits on every instruction set.

pub(crate) use clust_core::simd::lesser;

/// Independent sums in a long total.
const STRIDE: usize = 16;

/// The sum of `term` over three slices of one length.
#[inline(always)]
pub(crate) fn sum(line: &[f64], a: &[f64], b: &[f64], term: impl Fn(f64, f64, f64) -> f64) -> f64 {
    let [line, a, b] = [line, a, b].map(<[f64]>::as_chunks::<STRIDE>);
    let mut sums = [0.0; STRIDE];
    for ((line, a), b) in line.0.iter().zip(a.0).zip(b.0) {
        for lane in 0..STRIDE {
            sums[lane] += term(line[lane], a[lane], b[lane]);
        }
    }
    let rest = line.1.iter().zip(a.1).zip(b.1).map(|((&value, &a), &b)| term(value, a, b));
    sums.into_iter().chain(rest).sum()
}

/// Lowers each of `nearest` to its distance, where that is less.
#[inline(always)]
pub(crate) fn approach(nearest: &mut [f64], distances: &[f64]) {
    nearest.iter_mut().zip(distances).for_each(|(near, &new)| *near = lesser(*near, new));
}

/// The position of the least value, the first among equals.
#[inline(always)]
pub(crate) fn first_least(values: impl Iterator<Item = f64>) -> usize {
    let keep = |best: (usize, f64), next: (usize, f64)| if next.1 < best.1 { next } else { best };
    values.enumerate().fold((0, f64::INFINITY), keep).0
}

/// The items with the `count` least keys, in order; the lowest among equals.
pub(crate) fn least(mut keyed: Vec<(f64, usize)>, count: usize) -> Vec<usize> {
    let order = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, order);
        keyed.truncate(count);
    }
    keyed.sort_unstable_by(order);
    keyed.into_iter().map(|(_, item)| item).collect()
}
