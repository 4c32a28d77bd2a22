//! Exchanging a medoid for another row.
//!
//! With each row's distances to its two nearest medoids at hand, one look at a
//! candidate's distances prices its exchange with all k medoids. Candidates are
//! priced a batch at a time, one in each lane.

use std::ops::Range;

use clust_core::{Error, memory, parallel};

use super::problem::{Problem, Solution};
use crate::reduce::{first_least, lesser};

const LANES: usize = 64;

/// A smaller share of the cost may be rounding, which could swap equals back and forth.
const LEAST_GAIN: f64 = 1e-13;

type Line = [f64; LANES];

#[derive(Clone, Copy, Default)]
struct Near {
    cluster: usize,
    first: f64,
    second: f64,
}

impl Near {
    fn of(distances: &[f64]) -> Self {
        let mut near = Self { cluster: 0, first: f64::INFINITY, second: f64::INFINITY };
        for (cluster, &distance) in distances.iter().enumerate() {
            if distance < near.first {
                near = Self { cluster, first: distance, second: near.first };
            } else {
                near.second = lesser(near.second, distance);
            }
        }
        near
    }
}

/// A candidate's best exchange.
#[derive(Clone, Copy)]
struct Offer {
    row: usize,
    cluster: usize,
    change: f64,
}

pub(super) struct Swaps<'a> {
    problem: Problem<'a>,
    medoids: Vec<usize>,
    is_medoid: Vec<bool>,
    /// Each row's distance to each medoid, row by row.
    to_medoids: Vec<f64>,
    nears: Vec<Near>,
    cost: f64,
    /// Each row's distances to the `batch` of candidates.
    lines: Vec<Line>,
    batch: Range<usize>,
}

impl<'a> Swaps<'a> {
    pub fn new(problem: Problem<'a>, medoids: Vec<usize>) -> Result<Self, Error> {
        let (n, k) = (problem.n_rows(), medoids.len());
        let what = "the distances from every row to every medoid";
        let mut to_medoids = memory::zeros(n as u128 * k as u128, what, "fit on a sample")?;
        let mut is_medoid = vec![false; n];
        for (cluster, &medoid) in medoids.iter().enumerate() {
            problem.control.check()?;
            let rows = to_medoids.chunks_exact_mut(k).zip(problem.distances(medoid)?);
            rows.for_each(|(row, distance)| row[cluster] = distance);
            is_medoid[medoid] = true;
        }
        let nears = to_medoids.chunks_exact(k).map(Near::of).collect();
        let (lines, batch) = (vec![[0.0; LANES]; n], 0..0);
        let mut swaps =
            Self { problem, medoids, is_medoid, to_medoids, nears, cost: 0.0, lines, batch };
        swaps.add_up();
        Ok(swaps)
    }

    /// FasterPAM: makes each swap that helps, until a whole cycle of rows has none.
    pub fn eagerly(mut self, max_iter: usize) -> Result<Solution, Error> {
        let n = self.problem.n_rows();
        let mut last_swapped = n;
        for n_iter in 1..=max_iter {
            let mut has_swapped = false;
            for batch in parallel::ranges(n, LANES) {
                if !has_swapped && batch.start >= last_swapped {
                    break;
                }
                self.problem.control.report("swapping", batch.start, n)?;
                let mut next = batch.start;
                while let Some(offer) =
                    self.offers(batch.clone())?.into_iter().find(|offer| offer.row >= next)
                {
                    self.accept(offer)?;
                    (next, last_swapped, has_swapped) = (offer.row + 1, offer.row, true);
                }
            }
            if !has_swapped {
                return Ok(Solution::new(self.medoids, n_iter, true));
            }
        }
        Ok(Solution::new(self.medoids, max_iter, false))
    }

    /// PAM: makes the best of all swaps, until none helps.
    pub fn steeply(mut self, max_iter: usize) -> Result<Solution, Error> {
        let n = self.problem.n_rows();
        for n_iter in 1..=max_iter {
            let mut offers = Vec::new();
            for batch in parallel::ranges(n, LANES) {
                self.problem.control.report("swapping", batch.start, n)?;
                offers.extend(self.offers(batch)?);
            }
            if offers.is_empty() {
                return Ok(Solution::new(self.medoids, n_iter, true));
            }
            self.accept(offers[first_least(offers.iter().map(|offer| offer.change))])?;
        }
        Ok(Solution::new(self.medoids, max_iter, false))
    }

