//! Results as Markdown, LaTeX and CSV. The user's names stay text in each.

use super::{Results, TextTable};

const COLUMNS: [&str; 11] = [
    "record",
    "data",
    "method",
    "against",
    "setting",
    "seed",
    "index",
    "value",
    "sd",
    "tuned_on_truth",
    "note",
];

impl Results {
    /// The [tables](Self::tables) and notes in Markdown.
    pub fn to_markdown(&self) -> String {
        let tables = self.tables().into_iter().map(|table| table.to_markdown());
        tables
            .chain(self.notes.iter().map(|note| markdown(note) + "\n"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The same as LaTeX tables, which need no package.
    pub fn to_latex(&self) -> String {
        let tables = self.tables().into_iter().map(|table| table.to_latex());
        tables
            .chain(self.notes.iter().map(|note| latex(note) + "\n"))
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// Every number in full, one to a line. The column `record` says what it is: `cell`, `rank`,
    /// `friedman`, `friedman_p`, `pair_p`, `pair_p_holm`, `stability`, `run` or `note`.
    pub fn to_csv(&self) -> String {
        let mut text = COLUMNS.join(",") + "\n";
        let mut line =
            |record: &str, words: &[(&str, &str)], value: Option<f64>, sd: Option<f64>| {
                let cell = |column: &str| match column {
                    "record" => record.to_owned(),
                    "value" => value.map(|value| format!("{value:?}")).unwrap_or_default(),
                    "sd" => sd.map(|sd| format!("{sd:?}")).unwrap_or_default(),
                    _ => words
                        .iter()
                        .find(|word| word.0 == column)
                        .map(|word| csv(word.1))
                        .unwrap_or_default(),
                };
                text += &(COLUMNS.map(cell).join(",") + "\n");
            };
        let names = || self.indices.iter().map(|index| &*index.name);
        for cell in &self.cells {
            let tuned = if cell.is_tuned_on_truth { "true" } else { "false" };
            let words = |index, note| {
                [
                    ("data", &*cell.data),
                    ("method", &cell.method),
                    ("setting", &cell.setting),
                    ("tuned_on_truth", tuned),
                    ("index", index),
                    ("note", note),
                ]
            };
            let error = cell.error.as_deref().unwrap_or_default();
            for (name, score) in names().zip(&cell.scores) {
                line(
                    "cell",
                    &words(name, error),
                    score.map(|score| score.mean),
                    score.and_then(|score| score.sd),
                );
            }
            line("cell", &words("seconds", error), cell.seconds, None);
            let notes: Vec<String> = cell
                .stability
                .iter()
                .map(|(label, size, _)| format!("cluster {label} of {size} rows"))
                .collect();
            for (note, cluster) in notes.iter().zip(&cell.stability) {
                line("stability", &words("jaccard", note), Some(cluster.2), None);
            }
        }
        for ranking in &self.rankings {
            let index = ("index", &*ranking.index);
            for (method, &rank) in self.methods.iter().zip(&ranking.mean_ranks) {
                line("rank", &[index, ("method", method)], Some(rank), None);
            }
            if let Some(test) = ranking.friedman {
                line("friedman", &[index], Some(test.statistic), None);
                line("friedman_p", &[index], Some(test.p), None);
            }
            for pair in &ranking.pairs {
                let words = [index, ("method", &pair.methods[0]), ("against", &pair.methods[1])];
                line("pair_p", &words, Some(pair.p), None);
                line("pair_p_holm", &words, Some(pair.p_holm), None);
            }
        }
        for run in &self.runs {
            let (seed, error) = (run.seed.to_string(), run.error.as_deref().unwrap_or_default());
            let facts = [
                ("seconds", run.seconds),
                ("n_clusters", run.n_clusters as f64),
                ("noise_share", run.noise_share),
            ];
            let facts = facts
                .into_iter()
                .filter(|_| run.error.is_none())
                .map(|(name, value)| (name, Some(value)));
            for (name, value) in names().zip(run.scores.iter().copied()).chain(facts) {
                let words = [
                    ("data", &*run.data),
                    ("method", &run.method),
                    ("setting", &run.setting),
                    ("seed", &seed),
                    ("index", name),
                    ("note", error),
                ];
                line("run", &words, value, None);
            }
        }
        self.notes.iter().for_each(|note| line("note", &[("note", note)], None, None));
        text
    }
}

impl TextTable {
    /// The title in bold, the table and the note.
    pub fn to_markdown(&self) -> String {
        let line = |row: &Vec<String>| {
            format!(
                "| {} |\n",
                row.iter().map(|cell| markdown(cell)).collect::<Vec<_>>().join(" | ")
            )
        };
        let rule: String = (0..self.rows[0].len())
            .map(|at| if at < self.n_text_columns { "|---" } else { "|--:" })
            .collect();
        let body: String = self.rows[1..].iter().map(line).collect();
        let note = if self.note.is_empty() {
            String::new()
        } else {
            format!("\n{}\n", markdown(&self.note))
        };
        format!("**{}**\n\n{}{rule}|\n{body}{note}", markdown(&self.title), line(&self.rows[0]))
    }

    /// A `table` environment, with the title and the note as its caption.
    pub fn to_latex(&self) -> String {
        // The braces stop a row that starts with * or [ from being read as an option of \\.
        let line = |row: &Vec<String>| {
            format!(
                "{{}}{} \\\\\n",
                row.iter().map(|cell| latex(cell)).collect::<Vec<_>>().join(" & ")
            )
        };
        let columns: String = (0..self.rows[0].len())
            .map(|at| if at < self.n_text_columns { 'l' } else { 'r' })
            .collect();
        let (head, body): (_, String) =
            (line(&self.rows[0]), self.rows[1..].iter().map(line).collect());
        let caption = latex(format!("{}. {}", self.title, self.note).trim_end());
        format!(
            "\\begin{{table}}[ht]\n\\centering\n\\caption{{{caption}}}\n\\begin{{tabular}}{{{columns}}}\n\
             \\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n\\end{{table}}\n"
        )
    }
}

fn markdown(text: &str) -> String {
    let escape = |letter: char| match letter {
        _ if letter.is_control() => " ".to_owned(),
        _ if "\\`*_[]<>|&~$#".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

fn latex(text: &str) -> String {
    let escape = |letter: char| match letter {
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '±' => "$\\pm$".to_owned(),
        '<' | '>' | '|' => format!("${letter}$"),
        _ if letter.is_control() => " ".to_owned(),
        _ if "&%$#_{}".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

/// Quoted where it must be, and after an apostrophe if a spreadsheet would run it.
fn csv(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let text = if is_formula { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', ';', '"', '\n', '\r', '\t']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}
