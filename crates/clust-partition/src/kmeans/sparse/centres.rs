//! Centres side by side, one in each lane, and their distances to a sparse row.

pub(super) use clust_core::simd::Eight as Line;
use clust_core::simd::{Level, Vector, prefetch};
use clust_core::{Error, memory, parallel};

use crate::reduce::first_least;

pub(super) const LANES: usize = 8;

/// A value for each centre. Spare lanes follow the last.
pub(super) trait PerCentre {
    fn at(&self, centre: usize) -> f64;
    fn at_mut(&mut self, centre: usize) -> &mut f64;
}

impl PerCentre for [Line] {
    #[inline(always)]
    fn at(&self, centre: usize) -> f64 {
        self[centre / LANES].0[centre % LANES]
    }

    #[inline(always)]
    fn at_mut(&mut self, centre: usize) -> &mut f64 {
        &mut self[centre / LANES].0[centre % LANES]
    }
}

/// One sparse row's columns and values.
pub(super) type Row<'a> = (&'a [u32], &'a [f64]);

#[derive(Clone)]
pub(crate) struct Centres {
    pub(super) k: usize,
    /// The lines of a column.
    pub(super) width: usize,
    pub(super) lines: Vec<Line>,
    /// Each centre's sum of squares, and what rounding left out of it.
    pub(super) squares: Vec<Line>,
    remainders: Vec<Line>,
    /// The sum of squares in the columns that were left out.
    pub(super) outside: Vec<Line>,
    /// All three together; infinite in spare lanes.
    lengths: Vec<Line>,
    longest: f64,
}

/// A sum, and its rounding error.
#[inline(always)]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let part = sum - a;
    (sum, (a - (sum - part)) + (b - part))
}

/// Each centre's sum of squares over some columns, and its rounding error.
struct Squares {
    sums: Vec<Line>,
    errors: Vec<Line>,
}

impl Squares {
    fn new(width: usize) -> Self {
        Self { sums: vec![Line::default(); width], errors: vec![Line::default(); width] }
    }

    #[inline(always)]
    fn add(&mut self, columns: &[Line]) {
        for column in columns.chunks_exact(self.sums.len()) {
            for ((values, sums), errors) in column.iter().zip(&mut self.sums).zip(&mut self.errors)
            {
                let (mut new_sums, mut new_errors) = (*sums, *errors);
                for lane in 0..LANES {
                    let (sum, error) = two_sum(new_sums.0[lane], values.0[lane] * values.0[lane]);
                    (new_sums.0[lane], new_errors.0[lane]) = (sum, new_errors.0[lane] + error);
                }
                (*sums, *errors) = (new_sums, new_errors);
            }
        }
    }

    fn merge(&mut self, other: &Self) {
        for centre in 0..self.sums.len() * LANES {
            let (sum, error) = two_sum(self.sums.at(centre), other.sums.at(centre));
            *self.sums.at_mut(centre) = sum;
            *self.errors.at_mut(centre) += error + other.errors.at(centre);
        }
    }
}

impl Centres {
    pub(super) fn zeros(k: usize, n_columns: usize) -> Result<Self, Error> {
        let width = k.div_ceil(LANES);
        let bytes = (width * size_of::<Line>()) as u128 * n_columns as u128;
        if !memory::is_available(2 * bytes) {
            let alternative = "use fewer clusters or columns";
            return Err(Error::TooLarge { what: "the centres", bytes: 2 * bytes, alternative });
        }
        let [squares, remainders, outside, lengths] =
            [(); 4].map(|()| vec![Line::default(); width]);
        let lines = vec![Line::default(); width * n_columns];
        Ok(Self { k, width, lines, squares, remainders, outside, lengths, longest: 0.0 })
    }

    #[inline(always)]
    pub(super) fn column(&self, column: u32) -> &[Line] {
        &self.lines[column as usize * self.width..][..self.width]
    }

