//! Cutting a stream of text between records.

use std::io::Read;

use super::Layout;
use super::records::whole_len;
use crate::block::{Block, TextBlock};
use crate::error::Problem;
use crate::source::Reader;

/// Small enough to stay in a core's cache between checking and parsing.
pub(crate) const BLOCK_LEN: usize = 1 << 18;

pub(super) const MAX_ROW_LEN: usize = 1 << 26;
pub(super) const TOO_LONG: &str =
    "a row is over 64 MB long; look for a quote that is never closed, or save the data as .npy";

pub(super) struct TextBlocks<'a> {
    reader: Option<Reader>,
    layout: &'a Layout,
    /// The start of a record that the last block did not finish.
    rest: Vec<u8>,
    offset: usize,
}

impl<'a> TextBlocks<'a> {
    pub(super) fn new(reader: Reader, layout: &'a Layout) -> Self {
        Self { reader: Some(reader), layout, rest: Vec::new(), offset: layout.start }
    }

    fn read(&mut self, mut reader: Reader) -> Result<Block<'a>, Problem> {
        let mut bytes = std::mem::take(&mut self.rest);
        loop {
            let wanted = bytes.len().max(BLOCK_LEN);
            bytes.reserve_exact(wanted);
            if reader.by_ref().take(wanted as u64).read_to_end(&mut bytes)? < wanted {
                break;
            }
            let len = whole_len(&bytes, self.layout.delimiter);
            if len > 0 {
                (self.rest, self.reader) = (bytes.split_off(len), Some(reader));
                break;
            }
            if bytes.len() > MAX_ROW_LEN {
                return Err(Problem::new(TOO_LONG));
            }
        }
        let offset = self.offset;
        self.offset += bytes.len();
        Ok(Block::Text(TextBlock {
            bytes,
            offset,
            is_last: self.reader.is_none(),
            layout: self.layout,
        }))
    }
}

impl<'a> Iterator for TextBlocks<'a> {
    type Item = Result<Block<'a>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        self.reader.take().map(|reader| self.read(reader))
    }
}
