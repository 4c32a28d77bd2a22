//! Weighted rows and their dissimilarities, and the passes that every algorithm makes over them.

use clust_core::distance::Dissimilarity;
use clust_core::{Control, Error, parallel};

use crate::kmeans::Outcome;
use crate::reduce::sum;

#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub source: &'a dyn Dissimilarity,
    pub weights: &'a [f64],
    pub control: &'a Control,
}

/// Medoids, and how their search ended.
pub(super) struct Solution {
    pub medoids: Vec<usize>,
    pub outcome: Outcome,
}

impl Solution {
    pub fn new(medoids: Vec<usize>, n_iter: usize, converged: bool) -> Self {
        Self { medoids, outcome: Outcome { n_iter, converged } }
    }
}

/// Each row's cluster, and the weighted sum of the distances to the medoids.
pub(super) struct Assignment {
    pub labels: Vec<i32>,
    pub cost: f64,
    /// The medoids that coincide with an earlier one.
    pub n_repeated: usize,
}

impl Problem<'_> {
    pub fn n_rows(&self) -> usize {
        self.weights.len()
    }

    /// Runs `job` on the problem of these rows alone.
    pub fn among<R>(
        &self,
        rows: &[usize],
        job: impl FnOnce(Problem<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let source = self.source.select(rows);
        let weights: Vec<f64> = rows.iter().map(|&row| self.weights[row]).collect();
        let outcome = job(Problem { source: &*source, weights: &weights, ..*self });
        outcome.map_err(|error| match error {
            Error::Pair { row, other, problem }
                if self.source.get(rows[row], rows[other]).is_err() =>
            {
                Error::Pair { row: rows[row], other: rows[other], problem }
            }
            other => other,
        })
    }

    /// One row's distances to all.
    pub fn distances(&self, row: usize) -> Result<Vec<f64>, Error> {
        let mut distances = vec![0.0; self.n_rows()];
        self.source.fill(&[row], 0..self.n_rows(), &mut distances)?;
        Ok(distances)
    }

    /// For each of `rows`, the sum of `term(distance, a, b)` over all rows, each with its `a` and `b`.
    pub fn totals(
        &self,
        rows: &[usize],
        [a, b]: [&[f64]; 2],
        term: impl Fn(f64, f64, f64) -> f64 + Sync,
    ) -> Result<Vec<f64>, Error> {
        const TARGETS: usize = 1024;
        let job = |block: &mut Vec<f64>, rows: &[usize]| {
            self.control.check()?;
            let mut totals = vec![0.0; rows.len()];
            for targets in parallel::ranges(self.n_rows(), TARGETS) {
                block.resize(rows.len() * targets.len(), 0.0);
                self.source.fill(rows, targets.clone(), block)?;
                let (a, b) = (&a[targets.clone()], &b[targets.clone()]);
                self.control.level().vectorize(
                    #[inline(always)]
                    || {
                        for (total, line) in totals.iter_mut().zip(block.chunks(targets.len())) {
                            *total += sum(line, a, b, &term);
                        }
                    },
                );
            }
            Ok(totals)
        };
        let totals = parallel::map_with(rows.chunks(16), Vec::new, job);
        Ok(totals.into_iter().collect::<Result<Vec<_>, Error>>()?.concat())
    }

    /// Each row's weighted sum of distances.
    pub fn centralities(&self) -> Result<Vec<f64>, Error> {
        let all: Vec<usize> = (0..self.n_rows()).collect();
        self.totals(&all, [self.weights; 2], |distance, weight, _| weight * distance)
    }

    pub fn assign(&self, medoids: &[usize]) -> Result<Assignment, Error> {
        let mut labels = vec![0; self.n_rows()];
        let len = parallel::chunk_len(medoids.len() * 4).next_multiple_of(64);
        let job = |block: &mut Vec<f64>, (first, labels): (usize, &mut [i32])| {
            self.control.check()?;
            block.resize(medoids.len() * labels.len(), 0.0);
            self.source.fill(medoids, first..first + labels.len(), block)?;
            let (least, others) = block.split_at_mut(labels.len());
            self.control.level().vectorize(
                #[inline(always)]
                || {
                    for (cluster, line) in (1..).zip(others.chunks(least.len())) {
                        for ((least, label), &new) in least.iter_mut().zip(&mut *labels).zip(line) {
                            (*least, *label) =
                                if new < *least { (new, cluster) } else { (*least, *label) };
                        }
                    }
                },
            );
            Ok(least
                .iter()
                .zip(&self.weights[first..])
                .map(|(least, weight)| least * weight)
                .sum::<f64>())
        };
        let costs =
            parallel::map_with((0..).step_by(len).zip(labels.chunks_mut(len)), Vec::new, job);
        let cost = costs.into_iter().sum::<Result<f64, Error>>()?;
        let mut n_repeated = 0;
        for (cluster, &medoid) in (0..).zip(medoids) {
            n_repeated += usize::from(std::mem::replace(&mut labels[medoid], cluster) != cluster);
        }
        Ok(Assignment { labels, cost, n_repeated })
    }
}
