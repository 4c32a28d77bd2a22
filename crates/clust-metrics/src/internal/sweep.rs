//! One pass over all pairs of rows, for any number of clusterings.
//!
//! The rows come sorted so that those which share a cluster in every clustering form a
//! *run*. Distances are added up by run, and only the runs' totals go to each clustering.
//!
//! Rows are cut into bands, each with a table of its rows' sums to every cluster. A pair
//! of bands is computed once and serves both. If the tables of all bands would be too
//! large, they are kept for a window of bands at a time, so memory stays linear.

use std::ops::Range;

use clust_core::distance::Dissimilarity;
use clust_core::simd::lesser;
use clust_core::{Control, Error, parallel};

use crate::labels::Groups;

/// The rows in a band.
const BAND: usize = 256;

/// The rows of a band whose distances are held at once, which keeps them in the first cache.
const STRIP: usize = 16;

/// The sums that may be held for each row of the data.
const SUMS_PER_ROW: usize = 128;

/// The fewest bands in a window, so that threads have work.
const MIN_WINDOW: usize = 4;

type Line = [f64; BAND];

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) means: bool,
    pub(super) mean_squares: bool,
    pub(super) extremes: bool,
}

/// A row's mean dissimilarity to the rest of its cluster, and its least to another cluster.
#[derive(Clone, Copy)]
pub(super) struct Means {
    pub(super) own: f64,
    pub(super) next: f64,
}

/// What was wanted of one clustering. A row that is alone in its cluster has no means.
#[derive(Clone)]
pub(super) struct Summary {
    pub(super) means: Vec<Option<Means>>,
    pub(super) mean_squares: Vec<Option<Means>>,
    pub(super) least_between: f64,
    pub(super) most_within: f64,
}

pub(super) fn run(
    source: &dyn Dissimilarity,
    clusterings: &[Groups],
    wanted: Wanted,
    control: &Control,
) -> Result<Vec<Summary>, Error> {
    let sweep = Sweep::new(source, clusterings, wanted, control);
    parallel::enter(source.n_rows().saturating_pow(2).saturating_mul(4), || sweep.run())
}

struct Sweep<'a> {
    source: &'a dyn Dissimilarity,
    clusterings: &'a [Groups],
    /// Whether distances are squared, for each kind of sum that is wanted.
    squarings: Vec<bool>,
    has_extremes: bool,
    /// Where each clustering's clusters start in a band's table.
    offsets: Vec<usize>,
    n_clusters: usize,
    /// The runs within each band.
    runs: Vec<Vec<Range<usize>>>,
    control: &'a Control,
}

/// What is known so far about one band.
struct Table {
    band: usize,
    /// By kind of sum, then by cluster.
    sums: Vec<Line>,
    /// The least distance between clusters and the most within one, by clustering.
    extremes: Vec<(f64, f64)>,
}

impl<'a> Sweep<'a> {
    fn new(
        source: &'a dyn Dissimilarity,
        clusterings: &'a [Groups],
        wanted: Wanted,
        control: &'a Control,
    ) -> Self {
        let kinds = [(wanted.means, false), (wanted.mean_squares, true)];
        let squarings = kinds.into_iter().filter(|kind| kind.0).map(|kind| kind.1).collect();
        let (mut offsets, mut n_clusters) = (Vec::new(), 0);
        for groups in clusterings {
            offsets.push(n_clusters);
            n_clusters += groups.sizes.len();
        }
        let is_one_run = |&a: &usize, &b: &usize| {
            clusterings.iter().all(|groups| groups.of_row[a] == groups.of_row[b])
        };
        let runs_in = |band: Range<usize>| {
            let rows: Vec<usize> = band.collect();
            rows.chunk_by(is_one_run).map(|run| run[0]..run[0] + run.len()).collect()
        };
        let runs = parallel::ranges(source.n_rows(), BAND).map(runs_in).collect();
        let has_extremes = wanted.extremes;
        Self { source, clusterings, squarings, has_extremes, offsets, n_clusters, runs, control }
    }

