//! The indices that need only dissimilarities: silhouette, BWP, Dunn, IGP and DBCV.
//!
//! # References
//! Rousseeuw (1987), "Silhouettes", J. Comput. Appl. Math. 20, 53-65.
//! Kapp and Tibshirani (2007), "Are clusters found in one dataset present in
//! another dataset?", Biostatistics 8, 9-31.

use clust_core::distance::{Dissimilarity, PointDistances};
use clust_core::{Control, Error, Points, neighbours};

use super::sweep::{self, Means, Summary, Wanted};
use super::{Internal, ratio};
use crate::labels::Groups;

/// One clustering's scores; those that were not asked for mean nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Pairwise {
    silhouette: f64,
    bwp: f64,
    dunn: f64,
    igp: f64,
    pub(super) dbcv: f64,
}

impl Pairwise {
    /// Scores each clustering on `rows`, which ascend and are members of them all.
    pub(super) fn measure(
        source: &dyn Dissimilarity,
        rows: &[usize],
        clusterings: &[&Groups],
        indices: &[Internal],
        control: &Control,
    ) -> Result<Vec<Self>, Error> {
        let wanted = Wanted {
            means: indices.contains(&Internal::Silhouette),
            mean_squares: indices.contains(&Internal::Bwp),
            extremes: indices.contains(&Internal::Dunn),
        };
        let mut scores = vec![Self::default(); clusterings.len()];
        if wanted.means || wanted.mean_squares || wanted.extremes {
            let (order, summaries) = summarise(source, rows, clusterings, wanted, control)?;
            for ((score, groups), summary) in scores.iter_mut().zip(clusterings).zip(summaries) {
                let taken = groups.among(&order);
                let mean = |values: &mut dyn Iterator<Item = f64>| {
                    mean_by_group(&taken, values, |group| groups.sizes[group] as f64)
                };
                score.silhouette = mean(&mut summary.means.into_iter().map(silhouette));
                score.bwp = mean(&mut summary.mean_squares.into_iter().map(proportion));
                score.dunn = ratio(summary.least_between, summary.most_within);
            }
        }
        if indices.contains(&Internal::Igp) {
            let nearest = nearest_others(source, rows, control)?;
            for (score, groups) in scores.iter_mut().zip(clusterings) {
                let taken = groups.among(rows);
                let pairs = taken.of_row.iter().zip(&nearest);
                let hits = pairs.map(|(&group, &other)| f64::from(taken.of_row[other] == group));
                score.igp = mean_by_group(&taken, hits, |_| 1.0);
            }
        }
        Ok(scores)
    }

    pub(super) fn score(&self, index: Internal) -> f64 {
        match index {
            Internal::Bwp => self.bwp,
            Internal::Dunn => self.dunn,
            Internal::Igp => self.igp,
            Internal::Dbcv => self.dbcv,
            _ => self.silhouette,
        }
    }
}

pub(super) fn row_silhouettes(
    source: &dyn Dissimilarity,
    groups: &Groups,
    control: &Control,
) -> Result<Vec<Option<f64>>, Error> {
    let members: Vec<usize> = groups.members().collect();
    let wanted = Wanted { means: true, mean_squares: false, extremes: false };
    let (order, summaries) = summarise(source, &members, &[groups], wanted, control)?;
    let mut values = vec![None; source.n_rows()];
    for (&row, &means) in order.iter().zip(&summaries[0].means) {
        values[row] = Some(silhouette(means));
    }
    Ok(values)
}

fn silhouette(means: Option<Means>) -> f64 {
    means.map_or(0.0, |Means { own, next }| ratio(next - own, next.max(own)))
}

fn proportion(means: Option<Means>) -> f64 {
    means.map_or(0.0, |Means { own, next }| ratio(next - own, next + own))
}

/// Sweeps `rows` in an order that keeps each cluster's rows together, and returns that order too.
fn summarise(
    source: &dyn Dissimilarity,
    rows: &[usize],
    clusterings: &[&Groups],
    wanted: Wanted,
    control: &Control,
) -> Result<(Vec<usize>, Vec<Summary>), Error> {
    let mut order = rows.to_vec();
    for groups in clusterings.iter().rev() {
        order.sort_by_key(|&row| groups.of_row[row]);
    }
    let sorted: Vec<Groups> = clusterings.iter().map(|groups| groups.among(&order)).collect();
    let selection = match source.as_points() {
        Some(points) => Box::new(points.select_for_sums(&order)),
        None => source.select(&order),
    };
    let summaries = sweep::run(&*selection, &sorted, wanted, control)?;
    Ok((order, summaries))
}

/// The weighted mean, over the groups that have rows, of each group's mean value.
fn mean_by_group(
    groups: &Groups,
    values: impl Iterator<Item = f64>,
    weight: impl Fn(usize) -> f64,
) -> f64 {
    let mut sums = vec![0.0; groups.sizes.len()];
    groups.of_row.iter().zip(values).for_each(|(&group, value)| sums[group as usize] += value);
    let present = || (0..sums.len()).filter(|&group| groups.sizes[group] > 0);
    let share = |group: usize| weight(group) * sums[group] / groups.sizes[group] as f64;
    present().map(share).sum::<f64>() / present().map(&weight).sum::<f64>()
}

/// For each of `rows`, the position among them of its nearest other.
fn nearest_others(
    source: &dyn Dissimilarity,
    rows: &[usize],
    control: &Control,
) -> Result<Vec<usize>, Error> {
    let found = match source.as_points() {
        _ if rows.len() == source.n_rows() => neighbours::nearest(source, 2, control)?,
        // A selection would hide that these are points, which an index can search.
        Some(all) => {
            let values = all.points().gather(rows.iter().copied());
            let points = Points::new(&values, all.points().n_columns())?;
            neighbours::nearest(&PointDistances::new(points, all.metric())?, 2, control)?
        }
        None => neighbours::nearest(&*source.select(rows), 2, control)?,
    };
    let other = |row: usize| {
        let pair = found.targets(row);
        pair[usize::from(pair[0] as usize == row)] as usize
    };
    Ok((0..rows.len()).map(other).collect())
}
