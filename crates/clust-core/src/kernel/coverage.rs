//! Each row's squared distance to the nearest of a growing set of centres.

use bytemuck::Zeroable;

use super::tile::{Strip, each, load};
use super::within::Reach;
use super::{BLOCK, Line, Packed, Probes, Rows, lanes_of};
use crate::simd::{Kernel, Lanes};
use crate::{Error, parallel};

/// Blocks in a chunk at most, which keeps the rounding of a chunk's `f32` sums below 3e-4.
const MAX_CHUNK: usize = 256;

/// The state of k-means++: how well the centres so far cover each row.
pub struct Coverage<'a> {
    rows: &'a Rows<'a>,
    packed: &'a Packed,
    chunks: Vec<Chunk>,
    /// What weights are divided by to fit `f32`.
    heaviest: f64,
}

/// Consecutive blocks.
struct Chunk {
    first: usize,
    distances: Vec<f64>,
    /// The distances in packed units, rounded up; 0 past the last row.
    limits: Vec<Line<f32>>,
    weights: Option<Vec<Line<f32>>>,
    /// Each block's weighted sum of distances, and their sum.
    totals: Vec<f64>,
    total: f64,
    /// For each block and candidate, the rows that the candidate may bring closer.
    masks: Vec<u64>,
}

/// The rows of a chunk that a candidate brings closer, and their weighted gain.
#[derive(Default)]
struct Gain {
    total: f64,
    rows: Vec<(u32, f64)>,
}

impl<'a> Coverage<'a> {
    /// The coverage by one `centre`. `packed` holds all of `rows` in their own order.
    pub fn new(rows: &'a Rows<'a>, packed: &'a Packed, centre: &[f64]) -> Self {
        let heaviest = rows.weights().map_or(1.0, |all| all.iter().copied().fold(0.0, f64::max));
        let chunk_len = parallel::chunk_len(BLOCK * (rows.n_columns() + 8)).clamp(8, MAX_CHUNK);
        let chunks = parallel::map(parallel::ranges(rows.n_rows(), chunk_len * BLOCK), |range| {
            let mut distances = vec![0.0; range.len()];
            rows.measure(range.start, &mut distances, |_| 0, centre);
            let lighten = |weight: f64| ((weight / heaviest) as f32).max(f32::MIN_POSITIVE);
            let mut chunk = Chunk {
                first: range.start / BLOCK,
                limits: lines(&distances, |distance| packed.frame.squared_above(distance)),
                weights: rows.weights().map(|weights| lines(&weights[range.clone()], lighten)),
                totals: vec![0.0; range.len().div_ceil(BLOCK)],
                total: 0.0,
                masks: Vec::new(),
                distances,
            };
            chunk.add_up(rows, 0..chunk.totals.len());
            chunk
        });
        Self { rows, packed, chunks, heaviest }
    }

    /// The weighted sum of the squared distances.
    pub fn total(&self) -> f64 {
        self.chunks.iter().map(|chunk| chunk.total).sum()
    }

    /// The row at which the running weighted sum passes `share` of the total, unless that is 0.
    pub fn locate(&self, share: f64) -> Option<usize> {
        let mut target = share * self.total();
        let chunk = &self.chunks[passing(self.chunks.iter().map(|c| c.total), &mut target)?];
        let start = BLOCK * passing(chunk.totals.iter().copied(), &mut target)?;
        let first_row = chunk.first * BLOCK + start;
        let block = (first_row..).zip(chunk.distances[start..].iter().take(BLOCK));
        let costs = block.map(|(row, distance)| self.rows.weight(row) * distance);
        Some(first_row + passing(costs, &mut target)?)
    }

    /// Adds the one of `candidates`, given row by row, that lowers the total most,
    /// and returns its place; the first among equals.
    pub fn add_best(&mut self, candidates: &[f64]) -> Result<usize, Error> {
        let (rows, packed) = (self.rows, self.packed);
        let points: Vec<&[f64]> = candidates.chunks_exact(rows.n_columns()).collect();
        let probes = Probes::new(rows, &packed.frame, candidates);
        let list: Vec<u32> = (0..points.len() as u32).collect();
        let reach = Reach { packed, probes: &probes, list: &list };
        let parts =
            parallel::map(&mut self.chunks, |chunk| rows.level().run(Screen { reach, chunk }));
        rows.control().check()?;

        // Only candidates whose bound reaches the best exact gain need exact distances.
        let unit = 1.0003 * self.heaviest / packed.frame.scale / packed.frame.scale;
        let underflow = rows.n_rows() as f64 * f64::from(f32::MIN_POSITIVE);
        let bound = |slot| {
            unit * (underflow
                + parts.iter().map(|part: &Vec<f64>| -> f64 { part[slot] }).sum::<f64>())
        };
        let mut bounds: Vec<(usize, f64)> =
            (0..points.len()).map(|slot| (slot, bound(slot))).collect();
        bounds.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut best, mut best_total, mut best_gains) = (0, f64::NEG_INFINITY, Vec::new());
        for (slot, bound) in bounds {
            if bound < best_total {
                break;
            }
            let gains = parallel::map(&self.chunks, |chunk| chunk.gain(rows, points[slot], slot));
            let total: f64 = gains.iter().map(|gain| gain.total).sum();
            if total > best_total || (total == best_total && slot < best) {
                (best, best_total, best_gains) = (slot, total, gains);
            }
        }
        let changed =
            self.chunks.iter_mut().zip(best_gains).filter(|(_, gain)| !gain.rows.is_empty());
        parallel::map(changed, |(chunk, gain)| chunk.apply(rows, packed, &gain));
        Ok(best)
    }
}

