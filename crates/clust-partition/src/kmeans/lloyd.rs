//! Lloyd's iteration: mergeable sums of the rows that moved, then one update.

use clust_core::kernel::{Assigner, ClusterSums, Move, Packed, Rows};
use clust_core::{Control, Error, Warning};

use crate::reduce::least;

/// When a run ends, besides when the labels repeat.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub max_iter: usize,
    /// The sum of the centres' squared shifts that counts as rest.
    pub shift: f64,
    /// The fall in SSE, from moving the centres, that counts as rest.
    pub gain: f64,
}

/// How a run ended.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub n_iter: usize,
    pub converged: bool,
}

impl Outcome {
    pub fn warnings(self, k: usize, n_empty: usize) -> Vec<Warning> {
        let warnings = [
            (!self.converged).then_some(Warning::NotConverged { iterations: self.n_iter }),
            (n_empty > 0).then_some(Warning::FewerClusters { k, found: k - n_empty }),
        ];
        warnings.into_iter().flatten().collect()
    }
}

/// Centres, and the labels and sums that belong to them.
pub(super) struct Lloyd<'a> {
    pub rows: &'a Rows<'a>,
    pub assigner: Assigner<'a>,
    pub centres: Vec<f64>,
    pub sums: ClusterSums,
}

impl<'a> Lloyd<'a> {
    pub fn new(rows: &'a Rows<'a>, packed: Packed, centres: Vec<f64>) -> Result<Self, Error> {
        let (assigner, sums) = (Assigner::new(rows, packed), ClusterSums::new(0, 0));
        let mut lloyd = Self { rows, assigner, centres: Vec::new(), sums };
        lloyd.restart(centres)?;
        Ok(lloyd)
    }

    /// Takes other centres, of any number.
    pub fn restart(&mut self, centres: Vec<f64>) -> Result<(), Error> {
        self.centres = centres;
        self.assigner.start(&self.centres)?;
        self.sums = ClusterSums::of(self.rows, &self.assigner.labels(), self.k());
        Ok(())
    }

    pub fn k(&self) -> usize {
        self.centres.len() / self.rows.n_columns()
    }

    pub fn sse(&self) -> f64 {
        self.rows.sse(&self.assigner.labels(), &self.centres)
    }

    pub fn empty_clusters(&self) -> impl Iterator<Item = usize> {
        (0..self.k()).filter(|&cluster| self.sums.count(cluster) == 0)
    }

    pub fn run(&mut self, stop: Stop, progress: &Control) -> Result<Outcome, Error> {
        for n_iter in 1..=stop.max_iter {
            progress.report("k-means", n_iter - 1, stop.max_iter)?;
            let (shift, gain) = self.update();
            if shift == 0.0 {
                return Ok(Outcome { n_iter, converged: true });
            }
            let moves = self.assigner.follow(&self.centres, stop.max_iter - n_iter + 1)?;
            self.sums.apply(self.rows, &moves);
            if self.empty_clusters().next().is_some() {
                continue;
            }
            let is_at_rest = shift <= stop.shift || gain <= stop.gain;
            // Without moves, the next update would change nothing and end the run.
            if is_at_rest || (moves.is_empty() && n_iter == stop.max_iter) {
                return Ok(Outcome { n_iter, converged: true });
            }
        }
        Ok(Outcome { n_iter: stop.max_iter, converged: false })
    }

    /// Moves each centre to its mean. Returns the summed squared shifts, and their gain in SSE.
    fn update(&mut self) -> (f64, f64) {
        let before = self.centres.clone();
        let loans = self.loans_to_empty_clusters();
        self.sums.apply(self.rows, std::slice::from_ref(&loans));
        if self.sums.is_worn() {
            let mut labels = self.assigner.labels().into_owned();
            loans.iter().for_each(|loan| labels[loan.row as usize] = loan.to);
            self.sums = ClusterSums::of(self.rows, &labels, self.k());
        }
        self.sums.write_means(self.rows, &mut self.centres);
        let width = self.rows.n_columns();
        let (mut shift, mut gain) = (0.0, 0.0);
        let pairs = self.centres.chunks_exact_mut(width).zip(before.chunks_exact(width));
        for (cluster, (centre, before)) in pairs.enumerate() {
            if self.rows.is_unit() && self.sums.count(cluster) > 0 {
                onto_sphere(centre, before);
            }
            let squared = clust_core::kernel::squared_distance(centre, before);
            shift += squared;
            gain += squared * self.sums.weight(cluster);
        }
        // The rows only lent their places: their labels change in the next pass, if at all.
        let returns = loans.iter().map(|&Move { row, from, to }| Move { row, from: to, to: from });
        self.sums.apply(self.rows, &[returns.collect()]);
        (shift, gain)
    }

    /// Gives each empty cluster one of the rows farthest from their centres.
    fn loans_to_empty_clusters(&self) -> Vec<Move> {
        let empty: Vec<usize> = self.empty_clusters().collect();
        if empty.is_empty() {
            return Vec::new();
        }
        let labels = self.assigner.labels();
        let distances = self.rows.squared_distances(&labels, &self.centres).into_iter().enumerate();
        let astray =
            distances.filter(|&(row, distance)| distance > 0.0 && self.rows.weight(row) > 0.0);
        let farthest = least(astray.map(|(row, distance)| (-distance, row)).collect(), empty.len());
        let loan = |(row, to)| Move { row: row as u32, from: labels[row], to: to as u32 };
        farthest.into_iter().zip(empty).map(loan).collect()
    }
}

/// Scales a mean of unit rows to unit length. If they cancel out, any centre is as good as the last.
pub(crate) fn onto_sphere(mean: &mut [f64], before: &[f64]) {
    let squared: f64 = mean.iter().map(|value| value * value).sum();
    if squared < 1e-200 {
        mean.copy_from_slice(before);
    } else if (squared - 1.0).abs() > (mean.len() + 4) as f64 * f64::EPSILON {
        // The mean of equal rows is left alone, so that they are at distance 0.
        let length = squared.sqrt();
        mean.iter_mut().for_each(|value| *value /= length);
    }
}
