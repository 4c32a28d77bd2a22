//! Gower's dissimilarity, for tables of any column types, with gaps.
//!
//! Two rows are as far apart as the weighted mean of their columns' differences.
//! A difference is 0 or 1 for categories, and the distance over the column's range
//! for the rest. A column leaves the mean if either row lacks it, or if it is
//! asymmetric and absent from both. A constant column differs by 0 and still counts.
//!
//! # Cost
//! O(p) for a pair of rows in p columns, and one copy of the table.
//!
//! # Reference
//! Gower (1971), "A General Coefficient of Similarity and Some of Its
//! Properties", Biometrics 27(4), 857-871.

mod kept;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use kept::GowerRows;
use serde::{Deserialize, Serialize};

use super::scaling::least_and_range;
use super::{Column, ColumnType, Table};
use crate::distance::Dissimilarity;
use crate::simd::{Eight, Level, Vector};
use crate::{Control, Error, MAX_MAGNITUDE, parallel, with_vectors};

/// Rows compared side by side; their sums stay in registers.
const LANES: usize = 32;

type Strip = [f64; LANES];

/// Gower's dissimilarities among a table's rows, computed as they are asked for.
///
/// ```
/// use clust_core::distance::Dissimilarity;
/// use clust_core::table::{Gower, Table};
///
/// let table = Table::builder()
///     .numbers("age", [20.0, 60.0, 40.0])
///     .categories("plan", [Some("basic"), Some("plus"), Some("basic")])
///     .build()?;
/// assert_eq!(Gower::new(&table).get(0, 2)?, 0.25);
/// # Ok::<(), clust_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gower {
    ranges: Arc<Ranges>,
    terms: Vec<Term>,
    /// For each group of `LANES` rows, one strip for each column.
    strips: Vec<Strip>,
    n_rows: usize,
    level: Level,
}

/// The columns, each with its least value and its range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ranges {
    columns: Vec<Column>,
    spans: Vec<(f64, f64)>,
}

impl Ranges {
    /// How far along its column's range a value lies.
    fn share(&self, at: usize, value: f64) -> f64 {
        let (least, range) = self.spans[at];
        let offset = self.columns[at].measure(value) - least;
        if range > 0.0 { offset / range } else { offset }
    }
}

#[derive(Clone, Copy, Debug)]
struct Term {
    weight: f64,
    is_asymmetric: bool,
    has_gaps: bool,
}

impl Gower {
    /// Gives every column the weight 1.
    pub fn new(table: &Table) -> Self {
        let columns = table.columns();
        let spans = parallel::enter(table.values.len(), || {
            parallel::map(columns.iter().enumerate(), |(at, column)| match column.kind {
                // Codes differ by 1 or more, which `difference` caps at 1.
                ColumnType::Nominal | ColumnType::Binary | ColumnType::Asymmetric => (0.0, 1.0),
                _ => least_and_range(table.cells(at).map(|cell| column.measure(cell))),
            })
        });
        let term = |(column, &gaps): (&Column, &usize)| Term {
            weight: 1.0,
            is_asymmetric: column.kind == ColumnType::Asymmetric,
            has_gaps: gaps > 0,
        };
        let terms = columns.iter().zip(table.gaps()).map(term).collect();
        let ranges = Arc::new(Ranges { columns: columns.to_vec(), spans });
        let cell = |row: usize, at| ranges.share(at, table.row(row)[at]);
        Self::from_cells(ranges.clone(), terms, table.n_rows(), cell)
    }

    fn from_cells(
        ranges: Arc<Ranges>,
        terms: Vec<Term>,
        n_rows: usize,
        cell: impl Fn(usize, usize) -> f64,
    ) -> Self {
        let strip =
            |first: usize, at| std::array::from_fn(|i| cell((first + i).min(n_rows - 1), at));
        let groups = (0..n_rows).step_by(LANES);
        let strips = groups.flat_map(|first| (0..terms.len()).map(move |at| strip(first, at)));
        Self { strips: strips.collect(), ranges, terms, n_rows, level: Level::default() }
    }