    /// Adds `factor` times a row to one centre.
    #[inline(always)]
    pub(super) fn add(&mut self, centre: usize, factor: f64, (columns, values): Row<'_>) {
        for (&column, value) in columns.iter().zip(values) {
            *self.lines[column as usize * self.width..].at_mut(centre) += factor * value;
        }
    }

    /// Brings the lengths up to date with the values.
    #[inline(always)]
    pub(super) fn measure(&mut self) {
        let mut squares = Squares::new(self.width);
        squares.add(&self.lines);
        self.set_lengths(squares);
    }

    /// Calls `write(column, lines)` on every column, in one pass that also measures.
    /// Returns the summed squares of the changes.
    pub(super) fn rewrite(
        &mut self,
        level: Level,
        write: impl Fn(usize, &mut [Line]) + Sync,
    ) -> f64 {
        let (width, len) = (self.width, parallel::chunk_len(32 * self.width));
        let chunks = (0..).step_by(len).zip(self.lines.chunks_mut(len * width));
        let parts = parallel::map_with(chunks, Vec::new, |old: &mut Vec<Line>, (first, lines)| {
            old.clear();
            old.extend_from_slice(lines);
            let (mut squares, mut shifts) = (Squares::new(width), [0.0; LANES]);
            level.vectorize(
                #[inline(always)]
                || {
                    for (column, lines) in (first..).zip(lines.chunks_exact_mut(width)) {
                        write(column, lines);
                    }
                    for (new, old) in lines.iter().zip(&*old) {
                        for (lane, shift) in shifts.iter_mut().enumerate() {
                            *shift += (new.0[lane] - old.0[lane]) * (new.0[lane] - old.0[lane]);
                        }
                    }
                    squares.add(lines);
                },
            );
            (squares, shifts.into_iter().sum::<f64>())
        });
        let mut squares = Squares::new(width);
        parts.iter().for_each(|part| squares.merge(&part.0));
        self.set_lengths(squares);
        parts.iter().map(|part| part.1).sum()
    }

    fn set_lengths(&mut self, Squares { sums, errors }: Squares) {
        (self.squares, self.remainders) = (sums, errors);
        self.lengths.fill(Line([f64::INFINITY; LANES]));
        for centre in 0..self.k {
            *self.lengths.at_mut(centre) =
                self.squares.at(centre) + self.remainders.at(centre) + self.outside.at(centre);
        }
        self.longest = (0..self.k).map(|centre| self.lengths.at(centre)).fold(0.0, f64::max);
    }

    /// Writes a row's dot product with each centre.
    #[inline(always)]
    pub(super) fn dots<V: Vector>(&self, zero: V, row: Row<'_>, dots: &mut [Line]) {
        let (wide, rest) = dots.as_chunks_mut::<4>();
        for (group, dots) in wide.iter_mut().enumerate() {
            *dots = self.some_dots(zero, row, 4 * group);
        }
        let first = self.width - rest.len();
        match rest.len() {
            1 => rest.copy_from_slice(&self.some_dots::<V, 1>(zero, row, first)),
            2 => rest.copy_from_slice(&self.some_dots::<V, 2>(zero, row, first)),
            3 => rest.copy_from_slice(&self.some_dots::<V, 3>(zero, row, first)),
            _ => {}
        }
    }

    /// The sums stay in registers.
    #[inline(always)]
    fn some_dots<V: Vector, const N: usize>(
        &self,
        zero: V,
        (columns, values): Row<'_>,
        first: usize,
    ) -> [Line; N] {
        let (mut dots, mut stored) = ([zero; N], [Line::default(); N]);
        for (&column, &value) in columns.iter().zip(values) {
            let lines = &self.lines[column as usize * self.width + first..][..N];
            for line in 0..N {
                dots[line] = zero.splat(value).mul_add(zero.load(&lines[line]), dots[line]);
            }
        }
        for line in 0..N {
            stored[line] = dots[line].store();
        }
        stored
    }

