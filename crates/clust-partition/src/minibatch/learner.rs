//! Centres that learn a batch at a time.

use clust_core::kernel::squared_distance;
use clust_core::{Error, Random};

use crate::KMeansMetric;
use crate::kmeans::onto_sphere;
use crate::reduce::least;
use crate::space::{Assignment, Space};

/// Rarely hit centres are looked for once in this many rows for each centre.
const ROWS_PER_REVIEW: usize = 10;

pub(super) struct Learner {
    pub centres: Vec<f64>,
    /// The weight of the rows that each centre has been given.
    pub counts: Vec<f64>,
    pub n_steps: usize,
    /// The rows since the last review.
    pub n_unreviewed: usize,
}

impl Learner {
    pub fn new(centres: Vec<f64>, counts: Vec<f64>) -> Self {
        Self { centres, counts, n_steps: 0, n_unreviewed: 0 }
    }

    fn width(&self) -> usize {
        self.centres.len() / self.counts.len()
    }

    /// Returns the batch's mean squared distance to the centres as they were.
    pub fn learn(
        &mut self,
        batch: &Space<'_>,
        rare_share: f64,
        random: &mut Random,
    ) -> Result<f64, Error> {
        let (k, width) = (self.counts.len(), self.width());
        let Assignment { labels, distances } = batch.assign(&self.centres)?;
        let received = batch.cluster_weights(&labels, k);
        let error = batch.total(&distances) / received.iter().sum::<f64>();
        let share = |(count, &received): (&mut f64, &f64)| {
            *count += received;
            if received > 0.0 { received / *count } else { 0.0 }
        };
        let shares: Vec<f64> = self.counts.iter_mut().zip(&received).map(share).collect();
        let before = (batch.metric() == KMeansMetric::Cosine).then(|| self.centres.clone());
        batch.pull(&labels, &shares, &mut self.centres);
        for (centre, before) in
            self.centres.chunks_mut(width).zip(before.iter().flat_map(|all| all.chunks(width)))
        {
            onto_sphere(centre, before);
        }
        self.n_steps = self.n_steps.saturating_add(1);
        self.n_unreviewed = self.n_unreviewed.saturating_add(labels.len());
        if self.n_unreviewed >= ROWS_PER_REVIEW * k {
            self.n_unreviewed = 0;
            self.revive(batch, &distances, error, rare_share, random);
        }
        Ok(error)
    }

    fn revive(
        &mut self,
        batch: &Space<'_>,
        distances: &[f64],
        error: f64,
        rare_share: f64,
        random: &mut Random,
    ) {
        let (k, width, total) = (self.counts.len(), self.width(), self.counts.iter().sum::<f64>());
        let floor = rare_share * self.counts.iter().copied().fold(0.0, f64::max);
        let usual = self.counts.iter().copied().filter(|&count| count >= floor).reduce(f64::min);
        let Some(usual) = usual.filter(|_| self.counts.iter().any(|&count| count < floor)) else {
            return;
        };
        let rows = random.distinct(k, distances.len()).into_iter();
        let mut rows = rows.filter(|&row| distances[row] > 0.0 && batch.weight(row) > 0.0);
        for rare in 0..k {
            // A new centre elsewhere saves about half a cluster's error, at best.
            let (centre, share) =
                (&self.centres[rare * width..][..width], self.counts[rare] / total);
            let can_stand_in = |(at, other): (usize, &[f64])| {
                at != rare && share * squared_distance(centre, other) < error / (2 * k) as f64
            };
            if self.counts[rare] < floor && self.centres.chunks(width).enumerate().any(can_stand_in)
            {
                if !self.place(rare, batch, &mut rows) {
                    return;
                }
                self.counts[rare] = usual;
            }
        }
    }

    /// Moves a centre to the next of `rows` that has none on it, if there is one.
    fn place(
        &mut self,
        cluster: usize,
        space: &Space<'_>,
        rows: &mut impl Iterator<Item = usize>,
    ) -> bool {
        let width = self.width();
        let is_free = |place: &Vec<f64>| self.centres.chunks(width).all(|centre| centre != place);
        let place = rows.map(|row| space.centre_at(row)).find(is_free);
        place
            .map(|place| self.centres[cluster * width..][..width].copy_from_slice(&place))
            .is_some()
    }

    /// Labels all rows, after moving each centre that has none to a row far from its own.
    /// Also returns how many clusters stay empty.
    pub fn settle(&mut self, space: &Space<'_>) -> Result<(Assignment, usize), Error> {
        let k = self.counts.len();
        // Each round lowers the SSE, and seldom empties another cluster.
        let mut rounds = 0..2 * k;
        loop {
            let assignment = space.assign(&self.centres)?;
            let weights = space.cluster_weights(&assignment.labels, k);
            let empty: Vec<usize> = (0..k).filter(|&cluster| weights[cluster] == 0.0).collect();
            if empty.is_empty() {
                return Ok((assignment, 0));
            }
            let rows = assignment.distances.iter().map(|distance| -distance).zip(0..);
            let astray = rows.filter(|&(distance, row)| distance < 0.0 && space.weight(row) > 0.0);
            let mut rows = least(astray.collect(), 16 * k).into_iter();
            if rounds.next().is_none()
                || empty.iter().filter(|&&at| self.place(at, space, &mut rows)).count() == 0
            {
                return Ok((assignment, empty.len()));
            }
        }
    }
}
