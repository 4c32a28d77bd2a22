//! Turning a block's cells into a table's values.

use std::cell::RefCell;

use foldhash::HashMap;

use crate::block::{Block, Cell, Fault, TextBlock};
use crate::error::quoted;
use crate::values::{date, is_formula, is_gap, is_missing_number, number};
use crate::{DateOrder, Decimal, Delimiter};

/// How one column's cells are read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Parser {
    /// With no `mark` known, only plain numbers pass, since 1,234 could be either.
    Number {
        mark: Option<Decimal>,
        unit: String,
    },
    Date(DateOrder),
    Word,
    /// A word among declared ones, of which any but `?` is a value.
    DeclaredWord,
}

impl Parser {
    /// The value of a cell in a column of numbers or dates: NaN for a gap, `None` if there is none.
    #[inline]
    pub(crate) fn value(&self, cell: &Cell<'_>) -> Option<f64> {
        let Cell::Text(text) = cell else { return cell.number() };
        let text = text.trim();
        let value = match self {
            Self::Number { mark: None, unit } if unit.is_empty() => fast_float2::parse(text).ok(),
            Self::Number { mark: None, .. } if text.contains(',') => None,
            Self::Number { mark, unit } => {
                let mark = mark.unwrap_or(Decimal::Point);
                let with_unit =
                    || number::parse_with_unit(text, mark).filter(|read| read.1 == unit);
                number::parse(text, mark).or_else(|| Some(with_unit()?.0))
            }
            Self::Date(order) => date::parse(text, *order),
            Self::Word | Self::DeclaredWord => None,
        };
        value.or_else(|| is_missing_number(text).then_some(f64::NAN))
    }

    fn objection(&self, text: &str) -> String {
        let is_date = |order| date::parse(text, order).is_some();
        let cause = match self {
            Self::Date(_) if is_date(DateOrder::DayFirst) || is_date(DateOrder::MonthFirst) => {
                "has its day and month the other way round; correct it, or give --date-order"
            }
            Self::Date(_) => "is not a date; correct or empty the cell, or --ignore the column",
            _ if number::is_number(text) => {
                "does not fit the column's decimal mark; correct it, or give --decimal"
            }
            _ => {
                "is not a number; correct or empty the cell, --ignore the column, \
                 or read it as text with --type COLUMN=nominal"
            }
        };
        format!("{} {cause}", quoted(text))
    }
}

/// Words, numbered in order of appearance.
#[derive(Default)]
pub(crate) struct Dictionary(HashMap<Box<str>, usize>);

impl Dictionary {
    pub(crate) fn code(&mut self, word: &str) -> f64 {
        let next = self.0.len();
        let known = self.0.get(word).copied();
        known.unwrap_or_else(|| *self.0.entry(word.into()).or_insert(next)) as f64
    }

    pub(crate) fn into_words(self) -> Vec<String> {
        let mut words = vec![String::new(); self.0.len()];
        self.0.into_iter().for_each(|(word, code)| words[code] = word.into());
        words
    }
}

/// Which of a file's columns go where in the table, and how.
pub(crate) struct Plan {
    /// For each column of the file, its position in the table, if it has one.
    pub(crate) targets: Vec<Option<usize>>,
    /// For each column of the table.
    pub(crate) parsers: Vec<Parser>,
}

/// One block as values.
#[derive(Default)]
pub(crate) struct Parsed {
    pub(crate) values: Vec<f64>,
    /// For each column of the table; empty for numbers.
    pub(crate) words: Vec<Dictionary>,
    /// Whether each line is one row, that can be copied to an output as it stands.
    pub(crate) is_plain: bool,
    /// Whether the last row calls itself a total.
    pub(crate) ends_with_total: bool,
    /// Whether the file's last row did so where a number belongs, and was left out.
    pub(crate) left_out_total: bool,
}

/// What the shortcut does with a column of the file.
#[derive(Clone, Copy)]
enum Step {
    PlainNumber(usize),
    Other(usize),
    Skip,
}

impl Plan {
    pub(crate) fn parse(&self, block: &Block<'_>) -> Result<Parsed, Fault> {
        let words = self.parsers.iter().map(|_| Dictionary::default()).collect();
        let mut parsed = Parsed { words, ..Parsed::default() };
        match block {
            Block::Text(block) => return self.parse_text(block, parsed),
            Block::Stored { n_rows, .. } => {
                parsed.values.reserve_exact(n_rows * self.parsers.len())
            }
        }
        block.for_each_row(|cells| self.push_row(cells, &mut parsed))?;
        Ok(parsed)
    }

