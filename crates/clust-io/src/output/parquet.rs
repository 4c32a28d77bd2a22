//! Writing a table as Parquet.

use std::io::{self, Write};
use std::sync::Arc;

use clust_core::Control;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::ColumnCloseResult;
use parquet::data_type::{ByteArray, ByteArrayType, DoubleType, FloatType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::reader::FileReader;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::types::{Type, TypePtr};

use super::{NewCells, Output};
use crate::block::{Block, Cell};
use crate::formats::parquet::Parquet;
use crate::parse::Parser;
use crate::values::is_missing_number;
use crate::{Error, Input};

/// The cells gathered before a row group is written.
const GROUP_CELLS: usize = 1 << 22;

type Stream<'a> = &'a mut (dyn Write + Send);

/// The narrowest type that keeps all of a column's cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Integer,
    Single,
    Double,
    Text,
}

impl Kind {
    fn of(cell: &Cell<'_>, parser: Option<&Parser>) -> Self {
        let text = match cell {
            Cell::Integer(_) => return Self::Integer,
            Cell::Single(_) => return Self::Single,
            Cell::Double(_) => return Self::Double,
            Cell::Text(text) => text.trim(),
        };
        let Some(parser) = parser else { return Self::Text };
        // Leading zeros, and more digits than an integer holds, mark a code.
        let is_digits = text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_digit());
        match text.parse::<i64>() {
            _ if is_missing_number(text) => Self::Integer,
            _ if is_digits && text.starts_with('0') => Self::Text,
            Ok(_) => Self::Integer,
            Err(_) if !is_digits && parser.value(cell).is_some() => Self::Double,
            Err(_) => Self::Text,
        }
    }

    fn of_new(cells: &NewCells<'_>) -> Self {
        if matches!(cells, NewCells::Integers(_)) { Self::Integer } else { Self::Double }
    }

    fn field(self, name: &str) -> Result<TypePtr, ParquetError> {
        let physical = [Physical::INT64, Physical::FLOAT, Physical::DOUBLE, Physical::BYTE_ARRAY]
            [self as usize];
        let field =
            Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
        field
            .with_logical_type((self == Self::Text).then_some(LogicalType::String))
            .build()
            .map(Arc::new)
    }
}

/// Part of a column; only the vector of its kind is used.
struct Chunk {
    kind: Kind,
    /// 1 for a value and 0 for a null.
    levels: Vec<i16>,
    integers: Vec<i64>,
    numbers: Vec<f64>,
    words: Vec<ByteArray>,
}

impl Chunk {
    fn new(kind: Kind) -> Self {
        Self {
            kind,
            levels: Vec::new(),
            integers: Vec::new(),
            numbers: Vec::new(),
            words: Vec::new(),
        }
    }

    fn push(&mut self, cell: &Cell<'_>, parser: Option<&Parser>) {
        let pushed = match (self.kind, cell) {
            (Kind::Integer, Cell::Integer(value)) => {
                self.integers.push(*value);
                Some(())
            }
            (Kind::Integer, _) => {
                cell.text().trim().parse().ok().map(|value| self.integers.push(value))
            }
            (Kind::Single | Kind::Double, _) => {
                let value = cell.number().or_else(|| parser?.value(cell));
                value.filter(|value| !value.is_nan()).map(|value| self.numbers.push(value))
            }
            (Kind::Text, _) => Some(cell.text())
                .filter(|text| !text.is_empty())
                .map(|text| self.words.push((&*text).into())),
        };
        self.levels.push(pushed.is_some().into());
    }

    fn of_new(cells: NewCells<'_>, rows: std::ops::Range<usize>) -> Self {
        let mut chunk = Self::new(Kind::of_new(&cells));
        rows.for_each(|row| chunk.push(&cells.get(row), None));
        chunk
    }
}

/// Writes the next column of a row group.
fn write_column<'a>(
    group: &mut SerializedRowGroupWriter<'_, Stream<'_>>,
    chunks: impl IntoIterator<Item = &'a Chunk>,
) -> Result<(), ParquetError> {
    let Some(mut writer) = group.next_column()? else { return Ok(()) };
    for chunk in chunks {
        let levels = Some(&chunk.levels[..]);
        match chunk.kind {
            Kind::Integer => writer.typed::<Int64Type>().write_batch(&chunk.integers, levels, None),
            Kind::Double => writer.typed::<DoubleType>().write_batch(&chunk.numbers, levels, None),
            Kind::Text => writer.typed::<ByteArrayType>().write_batch(&chunk.words, levels, None),
            Kind::Single => {
                let singles: Vec<f32> = chunk.numbers.iter().map(|&value| value as f32).collect();
                writer.typed::<FloatType>().write_batch(&singles, levels, None)
            }
        }?;
    }
    writer.close()
}

