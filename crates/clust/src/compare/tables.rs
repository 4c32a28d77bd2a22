//! Results as tables of text, from which every format for people is made.

use super::{Cell, Ranking, Results, Spread};
use crate::metrics::Direction;

/// A titled table. Its cells may hold the user's text as it was given.
#[derive(Clone, Debug, PartialEq)]
pub struct TextTable {
    /// What it shows.
    pub title: String,
    /// The header, then the body.
    pub rows: Vec<Vec<String>>,
    /// How many columns, from the left, hold words rather than numbers.
    pub n_text_columns: usize,
    /// A sentence to go below it, or nothing.
    pub note: String,
}

impl TextTable {
    /// A table with only its header so far.
    pub fn new(title: impl Into<String>, header: &[&str], n_text_columns: usize) -> Self {
        let rows = vec![header.iter().map(|&name| name.to_owned()).collect()];
        Self { title: title.into(), rows, n_text_columns, note: String::new() }
    }

    /// Three decimals, or an exponent where those would say too little or too much.
    pub fn number(value: f64) -> String {
        match value.abs() {
            0.0 | 1e-3..1e3 => format!("{value:.3}"),
            1e3..1e7 => format!("{value:.0}"),
            _ => format!("{value:.2e}"),
        }
    }
}

impl Results {
    /// The scores and tests of each index, then times, picked settings, stability and failures.
    pub fn tables(&self) -> Vec<TextTable> {
        let mut tables = Vec::new();
        for (at, ranking) in self.rankings.iter().enumerate() {
            tables.extend([self.scores(at, ranking), pairs(ranking)]);
        }
        let seconds =
            |cell: &Cell| cell.seconds.map_or("failed".into(), |seconds| format!("{seconds:.4}"));
        tables.push(self.by_set("Seconds for a fit", &seconds));
        let mut settings = TextTable::new("Picked settings", &["data", "method", "setting"], 3);
        let mut stability = TextTable::new(
            "Bootstrap stability",
            &["data", "method", "cluster", "rows", "stability"],
            2,
        );
        stability.note = "The mean Jaccard similarity to the best match. Above 0.75 is stable; at 0.5 or less a cluster dissolves.".into();
        for Cell { data, method, setting, stability: clusters, .. } in &self.cells {
            if !setting.is_empty() {
                settings.rows.push(vec![data.clone(), method.clone(), setting.clone()]);
            }
            for (label, size, value) in clusters {
                stability.rows.push(vec![
                    data.clone(),
                    method.clone(),
                    label.to_string(),
                    size.to_string(),
                    format!("{value:.3}"),
                ]);
            }
        }
        let mut failures =
            TextTable::new("Failed runs", &["data", "method", "setting", "error"], 4);
        for run in &self.runs {
            let row = |error: &String| {
                [&run.data, &run.method, &run.setting, error].map(String::clone).to_vec()
            };
            failures.rows.extend(run.error.as_ref().map(row));
        }
        failures.rows.dedup();
        tables.extend([settings, stability, failures]);
        tables.retain(|table| table.rows.len() > 1);
        tables
    }

    fn by_set(&self, title: &str, text: &dyn Fn(&Cell) -> String) -> TextTable {
        let header: Vec<&str> =
            ["data"].into_iter().chain(self.methods.iter().map(|name| &**name)).collect();
        let mut table = TextTable::new(title, &header, 1);
        for cells in self.cells.chunks(self.methods.len()) {
            table
                .rows
                .push([cells[0].data.clone()].into_iter().chain(cells.iter().map(text)).collect());
        }
        table
    }

    fn scores(&self, at: usize, ranking: &Ranking) -> TextTable {
        let text = |cell: &Cell| {
            let mark = if cell.is_tuned_on_truth { "*" } else { "" };
            match cell.scores[at] {
                Some(Spread { mean, sd: Some(sd) }) => {
                    let sd = if mean.abs() >= 1e-3 && sd < 1e-3 {
                        format!("{sd:.3}")
                    } else {
                        TextTable::number(sd)
                    };
                    format!("{} ± {sd}{mark}", TextTable::number(mean))
                }
                Some(Spread { mean, .. }) => TextTable::number(mean) + mark,
                None => if cell.error.is_some() { "failed" } else { "undefined" }.into(),
            }
        };
        let better =
            if self.indices[at].direction == Direction::Higher { "higher" } else { "lower" };
        let mut table = self.by_set(&format!("{} ({better} is better)", ranking.index), &text);
        let mean = |method: usize| {
            let cells = || self.cells[method..].iter().step_by(self.methods.len());
            let sum: Option<f64> = cells().map(|cell| Some(cell.scores[at]?.mean)).sum();
            let mark = if cells().any(|cell| cell.is_tuned_on_truth) { "*" } else { "" };
            sum.map_or(String::new(), |sum| TextTable::number(sum / self.data.len() as f64) + mark)
        };
        if self.data.len() > 1 {
            table.rows.push(
                ["mean".to_owned()].into_iter().chain((0..self.methods.len()).map(mean)).collect(),
            );
        }
        let ranks = ranking.mean_ranks.iter().map(|rank| format!("{rank:.2}"));
        table.rows.push(["mean rank".to_owned()].into_iter().chain(ranks).collect());
        if let Some(test) = ranking.friedman {
            let (n_sets, p) = (self.data.len(), TextTable::number(test.p));
            table.note = format!(
                "Friedman test over {n_sets} data sets: statistic {:.2}, p = {p}.",
                test.statistic
            );
        }
        table
    }
}

fn pairs(ranking: &Ranking) -> TextTable {
    let title = format!("{}: Wilcoxon signed-rank tests", ranking.index);
    let mut table =
        TextTable::new(title, &["method", "against", "wins", "losses", "p", "p (Holm)"], 2);
    for pair in &ranking.pairs {
        let numbers = pair
            .wins
            .map(|wins| wins.to_string())
            .into_iter()
            .chain([pair.p, pair.p_holm].map(TextTable::number));
        table.rows.push(pair.methods.iter().cloned().chain(numbers).collect());
    }
    table
}