    fn parse_text(&self, block: &TextBlock<'_>, mut parsed: Parsed) -> Result<Parsed, Fault> {
        let step = |target: &Option<usize>| match target.map(|at| (at, &self.parsers[at])) {
            Some((at, Parser::Number { mark: None | Some(Decimal::Point), .. })) => {
                Step::PlainNumber(at)
            }
            Some((at, _)) => Step::Other(at),
            None => Step::Skip,
        };
        let steps: Vec<Step> = self.targets.iter().map(step).collect();
        let n_lines = memchr::memchr_iter(b'\n', &block.bytes).count() + 1;
        parsed.values.reserve_exact((n_lines * self.parsers.len()).min(block.bytes.len()));
        parsed.is_plain = true;
        let (delimiter, parsed) = (block.layout.delimiter, RefCell::new(parsed));
        block.walk(
            |text, start| {
                let parsed = &mut *parsed.borrow_mut();
                let len = parsed.values.len();
                let end = self.push_plain_row(text, start, &steps, delimiter, parsed);
                if end.is_none() {
                    parsed.values.truncate(len);
                    // An empty line is passed over in the copy as well.
                    parsed.is_plain &= text[start..].starts_with(['\n', '\r']);
                }
                end
            },
            |cells, offset| {
                let parsed = &mut *parsed.borrow_mut();
                let first = cells.iter().map(Cell::text).find(|text| !text.trim().is_empty());
                parsed.ends_with_total = first.is_some_and(|text| is_total(&text));
                let len = parsed.values.len();
                let outcome = self.push_row(cells, parsed);
                if outcome.is_ok() || !parsed.ends_with_total || !block.ends_file(offset) {
                    return outcome;
                }
                parsed.values.truncate(len);
                (parsed.ends_with_total, parsed.left_out_total) = (false, true);
                Ok(())
            },
        )?;
        Ok(parsed.into_inner())
    }

    #[inline]
    fn push_row(&self, cells: &[Cell<'_>], parsed: &mut Parsed) -> Result<(), Fault> {
        let start = parsed.values.len();
        parsed.values.resize(start + self.parsers.len(), 0.0);
        for (column, (cell, target)) in cells.iter().zip(&self.targets).enumerate() {
            let Some(at) = *target else { continue };
            parsed.values[start + at] =
                self.value(cell, at, &mut parsed.words).ok_or_else(|| {
                    let problem = self.parsers[at].objection(cell.text().trim());
                    Fault { column: Some(column), problem, ..Fault::default() }
                })?;
        }
        Ok(())
    }

    #[inline]
    fn value(&self, cell: &Cell<'_>, at: usize, words: &mut [Dictionary]) -> Option<f64> {
        let is_gap = match &self.parsers[at] {
            Parser::Word => is_gap,
            Parser::DeclaredWord => |word: &str| matches!(word, "?" | ""),
            parser => return parser.value(cell),
        };
        let text = cell.text();
        Some(if is_gap(text.trim()) { f64::NAN } else { words[at].code(text.trim()) })
    }

    /// Reads numbers straight off a line, with no splitting first, and returns where the line ends.
    /// Anything but bare cells of the right number and type is left to [`Self::push_row`].
    #[inline]
    fn push_plain_row(
        &self,
        text: &str,
        mut position: usize,
        steps: &[Step],
        Delimiter(delimiter): Delimiter,
        parsed: &mut Parsed,
    ) -> Option<usize> {
        let (bytes, line_start, start) = (text.as_bytes(), position, parsed.values.len());
        parsed.values.resize(start + self.parsers.len(), 0.0);
        let row = &mut parsed.values[start..];
        let is_end = |&byte: &u8| byte == delimiter || byte == b'\n' || byte == b'\r';
        let (mut is_blank, mut is_total_row) = (true, false);
        for (column, step) in steps.iter().enumerate() {
            if column > 0 {
                bytes.get(position).filter(|&&byte| byte == delimiter)?;
                position += 1;
            }
            let rest = &bytes[position..];
            if let Step::PlainNumber(at) = *step
                && let Ok((value, len)) = fast_float2::parse_partial(rest)
                && rest.get(len).is_none_or(is_end)
            {
                (row[at], position, is_blank) = (value, position + len, false);
                continue;
            }
            let len =
                rest.iter().position(|byte| is_end(byte) || *byte == b'"').unwrap_or(rest.len());
            let cell = &text[position..position + len];
            position += len;
            let is_irregular = delimiter == b' ' && (cell.is_empty() || cell.contains('\t'));
            if is_irregular || rest.get(len) == Some(&b'"') || bytes[line_start] == b'#' {
                return None;
            }
            parsed.is_plain &= !is_formula(cell);
            is_total_row |= is_blank && is_total(cell);
            is_blank &= cell.trim().is_empty();
            if let Step::PlainNumber(at) | Step::Other(at) = *step {
                row[at] = self.value(&Cell::Text(cell.into()), at, &mut parsed.words)?;
            }
        }
        let end = match bytes[position..] {
            _ if is_blank => return None,
            [] => position,
            [b'\r', b'\n', ..] => position + 2,
            [b'\n' | b'\r', ..] => position + 1,
            _ => return None,
        };
        parsed.ends_with_total = is_total_row;
        Some(end)
    }
}

fn is_total(text: &str) -> bool {
    let word = text.trim().trim_end_matches(':');
    ["total", "totals", "grand total", "sum"].iter().any(|total| total.eq_ignore_ascii_case(word))
}
