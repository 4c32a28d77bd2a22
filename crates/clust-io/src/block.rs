//! A run of rows from a file of any format, as one thread works on it.

use std::borrow::Cow;

use bytes::Bytes;

use crate::error::Problem;
use crate::text::{Layout, NOT_UTF8, Records, is_blank};

pub(crate) type Blocks<'a> = Box<dyn Iterator<Item = Result<Block<'a>, Problem>> + Send + 'a>;

/// One cell as the file has it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell<'a> {
    Text(Cow<'a, str>),
    Double(f64),
    Single(f32),
    Integer(i64),
}

impl Cell<'_> {
    const EMPTY: Self = Self::Text(Cow::Borrowed(""));

    #[inline]
    pub(crate) fn text(&self) -> Cow<'_, str> {
        match *self {
            Self::Text(ref text) => Cow::Borrowed(text),
            _ if self.number().is_some_and(f64::is_nan) => Cow::Borrowed(""),
            Self::Double(value) => ryu::Buffer::new().format(value).to_owned().into(),
            Self::Single(value) => ryu::Buffer::new().format(value).to_owned().into(),
            Self::Integer(value) => value.to_string().into(),
        }
    }

    /// The value, if the file stores a number and not its text.
    #[inline]
    pub(crate) fn number(&self) -> Option<f64> {
        match *self {
            Self::Text(_) => None,
            Self::Double(value) => Some(value),
            Self::Single(value) => Some(value.into()),
            Self::Integer(value) => Some(value as f64),
        }
    }
}

/// Cells of one stored type.
pub(crate) enum Values {
    Doubles(Vec<f64>),
    Singles(Vec<f32>),
    Integers(Vec<Option<i64>>),
    Words(Vec<Bytes>),
}

impl Values {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Doubles(values) => values.len(),
            Self::Singles(values) => values.len(),
            Self::Integers(values) => values.len(),
            Self::Words(values) => values.len(),
        }
    }

    #[inline]
    fn get(&self, at: usize) -> Cell<'_> {
        match self {
            Self::Doubles(values) => Cell::Double(values[at]),
            Self::Singles(values) => Cell::Single(values[at]),
            Self::Integers(values) => values[at].map_or(Cell::EMPTY, Cell::Integer),
            Self::Words(values) => Cell::Text(String::from_utf8_lossy(&values[at])),
        }
    }
}

pub(crate) enum Block<'a> {
    Text(TextBlock<'a>),
    /// Groups of columns side by side, each stored row by row.
    Stored {
        groups: Vec<Values>,
        n_rows: usize,
    },
}

/// Whole records of delimited text.
pub(crate) struct TextBlock<'a> {
    pub(crate) bytes: Vec<u8>,
    /// Where the block starts in the decoded text.
    pub(crate) offset: usize,
    pub(crate) is_last: bool,
    pub(crate) layout: &'a Layout,
}

/// What is wrong in a block.
#[derive(Debug, Default)]
pub(crate) struct Fault {
    /// Counted within the block.
    pub(crate) row: Option<usize>,
    /// Counted within the whole decoded text.
    pub(crate) offset: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) problem: String,
}

impl Block<'_> {
    /// Shows `visit` each row's cells, one for each column, and returns the number of rows.
    pub(crate) fn for_each_row(
        &self,
        mut visit: impl FnMut(&[Cell<'_>]) -> Result<(), Fault>,
    ) -> Result<usize, Fault> {
        match self {
            Self::Text(block) => block.walk(|_, _| None, |cells, _| visit(cells)),
            Self::Stored { groups, n_rows } => {
                let widths: Vec<usize> = groups.iter().map(|group| group.len() / n_rows).collect();
                let mut cells = vec![Cell::EMPTY; widths.iter().sum()];
                for row in 0..*n_rows {
                    let mut slots = cells.iter_mut();
                    for (group, width) in groups.iter().zip(&widths) {
                        let positions = row * width..(row + 1) * width;
                        positions.zip(&mut slots).for_each(|(at, slot)| *slot = group.get(at));
                    }
                    visit(&cells).map_err(|fault| Fault { row: Some(row), ..fault })?;
                }
                Ok(*n_rows)
            }
        }
    }
}

impl TextBlock<'_> {
    /// Whether the row at `offset` is on the file's last line that holds anything.
    pub(crate) fn ends_file(&self, offset: usize) -> bool {
        let rest = &self.bytes[offset - self.offset..];
        let after = memchr::memchr2(b'\n', b'\r', rest).map_or(&[][..], |end| &rest[end..]);
        let is_filler = |byte: &u8| byte.is_ascii_whitespace() || *byte == self.layout.delimiter.0;
        self.is_last && after.iter().all(is_filler)
    }

    /// Offers each row to `shortcut`, which takes it by returning where it ends. The other rows
    /// are split and shown to `visit` with their offsets. Returns the number of rows.
    #[inline]
    pub(crate) fn walk<'s>(
        &'s self,
        mut shortcut: impl FnMut(&'s str, usize) -> Option<usize>,
        mut visit: impl FnMut(&[Cell<'s>], usize) -> Result<(), Fault>,
    ) -> Result<usize, Fault> {
        let text = str::from_utf8(&self.bytes).map_err(|error| Fault {
            offset: Some(self.offset + error.valid_up_to()),
            problem: NOT_UTF8.to_owned(),
            ..Fault::default()
        })?;
        let width = self.layout.names.len();
        let (mut records, mut cells, mut row) =
            (Records::new(text, self.layout.delimiter), Vec::new(), 0);
        while !records.is_done() {
            let start = records.position;
            if let Some(end) = shortcut(text, start) {
                (records.position, row) = (end, row + 1);
                continue;
            }
            let offset = self.offset + start;
            let here = |fault| Fault { row: Some(row), offset: Some(offset), ..fault };
            let fail = |problem: String| Err(here(Fault { problem, ..Fault::default() }));
            if records.split(&mut cells).is_err() {
                return fail(
                    "a quote opens a cell and is never closed; close or remove it".to_owned(),
                );
            }
            let fits = cells.get(width..).is_some_and(is_blank);
            if is_blank(&cells) || (!fits && text[start..].starts_with('#')) {
                continue;
            }
            if !fits {
                let (found, delimiter) = (cells.len(), char::from(self.layout.delimiter.0));
                return fail(format!(
                    "expected {width} cells, but found {found}; correct the row, \
                     or give --delimiter if {delimiter:?} does not separate the cells"
                ));
            }
            visit(&cells[..width], offset).map_err(here)?;
            row += 1;
        }
        Ok(row)
    }
}