/// Runs `fill` on a writer of `fields`, then of the new columns.
fn with_writer(
    output: &mut Output,
    fields: Result<Vec<TypePtr>, ParquetError>,
    (names, added): (&[String], &[NewCells<'_>]),
    fill: impl FnOnce(
        &mut SerializedFileWriter<Stream<'_>>,
        &(dyn Fn(ParquetError) -> Error + Sync),
    ) -> Result<(), Error>,
) -> Result<(), Error> {
    let path = output.path().to_owned();
    let failure = move |error| Error::Write { path: path.clone(), source: io::Error::other(error) };
    let start = || {
        let mut fields = fields?;
        for (name, cells) in names.iter().zip(added) {
            fields.push(Kind::of_new(cells).field(name)?);
        }
        let schema = Type::group_type_builder("schema").with_fields(fields).build()?;
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        SerializedFileWriter::new(output.stream(), Arc::new(schema), Arc::new(properties))
    };
    let mut writer = start().map_err(&failure)?;
    fill(&mut writer, &failure)?;
    writer.close().map(drop).map_err(failure)
}

/// Copies a Parquet file's columns as they are stored, and adds the new ones.
pub(super) fn extend(
    file: &Parquet,
    output: &mut Output,
    names: &[String],
    added: &[NewCells<'_>],
    control: &Control,
) -> Result<(), Error> {
    let metadata = file.reader.metadata();
    let fields = metadata.file_metadata().schema().get_fields().to_vec();
    with_writer(output, Ok(fields), (names, added), |writer, failure| {
        let mut rows = 0..0;
        for (done, old) in metadata.row_groups().iter().enumerate() {
            control.report("writing", done, metadata.num_row_groups())?;
            rows = rows.end..rows.end + old.num_rows() as usize;
            let mut copy = || {
                let mut group = writer.next_row_group()?;
                for column in old.columns() {
                    let stored = ColumnCloseResult {
                        bytes_written: column.compressed_size() as u64,
                        rows_written: old.num_rows() as u64,
                        metadata: column.clone(),
                        bloom_filter: None,
                        column_index: None,
                        offset_index: None,
                    };
                    group.append_column(&file.source, stored)?;
                }
                for &cells in added {
                    write_column(&mut group, [&Chunk::of_new(cells, rows.clone())])?;
                }
                group.close()
            };
            copy().map_err(failure)?;
        }
        // The stored Arrow schema would lack the new columns; pandas' own metadata allows for them.
        let pairs = metadata.file_metadata().key_value_metadata().into_iter().flatten();
        pairs
            .filter(|pair| pair.key != "ARROW:schema")
            .for_each(|pair| writer.append_key_value_metadata(pair.clone()));
        Ok(())
    })
}

/// Writes any other input, after a pass that finds a type for each column.
pub(super) fn write(
    input: &Input,
    output: &mut Output,
    names: &[String],
    added: &[NewCells<'_>],
    control: &Control,
) -> Result<(), Error> {
    let is_bare =
        |parser: &Parser| matches!(parser, Parser::Number { unit, .. } if unit.is_empty());
    let parser = |evidence: &crate::infer::Evidence| {
        evidence.parser(evidence.kind(), &input.context).ok().filter(is_bare)
    };
    let parsers: Vec<Option<Parser>> = input.evidence.iter().map(parser).collect();
    let kinds = find_kinds(input, &parsers, control)?;
    let fields = kinds.iter().zip(&input.columns).map(|(kind, column)| kind.field(column.name()));
    with_writer(output, fields.collect(), (names, added), |writer, failure| {
        let mut flush = |blocks: Vec<Vec<Chunk>>| {
            let mut group = writer.next_row_group()?;
            for at in 0..kinds.len() + added.len() {
                write_column(&mut group, blocks.iter().map(|chunks| &chunks[at]))?;
            }
            group.close().map(drop)
        };
        let (mut blocks, mut n_cells) = (Vec::new(), 0);
        let convert = |block: &Block<'_>, index: crate::input::BlockIndex| {
            let mut chunks: Vec<Chunk> = kinds.iter().map(|&kind| Chunk::new(kind)).collect();
            let n_rows = block.for_each_row(|cells| {
                let columns = chunks.iter_mut().zip(cells).zip(&parsers);
                columns.for_each(|((chunk, cell), parser)| chunk.push(cell, parser.as_ref()));
                Ok(())
            })?;
            let rows = index.first_row..index.first_row + n_rows;
            chunks.extend(added.iter().map(|&cells| Chunk::of_new(cells, rows.clone())));
            Ok(chunks)
        };
        input.reread(control, convert, |chunks| {
            if n_cells >= GROUP_CELLS {
                n_cells = 0;
                flush(std::mem::take(&mut blocks)).map_err(failure)?;
            }
            n_cells += chunks.len() * chunks[0].levels.len();
            blocks.push(chunks);
            Ok(())
        })?;
        flush(blocks).map_err(failure)
    })
}

fn find_kinds(
    input: &Input,
    parsers: &[Option<Parser>],
    control: &Control,
) -> Result<Vec<Kind>, Error> {
    let mut kinds = vec![Kind::Integer; parsers.len()];
    let survey = |block: &Block<'_>, _| {
        let mut kinds = vec![Kind::Integer; parsers.len()];
        block.for_each_row(|cells| {
            let columns = kinds.iter_mut().zip(cells).zip(parsers);
            columns.for_each(|((kind, cell), parser)| {
                *kind = Kind::of(cell, parser.as_ref()).max(*kind)
            });
            Ok(())
        })?;
        Ok(kinds)
    };
    input.reread(control, survey, |found| {
        kinds.iter_mut().zip(found).for_each(|(kind, found)| *kind = found.max(*kind));
        Ok(())
    })?;
    Ok(kinds)
}
