//! Dissimilarities that were computed beforehand.

use std::ops::Range;

use super::{Dissimilarity, checked};
use crate::{Error, Float, MAX_MAGNITUDE, Values, parallel, with_values};

/// The share of the largest value that counts as rounding; `f32` arithmetic leaves about this much.
const ROUNDING: f64 = 1e-6;

/// The side of the squares in which a matrix is compared with its mirror image.
const SIDE: usize = 64;

/// A borrowed matrix of dissimilarities, checked once.
#[derive(Clone, Copy, Debug)]
pub struct Precomputed<'a> {
    values: Values<'a>,
    n_rows: usize,
    n_targets: usize,
    layout: Layout,
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    Full,
    /// Square, but symmetric only up to rounding, so the upper triangle stands for both.
    Upper,
    Condensed,
}

impl<'a> Precomputed<'a> {
    /// A symmetric matrix with a zero diagonal, row by row.
    ///
    /// Departures from that, or below zero, of up to a millionth of the largest
    /// value count as rounding; the upper triangle is then used.
    pub fn square<T: Float>(values: &'a [T], n_rows: usize) -> Result<Self, Error> {
        Error::check_count(
            "values in a square matrix",
            n_rows.saturating_mul(n_rows),
            values.len(),
        )?;
        let mut matrix = Self::shaped(T::tag(values), n_rows, n_rows, Layout::Full)?;
        let slack = matrix.check_values()?;
        let bands = parallel::map(parallel::ranges(n_rows, SIDE), |rows| {
            with_values!(matrix.values, |values| is_mirrored(values, n_rows, rows, slack))
        });
        for is_exact in bands {
            if !is_exact? {
                matrix.layout = Layout::Upper;
            }
        }
        Ok(matrix)
    }

    /// The upper triangle without the diagonal, row by row, as SciPy's `pdist` gives it.
    pub fn condensed<T: Float>(values: &'a [T]) -> Result<Self, Error> {
        let n_rows = (2 * values.len()).isqrt() + 1;
        if n_rows * (n_rows - 1) / 2 != values.len() {
            let name = "the length of a condensed matrix";
            return Err(Error::parameter(name, values.len(), "n(n - 1)/2 for some n"));
        }
        let matrix = Self::shaped(T::tag(values), n_rows, n_rows, Layout::Condensed)?;
        matrix.check_values().map(|_| matrix)
    }

    /// From new rows to `n_targets` training rows, row by row.
    pub fn between<T: Float>(values: &'a [T], n_targets: usize) -> Result<Self, Error> {
        if !values.len().is_multiple_of(n_targets) {
            return Err(Error::Ragged { len: values.len(), n_columns: n_targets });
        }
        let n_rows = values.len() / n_targets.max(1);
        let matrix = Self::shaped(T::tag(values), n_rows, n_targets, Layout::Full)?;
        matrix.check_values().map(|_| matrix)
    }

    fn shaped(
        values: Values<'a>,
        n_rows: usize,
        n_targets: usize,
        layout: Layout,
    ) -> Result<Self, Error> {
        if n_rows == 0 { Err(Error::Empty) } else { Ok(Self { values, n_rows, n_targets, layout }) }
    }

    /// Returns how far rounding may have moved a value.
    fn check_values(&self) -> Result<f64, Error> {
        with_values!(self.values, |values| {
            let spans = parallel::map(values.chunks(1 << 18), span);
            let top = spans.iter().fold(0.0, |top, span| span.1.max(top));
            let slack = ROUNDING * top.min(MAX_MAGNITUDE);
            let allowed = -slack..=MAX_MAGNITUDE;
            if spans.iter().all(|(low, high)| allowed.contains(low) && allowed.contains(high)) {
                return Ok(slack);
            }
            let fault = values.iter().position(|&value| !allowed.contains(&f64::from(value)));
            let (row, other) = self.pair_at(fault.unwrap_or(0));
            checked(values[fault.unwrap_or(0)].into(), row, other)
        })
    }

    fn pair_at(&self, position: usize) -> (usize, usize) {
        if !matches!(self.layout, Layout::Condensed) {
            return (position / self.n_targets, position % self.n_targets);
        }
        let row = (0..self.n_rows - 1).rfind(|&row| self.position(row, row + 1) <= position);
        let row = row.unwrap_or(0);
        (row, row + 1 + position - self.position(row, row + 1))
    }

    /// Where a pair with `row < target` is stored.
    #[inline]
    fn position(&self, row: usize, target: usize) -> usize {
        match self.layout {
            Layout::Condensed => row * (2 * self.n_rows - row - 1) / 2 + target - row - 1,
            Layout::Full | Layout::Upper => row * self.n_targets + target,
        }
    }

