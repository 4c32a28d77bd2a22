//! Drawing rows at random, to start from or to learn from.

use clust_core::distance::Dissimilarity;
use clust_core::kernel::Rows;
use clust_core::{Control, Error, Random, parallel};

use crate::reduce::{approach, first_least, least, lesser, sum};

/// Rows, and their weights unless all are 1.
#[derive(Clone, Copy)]
pub(crate) struct Urn<'a> {
    pub n_rows: usize,
    pub weights: Option<&'a [f64]>,
}

impl<'a> Urn<'a> {
    pub fn of(rows: &'a Rows<'_>) -> Self {
        Self { n_rows: rows.n_rows(), weights: rows.weights() }
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// Each cluster's total weight.
    pub fn cluster_weights(&self, labels: &[u32], k: usize) -> Vec<f64> {
        let mut totals = vec![0.0; k];
        labels
            .iter()
            .enumerate()
            .for_each(|(row, &label)| totals[label as usize] += self.weight(row));
        totals
    }

    /// The weights, unless all are equal.
    fn uneven(&self) -> Option<&[f64]> {
        self.weights.filter(|weights| weights.iter().any(|&weight| weight != weights[0]))
    }

    /// Up to `count` distinct rows, drawn in proportion to their weights.
    pub fn distinct(&self, count: usize, random: &mut Random) -> Vec<usize> {
        let Some(weights) = self.uneven() else { return random.distinct(count, self.n_rows) };
        // Rows race with exponential times at their weights' rates; the first arrivals are a weighted draw.
        let runners = weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0);
        let times = runners.map(|(row, weight)| (random.exponential() / weight, row));
        least(times.collect(), count)
    }

    /// A function that draws one row in proportion to its weight, and puts it back.
    pub fn with_replacement(self) -> impl Fn(&mut Random) -> usize + use<> {
        let add = |total: &mut f64, weight| {
            *total += weight;
            Some(*total)
        };
        let totals =
            self.uneven().map(|weights| weights.iter().scan(0.0, add).collect::<Vec<f64>>());
        let n_rows = self.n_rows;
        move |random| match &totals {
            Some(totals) => {
                let target = (1.0 - random.uniform()) * totals[n_rows - 1];
                totals.partition_point(|&total| total < target || total == 0.0)
            }
            None => random.below(n_rows),
        }
    }

    /// With too few distinct rows, fills up with the first unused ones that count, and then repeats.
    pub fn padded(&self, mut chosen: Vec<usize>, k: usize) -> Vec<usize> {
        if chosen.len() < k {
            let mut is_used = vec![false; self.n_rows];
            chosen.iter().for_each(|&row| is_used[row] = true);
            let unused = (0..self.n_rows).filter(|&row| !is_used[row] && self.weight(row) > 0.0);
            chosen.extend(unused.take(k - chosen.len()));
            chosen.resize(k, chosen[0]);
        }
        chosen
    }

    /// Greedy k-means++ on any source of `costs`. Dense rows have a faster way of their own.
    pub fn spread(
        &self,
        costs: &dyn Dissimilarity,
        k: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<usize>, Error> {
        let new_part = |rows: std::ops::Range<usize>| Part {
            first: rows.start,
            nearest: vec![f64::INFINITY; rows.len()],
            weights: rows.map(|row| self.weight(row)).collect(),
            block: Vec::new(),
        };
        let mut parts: Vec<Part> = parallel::ranges(self.n_rows, 2048).map(new_part).collect();
        let (mut chosen, mut candidates) = (Vec::new(), self.distinct(1, random));
        let mut last_best = None;
        loop {
            control.report("seeding", chosen.len(), k)?;
            let totals = parallel::map(&mut parts, |part| {
                part.try_out(costs, last_best, &candidates, control)
            });
            let totals = totals.into_iter().collect::<Result<Vec<_>, _>>()?;
            let total = |at: usize| totals.iter().map(|totals| totals[at]).sum::<f64>();
            let best = first_least((0..candidates.len()).map(total));
            chosen.push(candidates[best]);
            if chosen.len() == k || total(best) == 0.0 {
                return Ok(self.padded(chosen, k));
            }
            let draw = |_| {
                let (part, share) =
                    locate(totals.iter().map(|totals| totals[best]), random.uniform());
                parts[part].first + locate(parts[part].costs(best), share).0
            };
            candidates = (0..2 + (k as f64).ln() as usize).map(draw).collect();
            last_best = Some(best);
        }
    }
}

/// A run of rows during k-means++.
struct Part {
    first: usize,
    weights: Vec<f64>,
    /// Each row's cost at its nearest centre, short of the last one chosen.
    nearest: Vec<f64>,
    /// The rows' costs at each of the last candidates.
    block: Vec<f64>,
}

impl Part {
    /// Takes in the last choice, and returns the total cost with each new candidate added.
    fn try_out(
        &mut self,
        costs: &dyn Dissimilarity,
        last_best: Option<usize>,
        candidates: &[usize],
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        let len = self.nearest.len();
        if let Some(best) = last_best {
            approach(&mut self.nearest, &self.block[best * len..]);
        }
        self.block.resize(candidates.len() * len, 0.0);
        costs.fill(candidates, self.first..self.first + len, &mut self.block)?;
        let total = |line| {
            control.level().vectorize(
                #[inline(always)]
                || {
                    sum(line, &self.nearest, &self.weights, |new, near, weight| {
                        weight * lesser(new, near)
                    })
                },
            )
        };
        Ok(self.block.chunks(len).map(total).collect())
    }

    fn costs(&self, best: usize) -> impl Iterator<Item = f64> + Clone {
        let rows =
            self.block[best * self.nearest.len()..].iter().zip(&self.nearest).zip(&self.weights);
        rows.map(|((&new, &near), weight)| weight * lesser(new, near))
    }
}

/// The positive amount at which the running sum passes `share` of the total, and how far into it.
fn locate(amounts: impl Iterator<Item = f64> + Clone, share: f64) -> (usize, f64) {
    let (mut left, mut last) = (share * amounts.clone().sum::<f64>(), 0);
    for (at, amount) in amounts.enumerate().filter(|entry| entry.1 > 0.0) {
        if left < amount {
            return (at, left / amount);
        }
        (left, last) = (left - amount, at);
    }
    (last, 1.0)
}