    fn run(&self) -> Result<Vec<Summary>, Error> {
        let (n_bands, n_lines) = (self.runs.len(), self.squarings.len() * self.n_clusters);
        let window_len = (SUMS_PER_ROW * n_bands / n_lines.max(1)).max(MIN_WINDOW);
        let empty = Summary {
            means: Vec::new(),
            mean_squares: Vec::new(),
            least_between: f64::INFINITY,
            most_within: 0.0,
        };
        let mut summaries = vec![empty; self.clusterings.len()];
        let windows = parallel::ranges(n_bands, window_len);
        let n_steps = windows.len() * n_bands;
        for (nth, window) in windows.enumerate() {
            let extremes = vec![(f64::INFINITY, 0.0); self.clusterings.len()];
            let table =
                |band| Table { band, sums: vec![[0.0; BAND]; n_lines], extremes: extremes.clone() };
            let mut tables: Vec<Table> = window.clone().map(table).collect();
            for band in 0..n_bands {
                self.control.report("scoring", nth * n_bands + band, n_steps)?;
                let own = window.contains(&band).then(|| band - window.start);
                self.step(band, &mut tables[own.unwrap_or(0)..], own.is_some())?;
            }
            tables.iter().for_each(|table| self.conclude(table, &mut summaries));
        }
        Ok(summaries)
    }

    fn rows(&self, band: usize) -> Range<usize> {
        band * BAND..self.source.n_rows().min((band + 1) * BAND)
    }

    /// Measures `band` against the bands of `tables`, of which its own may be the first.
    fn step(&self, band: usize, tables: &mut [Table], has_table: bool) -> Result<(), Error> {
        let scratch = || vec![0.0; STRIP * BAND];
        let mirrored = parallel::map_with(&mut *tables, scratch, |strip, table| {
            let is_mirrored = has_table && table.band != band;
            self.control.level().vectorize(
                #[inline(always)]
                || self.tile(band, table, is_mirrored, strip),
            )
        });
        for (at, lines) in mirrored.into_iter().enumerate() {
            let runs = &self.runs[tables[at].band];
            for (kind, lines) in lines?.chunks(runs.len()).enumerate() {
                for (run, line) in runs.iter().zip(lines) {
                    self.credit(&mut tables[0], kind, run.start, line);
                }
            }
        }
        Ok(())
    }

    /// Adds the distances from the rows of `band` to `table`. If `is_mirrored`, returns
    /// those rows' sums to each run of the table's band, by kind of sum.
    #[inline(always)]
    fn tile(
        &self,
        band: usize,
        table: &mut Table,
        is_mirrored: bool,
        strip: &mut [f64],
    ) -> Result<Vec<Line>, Error> {
        let (rows, targets) = (self.rows(band), self.rows(table.band));
        let target_runs = if is_mirrored { &self.runs[table.band][..] } else { &[] };
        let mut mirrored = vec![[0.0; BAND]; self.squarings.len() * target_runs.len()];
        let (mut sums, mut least, mut most) =
            ([[0.0; BAND]; 2], [f64::INFINITY; BAND], [0.0; BAND]);
        let mut run_ends = self.runs[band].iter().map(|run| run.end).peekable();
        for first in rows.clone().step_by(STRIP) {
            self.control.check()?;
            let probes: [usize; STRIP] = std::array::from_fn(|at| first + at);
            let probes = &probes[..STRIP.min(rows.end - first)];
            let strip = &mut strip[..probes.len() * targets.len()];
            self.source.fill(probes, targets.clone(), strip)?;
            for (&row, line) in probes.iter().zip(strip.chunks_exact_mut(targets.len())) {
                let ends_run = run_ends.next_if_eq(&(row + 1)).is_some();
                if self.has_extremes {
                    combine(&mut least, line, lesser);
                    combine(&mut most, line, greater);
                    if ends_run {
                        self.note_extremes(table, row, &least, &most);
                        (least, most) = ([f64::INFINITY; BAND], [0.0; BAND]);
                    }
                }
                for (kind, &is_squared) in self.squarings.iter().enumerate() {
                    if is_squared {
                        line.iter_mut().for_each(|distance| *distance *= *distance);
                    }
                    combine(&mut sums[kind], line, |a, b| a + b);
                    if ends_run {
                        self.credit(table, kind, row, &sums[kind]);
                        sums[kind].fill(0.0);
                    }
                    for (run, out) in
                        target_runs.iter().zip(&mut mirrored[kind * target_runs.len()..])
                    {
                        out[row - rows.start] =
                            total(&line[run.start - targets.start..][..run.len()]);
                    }
                }
            }
        }
        Ok(mirrored)
    }

