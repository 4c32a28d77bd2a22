//! Taylor series of the sum of kernels, about the centres of crowded cells in few columns.
//!
//! Along one axis, a row at s has the kernel Σ aₙ(s) uⁿ at u, where aₙ(s) = Heₙ(s) e^(-s²/2)/n!.
//! By Cramér's inequality, stopping before term n is off by at most 1.09 |u|ⁿ/√(n!). With 16
//! terms and |u| ≤ 0.75 that is 2.4e-9 for each of at most three axes.
//!
//! # Reference
//! Greengard and Strain (1991), "The Fast Gauss Transform", SIAM J. Sci. Stat. Comput. 12, 79-94.

use clust_core::simd::Vector;
use clust_core::{Control, Error, parallel, with_vectors};
use hashbrown::HashMap;

use super::field::{CUTOFF, Line, Rows, WIDTH, fall_off, squares, total};

const TERMS: usize = 16;
const SIDE: f64 = 1.5;
const MAX_COLUMNS: usize = 3;

/// The most coefficients that are held for each row of the data.
const BUDGET: usize = 64;

/// With fewer rows in all, adding up their kernels is as quick.
const MIN_ROWS: usize = 512;

type Terms = [f64; TERMS];
type Cell = [i32; MAX_COLUMNS];

/// For each cell, the terms of the first axis for each term of the second and then the third.
pub(super) struct Series(HashMap<Cell, Vec<Terms>>);

impl Series {
    pub(super) fn new(values: &[f64], rows: &Rows, control: &Control) -> Result<Self, Error> {
        let (n_columns, n_rows) = (rows.n_columns, values.len() / rows.n_columns);
        if n_columns > MAX_COLUMNS || n_rows < MIN_ROWS {
            return Ok(Self(HashMap::new()));
        }
        let mut counts = HashMap::<Cell, usize>::new();
        for cell in values.chunks_exact(n_columns).filter_map(cell_of) {
            *counts.entry(cell).or_default() += 1;
        }
        let mut cells: Vec<_> =
            counts.into_iter().filter(|&(_, count)| count >= n_columns).collect();
        cells.sort_unstable_by_key(|&(cell, count)| (std::cmp::Reverse(count), cell));
        cells.truncate(BUDGET * n_rows / TERMS.pow(n_columns as u32));
        let series = parallel::map(cells, |(cell, _)| {
            control.check()?;
            let terms = with_vectors!(control.level(), |zero| expand(
                zero,
                rows,
                &centre(cell)[..n_columns]
            ));
            Ok((cell, terms))
        });
        series.into_iter().collect::<Result<_, _>>().map(Self)
    }

    /// The sum of kernels at `place`, and its gradient, if its cell has a series.
    #[inline(always)]
    pub(super) fn measure(&self, place: &[f64], gradient: &mut [f64]) -> Option<f64> {
        if self.0.is_empty() {
            return None;
        }
        let cell = cell_of(place)?;
        let (terms, centre) = (self.0.get(&cell)?, centre(cell));
        let offset = |axis: usize| place.get(axis).map_or(0.0, |x| x - centre[axis]);
        let [first, second, third] = [powers(offset(0)), powers(offset(1)), powers(offset(2))];
        // The sum, and its slopes along the later axes, still by term of the first.
        let mut outer = [[0.0; TERMS]; 3];
        for (at, plane) in terms.chunks(TERMS).enumerate() {
            let mut inner = [[0.0; TERMS]; 2];
            for (at, terms) in plane.iter().enumerate() {
                add_times(&mut inner[0], terms, second[0][at]);
                add_times(&mut inner[1], terms, second[1][at]);
            }
            add_times(&mut outer[0], &inner[0], third[0][at]);
            add_times(&mut outer[1], &inner[1], third[0][at]);
            add_times(&mut outer[2], &inner[0], third[1][at]);
        }
        let slopes = [dot(outer[0], &first[1]), dot(outer[1], &first[0]), dot(outer[2], &first[0])];
        gradient.iter_mut().zip(slopes).for_each(|(gradient, slope)| *gradient = slope);
        Some(dot(outer[0], &first[0]))
    }
}

