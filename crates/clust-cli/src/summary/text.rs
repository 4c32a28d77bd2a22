//! The summary as a person reads it.

use clust::table::Scaling;
use comfy_table::{CellAlignment, presets};

use super::Summary;
use crate::console::{count, list, printable};
use crate::data::Dataset;

const MAX_LISTED_COLUMNS: usize = 40;
const MAX_PROFILED_COLUMNS: usize = 8;
/// Of more clusters than the first, only so many of the largest are listed.
const MAX_CLUSTERS: usize = 50;
const MAX_LARGEST: usize = 20;

impl Summary<'_> {
    pub fn text(&self) -> String {
        let columns = columns_table(self.data, self.shares.as_deref());
        let scores = self.findings.scores.iter().map(|score| {
            let sample = score.sample.map(|size| format!("(on a sample of {size} rows)"));
            vec![score.title.to_owned(), score_text(score.value), sample.unwrap_or_default()]
        });
        let (own, clusters) = (self.findings.tables.join("\n"), self.clusters_table());
        let parts = [self.headline(), own, columns, clusters, grid(scores, &[1])];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn headline(&self) -> String {
        let mut sizes = self.sizes.clone();
        sizes.sort_unstable();
        let sizes = match sizes[..] {
            [least, .., most] if sizes.len() > 12 => format!("{least} to {most}"),
            _ => list(&sizes),
        };
        let mut text = match self.sizes.len() {
            0 => format!("{}: no clusters", self.title),
            len => format!("{}: {} of {sizes} rows", self.title, count(len, "cluster")),
        };
        if self.n_noise() > 0 {
            text += &format!("; {} as noise (-1)", count(self.n_noise(), "row"));
        }
        if self.n_skipped() > 0 {
            text += &format!("; {} skipped, with no cluster", count(self.n_skipped(), "row"));
        }
        text + "\n"
    }

    fn clusters_table(&self) -> String {
        if self.sizes.is_empty() {
            return String::new();
        }
        let (all, mut listed) = (self.data.table().columns(), Vec::from_iter(0..self.sizes.len()));
        if listed.len() > MAX_CLUSTERS {
            listed.sort_by_key(|&cluster| std::cmp::Reverse(self.sizes[cluster]));
            listed.truncate(MAX_LARGEST);
        }
        let limit = if self.data.has_features() { MAX_PROFILED_COLUMNS } else { 0 };
        let shown = weightiest(all.len(), self.shares.as_deref(), limit);
        let mut header = vec!["cluster".to_owned(), "rows".to_owned()];
        header.extend(shown.iter().map(|&at| shortened(all[at].name())));
        let mut profiles = self.profiles(&shown, &listed);
        if let Some(truth) = self.data.truth() {
            header.push(shortened(&truth.name));
            profiles.push(self.modes(
                truth.codes.iter().map(|&code| code.try_into().ok()),
                &truth.categories,
                &listed,
            ));
        }
        let row = |(at, &cluster): (usize, &usize)| {
            let counts = [cluster, self.sizes[cluster]].map(|number| number.to_string());
            counts.into_iter().chain(profiles.iter().map(|cells| cells[at].clone())).collect()
        };
        let right: Vec<usize> = (0..header.len()).collect();
        grid([header].into_iter().chain(listed.iter().enumerate().map(row)), &right)
            + &more(self.sizes.len() - listed.len(), "cluster")
    }
}

/// The columns used, with their types, scalings, weights and shares of the dissimilarity.
pub fn columns_table(data: &Dataset, shares: Option<&[f64]>) -> String {
    if !data.has_features() {
        return String::new();
    }
    let all = data.table().columns();
    let shown =
        weightiest(all.len(), shares, if all.len() > MAX_LISTED_COLUMNS { 10 } else { all.len() });
    let row = |&at: &usize| {
        let mut about = all[at].kind().to_string();
        if data.preparation().scaling(at) != Scaling::None {
            about += &format!(", scale {}", data.preparation().scaling(at));
        }
        if data.column_weights()[at] != 1.0 {
            about += &format!(", weight {}", data.column_weights()[at]);
        }
        let share = shares.map(|shares| format!("{:.1}%", 100.0 * shares[at]));
        vec![shortened(all[at].name()), about, share.unwrap_or_default()]
    };
    let header =
        ["column", "type", if shares.is_some() { "share" } else { "" }].map(str::to_owned).to_vec();
    grid([header].into_iter().chain(shown.iter().map(row)), &[2])
        + &more(all.len() - shown.len(), "column")
}

/// The positions of up to `limit` columns with the largest shares, in their own order.
fn weightiest(n_columns: usize, shares: Option<&[f64]>, limit: usize) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..n_columns).collect();
    if let Some(shares) = shares {
        // Rounded, so that equal shares keep their order.
        positions.sort_by_key(|&at| (-1e9 * shares[at]).round() as i64);
    }
    positions.truncate(limit);
    positions.sort_unstable();
    positions
}

fn more(number: usize, noun: &str) -> String {
    if number == 0 {
        String::new()
    } else {
        format!("and {} (see --json)\n", count(number, &format!("more {noun}")))
    }
}

/// Rows of cells in aligned columns, those at `right` flush right.
pub fn grid(rows: impl IntoIterator<Item = Vec<String>>, right: &[usize]) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if right.contains(&at) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
}

/// The user's text, fit for a table's cell.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(30) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// Three decimals, or an exponent where those would say too little or too much.
pub fn score_text(value: f64) -> String {
    let is_plain = value == 0.0 || (1e-3..1e12).contains(&value.abs());
    if is_plain { format!("{value:.3}") } else { format!("{value:.3e}") }
}

/// One of several values of about `size`, with the digits to show differences within `span`.
pub(super) fn digits_for(value: f64, size: f64, span: f64) -> String {
    if size != 0.0 && !(1e-4..1e15).contains(&size) {
        return format!("{value:.3e}");
    }
    let scale = if span > size * 1e-12 { size.min(span * 10.0) } else { size };
    let decimals = if scale > 0.0 { (3.0 - scale.log10().floor()).clamp(0.0, 9.0) } else { 0.0 };
    format!("{value:.0$}", decimals as usize)
}
