//! The rounds.

use clust_core::kernel::{ClusterSums, Frame, Packed, Rows, nearest, squared_distance};
use clust_core::{AnyPoints, Control, Error, Points, Random, parallel};

use super::spread::{Spread, spreads};
use super::{Isodata, IsodataModel, Round};
use crate::kmeans::{Outcome, Run, seeding};
use crate::reduce::least;
use crate::space::{Sample, Space};
use crate::{Init, KMeansModel};

pub(super) fn fit(
    params: &Isodata,
    points: AnyPoints<'_>,
    control: &Control,
) -> Result<IsodataModel, Error> {
    params.check(points.n_rows())?;
    parallel::enter(params.cost(points.n_rows(), points.n_columns()), || {
        let rows = Rows::new(points, control);
        rows.check_magnitude()?;
        let mut state = State::whole(points, &rows);
        let max_sd = params.max_sd.unwrap_or_else(|| state.spreads()[0].sd / 2.0);
        let min_dist = params.min_dist.unwrap_or(max_sd);
        state.centres = start(params, &rows, control)?;

        let (mut rounds, mut n_idle) = (Vec::new(), 0);
        // Odd and even rounds differ, so it takes two idle ones to show that nothing more will happen.
        while rounds.len() < params.max_iter && n_idle < 2 {
            control.report("ISODATA", rounds.len(), params.max_iter)?;
            let (number, before) = (rounds.len() + 1, state.centres.clone());
            let mut round = Round { discarded: state.assign(params.min_size)?, ..Round::default() };
            state.move_to_means();
            let is_few = 2 * state.k() <= params.k;
            if number < params.max_iter {
                if is_few || (number % 2 == 1 && state.k() < 2 * params.k) {
                    round.split = state.split(max_sd, (!is_few).then_some(params.min_size));
                }
                if round.split.is_empty() {
                    round.merged = state.merge(min_dist, params.max_merges);
                }
            }
            let is_idle = round == Round::default() && state.centres == before;
            n_idle = if is_idle { n_idle + 1 } else { 0 };
            rounds.push(Round { n_clusters: state.k(), ..round });
        }
        let State { centres, labels, .. } = state;
        let (sse, outcome) =
            (rows.sse(&labels, &centres), Outcome { n_iter: rounds.len(), converged: true });
        let run = Run { centres, labels, sse, outcome, n_empty: 0 };
        Ok(IsodataModel {
            kmeans: KMeansModel::from_run(&Space::Dense(rows), run),
            max_sd,
            min_dist,
            rounds,
        })
    })
}

fn start(params: &Isodata, rows: &Rows<'_>, control: &Control) -> Result<Vec<f64>, Error> {
    let mut random = Random::new(params.seed);
    match &params.init {
        Init::PlusPlus => {
            let packed = Packed::new(rows, Frame::new(rows, 0.0), None)?;
            seeding::plus_plus(rows, &packed, params.k, &mut random, control)
        }
        Init::Random => Ok(seeding::random(rows, params.k, &mut random)),
        Init::Centres(given) => match Points::new(given, rows.n_columns()) {
            Ok(_) => Ok(given.clone()),
            Err(error) => {
                Err(Error::parameter("init", format!("faulty ({error})"), "whole, finite rows"))
            }
        },
    }
}

struct State<'a> {
    points: AnyPoints<'a>,
    rows: &'a Rows<'a>,
    centres: Vec<f64>,
    labels: Vec<u32>,
    /// The sums under `labels`, as of the last move to the means.
    sums: ClusterSums,
}

impl<'a> State<'a> {
    /// All rows in one cluster.
    fn whole(points: AnyPoints<'a>, rows: &'a Rows<'a>) -> Self {
        let (centres, labels) = (vec![0.0; rows.n_columns()], vec![0; rows.n_rows()]);
        let mut state = Self { points, rows, centres, labels, sums: ClusterSums::new(0, 0) };
        state.move_to_means();
        state
    }

    fn k(&self) -> usize {
        self.centres.len() / self.rows.n_columns()
    }

    fn centre(&self, cluster: usize) -> &[f64] {
        &self.centres[cluster * self.rows.n_columns()..][..self.rows.n_columns()]
    }

    fn centres_of(&self, clusters: &[usize]) -> Vec<f64> {
        clusters.iter().flat_map(|&cluster| self.centre(cluster)).copied().collect()
    }

