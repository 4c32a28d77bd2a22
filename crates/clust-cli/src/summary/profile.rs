//! What each cluster is like, in the columns' own units.

use std::collections::HashMap;

use clust::table::ColumnType;
use clust::table::{place_centres, wrapped_longitudes};

use super::Summary;
use super::text::{digits_for, shortened};

impl Summary<'_> {
    /// For each of `columns`, a cell for each of `clusters`: a mean, or the commonest category.
    pub(super) fn profiles(&self, columns: &[usize], clusters: &[usize]) -> Vec<Vec<String>> {
        let (table, means) = (self.data.table(), self.means(columns, clusters));
        let profile = |(position, &at): (usize, &usize)| {
            let column = &table.columns()[at];
            if column.kind().has_categories() {
                let codes = table.cells(at).map(|code| (!code.is_nan()).then_some(code as usize));
                return self.modes(codes, column.categories(), clusters);
            }
            let means: Vec<f64> =
                means.iter().skip(position).step_by(columns.len()).copied().collect();
            let ends = means
                .iter()
                .fold((f64::MAX, f64::MIN), |(low, high), &x| (low.min(x), high.max(x)));
            let (size, span) = (ends.0.abs().max(ends.1.abs()), ends.1 - ends.0);
            let has_times =
                || span < 30.0 && table.cells(at).take(1000).any(|days| days.fract().abs() > 0.0);
            let text = |&mean: &f64| match column.kind() {
                _ if mean.is_nan() => String::new(),
                _ if self.data.is_on_earth() => format!("{mean:.4}"),
                ColumnType::Date if has_times() => clust_io::format_date(mean, true),
                ColumnType::Date => clust_io::format_date(mean.floor(), false),
                _ => digits_for(mean, size, span),
            };
            means.iter().map(text).collect()
        };
        columns.iter().enumerate().map(profile).collect()
    }

    fn weight(&self, row: usize) -> f64 {
        self.data.weights().map_or(1.0, |weights| weights[row])
    }

    /// Each row's cluster's place among `clusters`, if it is there.
    fn slots(&self, clusters: &[usize]) -> impl Iterator<Item = Option<usize>> {
        let mut slots = vec![None; self.sizes.len()];
        clusters.iter().enumerate().for_each(|(slot, &cluster)| slots[cluster] = Some(slot));
        self.labels.iter().map(move |&label| *slots.get(label as usize)?)
    }

    fn group(&self, row: usize) -> (usize, f64) {
        (self.labels[row] as usize, self.weight(row))
    }

    /// Each cluster's latitude and longitude.
    pub(super) fn places(&self) -> Vec<[f64; 2]> {
        let found =
            place_centres(self.data.table(), [0, 1], self.sizes.len(), |row| self.group(row));
        found.unwrap_or_else(|| vec![[f64::NAN; 2]; self.sizes.len()])
    }

    /// Cluster by cluster; NaN where a cluster has only gaps.
    fn means(&self, columns: &[usize], clusters: &[usize]) -> Vec<f64> {
        if self.data.is_on_earth() {
            let places = self.places();
            return clusters.iter().flat_map(|&cluster| places[cluster]).collect();
        }
        let mut sums = vec![(0.0, 0.0); clusters.len() * columns.len()];
        for (row, (cells, slot)) in self.data.table().rows().zip(self.slots(clusters)).enumerate() {
            if let Some(slot) = slot {
                let (weight, sums) = (self.weight(row), &mut sums[slot * columns.len()..]);
                for (sum, &at) in
                    sums.iter_mut().zip(columns).filter(|(_, at)| !cells[**at].is_nan())
                {
                    *sum = (sum.0 + weight * cells[at], sum.1 + weight);
                }
            }
        }
        let mut means: Vec<f64> = sums.into_iter().map(|(sum, weight)| sum / weight).collect();
        if let Some((column, wrapped)) =
            wrapped_longitudes(self.data.table(), self.sizes.len(), |row| self.group(row))
            && let Some(at) = columns.iter().position(|&own| own == column)
        {
            for (means, &cluster) in means.chunks_mut(columns.len()).zip(clusters) {
                means[at] = wrapped[cluster].unwrap_or(means[at]);
            }
        }
        means
    }

    /// Each cluster's commonest category, with its share.
    pub(super) fn modes(
        &self,
        codes: impl Iterator<Item = Option<usize>>,
        categories: &[String],
        clusters: &[usize],
    ) -> Vec<String> {
        let mut tallies = vec![HashMap::new(); clusters.len()];
        for (row, (code, slot)) in codes.zip(self.slots(clusters)).enumerate() {
            if let Some((code, slot)) = code.zip(slot) {
                *tallies[slot].entry(code).or_insert(0.0) += self.weight(row);
            }
        }
        let mode = |tally: HashMap<usize, f64>| {
            let mut tally: Vec<(usize, f64)> =
                tally.into_iter().filter(|entry| entry.1 > 0.0).collect();
            tally.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            let total: f64 = tally.iter().map(|entry| entry.1).sum();
            let text = |&(code, weight): &(usize, f64)| {
                format!("{} {:3.0}%", shortened(&categories[code]), 100.0 * weight / total)
            };
            tally.first().map(text).unwrap_or_default()
        };
        tallies.into_iter().map(mode).collect()
    }
}
