//! Delimited text: its records, its layout, and blocks of it for threads to share.

mod blocks;
mod header;
mod layout;
mod records;

use std::io::{self, Read};

use encoding_rs::Encoding;

pub(crate) use blocks::BLOCK_LEN;
pub(crate) use layout::Layout;
pub(crate) use records::{Records, is_blank};

use crate::block::Blocks;
use crate::error::Problem;
use crate::source::{Source, head};
use crate::{Delimiter, ReadOptions};

pub(crate) const NOT_UTF8: &str =
    "the text is not UTF-8; name its encoding, as in --encoding windows-1252";

/// A table in delimited text.
pub(crate) struct Text {
    pub(crate) source: Source,
    encoding: Option<&'static Encoding>,
    pub(crate) layout: Layout,
    /// Whether places are counted in rows of a sheet, where a cell's line breaks do not count.
    is_sheet: bool,
}

impl Text {
    pub(crate) fn open(source: Source, options: &ReadOptions) -> Result<Self, Problem> {
        let encoding = encoding(options)?;
        let layout = Layout::find(&sample(source.text(encoding)?)?, options)?;
        Ok(Self { source, encoding, layout, is_sheet: false })
    }

    /// A sheet that was written out with commas.
    pub(crate) fn from_sheet(csv: &str, header: Option<bool>) -> Result<Self, Problem> {
        let options =
            ReadOptions { delimiter: Some(Delimiter::COMMA), header, ..Default::default() };
        Ok(Self { is_sheet: true, ..Self::open(Source::spool(csv.as_bytes())?, &options)? })
    }

    /// Rows of these columns that were written out with commas, and no header.
    pub(crate) fn from_rows(csv: &str, names: Vec<String>) -> Result<Self, Problem> {
        let (source, layout) = (Source::spool(csv.as_bytes())?, Layout::bare(names));
        Ok(Self { source, encoding: None, layout, is_sheet: false })
    }

    pub(crate) fn blocks(&self) -> Result<Blocks<'_>, Problem> {
        let mut reader = self.source.text(self.encoding)?;
        io::copy(&mut reader.by_ref().take(self.layout.start as u64), &mut io::sink())?;
        Ok(Box::new(blocks::TextBlocks::new(reader, &self.layout)))
    }

    /// The line of the byte at `offset` in the decoded text.
    pub(crate) fn line_at(&self, offset: usize) -> io::Result<usize> {
        let mut reader = self.source.text(self.encoding)?.take(offset as u64);
        let (mut counter, mut bytes) = (LineCounter::default(), vec![0; BLOCK_LEN]);
        loop {
            match reader.read(&mut bytes)? {
                0 => return Ok(counter.breaks + 1),
                len => counter.add(&bytes[..len], self.is_sheet),
            }
        }
    }
}

pub(crate) fn encoding(options: &ReadOptions) -> Result<Option<&'static Encoding>, Problem> {
    let Some(label) = &options.encoding else { return Ok(None) };
    let known = Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Problem::new(format!("--encoding {label:?} is unknown; try windows-1252, utf-16le or gbk"))
    })?;
    // A decoder would replace bad bytes silently, while unconverted text is checked later.
    Ok(Some(known).filter(|&known| known != encoding_rs::UTF_8))
}

#[derive(Default)]
struct LineCounter {
    breaks: usize,
    previous: u8,
    is_quoted: bool,
}

impl LineCounter {
    fn add(&mut self, bytes: &[u8], skip_quoted: bool) {
        for &byte in bytes {
            self.is_quoted ^= skip_quoted && byte == b'"';
            let is_break = byte == b'\r' || (byte == b'\n' && self.previous != b'\r');
            self.breaks += usize::from(is_break && !self.is_quoted);
            self.previous = byte;
        }
    }
}

fn line_after(bytes: &[u8]) -> usize {
    let mut counter = LineCounter::default();
    counter.add(bytes, false);
    counter.breaks + 1
}

/// Checks that decoded bytes are text.
pub(crate) fn checked(bytes: Vec<u8>) -> Result<String, Problem> {
    if memchr::memchr_iter(0, &bytes).count() * 8 > bytes.len() {
        let problem =
            "this is not a table that clust reads; if it is UTF-16 text, add --encoding utf-16le";
        return Err(Problem::new(problem));
    }
    String::from_utf8(bytes).map_err(|error| {
        Problem::on_line(
            line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()]),
            NOT_UTF8,
        )
    })
}

/// The first whole lines, enough of them to show the layout.
fn sample(mut reader: impl Read) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    loop {
        let wanted = bytes.len().max(1 << 16);
        let more = head(&mut reader, wanted)?;
        bytes.extend_from_slice(&more);
        if more.len() < wanted {
            return checked(bytes);
        }
        let n_lines = line_after(&bytes);
        if n_lines > 64 || (n_lines > 3 && bytes.len() >= 1 << 20) {
            bytes.truncate(memchr::memrchr2(b'\n', b'\r', &bytes).map_or(0, |end| end + 1));
            return checked(bytes);
        }
        if bytes.len() > blocks::MAX_ROW_LEN {
            return Err(Problem::new(blocks::TOO_LONG));
        }
    }
}
