//! What each cluster is like, in the columns' own units.

use std::collections::HashMap;

use clust::table::ColumnType;

use super::Summary;
use super::text::{digits_for, shortened};

impl Summary<'_> {
    /// For each of `columns`, a cell for each of the first `n_clusters`: a mean, or the commonest category.
    pub(super) fn profiles(&self, columns: &[usize], n_clusters: usize) -> Vec<Vec<String>> {
        let (table, means) = (self.data.table(), self.means(columns, n_clusters));
        let profile = |(position, &at): (usize, &usize)| {
            let column = &table.columns()[at];
            if column.kind().has_categories() {
                let codes = table.cells(at).map(|code| (!code.is_nan()).then_some(code as usize));
                return self.modes(codes, column.categories(), n_clusters);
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

    /// Cluster by cluster; NaN where a cluster has only gaps.
    fn means(&self, columns: &[usize], n_clusters: usize) -> Vec<f64> {
        let mut sums = vec![(0.0, 0.0); n_clusters * columns.len()];
        for (row, (cells, &label)) in self.data.table().rows().zip(self.labels).enumerate() {
            if (0..n_clusters as i32).contains(&label) {
                let (weight, sums) =
                    (self.weight(row), &mut sums[label as usize * columns.len()..]);
                for (sum, &at) in
                    sums.iter_mut().zip(columns).filter(|(_, at)| !cells[**at].is_nan())
                {
                    *sum = (sum.0 + weight * cells[at], sum.1 + weight);
                }
            }
        }
        sums.into_iter().map(|(sum, weight)| sum / weight).collect()
    }

    /// Each cluster's commonest category, with its share.
    pub(super) fn modes(
        &self,
        codes: impl Iterator<Item = Option<usize>>,
        categories: &[String],
        n_clusters: usize,
    ) -> Vec<String> {
        let mut tallies = vec![HashMap::new(); n_clusters];
        for (row, (code, &label)) in codes.zip(self.labels).enumerate() {
            if let Some((code, tally)) = code.zip(tallies.get_mut(label as usize)) {
                *tally.entry(code).or_insert(0.0) += self.weight(row);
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
