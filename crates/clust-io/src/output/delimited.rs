//! Writing a table as CSV or TSV.

use clust_core::Control;

use super::file::Format;
use super::{NewCells, Output};
use crate::block::{Block, Cell, Fault};
use crate::formats::Body;
use crate::input::BlockIndex;
use crate::parse::Parser;
use crate::source::head;
use crate::values::is_formula;
use crate::{Decimal, Delimiter, Error, Input};

/// Appends a cell, in quotes if it needs them.
#[inline]
pub(crate) fn push_cell(out: &mut Vec<u8>, text: &str, Delimiter(delimiter): Delimiter) {
    // Semicolons and tabs are quoted too: where a spreadsheet splits on them, a formula could follow.
    let is_special =
        |byte| matches!(byte, b'"' | b'\n' | b'\r' | b';' | b'\t') || byte == delimiter;
    if text.bytes().any(is_special) {
        out.push(b'"');
        out.extend_from_slice(text.replace('"', "\"\"").as_bytes());
        out.push(b'"');
    } else {
        out.extend_from_slice(text.as_bytes());
    }
}

/// Rows of text in the making.
#[derive(Clone)]
pub(super) struct Lines {
    pub(super) bytes: Vec<u8>,
    pub(super) n_guarded: usize,
    delimiter: Delimiter,
    has_decimal_commas: bool,
    is_verbatim: bool,
}

impl Lines {
    pub(super) fn new(output: &Output, usual: Delimiter) -> Self {
        let delimiter = match output.format() {
            Format::Tsv => Delimiter::TAB,
            // A file with semicolons comes from, and goes back to, a spreadsheet that expects them.
            Format::Csv if usual != Delimiter::SEMICOLON => Delimiter::COMMA,
            _ if usual == Delimiter::SPACE => Delimiter::COMMA,
            _ => usual,
        };
        Self {
            bytes: Vec::new(),
            n_guarded: 0,
            delimiter,
            has_decimal_commas: false,
            is_verbatim: output.is_verbatim,
        }
    }

    /// Appends a cell and a delimiter.
    #[inline]
    pub(super) fn push(&mut self, cell: &Cell<'_>) {
        match *cell {
            Cell::Integer(value) => {
                self.bytes.extend_from_slice(itoa::Buffer::new().format(value).as_bytes())
            }
            Cell::Double(value) if !value.is_nan() && !self.has_decimal_commas => {
                self.bytes.extend_from_slice(ryu::Buffer::new().format(value).as_bytes());
            }
            Cell::Double(_) => {
                push_cell(&mut self.bytes, &cell.text().replace('.', ","), self.delimiter)
            }
            Cell::Text(ref text) if !self.is_verbatim && is_formula(text) => {
                self.n_guarded += 1;
                push_cell(&mut self.bytes, &format!("'{text}"), self.delimiter);
            }
            _ => push_cell(&mut self.bytes, &cell.text(), self.delimiter),
        }
        self.bytes.push(self.delimiter.0);
    }

    #[inline]
    pub(super) fn end_row(&mut self) {
        self.bytes.pop();
        self.bytes.push(b'\n');
    }

    fn push_block(
        mut self,
        block: &Block<'_>,
        index: BlockIndex,
        added: &[NewCells<'_>],
    ) -> Result<Self, Fault> {
        let mut row = index.first_row;
        let mut finish_row = |lines: &mut Self| {
            added.iter().for_each(|cells| lines.push(&cells.get(row)));
            lines.end_row();
            row += 1;
        };
        match block {
            Block::Text(block) if index.is_plain && block.layout.delimiter == self.delimiter => {
                let (bytes, mut start) = (&block.bytes, 0);
                self.bytes.reserve(bytes.len() + bytes.len() / 4);
                for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]) {
                    if end > start {
                        self.bytes.extend_from_slice(&bytes[start..end]);
                        self.bytes.push(self.delimiter.0);
                        finish_row(&mut self);
                    }
                    start = end + 1;
                }
            }
            _ => {
                block.for_each_row(|cells| {
                    cells.iter().for_each(|cell| self.push(cell));
                    finish_row(&mut self);
                    Ok(())
                })?;
            }
        }
        Ok(self)
    }
}

/// Returns the number of cells that were guarded.
pub(super) fn write(
    input: &Input,
    output: &mut Output,
    names: &[String],
    added: &[NewCells<'_>],
    control: &Control,
) -> Result<usize, Error> {
    let mut blank = Lines::new(output, input.body.delimiter());
    let has_commas =
        |at| matches!(input.parser(at), Ok(Parser::Number { mark: Some(Decimal::Comma), .. }));
    blank.has_decimal_commas =
        blank.delimiter != Delimiter::COMMA && (0..input.columns.len()).any(has_commas);
    let mut header = blank.clone();
    // Excel takes text for UTF-8 only after a byte-order mark, so a file that had one keeps it.
    let start = input.source.unpacked().and_then(|bytes| head(bytes, 3)).unwrap_or_default();
    if matches!(input.body, Body::Text(_)) && encoding_rs::Encoding::for_bom(&start).is_some() {
        header.bytes.extend_from_slice("\u{feff}".as_bytes());
    }
    let has_header = input.body.names().iter().any(|name| !name.is_empty());
    let written = input.body.names().iter().zip(&input.columns);
    let old = written.map(|(name, column)| if has_header { name } else { column.name() });
    old.chain(names.iter().map(String::as_str))
        .for_each(|name| header.push(&Cell::Text(name.into())));
    header.end_row();
    output.write_bytes(&header.bytes)?;
    let mut n_guarded = header.n_guarded;
    input.reread(
        control,
        |block, index| blank.clone().push_block(block, index, added),
        |lines| {
            n_guarded += lines.n_guarded;
            output.write_bytes(&lines.bytes)
        },
    )?;
    Ok(n_guarded)
}