    fn fill_from<T: Float>(
        &self,
        values: &[T],
        rows: &[usize],
        targets: Range<usize>,
        block: &mut [f64],
    ) {
        let (first, width) = (targets.start, targets.len().max(1));
        // Before these, a row's values are read from the mirror image.
        let diagonal = |row: usize| match self.layout {
            Layout::Full => first,
            Layout::Upper | Layout::Condensed => (row + 1).clamp(first, targets.end),
        };
        // A few stored lines at a time, so that close rows share their cache lines.
        let last = rows.iter().map(|&row| diagonal(row)).max().unwrap_or(first);
        for start in (first..last).step_by(8) {
            for (&row, line) in rows.iter().zip(block.chunks_exact_mut(width)) {
                for target in start..diagonal(row).min(start + 8) {
                    let value =
                        if target == row { 0.0 } else { values[self.position(target, row)].into() };
                    line[target - first] = value.max(0.0);
                }
            }
        }
        for (&row, line) in rows.iter().zip(block.chunks_exact_mut(width)) {
            let stored = &mut line[diagonal(row) - first..];
            if !stored.is_empty() {
                let values = &values[self.position(row, diagonal(row))..][..stored.len()];
                stored
                    .iter_mut()
                    .zip(values)
                    .for_each(|(cell, &value)| *cell = value.into().max(0.0));
            }
        }
    }
}

impl Dissimilarity for Precomputed<'_> {
    fn n_rows(&self) -> usize {
        self.n_rows
    }

    fn n_targets(&self) -> usize {
        self.n_targets
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Dissimilarity + '_> {
        Box::new(Picked { matrix: self, rows: rows.to_vec() })
    }

    fn is_stored(&self) -> bool {
        true
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        with_values!(self.values, |values| self.fill_from(values, rows, targets, block));
        Ok(())
    }
}

/// Some rows of a square matrix.
struct Picked<'a> {
    matrix: &'a Precomputed<'a>,
    rows: Vec<usize>,
}

impl Dissimilarity for Picked<'_> {
    fn n_rows(&self) -> usize {
        self.rows.len()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        let (matrix, targets) = (self.matrix, &self.rows[targets]);
        for (&row, line) in rows.iter().zip(block.chunks_exact_mut(targets.len().max(1))) {
            let row = self.rows[row];
            with_values!(
                matrix.values,
                |values| for (cell, &target) in line.iter_mut().zip(targets) {
                    let position = match matrix.layout {
                        Layout::Full => Some(matrix.position(row, target)),
                        _ => (row != target)
                            .then(|| matrix.position(row.min(target), row.max(target))),
                    };
                    *cell = position.map_or(0.0, |position| f64::from(values[position]).max(0.0));
                }
            );
        }
        Ok(())
    }

    fn is_stored(&self) -> bool {
        true
    }
}

/// The least and greatest of 0 and the values; the least is NaN if any value is not finite.
fn span<T: Float>(values: &[T]) -> (f64, f64) {
    let (low, high, is_finite) = values.iter().fold((0.0, 0.0, true), |(low, high, ok), &value| {
        let value: f64 = value.into();
        (value.min(low), value.max(high), ok & value.is_finite())
    });
    if is_finite { (low, high) } else { (f64::NAN, 0.0) }
}

/// Whether `rows` equal their mirror image exactly; an error if not even within `slack`.
fn is_mirrored<T: Float>(
    values: &[T],
    n_rows: usize,
    rows: Range<usize>,
    slack: f64,
) -> Result<bool, Error> {
    let at = |row: usize, other: usize| -> f64 { values[row * n_rows + other].into() };
    if let Some(row) = rows.clone().find(|&row| at(row, row) > slack) {
        let problem = format!(
            "is at distance {} from itself; give distances, not similarities or coordinates",
            at(row, row)
        );
        return Err(Error::Row { row, problem });
    }
    let mut is_exact = rows.clone().all(|row| at(row, row) == 0.0);
    for start in (rows.start..n_rows).step_by(SIDE) {
        for row in rows.clone() {
            for other in start..n_rows.min(start + SIDE) {
                let (there, back) = (at(row, other), at(other, row));
                is_exact &= there == back;
                if (there - back).abs() > slack {
                    let problem = format!(
                        "are at distance {there} one way and {back} the other; the matrix must be symmetric"
                    );
                    return Err(Error::Pair { row, other, problem });
                }
            }
        }
    }
    Ok(is_exact)
}