    /// Gives each column a weight of 0 or more.
    pub fn weighted(mut self, weights: &[f64]) -> Result<Self, Error> {
        Error::check_count("weights, one for each column", self.terms.len(), weights.len())?;
        if let Some(weight) = weights.iter().find(|w| !(0.0..=MAX_MAGNITUDE).contains(*w)) {
            return Err(Error::parameter("a column's weight", weight, "from 0 to 1e100"));
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::parameter("every weight", "zero", "positive for some column"));
        }
        self.terms.iter_mut().zip(weights).for_each(|(term, &weight)| term.weight = weight);
        Ok(self)
    }

    /// Holds the computation to one instruction set. Results do not depend on it.
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// Writes the whole square matrix, row by row, with NaN for a pair that shares no column.
    pub fn fill_square(&self, matrix: &mut [f64], control: &Control) -> Result<(), Error> {
        let n = self.n_rows;
        Error::check_count("values in a square matrix", n.saturating_mul(n), matrix.len())?;
        let band = parallel::chunk_len(n * self.terms.len()).max(16);
        let bands = parallel::map(matrix.chunks_mut(band * n).enumerate(), |(index, block)| {
            let rows: Vec<usize> = (index * band..).take(block.len() / n).collect();
            control.check().map(|()| self.fill_or_nan(&rows, 0..n, block))
        });
        bands.into_iter().try_for_each(|band| band.map(drop))
    }

    /// Each column's share of the mean dissimilarity; all are 0 if all rows are alike.
    ///
    /// Beyond 300 rows it is estimated from a fixed sample of pairs.
    pub fn shares(&self) -> Vec<f64> {
        super::shares::over_pairs(self.n_rows, self.terms.len(), |row, other, parts| {
            let mut divisor = 0.0;
            for (at, (term, part)) in self.terms.iter().zip(parts.iter_mut()).enumerate() {
                let [a, b] = [row, other].map(|row| self.cell(row, at));
                let [sum, count] = with_vectors!(self.level, |zero| {
                    let (sum, count) = term.compare(zero.splat(a), zero.splat(b));
                    [sum.store().0[0], count.store().0[0]]
                });
                (*part, divisor) = (sum, divisor + count);
            }
            parts.iter_mut().filter(|part| **part > 0.0).for_each(|part| *part /= divisor);
        })
    }

    #[inline(always)]
    fn cell(&self, row: usize, at: usize) -> f64 {
        self.strips[row / LANES * self.terms.len() + at][row % LANES]
    }

    /// Returns whether every pair has a distance.
    fn fill_or_nan(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> bool {
        let (width, len) = (self.terms.len(), targets.len());
        assert!(targets.end <= self.n_rows && block.len() == rows.len() * len);
        let cells_of = |&row| (0..width).map(move |at| self.cell(row, at));
        let cells: Vec<f64> = rows.iter().flat_map(cells_of).collect();
        let groups = targets.start / LANES..targets.end.div_ceil(LANES);
        let mut has_nan = false;
        with_vectors!(self.level, |zero| {
            // A run of strips stays in the cache while every row passes over it.
            let run = (2048 / width).max(1);
            for start in groups.clone().step_by(run) {
                for (line, cells) in block.chunks_mut(len.max(1)).zip(cells.chunks(width)) {
                    for group in start..groups.end.min(start + run) {
                        let strip =
                            self.compare(zero, cells, &self.strips[group * width..][..width]);
                        has_nan |= strip.iter().fold(false, |any, d| any | d.is_nan());
                        let first = group * LANES;
                        let (from, to) = (first.max(targets.start), targets.end.min(first + LANES));
                        let line = &mut line[from - targets.start..to - targets.start];
                        match <&mut Strip>::try_from(&mut *line) {
                            Ok(whole) => *whole = strip,
                            Err(_) => line.copy_from_slice(&strip[from - first..to - first]),
                        }
                    }
                }
            }
        });
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| targets.contains(row)) {
            block[index * len + row - targets.start] = 0.0;
        }
        !has_nan || !block.iter().any(|distance| distance.is_nan())
    }

    #[inline(always)]
    fn compare<V: Vector>(&self, zero: V, cells: &[f64], strips: &[Strip]) -> Strip {
        let (mut distances, n_vectors) = ([0.0; LANES], if V::HAS_MANY_REGISTERS { 4 } else { 2 });
        for first in (0..LANES / 8).step_by(n_vectors) {
            let (mut sums, mut divisors, mut common) = ([zero; 4], [zero; 4], 0.0);
            for ((term, &cell), strip) in self.terms.iter().zip(cells).zip(strips) {
                let (cell, weight) = (zero.splat(cell), zero.splat(term.weight));
                let others = &strip.as_chunks().0[first..][..n_vectors];
                if term.has_gaps || term.is_asymmetric {
                    for at in 0..n_vectors {
                        let (sum, count) = term.compare(cell, zero.load(&Eight(others[at])));
                        (sums[at], divisors[at]) = (sums[at] + sum, divisors[at] + count);
                    }
                } else {
                    common += term.weight;
                    for at in 0..n_vectors {
                        sums[at] =
                            sums[at] + weight * difference(cell, zero.load(&Eight(others[at])));
                    }
                }
            }
            for at in 0..n_vectors {
                let means = sums[at] / (divisors[at] + zero.splat(common));
                distances.as_chunks_mut().0[first + at] = means.store().0;
            }
        }
        distances
    }
}

/// At most 1, which is also what a gap gives.
#[inline(always)]
fn difference<V: Vector>(a: V, b: V) -> V {
    (a - b).abs().min(a.splat(1.0))
}

impl Term {
    /// What the column adds to a pair's sum and to its divisor.
    #[inline(always)]
    fn compare<V: Vector>(&self, a: V, b: V) -> (V, V) {
        // A gap fails every comparison.
        let floor =
            a.splat(if self.is_asymmetric { 1.0_f64.next_down() } else { f64::NEG_INFINITY });
        let weight = floor.if_below(a + b, a.splat(self.weight), a.splat(0.0));
        (weight * difference(a, b), weight)
    }
}

impl Dissimilarity for Gower {
    fn n_rows(&self) -> usize {
        self.n_rows
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        if self.fill_or_nan(rows, targets.clone(), block) {
            return Ok(());
        }
        let fault = block.iter().position(|distance| distance.is_nan()).unwrap_or(0);
        Err(Error::Pair {
            row: rows[fault / targets.len()],
            other: targets.start + fault % targets.len(),
            problem: "share no column to compare; drop one of them or fill in its gaps".to_owned(),
        })
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Dissimilarity + '_> {
        let cell = |row: usize, at| self.cell(rows[row], at);
        let (ranges, terms) = (self.ranges.clone(), self.terms.clone());
        Box::new(Self::from_cells(ranges, terms, rows.len(), cell).at_level(self.level))
    }

    fn as_gower(&self) -> Option<&Gower> {
        Some(self)
    }
}
