//! Telling a file's format from its first bytes, and reading any of them as blocks.
//!
//! Sheets and ARFF are written out as CSV first, so that finding a layout,
//! inferring types and parsing are done in one place.

mod arff;
mod npy;
pub(crate) mod parquet;
mod workbook;

use std::io::Read;

use clust_core::table::{Column, ColumnType};

use self::npy::Npy;
use self::parquet::Parquet;
use crate::block::Blocks;
use crate::error::Problem;
use crate::source::{Source, head};
use crate::text::{self, BLOCK_LEN, Text};
use crate::{Delimiter, ReadOptions};

/// About the number of cells in a block of a binary format.
const BLOCK_CELLS: usize = 1 << 15;

pub(crate) enum Body {
    Text(Text),
    Sheet(Text),
    /// With the attributes whose types are declared.
    Arff(Text, Vec<Option<Column>>),
    Npy(Npy),
    Parquet(Parquet),
}

impl Body {
    /// Also returns remarks on what was passed over.
    pub(crate) fn open(
        source: &Source,
        options: &ReadOptions,
    ) -> Result<(Self, Vec<String>), Problem> {
        let seekable = || match source.is_gzip()? {
            true => Source::spool(source.unpacked()?),
            false => Ok(source.clone()),
        };
        let mut notes = Vec::new();
        let body = match &head(source.unpacked()?, 8)?[..] {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                Self::Sheet(workbook::open(seekable()?, options, &mut notes)?)
            }
            _ if options.sheet.is_some() => {
                return Err(Problem::new("this is not a workbook, so --sheet does not apply"));
            }
            [b'P', b'A', b'R', b'1', next, ..]
                if next.is_ascii_control() && !next.is_ascii_whitespace() =>
            {
                Self::Parquet(parquet::guarded(|| Parquet::open(seekable()?, &mut notes))?)
            }
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy(Npy::open(seekable()?)?),
            _ if arff::starts(source.text(text::encoding(options)?)?)? => {
                let mut bytes = Vec::new();
                source.text(text::encoding(options)?)?.read_to_end(&mut bytes)?;
                let arff = arff::parse(&text::checked(bytes)?)?;
                Self::Arff(Text::from_rows(&arff.csv, arff.names)?, arff.declared)
            }
            _ => Self::Text(Text::open(source.clone(), options)?),
        };
        notes.extend(body.text().into_iter().flat_map(|text| text.layout.notes.clone()));
        Ok((body, notes))
    }

    pub(crate) fn text(&self) -> Option<&Text> {
        match self {
            Self::Text(text) | Self::Sheet(text) | Self::Arff(text, _) => Some(text),
            Self::Npy(_) | Self::Parquet(_) => None,
        }
    }

    pub(crate) fn delimiter(&self) -> Delimiter {
        self.text().map_or(Delimiter::COMMA, |text| text.layout.delimiter)
    }

    /// As written: they may be empty or repeat.
    pub(crate) fn names(&self) -> &[String] {
        match self {
            Self::Text(text) | Self::Sheet(text) | Self::Arff(text, _) => &text.layout.names,
            Self::Npy(npy) => &npy.names,
            Self::Parquet(parquet) => &parquet.names,
        }
    }

    /// The type and categories that the file itself gives a column.
    pub(crate) fn declared(&self, column: usize) -> Option<(ColumnType, &[String])> {
        let Self::Arff(_, declared) = self else { return None };
        declared[column].as_ref().map(|column| (column.kind(), column.categories()))
    }

    /// The rows from the top. Columns that are not `wanted` may come back empty.
    pub(crate) fn blocks<'a>(&'a self, wanted: Option<&'a [bool]>) -> Result<Blocks<'a>, Problem> {
        match self {
            Self::Text(text) | Self::Sheet(text) | Self::Arff(text, _) => text.blocks(),
            Self::Npy(npy) => Ok(npy.blocks()),
            Self::Parquet(parquet) => Ok(parquet.blocks(wanted)),
        }
    }

    /// An estimate, for showing progress.
    pub(crate) fn n_blocks(&self) -> usize {
        match self {
            Self::Text(text) | Self::Sheet(text) | Self::Arff(text, _) => {
                let packing = if text.source.is_gzip().unwrap_or(false) { 3 } else { 1 };
                text.source.size() as usize / BLOCK_LEN * packing + 1
            }
            Self::Npy(npy) => npy.n_rows.div_ceil(block_rows(npy.names.len())),
            Self::Parquet(parquet) => parquet.n_rows().div_ceil(block_rows(parquet.names.len())),
        }
    }
}

fn block_rows(width: usize) -> usize {
    (BLOCK_CELLS / width).max(64)
}
