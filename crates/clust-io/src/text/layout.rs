//! Finding the delimiter: a sample is split under each one, and the most
//! consistently typed table wins.

use std::collections::BTreeMap;

use super::{Records, header, is_blank};
use crate::error::Problem;
use crate::values::{date, is_gap, number};
use crate::{DateOrder, Decimal, Delimiter, ReadOptions};

const SAMPLE_ROWS: usize = 100;
const MAX_COLUMNS: usize = 1_000_000;

/// A byte that is not in the text, and so reads it as one column.
const WHOLE_LINES: Delimiter = Delimiter(0x1f);

/// Where a table is in its text, and how it is split.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(crate) delimiter: Delimiter,
    /// One for each column, as written; empty where there is none.
    pub(crate) names: Vec<String>,
    pub(crate) has_header: bool,
    /// The offset of the first row of data.
    pub(crate) start: usize,
    /// What was passed over, other than empty lines and comments.
    pub(crate) notes: Vec<String>,
}

/// A record of the sample that is not blank.
pub(super) struct Row {
    /// Trimmed.
    pub(super) cells: Vec<String>,
    /// Whether each cell is a number or a date.
    pub(super) typed: Vec<bool>,
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) follows_blank: bool,
    pub(super) has_quotes: bool,
}

impl Row {
    pub(super) fn is_comment(&self) -> bool {
        self.cells[0].starts_with('#') && !self.has_quotes
    }

