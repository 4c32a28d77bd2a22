//! Finding where a table starts among titles and comments, and whether it has a header.

use super::layout::{Layout, Row};
use super::line_after;
use crate::Delimiter;
use crate::error::{Problem, quoted};
use crate::values::is_missing_number;

/// The sample's rows, and which of their columns hold numbers or dates.
struct Survey<'a> {
    rows: &'a [Row],
    width: usize,
    typed_columns: Vec<usize>,
    /// The columns that hold anything.
    n_filled: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Data,
    Names,
    /// Words and numbers above columns of numbers.
    Unclear,
    /// A title, a comment, or any other row that does not fill the table's columns.
    Aside,
}

pub(super) fn find(
    sample: &str,
    rows: &[Row],
    width: usize,
    delimiter: Delimiter,
    has_header: Option<bool>,
) -> Result<Layout, Problem> {
    let line = |at: usize| line_after(&sample.as_bytes()[..rows[at].start]);
    if rows.is_empty() {
        let cause =
            if sample.contains('"') { "a quote is never closed" } else { "every cell is empty" };
        return Err(Problem::new(format!("there is no table: {cause}")));
    }
    let survey = Survey::new(rows, width);
    let first = (0..rows.len()).find(|&at| survey.role(at) != Role::Aside).unwrap_or(0);
    let mut header = match (has_header, survey.role(first)) {
        (Some(false), _) => None,
        (Some(true), _) | (None, Role::Names) => Some(survey.best_header(first)),
        (None, Role::Unclear) => {
            let problem = "this row has both words and numbers above columns of numbers; \
                say what it is with --header or --no-header";
            return Err(Problem::on_line(line(first), problem));
        }
        (None, _) => None,
    };
    let mut names = header.map(|at| rows[at].cells.clone());
    if let (None, Some(above), true) = (header, first.checked_sub(1), has_header != Some(false)) {
        names =
            survey.misfit_header(above, delimiter).map_err(|p| Problem::on_line(line(above), p))?;
        header = names.is_some().then_some(above);
    }
    let mut notes = Vec::new();
    let mut data = header.map_or(survey.first_without_header(first), |at| at + 1);
    if let Some(title) = rows[..header.unwrap_or(data)].iter().find(|row| !row.is_comment()) {
        let text = quoted(title.cells.iter().find(|cell| !cell.is_empty()).map_or("", |cell| cell));
        let line = line(header.unwrap_or(data));
        notes.push(format!("the table starts on line {line}, below {text}"));
    }
    if header.is_some() && survey.is_units(data) {
        notes.push(format!("line {} holds units, not data, and was passed over", line(data)));
        data += 1;
    }
    // Unnamed empty columns at the right are only trailing delimiters.
    let used = rows[data..].iter().filter(|row| row.cells.len() <= width).map(Row::used).max();
    let mut names = names.unwrap_or_default();
    let named = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
    names.resize(named.max(used.unwrap_or(width)), String::new());
    let start = match header {
        Some(_) => rows[data - 1].end,
        None => rows[data].start,
    };
    Ok(Layout { delimiter, names, has_header: header.is_some(), start, notes })
}

impl<'a> Survey<'a> {
    fn new(rows: &'a [Row], width: usize) -> Self {
        // The lower rows show what the columns hold, whatever stands above the table.
        let full: Vec<&Row> = rows.iter().filter(|row| row.cells.len() == width).collect();
        let body = &full[(full.len() / 2).min(10)..];
        let is_typed = |&at: &usize| {
            let values = body.iter().filter(|row| !is_missing_number(&row.cells[at])).count();
            body.iter().filter(|row| row.typed[at]).count() * 2 > values
        };
        let is_filled = |&at: &usize| body.iter().any(|row| !row.cells[at].is_empty());
        let typed_columns = (0..width).filter(is_typed).collect();
        Self { rows, width, typed_columns, n_filled: (0..width).filter(is_filled).count() }
    }

    /// How many of a row's cells in typed columns are values, and how many are words.
    fn values_and_words(&self, row: &Row) -> (usize, usize) {
        let columns = || self.typed_columns.iter().filter(|&&at| at < row.cells.len());
        let is_word = |&&at: &&usize| !row.typed[at] && !is_missing_number(&row.cells[at]);
        (columns().filter(|&&at| row.typed[at]).count(), columns().filter(is_word).count())
    }

    fn role(&self, at: usize) -> Role {
        let row = &self.rows[at];
        let leading = row.cells.iter().position(|cell| !cell.is_empty()).unwrap_or(0);
        let is_remark =
            row.is_comment() && (row.cells[0].starts_with("# ") || row.cells[0] == "##");
        let fits = row.cells.len() == self.width
            || (row.used()..row.cells.len()).contains(&self.width)
            || (row.cells.len() + 1 == self.width && row.used() >= self.n_filled && row.used() > 1);
        let is_sparse = filled(row) * 2 <= self.n_filled;
        let (values, words) = self.values_and_words(row);
        match () {
            () if is_remark || (row.is_comment() && !fits) => Role::Aside,
            // R quotes its names, which may be numbers, and has none above the rows' names.
            () if at == 0 && !fits && row.has_quotes && row.cells.len() + 1 == self.width => {
                Role::Aside
            }
            // A row of the wrong length that starts with a number is faulty data, not a title.
            () if !fits || is_sparse => match row.typed[leading] && words == 0 {
                true => Role::Data,
                false => Role::Aside,
            },
            () if self.typed_columns.is_empty() => match self.recurs(at) {
                true => Role::Data,
                false => Role::Names,
            },
            () if self.is_numbered(at) || (words > 0 && words >= values) => Role::Names,
            () if words > 0 => Role::Unclear,
            () => Role::Data,
        }
    }