impl Chunk {
    fn gain(&self, rows: &Rows<'_>, point: &[f64], slot: usize) -> Gain {
        let masks = self.masks[slot..].iter().step_by(self.masks.len() / self.totals.len());
        let count = masks.clone().map(|mask| mask.count_ones() as usize).sum();
        let mut gain = Gain { total: 0.0, rows: Vec::with_capacity(count) };
        for (start, &mask) in (0..).step_by(BLOCK).zip(masks) {
            gain.rows.extend(lanes_of(mask).map(|lane| ((start + lane) as u32, 0.0)));
        }
        let first_row = self.first * BLOCK;
        rows.measure_listed(first_row, &mut gain.rows, point);
        for (offset, distance) in &mut gain.rows {
            let old = self.distances[*offset as usize];
            *distance = if *distance < old { *distance } else { old };
            gain.total += rows.weight(first_row + *offset as usize) * (old - *distance);
        }
        gain
    }

    fn apply(&mut self, rows: &Rows<'_>, packed: &Packed, gain: &Gain) {
        let limits = self.limits.as_flattened_mut();
        for &(offset, distance) in &gain.rows {
            self.distances[offset as usize] = distance;
            limits[offset as usize] = packed.frame.squared_above(distance);
        }
        let block_of = |&(offset, _): &(u32, f64)| offset as usize / BLOCK;
        let runs = gain.rows.chunk_by(|a, b| block_of(a) == block_of(b));
        self.add_up(rows, runs.map(|run| block_of(&run[0])));
    }

    /// Sums `blocks` afresh: subtracting gains would leave rounding where the sum should be 0.
    fn add_up(&mut self, rows: &Rows<'_>, blocks: impl Iterator<Item = usize>) {
        let weights = rows.weights().map(|weights| &weights[self.first * BLOCK..]);
        rows.level().vectorize(
            #[inline(always)]
            || {
                for block in blocks {
                    let range = block * BLOCK..self.distances.len().min((block + 1) * BLOCK);
                    let distances = &self.distances[range.clone()];
                    let weights = weights.map_or(&[1.0; BLOCK][..], |weights| &weights[range]);
                    self.totals[block] = super::rows::dot(distances, weights);
                }
            },
        );
        self.total = self.totals.iter().sum();
    }
}

/// Fills a chunk's masks, and bounds each candidate's gain in packed units.
struct Screen<'a> {
    reach: Reach<'a>,
    chunk: &'a mut Chunk,
}

impl Kernel for Screen<'_> {
    type Output = Vec<f64>;

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Vec<f64> {
        let Self { reach, chunk } = self;
        let mut sums = vec![S::f32s::zeroed(); reach.list.len()];
        chunk.masks.resize(chunk.limits.len() * sums.len(), 0);
        for (index, masks) in chunk.masks.chunks_exact_mut(sums.len()).enumerate() {
            let weights = chunk.weights.as_ref().map_or(&[1.0; BLOCK], |weights| &weights[index]);
            reach.sweep(
                simd,
                chunk.first + index,
                &chunk.limits[index],
                masks,
                #[inline(always)]
                |slot, strip, below| {
                    let weights: Strip<S::f32s> = load(weights, strip);
                    let gains = each!(|v| simd.max_f32s(below[v], S::f32s::zeroed()));
                    let [a, b, c, d] = each!(|v| simd.mul_f32s(gains[v], weights[v]));
                    let sum = simd.add_f32s(simd.add_f32s(a, b), simd.add_f32s(c, d));
                    sums[slot] = simd.add_f32s(sums[slot], sum);
                },
            );
        }
        let mut totals = Vec::with_capacity(sums.len());
        for sum in sums {
            totals.push(simd.reduce_sum_f32s(sum).into());
        }
        totals
    }
}

fn lines(values: &[f64], convert: impl Fn(f64) -> f32) -> Vec<Line<f32>> {
    let mut lines = vec![[0.0; BLOCK]; values.len().div_ceil(BLOCK)];
    lines.as_flattened_mut().iter_mut().zip(values).for_each(|(out, &value)| *out = convert(value));
    lines
}

/// The first positive part at which the running sum passes `target`, which keeps what is
/// left of it. If rounding leaves the sum short, the last positive part.
fn passing(parts: impl Iterator<Item = f64>, target: &mut f64) -> Option<usize> {
    let mut last = None;
    for (index, part) in parts.enumerate().filter(|&(_, part)| part > 0.0) {
        if *target < part {
            return Some(index);
        }
        *target -= part;
        last = Some(index);
    }
    *target = f64::INFINITY;
    last
}
