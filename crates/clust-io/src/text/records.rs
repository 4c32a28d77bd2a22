//! Splitting text into records and cells.
//!
//! This is RFC 4180 with what saved files add to it: any line end, padding
//! before a quoted cell, quotes inside an unquoted one, and runs of spaces
//! as the delimiter.

use std::borrow::Cow;

use crate::Delimiter;
use crate::block::Cell;

/// A quote that opens a cell, and that nothing closes.
#[derive(Debug)]
pub(crate) struct OpenQuote;

/// A position in text, between records.
pub(crate) struct Records<'a> {
    text: &'a str,
    delimiter: Delimiter,
    pub(crate) position: usize,
}

impl<'a> Records<'a> {
    pub(crate) fn new(text: &'a str, delimiter: Delimiter) -> Self {
        Self { text, delimiter, position: 0 }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.position >= self.text.len()
    }

    /// Replaces `cells` with the next record's. Unquoted cells keep their padding.
    pub(crate) fn split(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<(), OpenQuote> {
        let (bytes, by_space) = (self.text.as_bytes(), self.delimiter == Delimiter::SPACE);
        cells.clear();
        loop {
            let padding =
                bytes[self.position..].iter().take_while(|&&b| is_padding(b, self.delimiter));
            let first = self.position + padding.count();
            if by_space {
                self.position = first;
            }
            match bytes.get(first) {
                Some(b'"') => cells.push(Cell::Text(self.quoted(first)?)),
                None | Some(b'\n' | b'\r') if by_space => {}
                _ => {
                    let start = self.position;
                    self.position = self.cell_end(first);
                    cells.push(Cell::Text(Cow::Borrowed(&self.text[start..self.position])));
                }
            }
            match &bytes[self.position..] {
                [] => return Ok(()),
                [b'\r', b'\n', ..] => break self.position += 2,
                [b'\r' | b'\n', ..] => break self.position += 1,
                _ => self.position += 1,
            }
        }
        Ok(())
    }

    fn cell_end(&self, from: usize) -> usize {
        let rest = &self.text.as_bytes()[from..];
        let is_end = |&byte: &u8| matches!(byte, b'\n' | b'\r') || separates(byte, self.delimiter);
        from + rest.iter().position(is_end).unwrap_or(rest.len())
    }

    fn quoted(&mut self, open: usize) -> Result<Cow<'a, str>, OpenQuote> {
        let close = closing_quote(self.text.as_bytes(), open).ok_or(OpenQuote)?;
        self.position = self.cell_end(close + 1);
        let inner = &self.text[open + 1..close];
        if !self.text[close + 1..self.position].trim().is_empty() {
            // Within a line this is text that starts with a quote. Across lines it has swallowed rows.
            let literal = Cow::Borrowed(&self.text[open..self.position]);
            return if inner.contains(['\n', '\r']) { Err(OpenQuote) } else { Ok(literal) };
        }
        Ok(if inner.contains('"') { inner.replace("\"\"", "\"").into() } else { inner.into() })
    }
}

pub(crate) fn is_blank(cells: &[Cell<'_>]) -> bool {
    cells.iter().all(|cell| cell.text().trim().is_empty())
}

fn separates(byte: u8, delimiter: Delimiter) -> bool {
    byte == delimiter.0 || (byte == b'\t' && delimiter == Delimiter::SPACE)
}

fn is_padding(byte: u8, delimiter: Delimiter) -> bool {
    byte == b' ' || (byte == b'\t' && delimiter != Delimiter::TAB)
}

fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let quote = from + memchr::memchr(b'"', &bytes[from..])?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// The length of the whole records at the start of `bytes`, found by visiting only quotes.
pub(super) fn whole_len(bytes: &[u8], delimiter: Delimiter) -> usize {
    let (mut len, mut from) = (0, 0);
    loop {
        let quote = memchr::memchr(b'"', &bytes[from..]).map(|offset| from + offset);
        let unquoted = &bytes[from..quote.unwrap_or(bytes.len())];
        len = memchr::memrchr2(b'\n', b'\r', unquoted).map_or(len, |end| from + end + 1);
        let Some(quote) = quote else { return len };
        let starts_cell = |&byte: &u8| matches!(byte, b'\n' | b'\r') || separates(byte, delimiter);
        let before = bytes[..quote].iter().rfind(|b| starts_cell(b) || !is_padding(**b, delimiter));
        from = match before.is_none_or(starts_cell) {
            true => closing_quote(bytes, quote).map_or(bytes.len(), |close| close + 1),
            false => quote + 1,
        };
    }
}