    /// The number of cells up to the last that holds something.
    pub(super) fn used(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The sample under one delimiter.
struct Reading {
    delimiter: Delimiter,
    rows: Vec<Row>,
    /// The commonest number of cells.
    width: usize,
}

impl Layout {
    pub(super) fn bare(names: Vec<String>) -> Self {
        Self { delimiter: Delimiter::COMMA, names, has_header: true, start: 0, notes: Vec::new() }
    }

    pub(super) fn find(sample: &str, options: &ReadOptions) -> Result<Self, Problem> {
        if sample.trim().is_empty() {
            return Err(Problem::new("the file is empty"));
        }
        // Excel reads, and some programs write, a first line such as "sep=;".
        let hint = sample.lines().next().and_then(|line| line.strip_prefix("sep=")?.parse().ok());
        let skip = if hint.is_some() { "sep=;".len() } else { 0 };
        let reading = match options.delimiter.or(hint) {
            Some(delimiter) => Reading::new(sample, skip, delimiter),
            None => choose(sample, options)?,
        };
        if reading.width > MAX_COLUMNS {
            let problem = "there are over a million columns; put one row on each line, or save the data as .npy";
            return Err(Problem::new(problem));
        }
        header::find(sample, &reading.rows, reading.width, reading.delimiter, options.header)
    }
}

fn choose(sample: &str, options: &ReadOptions) -> Result<Reading, Problem> {
    let marks = b",;\t|".iter().copied().filter(|&b| sample.contains(char::from(b)));
    let mut scored: Vec<(f64, Reading)> = Vec::new();
    for delimiter in marks.map(Delimiter).chain([Delimiter::SPACE, WHOLE_LINES]) {
        let reading = Reading::new(sample, 0, delimiter);
        let has_rival = scored.iter().any(|(_, other)| other.regularity() > 0.8);
        let is_candidate = match delimiter {
            // Spaces are also in names and times, so they overrule a real delimiter only for numbers.
            Delimiter::SPACE => reading.width > 1 && (!has_rival || reading.is_numeric()),
            WHOLE_LINES => !scored.iter().any(|(_, other)| other.rules_out_one_column(options)),
            _ => reading.width > 1,
        };
        if is_candidate && !scored.iter().any(|(_, other)| other.has_cells_of(&reading)) {
            scored.push((reading.score(options.decimal), reading));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    if let [(best, first), (next, second), ..] = &scored[..]
        && best - next < 1e-9
        && (first.regularity(), second.regularity()) == (1.0, 1.0)
        // Lines such as 1,5 are far more often two whole numbers than one decimal.
        && second.width > 1
    {
        let [a, b] = [first, second].map(|reading| char::from(reading.delimiter.0));
        return Err(Problem::new(format!(
            "both {a:?} and {b:?} could separate the cells; say which with --delimiter"
        )));
    }
    let mut best = scored.swap_remove(0).1;
    if best.width == 1 {
        // Later rows may then still turn out to have too many cells.
        let has_commas =
            best.rows.iter().any(|row| !row.is_comment() && row.cells[0].contains(','));
        best.delimiter = if has_commas { Delimiter::SEMICOLON } else { Delimiter::COMMA };
    }
    Ok(best)
}

impl Reading {
    fn new(sample: &str, start: usize, delimiter: Delimiter) -> Self {
        let (mut records, mut cells) = (Records::new(sample, delimiter), Vec::new());
        let (mut rows, mut follows_blank, mut n_rows) = (Vec::new(), false, 0);
        records.position = start;
        while !records.is_done() && n_rows < SAMPLE_ROWS {
            let start = records.position;
            if records.split(&mut cells).is_err() {
                // Reading the rows reports it, unless the sample just ends inside the quotes.
                break;
            }
            if is_blank(&cells) {
                follows_blank = true;
                continue;
            }
            let cells: Vec<String> = cells.iter().map(|c| c.text().trim().to_owned()).collect();
            let (typed, end) =
                (cells.iter().map(|cell| is_typed(cell)).collect(), records.position);
            let has_quotes = sample[start..end].contains('"');
            let row = Row { cells, typed, start, end, follows_blank, has_quotes };
            n_rows += usize::from(!row.is_comment());
            rows.push(row);
            follows_blank = false;
        }
        let mut reading = Self { delimiter, rows, width: 1 };
        let mut widths = BTreeMap::new();
        reading.body().for_each(|row| *widths.entry(row.cells.len()).or_insert(0) += 1);
        reading.width = widths.into_iter().max_by_key(|&(_, count)| count).map_or(1, |top| top.0);
        reading
    }

    /// The rows that are not comments, or all if they all look like comments.
    fn body(&self) -> impl Iterator<Item = &Row> {
        let are_data = self.rows.iter().rev().take(2).all(Row::is_comment);
        self.rows.iter().filter(move |row| are_data || !row.is_comment())
    }

    fn mean(&self, of: impl Fn(&Row) -> f64) -> f64 {
        self.body().map(of).sum::<f64>() / self.body().count().max(1) as f64
    }

    fn regularity(&self) -> f64 {
        self.mean(|row| f64::from(row.cells.len() == self.width))
    }

    /// Whether lines that could each be one number, as 1,5 and 7 kg could, are several cells.
    fn rules_out_one_column(&self, options: &ReadOptions) -> bool {
        let last_cells = || self.body().skip(1).filter_map(|row| row.cells.last());
        let has_words = || {
            let mut words = last_cells().filter(|cell| cell.starts_with(char::is_alphabetic));
            let first = words.next().filter(|word| !matches!(word.as_str(), "AM" | "PM"));
            first.is_some_and(|first| words.any(|word| word != first))
        };
        self.body().next().is_some_and(|row| row.cells.len() == self.width)
            && match self.delimiter {
                Delimiter::COMMA => options.decimal != Some(Decimal::Comma),
                Delimiter::SPACE => self.body().skip(1).all(|row| row.typed[0]) && has_words(),
                _ => true,
            }
    }

    fn is_numeric(&self) -> bool {
        self.body().skip(1).all(|row| row.typed.iter().all(|&typed| typed))
    }

    fn has_cells_of(&self, other: &Self) -> bool {
        self.rows.iter().map(|row| &row.cells).eq(other.rows.iter().map(|row| &row.cells))
    }

    fn score(&self, decimal: Option<Decimal>) -> f64 {
        let splits_numbers = self.delimiter == Delimiter::COMMA && decimal == Some(Decimal::Comma);
        self.mean(|row| {
            let cell_score = |(cell, &typed): (&String, &bool)| match () {
                () if splits_numbers && !row.has_quotes => 0.1,
                () if typed || is_gap(cell) => 1.0,
                // Text that was split wrongly keeps the real delimiter, or the quotes, inside it.
                () if cell.matches('"').count() % 2 == 1 || cell.starts_with('"') => 0.1,
                () if row.has_quotes && self.width > 1 => 0.6,
                () if cell.contains([';', '\t', '|']) => 0.1,
                () if cell.contains(',') => {
                    if self.width > 1 && self.delimiter.0 != b' ' {
                        0.5
                    } else {
                        0.1
                    }
                }
                () if self.width == 1 && cell.contains(' ') => 0.4,
                () => 0.6,
            };
            let score = row.cells.iter().zip(&row.typed).map(cell_score).sum::<f64>();
            score / row.cells.len() as f64 * if row.cells.len() == self.width { 1.0 } else { 0.4 }
        })
    }
}

fn is_typed(cell: &str) -> bool {
    let is_date = |order| date::parse(cell, order).is_some();
    let is_number = |mark| number::parse_with_unit(cell, mark).is_some();
    cell.bytes().any(|byte| byte.is_ascii_digit())
        && ([Decimal::Point, Decimal::Comma].into_iter().any(is_number)
            || [DateOrder::DayFirst, DateOrder::MonthFirst].into_iter().any(is_date))
}
