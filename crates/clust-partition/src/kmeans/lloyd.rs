//! Lloyd's iteration: mergeable sums of the rows that moved, then one update.

use clust_core::kernel::{Assigner, ClusterSums, Move, Packed, Rows};
use clust_core::simd::Level;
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

/// Rows that Lloyd's iteration runs on, here or elsewhere.
pub(super) trait Iterate {
    /// Moves each centre to its mean. Returns the summed squared shifts, and their gain in SSE.
    fn update(&mut self) -> Result<(f64, f64), Error>;

    /// Labels the rows by the moved centres, and returns whether any changed cluster.
    fn follow(&mut self, remaining: usize) -> Result<bool, Error>;

    fn empty_clusters(&self) -> Vec<usize>;

    fn run(&mut self, stop: Stop, progress: &Control) -> Result<Outcome, Error> {
        for n_iter in 1..=stop.max_iter {
            progress.report("k-means", n_iter - 1, stop.max_iter)?;
            let (shift, gain) = self.update()?;
            if shift == 0.0 {
                return Ok(Outcome { n_iter, converged: true });
            }
            let has_moves = self.follow(stop.max_iter - n_iter + 1)?;
            if !self.empty_clusters().is_empty() {
                continue;
            }
            let is_at_rest = shift <= stop.shift || gain <= stop.gain;
            // Without moves, the next update would change nothing and end the run.
            if is_at_rest || (!has_moves && n_iter == stop.max_iter) {
                return Ok(Outcome { n_iter, converged: true });
            }
        }
        Ok(Outcome { n_iter: stop.max_iter, converged: false })
    }
}

/// Centres, and the labels and sums that belong to them.
pub(super) struct Lloyd<'a> {
    pub rows: &'a Rows<'a>,
    pub assigner: Assigner<&'a Rows<'a>>,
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

    /// The `count` rows of least `key(row, squared distance)`, of those that count and are not on
    /// their centres.
    pub fn pick(&self, count: usize, key: impl Fn(usize, f64) -> f64) -> Vec<(f64, usize)> {
        let distances = self.rows.squared_distances(&self.assigner.labels(), &self.centres);
        pick(self.rows, |row| distances[row], count, key)
    }

    /// Calls `read` on the sums and centres while each `(row, cluster)` of `loans` is in that cluster.
    pub fn with_loans<R>(
        &mut self,
        loans: &[(usize, usize)],
        read: impl FnOnce(&ClusterSums, &mut [f64]) -> R,
    ) -> R {
        let labels = if loans.is_empty() { Default::default() } else { self.assigner.labels() };
        let loan = |&(row, to): &(usize, usize)| Move {
            row: row as u32,
            from: labels[row],
            to: to as u32,
        };
        let loans: Vec<Move> = loans.iter().map(loan).collect();
        self.sums.apply(self.rows, std::slice::from_ref(&loans));
        if self.sums.is_worn() {
            let mut labels = self.assigner.labels().into_owned();
            loans.iter().for_each(|loan| labels[loan.row as usize] = loan.to);
            self.sums = ClusterSums::of(self.rows, &labels, self.k());
        }
        let result = read(&self.sums, &mut self.centres);
        // The rows only lent their places: their labels change in the next pass, if at all.
        let returns = loans.iter().map(|&Move { row, from, to }| Move { row, from: to, to: from });
        self.sums.apply(self.rows, &[returns.collect()]);
        result
    }
}

impl Iterate for Lloyd<'_> {
    fn update(&mut self) -> Result<(f64, f64), Error> {
        // Each empty cluster borrows one of the rows farthest from their centres.
        let (empty, rows) = (self.empty_clusters(), self.rows);
        let farthest = match empty.len() {
            0 => Vec::new(),
            count => self.pick(count, |_, distance| -distance),
        };
        let loans: Vec<_> = farthest.into_iter().map(|(_, row)| row).zip(empty).collect();
        Ok(self.with_loans(&loans, |sums, centres| {
            move_to_means(sums, centres, rows.n_columns(), rows.is_unit(), rows.control().level())
        }))
    }

    fn follow(&mut self, remaining: usize) -> Result<bool, Error> {
        let moves = self.assigner.follow(&self.centres, remaining)?;
        self.sums.apply(self.rows, &moves);
        Ok(!moves.is_empty())
    }

    fn empty_clusters(&self) -> Vec<usize> {
        self.sums.empty_clusters()
    }
}

/// As [`Lloyd::pick`], at any distances. Each row comes after its key.
pub(super) fn pick(
    rows: &Rows<'_>,
    distance: impl Fn(usize) -> f64,
    count: usize,
    key: impl Fn(usize, f64) -> f64,
) -> Vec<(f64, usize)> {
    let astray = (0..rows.n_rows()).filter(|&row| distance(row) > 0.0 && rows.weight(row) > 0.0);
    let keyed = |row| (key(row, distance(row)), row);
    least(astray.map(keyed).collect(), count).into_iter().map(keyed).collect()
}

/// The work of [`Iterate::update`], once the sums are known.
pub(super) fn move_to_means(
    sums: &ClusterSums,
    centres: &mut [f64],
    width: usize,
    is_unit: bool,
    level: Level,
) -> (f64, f64) {
    let before = centres.to_vec();
    sums.write_means(level, centres);
    let (mut shift, mut gain) = (0.0, 0.0);
    let pairs = centres.chunks_exact_mut(width).zip(before.chunks_exact(width));
    for (cluster, (centre, before)) in pairs.enumerate() {
        if is_unit && sums.count(cluster) > 0 {
            onto_sphere(centre, before);
        }
        let squared = clust_core::kernel::squared_distance(centre, before);
        shift += squared;
        gain += squared * sums.weight(cluster);
    }
    (shift, gain)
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
