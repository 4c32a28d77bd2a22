//! Prototypes side by side, one in each lane, and a row's cost at each.

use clust_core::table::{Column, ColumnType, Table};
use clust_core::{Control, Error, NOISE, parallel};

const LANES: usize = 8;

type Line = [f64; LANES];

/// Which columns are compared how.
pub(super) struct Geometry {
    pub numeric: Vec<usize>,
    pub categorical: Vec<usize>,
    pub gamma: f64,
}

impl Geometry {
    pub fn new<'a>(columns: impl Iterator<Item = &'a Column>, gamma: f64) -> Self {
        let kinds: Vec<ColumnType> = columns.map(Column::kind).collect();
        let is_categorical =
            |&at: &usize| kinds[at] == ColumnType::Nominal || kinds[at].is_binary();
        let (categorical, numeric) = (0..kinds.len()).partition(is_categorical);
        Self { numeric, categorical, gamma }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        self.numeric.len() + self.categorical.len()
    }
}

pub(super) struct Centres<'a> {
    pub geometry: &'a Geometry,
    pub k: usize,
    /// For each group of `LANES` prototypes, a line for each column.
    lines: Vec<Line>,
}

impl<'a> Centres<'a> {
    /// Takes prototypes without gaps, row by row.
    pub fn new(geometry: &'a Geometry, values: &[f64]) -> Self {
        let (width, k) = (geometry.width(), values.len() / geometry.width());
        let mut centres =
            Self { geometry, k, lines: vec![[0.0; LANES]; k.div_ceil(LANES) * width] };
        values
            .iter()
            .enumerate()
            .for_each(|(at, &value)| *centres.at_mut(at / width, at % width) = value);
        centres
    }

    #[inline(always)]
    pub fn at(&self, cluster: usize, column: usize) -> f64 {
        self.lines[cluster / LANES * self.geometry.width() + column][cluster % LANES]
    }

    #[inline(always)]
    pub fn at_mut(&mut self, cluster: usize, column: usize) -> &mut f64 {
        &mut self.lines[cluster / LANES * self.geometry.width() + column][cluster % LANES]
    }

    /// The prototypes, row by row.
    pub fn values(&self) -> Vec<f64> {
        let width = self.geometry.width();
        (0..self.k * width).map(|at| self.at(at / width, at % width)).collect()
    }

    /// Shows `visit` each cluster and the row's cost there, in order.
    #[inline(always)]
    pub fn costs(&self, row: &[f64], mut visit: impl FnMut(usize, f64)) {
        let Geometry { numeric, categorical, gamma } = self.geometry;
        for group in 0..self.k.div_ceil(LANES) {
            let lines = &self.lines[group * row.len()..][..row.len()];
            let (mut squares, mut mismatches) = ([0.0; LANES], [0.0; LANES]);
            // A gap fails every comparison.
            for &at in numeric {
                let (value, line) = (row[at], lines[at]);
                for lane in 0..LANES {
                    let square = (value - line[lane]) * (value - line[lane]);
                    squares[lane] += if square > 0.0 { square } else { 0.0 };
                }
            }
            for &at in categorical {
                let (value, line) = (row[at], lines[at]);
                for lane in 0..LANES {
                    mismatches[lane] += if (value - line[lane]).abs() > 0.0 { 1.0 } else { 0.0 };
                }
            }
            let costs: Line = std::array::from_fn(|lane| squares[lane] + gamma * mismatches[lane]);
            for (lane, &cost) in costs[..LANES.min(self.k - group * LANES)].iter().enumerate() {
                visit(group * LANES + lane, cost);
            }
        }
    }

    /// The cheapest cluster, the lowest among equals, and the cost there.
    #[inline(always)]
    pub fn nearest(&self, row: &[f64]) -> (i32, f64) {
        let mut best = (NOISE, f64::INFINITY);
        self.costs(
            row,
            #[inline(always)]
            |cluster, cost| {
                best = std::hint::select_unpredictable(cost < best.1, (cluster as i32, cost), best)
            },
        );
        if row.iter().all(|cell| cell.is_nan()) { (NOISE, 0.0) } else { best }
    }

    /// Each row's nearest prototype and its cost there.
    pub fn assign(&self, table: &Table, control: &Control) -> Result<(Vec<i32>, Vec<f64>), Error> {
        let (mut labels, mut costs) = (vec![0; table.n_rows()], vec![0.0; table.n_rows()]);
        let len = parallel::chunk_len(self.lines.len() * 2 + self.k);
        let job = |(first, (labels, costs)): (usize, (&mut [i32], &mut [f64]))| {
            control.level().vectorize(
                #[inline(always)]
                || {
                    for (row, (label, cost)) in
                        table.rows().skip(first).zip(labels.iter_mut().zip(costs))
                    {
                        (*label, *cost) = self.nearest(row);
                    }
                },
            );
            control.check()
        };
        let chunks = (0..).step_by(len).zip(labels.chunks_mut(len).zip(costs.chunks_mut(len)));
        parallel::map(chunks, job).into_iter().collect::<Result<(), Error>>()?;
        Ok((labels, costs))
    }
}