    /// Labels the rows, and returns the clusters that were discarded on the way.
    fn assign(&mut self, min_size: usize) -> Result<Vec<usize>, Error> {
        self.labels = nearest(self.rows, &self.centres)?;
        let counts = |row: usize| usize::from(self.rows.weight(row) > 0.0);
        let mut sizes = vec![0; self.k()];
        self.labels
            .iter()
            .enumerate()
            .for_each(|(row, &label)| sizes[label as usize] += counts(row));
        let (mut kept, mut discarded): (Vec<usize>, _) = ((0..self.k()).collect(), Vec::new());
        while let Some(at) = (0..kept.len()).min_by_key(|&at| sizes[kept[at]])
            && sizes[kept[at]] < min_size
            && kept.len() > 1
        {
            let cluster = kept.remove(at);
            discarded.push(cluster);
            let orphans: Vec<usize> =
                (0..self.labels.len()).filter(|&row| self.labels[row] == cluster as u32).collect();
            if orphans.is_empty() {
                continue;
            }
            let sample = Sample::new(self.points.into(), &orphans)?;
            let homes = nearest(
                &Rows::new(sample.data()?.points()?, self.rows.control()),
                &self.centres_of(&kept),
            )?;
            for (row, home) in orphans.into_iter().zip(homes) {
                self.labels[row] = kept[home as usize] as u32;
                sizes[kept[home as usize]] += counts(row);
            }
        }
        if !discarded.is_empty() {
            let renumber = |label: &mut u32| {
                *label = kept.partition_point(|&old| old < *label as usize) as u32
            };
            self.labels.iter_mut().for_each(renumber);
            self.centres = self.centres_of(&kept);
        }
        Ok(discarded)
    }

    fn move_to_means(&mut self) {
        self.sums = ClusterSums::of(self.rows, &self.labels, self.k());
        self.sums.write_means(self.rows.control().level(), &mut self.centres);
    }

    fn weights(&self) -> Vec<f64> {
        (0..self.k()).map(|cluster| self.sums.weight(cluster)).collect()
    }

    fn spreads(&self) -> Vec<Spread> {
        spreads(self.points, self.rows, &self.labels, &self.centres, &self.weights())
    }

    /// With a `min_size`, only clusters that are wider than usual and could make two of that size split.
    fn split(&mut self, max_sd: f64, min_size: Option<usize>) -> Vec<usize> {
        let (spreads, weights, width) = (self.spreads(), self.weights(), self.rows.n_columns());
        let usual = spreads.iter().map(|spread| spread.distances).sum::<f64>()
            / weights.iter().sum::<f64>();
        let splits = |&cluster: &usize| {
            let is_wide = spreads[cluster].distances / weights[cluster] > usual;
            let is_large = |min_size: usize| {
                self.sums.count(cluster) > min_size.saturating_add(1).saturating_mul(2)
            };
            spreads[cluster].sd > max_sd && min_size.is_none_or(|size| is_wide && is_large(size))
        };
        let split: Vec<usize> = (0..self.k()).filter(splits).collect();
        for &cluster in &split {
            let (Spread { column, sd, .. }, twin) = (&spreads[cluster], self.centres.len());
            self.centres.extend_from_within(cluster * width..(cluster + 1) * width);
            self.centres[cluster * width + column] -= sd / 2.0;
            self.centres[twin + column] += sd / 2.0;
        }
        split
    }

    fn merge(&mut self, min_dist: f64, max_merges: usize) -> Vec<[usize; 2]> {
        let (k, width, weights) = (self.k(), self.rows.n_columns(), self.weights());
        let pairs = (0..k).flat_map(|a| (a + 1..k).map(move |b| (a, b)));
        let apart = pairs
            .map(|(a, b)| (squared_distance(self.centre(a), self.centre(b)).sqrt(), a * k + b));
        let mut merged: Vec<[usize; 2]> = Vec::new();
        for pair in least(apart.filter(|pair| pair.0 < min_dist).collect(), max_merges) {
            let [a, b] = [pair / k, pair % k];
            if merged.as_flattened().iter().any(|&cluster| cluster == a || cluster == b) {
                continue;
            }
            let share = weights[b] / (weights[a] + weights[b]);
            for column in 0..width {
                let step = self.centres[b * width + column] - self.centres[a * width + column];
                self.centres[a * width + column] += share * step;
            }
            merged.push([a, b]);
        }
        let kept: Vec<usize> =
            (0..k).filter(|&cluster| merged.iter().all(|pair| pair[1] != cluster)).collect();
        self.centres = self.centres_of(&kept);
        merged
    }
}
