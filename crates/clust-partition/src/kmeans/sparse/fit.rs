//! A start, and Lloyd's iteration.

use clust_core::distance::Metric;
use clust_core::sparse::SparseDistances;
use clust_core::{Control, Error, Random};

use super::SparseSpace;
use super::centres::{Centres, LANES, Line, PerCentre};
use super::merge::merge;
use super::transfer::transfer;
use crate::kmeans::fit::Run;
use crate::kmeans::lloyd::{Outcome, Stop};
use crate::reduce::least;
use crate::{Init, KMeans, KMeansMetric};

/// The sample that the default start is found in, and the passes over it.
const SAMPLE_ROWS: usize = 3000;
const ROWS_PER_CLUSTER: usize = 60;
const SURVEY_PASSES: usize = 3;
/// Merging holds a value for each pair of clusters.
const MAX_MERGED: usize = 2048;

pub(in crate::kmeans) struct Job<'a> {
    pub params: &'a KMeans,
    pub space: &'a SparseSpace<'a>,
    pub stop: Stop,
}

impl Job<'_> {
    pub fn run(&self, seed: u64, is_refined: bool, progress: &Control) -> Result<Run, Error> {
        let space = self.space;
        let (mut random, mut least_shift) = (Random::new(seed), self.stop.shift);
        let mut centres = match is_refined {
            true => self.survey(&mut random, progress)?,
            false => self.start(self.params.k, &mut random, progress)?,
        };
        let mut labels = space.nearest(&centres)?;
        if is_refined {
            // Among thousands of columns one column's variance is no yardstick, so the SSE is.
            let rest = self.params.tol * space.total(&space.squared_distances(&labels, &centres));
            transfer(space, &mut labels, &mut centres.clone(), self.stop.max_iter, rest, progress)?;
            least_shift = rest * self.params.k as f64 / space.weights.iter().sum::<f64>();
        }
        let mut outcome = Outcome { n_iter: self.stop.max_iter, converged: false };
        for n_iter in 1..=self.stop.max_iter {
            progress.report("k-means", n_iter - 1, self.stop.max_iter)?;
            self.lend_to_empty_clusters(&mut labels, &centres);
            let shift = self.update(&labels, &mut centres);
            let averaged = std::mem::replace(&mut labels, space.nearest(&centres)?);
            let is_at_rest =
                shift == 0.0 || (shift <= least_shift && self.empty_clusters(&labels).is_empty());
            if is_at_rest || labels == averaged {
                // As on dense rows, the iteration that would change nothing is counted.
                let n_iter = self.stop.max_iter.min(n_iter + usize::from(!is_at_rest));
                outcome = Outcome { n_iter, converged: true };
                break;
            }
        }
        let sse = space.total(&space.squared_distances(&labels, &centres));
        let n_empty = self.empty_clusters(&labels).len();
        let mut all = space.unpack(&centres)?;
        if let Init::Centres(given) = &self.params.init
            && (0..centres.k).any(|at| centres.outside.at(at) > 0.0)
        {
            // A centre with values outside the used columns has never moved.
            let (width, given) = (space.n_columns(), self.params.given(given, space.n_columns())?);
            let pairs = all.chunks_mut(width).zip(given.chunks(width)).enumerate();
            pairs
                .filter(|(at, _)| centres.outside.at(*at) > 0.0)
                .for_each(|(_, (own, given))| own.copy_from_slice(given));
        }
        Ok(Run { centres: all, labels, sse, outcome, n_empty })
    }

    /// Centres from a sample, in which spare clusters catch the groups that k alone would miss.
    fn survey(&self, random: &mut Random, progress: &Control) -> Result<Centres, Error> {
        let k = self.params.k;
        let sample = self.space.sample(SAMPLE_ROWS.max(ROWS_PER_CLUSTER * k), random);
        let job = Job { space: sample.as_ref().unwrap_or(self.space), ..*self };
        let n_clusters = (2 * k).min(MAX_MERGED).min(job.space.weights.len());
        if n_clusters <= k {
            return self.start(k, random, progress);
        }
        let mut many = job.start(n_clusters, random, progress)?;
        let mut labels = job.space.nearest(&many)?;
        transfer(job.space, &mut labels, &mut many, SURVEY_PASSES, 0.0, progress)?;
        merge(job.space, &mut labels, &mut many, k);
        // A cluster with no rows stays on some row.
        let mut centres = job.at_rows(&vec![job.space.urn().distinct(1, random)[0]; k])?;
        job.update(&labels, &mut centres);
        Ok(centres)
    }

    fn start(&self, k: usize, random: &mut Random, progress: &Control) -> Result<Centres, Error> {
        let (space, urn) = (self.space, self.space.urn());
        let rows = match &self.params.init {
            Init::Centres(given) => {
                return space.pack(&self.params.given(given, space.n_columns())?);
            }
            Init::Random => urn.padded(urn.distinct(k, random), k),
            Init::PlusPlus => {
                let costs = SparseDistances::new(&space.rows, Metric::SquaredEuclidean)?;
                urn.spread(&costs, k, random, progress)?
            }
        };
        self.at_rows(&rows)
    }

    fn at_rows(&self, rows: &[usize]) -> Result<Centres, Error> {
        let space = self.space;
        let mut centres = Centres::zeros(rows.len(), space.rows.n_columns())?;
        rows.iter()
            .enumerate()
            .for_each(|(centre, &row)| centres.add(centre, 1.0, space.rows.row(row)));
        centres.measure();
        Ok(centres)
    }

    fn empty_clusters(&self, labels: &[u32]) -> Vec<usize> {
        let mut is_empty = vec![true; self.params.k];
        let counted = labels.iter().zip(&self.space.weights).filter(|(_, weight)| **weight > 0.0);
        counted.for_each(|(&label, _)| is_empty[label as usize] = false);
        (0..is_empty.len()).filter(|&cluster| is_empty[cluster]).collect()
    }

    /// Gives each empty cluster one of the rows farthest from their centres.
    fn lend_to_empty_clusters(&self, labels: &mut [u32], centres: &Centres) {
        let empty = self.empty_clusters(labels);
        if empty.is_empty() {
            return;
        }
        let distances = self.space.squared_distances(labels, centres).into_iter().zip(0..);
        let astray = distances.filter(|&(distance, row): &(f64, usize)| {
            distance > 0.0 && self.space.weights[row] > 0.0
        });
        let farthest = least(astray.map(|(distance, row)| (-distance, row)).collect(), empty.len());
        farthest.into_iter().zip(empty).for_each(|(row, cluster)| labels[row] = cluster as u32);
    }

    /// Moves the centres to their rows' means, and returns their summed squared shifts.
    fn update(&self, labels: &[u32], centres: &mut Centres) -> f64 {
        let mut totals = self.space.urn().cluster_weights(labels, centres.k);
        if self.space.metric() == KMeansMetric::Cosine {
            let mut sums = centres.clone();
            self.space.add_up(labels, &mut sums);
            totals = (0..sums.k).map(|cluster| sums.squares.at(cluster).sqrt()).collect();
        }
        // A centre whose rows are none, or cancel out, stays.
        let (mut divisors, mut shift) = (vec![Line([1.0; LANES]); centres.width], 0.0);
        let mut staying = Vec::new();
        for (cluster, total) in totals.into_iter().enumerate() {
            if total == 0.0 {
                staying.push(cluster);
            } else {
                *divisors.at_mut(cluster) = total;
                shift += std::mem::take(centres.outside.at_mut(cluster));
            }
        }
        let (sum, before) =
            (self.space.summer(labels), (!staying.is_empty()).then(|| centres.clone()));
        shift
            + centres.rewrite(
                self.space.control.level(),
                #[inline(always)]
                |column, lines| {
                    sum(column, lines);
                    for (line, divisors) in lines.iter_mut().zip(&divisors) {
                        *line = Line(std::array::from_fn(|lane| line.0[lane] / divisors.0[lane]));
                    }
                    if let Some(before) = &before {
                        let old = before.column(column as u32);
                        staying
                            .iter()
                            .for_each(|&cluster| *lines.at_mut(cluster) = old.at(cluster));
                    }
                },
            )
    }
}