    /// The exchanges that help among a batch of candidates, in their order.
    fn offers(&mut self, batch: Range<usize>) -> Result<Vec<Offer>, Error> {
        let Self { problem, nears, .. } = self;
        let (k, is_new) = (self.medoids.len(), self.batch != batch);
        let len = (8 * k).max(256);
        let job = |(first, lines): (usize, &mut [Line])| {
            if is_new {
                measure(*problem, first, batch.clone(), lines)?;
            }
            Ok(problem.control.level().vectorize(
                #[inline(always)]
                || price(lines, &nears[first..], &problem.weights[first..], k),
            ))
        };
        let mut parts =
            parallel::map((0..).step_by(len).zip(self.lines.chunks_mut(len)), job).into_iter();
        let mut sums: Vec<Line> = parts.next().expect("there are rows")?;
        for part in parts {
            let part: Result<Vec<Line>, Error> = part;
            sums.as_flattened_mut()
                .iter_mut()
                .zip(part?.as_flattened())
                .for_each(|(sum, x)| *sum += x);
        }
        self.batch = batch.clone();
        let offer = |(lane, row): (usize, usize)| {
            let cluster = first_least(sums[..k].iter().map(|line| line[lane]));
            Offer { row, cluster, change: sums[cluster][lane] + sums[k][lane] }
        };
        let helps =
            |offer: &Offer| offer.change < -LEAST_GAIN * self.cost && !self.is_medoid[offer.row];
        Ok(batch.enumerate().map(offer).filter(helps).collect())
    }

    fn accept(&mut self, Offer { row, cluster, .. }: Offer) -> Result<(), Error> {
        let distances = match self.batch.contains(&row) {
            true => self.lines.iter().map(|line| line[row - self.batch.start]).collect(),
            false => self.problem.distances(row)?,
        };
        self.is_medoid[std::mem::replace(&mut self.medoids[cluster], row)] = false;
        self.is_medoid[row] = true;
        let rows = self.to_medoids.chunks_exact_mut(self.medoids.len());
        for ((to_medoids, near), new) in rows.zip(&mut self.nears).zip(distances) {
            let old = std::mem::replace(&mut to_medoids[cluster], new);
            if lesser(old, new) <= near.second {
                *near = Near::of(to_medoids);
            }
        }
        self.add_up();
        Ok(())
    }

    fn add_up(&mut self) {
        self.cost =
            self.nears.iter().zip(self.problem.weights).map(|(near, w)| near.first * w).sum();
    }
}

/// Writes the distances of the rows from `first` on to a batch of candidates.
fn measure(
    problem: Problem<'_>,
    first: usize,
    batch: Range<usize>,
    lines: &mut [Line],
) -> Result<(), Error> {
    let (rows, width): (Vec<usize>, _) = ((first..first + lines.len()).collect(), batch.len());
    let block = lines.as_flattened_mut();
    problem.source.fill(&rows, batch, &mut block[..rows.len() * width])?;
    if width < LANES {
        (1..rows.len())
            .rev()
            .for_each(|row| block.copy_within(row * width..(row + 1) * width, row * LANES));
    }
    Ok(())
}

/// For each medoid, what its rows lose if it goes; and last, the change from rows that come nearer.
#[inline(always)]
fn price(lines: &[Line], nears: &[Near], weights: &[f64], k: usize) -> Vec<Line> {
    let (mut sums, mut gains) = (vec![[0.0; LANES]; k + 1], [0.0; LANES]);
    for ((line, near), &weight) in lines.iter().zip(nears).zip(weights) {
        let mut losses = sums[near.cluster];
        for lane in 0..LANES {
            let change = weight * (lesser(line[lane], near.second) - near.first);
            let gain = lesser(change, 0.0);
            gains[lane] += gain;
            losses[lane] += change - gain;
        }
        sums[near.cluster] = losses;
    }
    sums[k] = gains;
    sums
}
