//! Exact distances from a few probes to a block of rows.
//!
//! A block holds its rows column by column, one row a lane. Each lane therefore
//! folds plain differences in column order, and has the same bits at every level.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

pub(crate) use crate::simd::lesser;
use crate::simd::{Kernel, Lanes};

/// The rows in a block.
pub(crate) const WIDTH: usize = 32;

/// One value for each row of a block.
pub(crate) type Line = [f64; WIDTH];

/// Probes that share each load of a block.
pub(crate) const GROUP: usize = 4;

/// How the columns' differences become a key, which orders pairs as their distance does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fold {
    Squares,
    /// Squares that are added without being rounded first. No search uses it.
    FusedSquares,
    Sum,
    Largest,
    Norm(f64),
    Mismatches,
    Jaccard,
}

/// How a key becomes a distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Finish {
    Keep,
    Root,
    Divide(f64),
    /// From the squared chord to the arc, on a sphere of this diameter.
    Arc(f64),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Formula {
    pub(crate) fold: Fold,
    pub(crate) finish: Finish,
}

impl Finish {
    /// The greatest key that is within `radius`.
    pub(crate) fn key_of(self, radius: f64) -> f64 {
        if self == Self::Root {
            return radius * radius;
        }
        // An inverse would round, and lose a pair that lies exactly at the radius.
        let (mut inside, mut outside) = (0, f64::INFINITY.to_bits());
        while outside - inside > 1 {
            let middle = inside.midpoint(outside);
            if self.distance(f64::from_bits(middle)) <= radius {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        f64::from_bits(inside)
    }

    #[inline(always)]
    pub(crate) fn distance(self, mut key: f64) -> f64 {
        self.apply(std::slice::from_mut(&mut key));
        key
    }

    #[inline(always)]
    pub(crate) fn apply(self, keys: &mut [f64]) {
        match self {
            Self::Keep => {}
            Self::Root => keys.iter_mut().for_each(|key| *key = key.sqrt()),
            Self::Divide(divisor) => keys.iter_mut().for_each(|key| *key /= divisor),
            Self::Arc(diameter) => {
                keys.iter_mut()
                    .for_each(|key| *key = diameter * libm::asin((key.sqrt() / 2.0).min(1.0)));
            }
        }
    }
}

/// Rows packed into blocks. The last block's spare lanes are zero.
pub(crate) struct Blocks {
    storage: Vec<f64>,
    /// Where the first cache line of `storage` starts.
    start: usize,
    n_rows: usize,
    n_columns: usize,
}

impl Blocks {
    /// Packs what `write(row, values)` gives for each row.
    pub(crate) fn new(n_rows: usize, n_columns: usize, write: impl Fn(usize, &mut [f64])) -> Self {
        let mut storage = vec![0.0_f64; n_rows.next_multiple_of(WIDTH) * n_columns + 8];
        let start = storage.as_ptr().align_offset(64).min(8);
        let lines = storage[start..].as_chunks_mut::<WIDTH>().0;
        let mut values = vec![0.0; n_columns];
        for row in 0..n_rows {
            write(row, &mut values);
            for (line, &value) in lines[row / WIDTH * n_columns..].iter_mut().zip(&values) {
                line[row % WIDTH] = value;
            }
        }
        Self { storage, start, n_rows, n_columns }
    }

    pub(crate) fn n_rows(&self) -> usize {
        self.n_rows
    }

    pub(crate) fn n_columns(&self) -> usize {
        self.n_columns
    }

    /// One line for each column.
    #[inline(always)]
    pub(crate) fn block(&self, block: usize) -> &[Line] {
        &self.storage[self.start..].as_chunks().0[block * self.n_columns..][..self.n_columns]
    }

    #[inline(always)]
    pub(crate) fn read(&self, row: usize, values: &mut [f64]) {
        for (value, line) in values.iter_mut().zip(self.block(row / WIDTH)) {
            *value = line[row % WIDTH];
        }
    }
}

/// Fills `out` with the distances from each row of `probes` to `targets`.
pub(crate) struct Fill<'a> {
    pub(crate) formula: Formula,
    pub(crate) probes: &'a [f64],
    pub(crate) blocks: &'a Blocks,
    pub(crate) targets: Range<usize>,
    pub(crate) out: &'a mut [f64],
}

impl Kernel for Fill<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Lanes>(mut self, simd: S) {
        let n_probes = self.probes.len() / self.blocks.n_columns;
        let n_grouped = n_probes - n_probes % GROUP;
        for block in self.targets.start / WIDTH..self.targets.end.div_ceil(WIDTH) {
            for probe in (0..n_grouped).step_by(GROUP) {
                self.tile::<S, GROUP>(simd, block, probe);
            }
            for probe in n_grouped..n_probes {
                self.tile::<S, 1>(simd, block, probe);
            }
        }
    }
}

