//! Fills a row's gaps from the group of rows that it resembles.
//!
//! One fill value for a whole column would pile rows up there, and make a cluster of them.

use clust_core::Random;
use serde::{Deserialize, Serialize};

use crate::{Control, Error, KMeans, Points};

const GROUPS: usize = 16;
const ROUNDS: usize = 4;

/// The means of some groups, row by row. With none, a gap takes its term's centre, 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Fills(Vec<f64>);

impl Fills {
    /// Learns from rows of `width` values, and fills their gaps with values as scattered as the rest.
    pub fn learn(
        values: &mut [f64],
        width: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Self, Error> {
        let mut fills = Self::default();
        if !values.iter().any(|value| value.is_nan()) {
            return Ok(fills);
        }
        // Groups of filled rows can form about the fills, so complete rows are used if they suffice.
        let is_complete = |row: &&[f64]| !row.iter().any(|value| value.is_nan());
        let complete: Vec<f64> =
            values.chunks_exact(width).filter(is_complete).flatten().copied().collect();
        let (known, rounds) =
            if 4 * complete.len() >= values.len() { (&*complete, 1) } else { (&*values, ROUNDS) };
        let k = (known.len() / width / 20).clamp(1, GROUPS);
        for _ in 0..rounds {
            let mut filled = known.to_vec();
            filled.chunks_exact_mut(width).for_each(|row| fills.fill(row));
            let groups = KMeans::new(k)
                .n_init(1)
                .fit_with(Points::new(&filled, width)?, &control.silent())?;
            // A group of a few wild rows would hand its values to every gap that resembles it.
            let mut sizes = vec![0; k];
            groups.labels().iter().for_each(|&label| sizes[label as usize] += 1);
            let means = groups.centres().chunks_exact(width).zip(sizes);
            let usual = means.filter(|(_, size)| 4 * k * size >= groups.labels().len());
            fills = Self(usual.flat_map(|(means, _)| means).copied().collect());
        }
        // A gap takes its group's mean, and the deviation that another row has from its own.
        let mut deviations = vec![Vec::new(); width];
        for row in values.chunks_exact(width) {
            let pairs = row.iter().zip(fills.nearest(row).unwrap_or_default());
            for (list, (value, mean)) in deviations.iter_mut().zip(pairs) {
                list.extend((!value.is_nan()).then_some(value - mean));
            }
        }
        for row in values.chunks_exact_mut(width) {
            let means = fills.nearest(row).unwrap_or_default();
            for ((value, mean), list) in row.iter_mut().zip(means).zip(&deviations) {
                if value.is_nan() {
                    *value = mean + list[random.below(list.len())];
                }
            }
        }
        Ok(fills)
    }

    pub fn fill(&self, row: &mut [f64]) {
        if row.iter().any(|value| value.is_nan()) {
            let means = self.nearest(row);
            for (term, value) in row.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
                *value = means.map_or(0.0, |means| means[term]);
            }
        }
    }

    /// By the values that the row has.
    fn nearest(&self, row: &[f64]) -> Option<&[f64]> {
        let distance = |means: &[f64]| {
            let squares = row.iter().zip(means).map(|(value, mean)| (value - mean).powi(2));
            squares.filter(|square| !square.is_nan()).sum::<f64>()
        };
        let groups = self.0.chunks_exact(row.len()).map(|means| (distance(means), means));
        groups.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, means)| means)
    }

    pub fn is_valid(&self, width: usize) -> bool {
        self.0.len().is_multiple_of(width)
    }
}
