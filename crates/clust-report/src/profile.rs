//! What sets each cluster apart, in the columns' own names and units.

use std::collections::HashMap;

use clust::table::{ColumnType, Table, wrapped_longitudes};
use clust_core::parallel;

use crate::text::{date, escape, number, shortened};

/// The most columns named for a cluster.
const TRAITS: usize = 4;

/// A mean must be this many standard deviations from the overall one to be named.
const LEAST_EFFECT: f64 = 0.2;

/// A column's distance from the usual in one cluster, and its words as HTML.
type Trait = (f64, String);

/// For each of `clusters`, its most unusual columns as HTML.
pub(crate) fn traits(
    table: &Table,
    labels: &[i32],
    weights: Option<&[f64]>,
    clusters: &[usize],
) -> Vec<String> {
    // Rows of other clusters and of noise share one last group, which counts towards the whole.
    let mut slots = vec![clusters.len(); clusters.iter().max().map_or(0, |top| top + 1)];
    clusters.iter().enumerate().for_each(|(slot, &cluster)| slots[cluster] = slot);
    let group = |row: usize| {
        let slot = slots.get(labels[row] as usize).copied().unwrap_or(clusters.len());
        (slot, weights.map_or(1.0, |weights| weights[row]))
    };
    let width = table.columns().len();
    let longitudes = wrapped_longitudes(table, clusters.len(), group);
    let bands = parallel::map(parallel::ranges(width, 8), |columns| {
        let moments = moments(table, columns.clone(), clusters.len() + 1, &group);
        let of_column =
            |(at, moments): (usize, &[[f64; 3]])| match table.columns()[at].kind().has_categories()
            {
                true => categories(table, at, moments, &group),
                false => {
                    let wrapped = longitudes.as_ref().filter(|found| found.0 == at);
                    numbers(table, at, moments, wrapped.map_or(&[], |found| &found.1))
                }
            };
        columns.zip(moments.chunks(clusters.len() + 1)).map(of_column).collect::<Vec<_>>()
    });
    let describe = |slot: usize| {
        let all = bands.iter().flatten().filter_map(|column| column[slot].as_ref());
        let mut found: Vec<&Trait> = all.filter(|found| found.0 >= LEAST_EFFECT).collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let lines: Vec<&str> = found.iter().take(TRAITS).map(|found| &*found.1).collect();
        if lines.is_empty() {
            "near the overall average in every column".to_owned()
        } else {
            lines.join("<br/>")
        }
    };
    (0..clusters.len()).map(describe).collect()
}

fn first_value(table: &Table, at: usize) -> f64 {
    table.cells(at).find(|cell| !cell.is_nan()).unwrap_or(0.0)
}

/// By column, then by group: the weight, and the sums of offsets from the first value and of their squares.
fn moments(
    table: &Table,
    columns: std::ops::Range<usize>,
    n_groups: usize,
    group: &impl Fn(usize) -> (usize, f64),
) -> Vec<[f64; 3]> {
    let origins: Vec<f64> = columns.clone().map(|at| first_value(table, at)).collect();
    let mut moments = vec![[0.0; 3]; columns.len() * n_groups];
    for (row, cells) in table.rows().enumerate() {
        let (slot, weight) = group(row);
        for (at, (cell, origin)) in cells[columns.clone()]
            .iter()
            .zip(&origins)
            .enumerate()
            .filter(|pair| !pair.1.0.is_nan())
        {
            let (sums, offset) = (&mut moments[at * n_groups + slot], cell - origin);
            *sums =
                [sums[0] + weight, sums[1] + weight * offset, sums[2] + weight * offset * offset];
        }
    }
    moments
}

fn bold(name: &str) -> String {
    format!("<b><bdi>{}</bdi></b>", escape(&shortened(name, 60)))
}

/// `known` holds the groups' means where the moments would mislead.
fn numbers(
    table: &Table,
    at: usize,
    moments: &[[f64; 3]],
    known: &[Option<f64>],
) -> Vec<Option<Trait>> {
    let [weight, sum, squares] =
        [0, 1, 2].map(|power| moments.iter().map(|sums| sums[power]).sum::<f64>());
    let (usual, column, origin) = (sum / weight, &table.columns()[at], first_value(table, at));
    let sd = (squares / weight - usual * usual).sqrt();
    let text = |offset: f64| {
        if column.kind() == ColumnType::Date {
            date(origin + offset)
        } else {
            number(origin + offset, sd / 100.0)
        }
    };
    let describe = |(slot, sums): (usize, &[f64; 3])| {
        let mean =
            known.get(slot).copied().flatten().map_or(sums[1] / sums[0], |mean| mean - origin);
        let (effect, arrow) = ((mean - usual).abs() / sd, if mean > usual { '▲' } else { '▼' });
        let words = || {
            format!(
                "{arrow} {} {} <span class=\"aside\">(overall {})</span>",
                bold(column.name()),
                text(mean),
                text(usual)
            )
        };
        (effect.is_finite() && effect >= LEAST_EFFECT).then(|| (effect, words()))
    };
    moments.iter().enumerate().map(describe).collect()
}

fn categories(
    table: &Table,
    at: usize,
    moments: &[[f64; 3]],
    group: &impl Fn(usize) -> (usize, f64),
) -> Vec<Option<Trait>> {
    let column = &table.columns()[at];
    let (mut totals, mut tally) = (vec![0.0; column.categories().len()], HashMap::<_, f64>::new());
    for (row, code) in table.cells(at).enumerate().filter(|pair| !pair.1.is_nan()) {
        let (slot, weight) = group(row);
        totals[code as usize] += weight;
        *tally.entry((slot as u32, code as u32)).or_default() += weight;
    }
    let (total, mut tally): (f64, Vec<_>) = (totals.iter().sum(), tally.into_iter().collect());
    tally.sort_unstable_by_key(|entry| entry.0);
    let mut best: Vec<Option<Trait>> = vec![None; moments.len()];
    for ((slot, code), weight) in tally {
        let (share, usual) = (weight / moments[slot as usize][0], totals[code as usize] / total);
        // In standard deviations of an even split, so that a rare category is no headline.
        let (effect, best) = (2.0 * (share - usual), &mut best[slot as usize]);
        if effect > best.as_ref().map_or(0.0, |best| best.0) {
            let category = escape(&shortened(&column.categories()[code as usize], 60));
            let (share, usual) = (100.0 * share, 100.0 * usual);
            let words = format!(
                "● {} is <bdi>{category}</bdi> in {share:.0}% <span class=\"aside\">(overall {usual:.0}%)</span>",
                bold(column.name())
            );
            *best = Some((effect, words));
        }
    }
    best
}