    /// Whether at least half of a row's cells come again below it, as names do not.
    fn recurs(&self, at: usize) -> bool {
        let comes_again = |&(column, cell): &(usize, &String)| {
            !cell.is_empty()
                && self.rows[at + 1..].iter().any(|row| row.cells.get(column) == Some(cell))
        };
        self.rows[at].cells.iter().enumerate().filter(comes_again).count() * 2 >= self.n_filled
    }

    /// Whether a row names columns by years, or by 0, 1, 2 as pandas does, unlike the rows below.
    fn is_numbered(&self, at: usize) -> bool {
        let row = &self.rows[at];
        let columns = || self.typed_columns.iter().filter(|&&c| row.typed.get(c) == Some(&true));
        let whole = |row: &Row| -> Option<Vec<i32>> {
            columns().map(|&column| row.cells.get(column)?.parse().ok()).collect()
        };
        let Some(numbers) = whole(row).filter(|numbers| numbers.len() > 1) else { return false };
        let are_years = |numbers: &[i32]| numbers.iter().all(|year| (1800..2200).contains(year));
        let mut below = self.rows[at + 1..].iter().filter(|row| !row.is_comment()).map(whole);
        if are_years(&numbers)
            && (numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b))
        {
            return below.all(|numbers| numbers.is_none_or(|numbers| !are_years(&numbers)));
        }
        let counts_up = numbers.iter().copied().eq(0..numbers.len() as i32);
        let has_fraction = |row: &Row| {
            columns().any(|&c| row.cells.get(c).is_some_and(|x| x.contains(['.', ','])))
        };
        let has_index = row.cells[0].is_empty();
        let others = &self.rows[at + 1..];
        counts_up
            && !others.is_empty()
            && (has_index || numbers.len() > 4 || others.iter().all(has_fraction))
    }

    /// Among rows of names, the fullest; of equals the first, unless an empty row sets it apart.
    fn best_header(&self, first: usize) -> usize {
        let mut best = first;
        for at in first + 1..self.rows.len() {
            let (row, role) = (&self.rows[at], self.role(at));
            let is_set_apart = row.follows_blank && filled(row) == filled(&self.rows[best]);
            let is_better = is_set_apart || filled(row) > filled(&self.rows[best]);
            // With no typed column, every row of data looks like names too.
            if role != Role::Names || !is_better || self.typed_columns.is_empty() {
                break;
            }
            best = at;
        }
        best
    }

    /// Reads the row just above the data as a header of another shape, if it is no title.
    fn misfit_header(
        &self,
        at: usize,
        delimiter: Delimiter,
    ) -> Result<Option<Vec<String>>, String> {
        let row = &self.rows[at];
        let mut names = row.cells.clone();
        if row.is_comment() {
            // NumPy writes its header as a comment.
            names[0] = names[0].trim_start_matches(['#', ' ']).to_owned();
            names.drain(..usize::from(names[0].is_empty() && delimiter == Delimiter::SPACE));
            return Ok((names.len() == self.width && self.width > 1).then_some(names));
        }
        let (found, width, is_spaced) = (names.len(), self.width, delimiter == Delimiter::SPACE);
        let is_decimal = |row: &Row| row.cells.iter().all(|cell| cell.parse::<i64>().is_ok());
        let first_cells = || self.rows[at + 1..].iter().map(|row| &row.cells[0]);
        let has_row_names = !self.typed_columns.contains(&0)
            || first_cells().zip(1..).all(|(cell, count)| *cell == count.to_string());
        if self.rows[at + 1].follows_blank {
            Ok(None)
        } else if found + 1 == width && found > 1 && has_row_names {
            // R leaves the column of row names out of the header.
            names.insert(0, String::new());
            Ok(Some(names))
        } else if found == width {
            Ok((self.values_and_words(row).1 > 0 && filled(row) > 1).then_some(names))
        } else if delimiter == Delimiter::COMMA
            && found * 2 == width
            && self.rows[at + 1..].iter().all(is_decimal)
        {
            Err("the commas below may be decimal marks; say so with --decimal , or else add --no-header".to_owned())
        } else if filled(row) > 1 && !is_spaced {
            Err(format!(
                "the header has {found} cells, but the rows below have {width}; \
                 if this line is a title, add --no-header"
            ))
        } else {
            Ok(None)
        }
    }

    /// With no header, rows of the right length above `first` are data with many gaps,
    /// unless an empty row sets them apart.
    fn first_without_header(&self, first: usize) -> usize {
        let is_data = |&at: &usize| {
            let row = &self.rows[at];
            row.cells.len() == self.width && !row.is_comment() && !self.rows[at + 1].follows_blank
        };
        (0..first).rev().take_while(is_data).last().unwrap_or(first)
    }

    /// Whether a row has a short word above each of several typed columns, and nothing else.
    fn is_units(&self, at: usize) -> bool {
        let Some(row) = self.rows.get(at) else { return false };
        let (values, words) = self.values_and_words(row);
        values == 0 && words > 1 && words == filled(row) && at + 1 < self.rows.len()
    }
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}
