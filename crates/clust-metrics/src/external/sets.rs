//! Indices that pair classes with clusters, and BCubed.

use clust_core::Error;

use super::contingency::Cell;
use super::{Contingency, harmonic_mean, matching, share};

impl Contingency {
    pub(super) fn purity(&self) -> f64 {
        let mut largest = vec![0; self.n_clusters()];
        for (_, cluster, count) in self.cells() {
            largest[cluster] = count.max(largest[cluster]);
        }
        largest.iter().sum::<usize>() as f64 / self.n_rows as f64
    }

    pub(super) fn bcubed_precision(&self) -> f64 {
        self.mean(|[count, _, cluster]| count * count / cluster)
    }

    pub(super) fn bcubed_recall(&self) -> f64 {
        self.mean(|[count, class, _]| count * count / class)
    }

    /// Precision, recall and F.
    pub(super) fn set_scores(&self) -> [f64; 3] {
        let f = |[count, class, cluster]: [f64; 3]| 2.0 * count / (class + cluster);
        let mut sums = [0.0; 3];
        for cells in self.cells.chunk_by(|a, b| a.class == b.class) {
            let better = |a: [f64; 3], b: [f64; 3]| if (f(b), b[0]) > (f(a), a[0]) { b } else { a };
            let best =
                cells.iter().map(|cell| self.counts(cell)).fold(self.counts(&cells[0]), better);
            let [count, class, cluster] = best;
            sums = [sums[0] + class * count / cluster, sums[1] + count, sums[2] + class * f(best)];
        }
        sums.map(|sum| sum / self.n_rows as f64)
    }

    pub(super) fn accuracy(&self) -> Result<f64, Error> {
        let right: f64 = self.matched()?.iter().map(|cell| f64::from(cell.count)).sum();
        Ok(right / self.n_rows as f64)
    }

    pub(super) fn s2(&self) -> Result<f64, Error> {
        let sum: f64 = self.matched()?.iter().map(|cell| self.balance(cell)).sum();
        Ok(sum / self.n_classes() as f64)
    }

    /// The harmonic mean of a cluster's sensitivity and specificity for a class.
    fn balance(&self, cell: &Cell) -> f64 {
        let [count, class, cluster] = self.counts(cell);
        let others = self.n_rows as f64 - class;
        harmonic_mean(count / class, share(others - cluster + count, others))
    }

    /// The one-to-one match with the most rows. Among equals it takes the best S2,
    /// which therefore does not depend on how the labels are numbered.
    fn matched(&self) -> Result<&[Cell], Error> {
        if let Some(cells) = self.matched.get() {
            return Ok(cells);
        }
        let scale = (self.n_classes() + 1) as f64;
        let weight = |cell: &Cell| f64::from(cell.count) + self.balance(cell) / scale;
        let cells = matching::heaviest(&self.cells, self.n_clusters(), weight, &self.control)?;
        Ok(self.matched.get_or_init(|| cells))
    }
}