#[inline(always)]
fn cell_of(place: &[f64]) -> Option<Cell> {
    let mut cell = [0; MAX_COLUMNS];
    for (index, x) in cell.iter_mut().zip(place) {
        if x.abs() > 1e9 {
            return None;
        }
        *index = (x * SIDE.recip()).floor() as i32;
    }
    Some(cell)
}

#[inline(always)]
fn centre(cell: Cell) -> [f64; MAX_COLUMNS] {
    let along = |axis: usize| (f64::from(cell[axis]) + 0.5) * SIDE;
    [along(0), along(1), along(2)]
}

/// The powers of `u`, and their derivatives.
#[inline(always)]
fn powers(u: f64) -> [Terms; 2] {
    let (mut powers, mut slopes) = ([1.0; TERMS], [0.0; TERMS]);
    powers[1] = u;
    for n in 2..TERMS {
        powers[n] = powers[n / 2] * powers[n - n / 2];
    }
    for n in 1..TERMS {
        slopes[n] = n as f64 * powers[n - 1];
    }
    [powers, slopes]
}

#[inline(always)]
fn add_times(sums: &mut Terms, terms: &Terms, factor: f64) {
    for n in 0..TERMS {
        sums[n] += factor * terms[n];
    }
}

#[inline(always)]
fn dot(mut a: Terms, b: &Terms) -> f64 {
    for n in 0..TERMS {
        a[n] *= b[n];
    }
    total(a)
}

/// The series about `centre` of the rows that can reach its cell.
#[inline(always)]
fn expand(zero: impl Vector, rows: &Rows, centre: &[f64]) -> Vec<Terms> {
    let radius = CUTOFF + SIDE / 2.0 * (centre.len() as f64).sqrt();
    let (mut runs, mut series) =
        (Vec::new(), vec![[0.0; TERMS]; TERMS.pow(centre.len() as u32 - 1)]);
    rows.index.runs_near(centre, radius, &mut runs);
    let (mut offsets, mut len) = ([[0.0; WIDTH]; MAX_COLUMNS], 0);
    for run in &runs {
        for block in rows.blocks(run) {
            for (lane, &square) in squares(block, centre).iter().enumerate() {
                for ((offsets, line), x) in offsets.iter_mut().zip(block).zip(centre) {
                    offsets[len] = line[lane] - x;
                }
                len += usize::from(square <= radius * radius);
                if len == WIDTH {
                    add_rows(zero, &mut series, &offsets[..centre.len()], len);
                    len = 0;
                }
            }
        }
    }
    add_rows(zero, &mut series, &offsets[..centre.len()], len);
    series
}

/// Adds the series of the first `len` rows, which are at `offsets` from the centre.
#[inline(always)]
fn add_rows(zero: impl Vector, series: &mut [Terms], offsets: &[Line], len: usize) {
    let mut factors = [[[1.0; WIDTH]; TERMS]; MAX_COLUMNS];
    for (factors, offsets) in factors.iter_mut().zip(offsets) {
        let (mut before, mut current) = ([0.0; WIDTH], squares(&[*offsets], &[0.0]));
        fall_off(zero, &mut current);
        for (n, factor) in factors.iter_mut().enumerate() {
            *factor = current;
            let share = ((n + 1) as f64).recip();
            for lane in 0..WIDTH {
                current[lane] = (offsets[lane] * current[lane] - before[lane]) * share;
            }
            before = *factor;
        }
    }
    let mut firsts = [[0.0; TERMS]; WIDTH];
    for (lane, terms) in firsts.iter_mut().enumerate() {
        for n in 0..TERMS {
            terms[n] = factors[0][n][lane];
        }
    }
    for (at, terms) in series.iter_mut().enumerate() {
        let (mut weights, third) = (factors[1][at % TERMS], &factors[2][at / TERMS]);
        for lane in 0..WIDTH {
            weights[lane] *= third[lane];
        }
        let mut sums = *terms;
        for (first, &weight) in firsts[..len].iter().zip(&weights) {
            add_times(&mut sums, first, weight);
        }
        *terms = sums;
    }
}
