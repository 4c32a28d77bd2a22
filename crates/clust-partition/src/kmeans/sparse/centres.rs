//! Centres side by side, one in each lane, and their distances to a sparse row.

use clust_core::{Error, memory};

use crate::reduce::{first_least, lesser};

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Line(pub [f64; LANES]);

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

/// Runs a statement for every lane of `$width` lines, as vector code.
macro_rules! each_lane {
    ($width:expr, |$line:ident, $lane:ident| $body:expr) => {
        for $line in 0..$width {
            for $lane in 0..LANES {
                $body;
            }
        }
    };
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
        let width = self.width;
        let (squares, remainders) = (&mut self.squares[..width], &mut self.remainders[..width]);
        squares.fill(Line::default());
        remainders.fill(Line::default());
        for column in self.lines.chunks_exact(width) {
            for ((values, squares), remainders) in
                column.iter().zip(&mut *squares).zip(&mut *remainders)
            {
                let (mut sums, mut errors) = (*squares, *remainders);
                for lane in 0..LANES {
                    let (sum, error) = two_sum(sums.0[lane], values.0[lane] * values.0[lane]);
                    (sums.0[lane], errors.0[lane]) = (sum, errors.0[lane] + error);
                }
                (*squares, *remainders) = (sums, errors);
            }
        }
        self.lengths.fill(Line([f64::INFINITY; LANES]));
        for centre in 0..self.k {
            *self.lengths.at_mut(centre) =
                squares.at(centre) + remainders.at(centre) + self.outside.at(centre);
        }
        self.longest = (0..self.k).map(|centre| self.lengths.at(centre)).fold(0.0, f64::max);
    }

    /// Writes a row's dot product with each centre.
    #[inline(always)]
    pub(super) fn dots(&self, row: Row<'_>, dots: &mut [Line]) {
        let (wide, rest) = dots.as_chunks_mut::<4>();
        for (group, dots) in wide.iter_mut().enumerate() {
            *dots = self.some_dots(row, 4 * group);
        }
        let first = self.width - rest.len();
        match rest.len() {
            1 => rest.copy_from_slice(&self.some_dots::<1>(row, first)),
            2 => rest.copy_from_slice(&self.some_dots::<2>(row, first)),
            3 => rest.copy_from_slice(&self.some_dots::<3>(row, first)),
            _ => {}
        }
    }

    /// The sums stay in registers.
    #[inline(always)]
    fn some_dots<const N: usize>(&self, (columns, values): Row<'_>, first: usize) -> [Line; N] {
        let mut dots = [Line::default(); N];
        for (&column, value) in columns.iter().zip(values) {
            let lines = &self.lines[column as usize * self.width + first..][..N];
            each_lane!(N, |line, lane| dots[line].0[lane] += value * lines[line].0[lane]);
        }
        dots
    }

    /// The nearest centre, the lowest among equals, to a row whose squares sum to `squared`.
    ///
    /// Dot products decide unless a second centre comes within their rounding error.
    #[inline(always)]
    pub(super) fn nearest(&self, row: Row<'_>, squared: f64, scores: &mut [Line]) -> usize {
        self.dots(row, scores);
        for (scores, lengths) in scores.iter_mut().zip(&self.lengths) {
            *scores = Line(std::array::from_fn(|lane| lengths.0[lane] - 2.0 * scores.0[lane]));
        }
        let error = 4.0 * (row.0.len() + 4) as f64 * f64::EPSILON * (squared + self.longest);
        if let Some(centre) = only_within(scores, lowest(scores) + error) {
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
pub(super) fn lowest(scores: &[Line]) -> f64 {
    let mut least = [f64::INFINITY; LANES];
    each_lane!(scores.len(), |line, lane| least[lane] = lesser(scores[line].0[lane], least[lane]));
    let half: [f64; 4] = std::array::from_fn(|lane| lesser(least[lane], least[lane + 4]));
    lesser(lesser(half[0], half[2]), lesser(half[1], half[3]))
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