    /// Asks for the values that a row will meet, which are scattered through memory.
    #[inline(always)]
    pub(super) fn prefetch(&self, (columns, _): Row<'_>) {
        columns.iter().take(16).for_each(|&column| prefetch(self.column(column)));
    }

    /// The nearest centre, the lowest among equals, to a row whose squares sum to `squared`.
    ///
    /// Dot products decide unless a second centre comes within their rounding error.
    #[inline(always)]
    pub(super) fn nearest<V: Vector>(
        &self,
        zero: V,
        row: Row<'_>,
        squared: f64,
        scores: &mut [Line],
    ) -> usize {
        self.dots(zero, row, scores);
        for (scores, lengths) in scores.iter_mut().zip(&self.lengths) {
            *scores = zero.load(scores).mul_add(zero.splat(-2.0), zero.load(lengths)).store();
        }
        let error = 4.0 * (row.0.len() + 4) as f64 * f64::EPSILON * (squared + self.longest);
        if let Some(centre) = only_within(scores, lowest(zero, scores) + error) {
            return centre;
        }
        self.squared_distances(row, scores);
        first_least((0..self.k).map(|centre| scores.at(centre)))
    }

    /// Plain differences in the row's columns, plus the centre's squares in the others. Those
    /// are its whole sum less the row's columns, taken in twice the precision.
    #[inline(always)]
    pub(super) fn squared_distances(&self, (columns, values): Row<'_>, out: &mut [Line]) {
        for (line, out) in out.iter_mut().enumerate() {
            let (mut sums, mut rest, mut errors) =
                ([0.0; LANES], self.squares[line].0, self.remainders[line].0);
            for (&column, &value) in columns.iter().zip(values) {
                let centres = &self.column(column)[line].0;
                for lane in 0..LANES {
                    (sums[lane], rest[lane], errors[lane]) =
                        step((sums[lane], rest[lane], errors[lane]), value, centres[lane]);
                }
            }
            for lane in 0..LANES {
                out.0[lane] =
                    finish((sums[lane], rest[lane], errors[lane]), self.outside[line].0[lane]);
            }
        }
    }

    /// One of [`Self::squared_distances`].
    #[inline(always)]
    pub(super) fn squared_distance(&self, (columns, values): Row<'_>, centre: usize) -> f64 {
        let start = (0.0, self.squares.at(centre), self.remainders.at(centre));
        let add = |state, (&column, &value)| step(state, value, self.column(column).at(centre));
        finish(columns.iter().zip(values).fold(start, add), self.outside.at(centre))
    }
}

#[inline(always)]
fn step((sum, rest, errors): (f64, f64, f64), value: f64, centre: f64) -> (f64, f64, f64) {
    let (rest, error) = two_sum(rest, -(centre * centre));
    (sum + (value - centre) * (value - centre), rest, errors + error)
}

#[inline(always)]
fn finish((sum, rest, errors): (f64, f64, f64), outside: f64) -> f64 {
    sum + (rest + errors).max(0.0) + outside
}

#[inline(always)]
pub(super) fn lowest<V: Vector>(zero: V, scores: &[Line]) -> f64 {
    let mut least = zero.splat(f64::INFINITY);
    for scores in scores {
        least = zero.load(scores).min(least);
    }
    least.store().least()
}

/// The centre whose score is at most `ceiling`, if there is just one.
#[inline(always)]
fn only_within(scores: &[Line], ceiling: f64) -> Option<usize> {
    // Each such centre adds this and its own number, so one sum counts them and names one.
    const MARK: u64 = 1 << 32;
    let (mut sums, mut marks) =
        ([0; LANES], std::array::from_fn::<_, LANES, _>(|lane| MARK + lane as u64));
    for scores in scores {
        for lane in 0..LANES {
            sums[lane] += marks[lane] & u64::from(scores.0[lane] <= ceiling).wrapping_neg();
            marks[lane] += LANES as u64;
        }
    }
    let sum: u64 = sums.iter().sum();
    (sum / MARK == 1).then_some((sum % MARK) as usize)
}