    /// Adds sums over the run of `row` to each cluster that holds it.
    #[inline(always)]
    fn credit(&self, table: &mut Table, kind: usize, row: usize, sums: &Line) {
        for (groups, offset) in self.clusterings.iter().zip(&self.offsets) {
            let cluster = kind * self.n_clusters + offset + groups.of_row[row] as usize;
            combine(&mut table.sums[cluster], sums, |a, b| a + b);
        }
    }

    /// Takes in each target's `least` and `most` distance to the run of `row`.
    #[inline(always)]
    fn note_extremes(&self, table: &mut Table, row: usize, least: &Line, most: &Line) {
        for (groups, extremes) in self.clusterings.iter().zip(&mut table.extremes) {
            // Distances order as their bits do, and integers may be reduced in any order.
            let (mut between, mut within) = (extremes.0.to_bits(), extremes.1.to_bits());
            let (own, targets) = (groups.of_row[row], &groups.of_row[self.rows(table.band)]);
            for ((&group, least), most) in targets.iter().zip(least).zip(most) {
                between = between.min(if group == own { u64::MAX } else { least.abs().to_bits() });
                within = within.max(if group == own { most.abs().to_bits() } else { 0 });
            }
            *extremes = (f64::from_bits(between), f64::from_bits(within));
        }
    }

    fn conclude(&self, table: &Table, summaries: &mut [Summary]) {
        for (at, (groups, summary)) in self.clusterings.iter().zip(summaries).enumerate() {
            summary.least_between = summary.least_between.min(table.extremes[at].0);
            summary.most_within = summary.most_within.max(table.extremes[at].1);
            for (kind, &is_squared) in self.squarings.iter().enumerate() {
                let sums = &table.sums[kind * self.n_clusters + self.offsets[at]..];
                let out = if is_squared { &mut summary.mean_squares } else { &mut summary.means };
                out.extend(means(&groups.of_row[self.rows(table.band)], &groups.sizes, sums));
            }
        }
    }
}

/// The means of a band's rows, from their groups and their `sums` to each group.
fn means(groups: &[u32], sizes: &[usize], sums: &[Line]) -> impl Iterator<Item = Option<Means>> {
    let mut nexts = [f64::INFINITY; BAND];
    for (other, (&size, sums)) in
        (0..).zip(sizes.iter().zip(sums)).filter(|(_, (size, _))| **size > 0)
    {
        for ((next, &group), sum) in nexts.iter_mut().zip(groups).zip(sums) {
            *next = if group == other { *next } else { lesser(*next, sum / size as f64) };
        }
    }
    groups.iter().zip(nexts).enumerate().map(|(lane, (&group, next))| {
        let n_others = sizes[group as usize] - 1;
        (n_others > 0).then(|| Means { own: sums[group as usize][lane] / n_others as f64, next })
    })
}

#[inline(always)]
fn combine(into: &mut Line, values: &[f64], operation: impl Fn(f64, f64) -> f64) {
    into.iter_mut().zip(values).for_each(|(into, &value)| *into = operation(*into, value));
}

/// See [`lesser`].
#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// A sum in a fixed order that vector instructions of any width can follow.
#[inline(always)]
fn total(values: &[f64]) -> f64 {
    let (chunks, rest) = values.as_chunks::<16>();
    let rest: f64 = rest.iter().sum();
    if chunks.is_empty() {
        return rest;
    }
    let mut lanes = [0.0; 16];
    for chunk in chunks {
        lanes.iter_mut().zip(chunk).for_each(|(lane, value)| *lane += value);
    }
    lanes.iter().sum::<f64>() + rest
}