impl Fill<'_> {
    #[inline(always)]
    fn tile<S: Lanes, const P: usize>(&mut self, simd: S, block: usize, first_probe: usize) {
        let probes = &self.probes[first_probe * self.blocks.n_columns..];
        let mut lines = self.formula.fold.keys::<S, P>(simd, self.blocks.block(block), probes);
        let start = self.targets.start.max(block * WIDTH);
        let len = self.targets.end.min((block + 1) * WIDTH) - start;
        for (probe, line) in (first_probe..).zip(&mut lines) {
            let out = &mut self.out[probe * self.targets.len() + start - self.targets.start..];
            self.formula.finish.apply(line);
            // A copy of known length stays in registers.
            if len == WIDTH {
                out[..WIDTH].copy_from_slice(line);
            } else {
                out[..len].copy_from_slice(&line[start % WIDTH..][..len]);
            }
        }
    }
}

impl Fold {
    /// The keys from each of the first `P` rows of `probes` to the rows of `block`.
    #[inline(always)]
    pub(crate) fn keys<S: Lanes, const P: usize>(
        self,
        simd: S,
        block: &[Line],
        probes: &[f64],
    ) -> [Line; P] {
        macro_rules! fold {
            (|$key:ident, $x:ident, $y:ident| $step:expr) => {
                fold_columns::<S, P>(
                    simd,
                    block,
                    probes,
                    #[inline(always)]
                    |$key, $x, $y| $step,
                )
            };
        }
        match self {
            Self::Squares => fold!(|key, x, y| {
                let difference = simd.sub_f64s(x, y);
                simd.add_f64s(key, simd.mul_f64s(difference, difference))
            }),
            Self::FusedSquares => fold!(|key, x, y| {
                let difference = simd.sub_f64s(x, y);
                simd.mul_add_f64s(difference, difference, key)
            }),
            Self::Sum => fold!(|key, x, y| simd.add_f64s(key, simd.abs_f64s(simd.sub_f64s(x, y)))),
            Self::Largest => {
                fold!(|key, x, y| simd.max_f64s(key, simd.abs_f64s(simd.sub_f64s(x, y))))
            }
            Self::Mismatches | Self::Jaccard => {
                let one = simd.splat_f64s(1.0);
                let mut keys = fold!(|key, x, y| {
                    simd.select_f64s(simd.equal_f64s(x, y), key, simd.add_f64s(key, one))
                });
                if self == Self::Jaccard {
                    let unions = fold!(|key, x, y| simd.add_f64s(key, simd.max_f64s(x, y)));
                    let pairs = keys.as_flattened_mut().iter_mut().zip(unions.as_flattened());
                    pairs.for_each(|(key, union)| *key /= union.max(1.0));
                }
                keys
            }
            Self::Norm(q) => {
                std::array::from_fn(|probe| norms(q, block, &probes[probe * block.len()..]))
            }
        }
    }
}

#[inline(always)]
fn fold_columns<S: Lanes, const P: usize>(
    simd: S,
    block: &[Line],
    probes: &[f64],
    step: impl Fn(S::f64s, S::f64s, S::f64s) -> S::f64s,
) -> [Line; P] {
    let n_columns = block.len();
    let mut rows = [probes; P];
    for (probe, row) in rows.iter_mut().enumerate() {
        *row = &probes[probe * n_columns..][..n_columns];
    }
    // As many running keys as the registers hold.
    let n_vectors = if S::REGISTER_COUNT >= 32 || P == 1 { 4 } else { 2 };
    let mut lines = [[0.0; WIDTH]; P];
    for first in (0..WIDTH / S::F64_LANES).step_by(n_vectors) {
        let mut keys = [[simd.splat_f64s(0.0); 4]; P];
        for column in 0..n_columns {
            let vectors = &cast_slice::<f64, S::f64s>(&block[column])[first..][..n_vectors];
            for probe in 0..P {
                let y = simd.splat_f64s(rows[probe][column]);
                for (key, &x) in keys[probe].iter_mut().zip(vectors) {
                    *key = step(*key, x, y);
                }
            }
        }
        for (line, keys) in lines.iter_mut().zip(&keys) {
            cast_slice_mut::<f64, S::f64s>(line)[first..][..n_vectors]
                .copy_from_slice(&keys[..n_vectors]);
        }
    }
    lines
}

/// Minkowski distances, in units of the largest difference so that no power overflows.
fn norms(q: f64, block: &[Line], probe: &[f64]) -> Line {
    let whole = (q.fract() == 0.0 && q <= 64.0).then_some(q as i32);
    std::array::from_fn(|lane| {
        let differences = || block.iter().zip(probe).map(|(line, y)| (line[lane] - y).abs());
        let top = differences().fold(f64::MIN_POSITIVE, f64::max);
        let power = |share: f64| whole.map_or_else(|| share.powf(q), |q| share.powi(q));
        top * differences().map(|difference| power(difference / top)).sum::<f64>().powf(1.0 / q)
    })
}

/// The key of [`Fold::Squares`] for one pair.
#[inline(always)]
pub(crate) fn squares(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).fold(0.0, |key, (x, y)| key + (x - y) * (x - y))
}

/// See [`lesser`].
#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
