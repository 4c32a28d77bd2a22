//! Parquet files: flat columns, and lists of one length, such as embeddings, as one column for each item.

use std::io::BufReader;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use jiff::SignedDuration;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::schema::types::{ColumnDescPtr, ColumnDescriptor};

use super::block_rows;
use crate::block::{Block, Blocks, Values};
use crate::error::{Problem, quoted};
use crate::source::{Source, head};
use crate::values::date::iso;

pub(crate) struct Parquet {
    pub(crate) source: Source,
    pub(crate) reader: SerializedFileReader<Source>,
    leaves: Vec<Leaf>,
    pub(super) names: Vec<String>,
    /// Columns of a shape that has no place in a table.
    pub(crate) unread: Vec<String>,
}

/// A stored column, and the table's columns that it fills.
struct Leaf {
    position: usize,
    about: ColumnDescPtr,
    first: usize,
    width: usize,
}

impl From<ParquetError> for Problem {
    fn from(error: ParquetError) -> Self {
        Self::new(format!("this is not a readable Parquet file: {error}"))
    }
}

/// The library panics on some damaged pages, where an error is due.
pub(super) fn guarded<T>(job: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    let damaged = |_| Err(ParquetError::General("it is damaged".to_owned()).into());
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(damaged)
}

impl Parquet {
    pub(super) fn open(source: Source, notes: &mut Vec<String>) -> Result<Self, Problem> {
        let reader = SerializedFileReader::new(source.clone())?;
        let mut file =
            Self { source, reader, leaves: Vec::new(), names: Vec::new(), unread: Vec::new() };
        let schema = file.reader.metadata().file_metadata().schema_descr_ptr();
        for (position, about) in schema.columns().iter().enumerate() {
            let mut leaf =
                Leaf { position, about: about.clone(), first: file.names.len(), width: 1 };
            let root = schema.get_column_root(position).name();
            if about.max_rep_level() == 0 {
                file.names.push(about.path().string());
            } else if let Some(width) = file.list_len(&leaf) {
                leaf.width = width;
                file.names.extend((1..=width).map(|item| format!("{root}_{item}")));
            } else {
                notes.push(format!(
                    "left out {}, which holds lists of varying length",
                    quoted(root)
                ));
                file.unread.push(root.to_owned());
                continue;
            }
            file.leaves.push(leaf);
        }
        if file.names.is_empty() {
            Err(Problem::new("there is no column to read"))
        } else {
            Ok(file)
        }
    }

    /// The length that the lists of the first rows share, if the whole file has as many items.
    fn list_len(&self, leaf: &Leaf) -> Option<usize> {
        let groups = self.reader.metadata().row_groups();
        let n_items: i64 =
            groups.iter().map(|group| group.column(leaf.position).num_values()).sum();
        let width = usize::try_from(n_items).ok()?.checked_div(self.n_rows())?;
        let mut reader =
            self.reader.get_row_group(0).ok()?.get_column_reader(leaf.position).ok()?;
        let n_rows = usize::try_from(groups[0].num_rows()).ok()?.min(64);
        let leaf = Leaf { width, about: leaf.about.clone(), ..*leaf };
        let is_even = leaf.about.max_rep_level() == 1 && width * self.n_rows() == n_items as usize;
        (is_even && width > 0 && leaf.read(&mut reader, n_rows).is_ok()).then_some(width)
    }

    pub(super) fn n_rows(&self) -> usize {
        self.reader.metadata().file_metadata().num_rows().max(0) as usize
    }

    pub(super) fn blocks<'a>(&'a self, wanted: Option<&'a [bool]>) -> Blocks<'a> {
        let len = block_rows(self.names.len());
        Box::new((0..self.reader.num_row_groups()).flat_map(move |group| {
            let n_rows = self.reader.metadata().row_group(group).num_rows().max(0) as usize;
            let mut readers: Vec<Option<ColumnReader>> = self.leaves.iter().map(|_| None).collect();
            clust_core::parallel::ranges(n_rows, len).map(move |rows| {
                let read = |(leaf, reader): (&Leaf, &mut Option<ColumnReader>)| {
                    if wanted
                        .is_some_and(|wanted| !wanted[leaf.first..][..leaf.width].contains(&true))
                    {
                        return Ok(Values::Singles(vec![f32::NAN; rows.len() * leaf.width]));
                    }
                    let reader = match reader {
                        Some(reader) => reader,
                        None => reader.insert(
                            self.reader.get_row_group(group)?.get_column_reader(leaf.position)?,
                        ),
                    };
                    leaf.read(reader, rows.len())
                };
                let groups =
                    clust_core::parallel::map(self.leaves.iter().zip(&mut readers), |pair| {
                        guarded(|| read(pair))
                    });
                Ok(Block::Stored {
                    groups: groups.into_iter().collect::<Result<_, _>>()?,
                    n_rows: rows.len(),
                })
            })
        }))
    }
}

impl Leaf {
    fn read(&self, reader: &mut ColumnReader, n_rows: usize) -> Result<Values, Problem> {
        let about = &*self.about;
        let words = |cells: Vec<Option<String>>| {
            Values::Words(cells.into_iter().map(|cell| cell.unwrap_or_default().into()).collect())
        };
        Ok(match reader {
            ColumnReader::DoubleColumnReader(r) => {
                Values::Doubles(self.cells(r, n_rows, f64::NAN, |x| x)?)
            }
            ColumnReader::FloatColumnReader(r) => {
                Values::Singles(self.cells(r, n_rows, f32::NAN, |x| x)?)
            }
            ColumnReader::BoolColumnReader(r) => {
                let word = |x| Bytes::from_static(if x { b"true" } else { b"false" });
                Values::Words(self.cells(r, n_rows, Bytes::new(), word)?)
            }
            ColumnReader::Int32ColumnReader(r) => {
                let is_unsigned = about.converted_type() == ConvertedType::UINT_32;
                let widen = |x: i32| Some(if is_unsigned { (x as u32).into() } else { x.into() });
                integers(about, self.cells(r, n_rows, None, widen)?)
            }
            ColumnReader::Int64ColumnReader(r) => {
                integers(about, self.cells(r, n_rows, None, Some)?)
            }
            ColumnReader::Int96ColumnReader(r) => words(self.cells(r, n_rows, None, |x| {
                iso(SignedDuration::from_micros(x.to_micros()), false)
            })?),
            ColumnReader::ByteArrayColumnReader(r) => {
                Values::Words(
                    self.cells(r, n_rows, Bytes::new(), |x| bytes_as_text(about, x.data()))?,
                )
            }
            ColumnReader::FixedLenByteArrayColumnReader(r) => {
                Values::Words(
                    self.cells(r, n_rows, Bytes::new(), |x| bytes_as_text(about, x.data()))?,
                )
            }
        })
    }

    /// `width` cells for each row, with `gap` for nulls.
    fn cells<T: DataType, U: Clone>(
        &self,
        reader: &mut ColumnReaderImpl<T>,
        n_rows: usize,
        gap: U,
        convert: impl Fn(T::T) -> U,
    ) -> Result<Vec<U>, Problem> {
        let (mut depths, mut repeats, mut values) = (Vec::new(), Vec::new(), Vec::new());
        let (_, _, len) =
            reader.read_records(n_rows, Some(&mut depths), Some(&mut repeats), &mut values)?;
        if len != n_rows * self.width || repeats.iter().step_by(self.width).any(|&level| level != 0)
        {
            let problem = "it is cut short, or holds lists of varying length";
            return Err(Problem::in_column(&self.about.path().string(), problem));
        }
        let mut values = values.into_iter().map(convert);
        if values.len() == len {
            return Ok(values.collect());
        }
        let full = self.about.max_def_level();
        let cell =
            |&depth: &i16| (depth == full).then(|| values.next()).flatten().unwrap_or(gap.clone());
        Ok(depths.iter().map(cell).collect())
    }
}

/// Integers as they are, or the text of the dates, times and decimals that they stand for.
fn integers(about: &ColumnDescriptor, cells: Vec<Option<i64>>) -> Values {
    let is_nanos = matches!(about.logical_type_ref(), Some(LogicalType::Timestamp(stamp)) if stamp.unit == TimeUnit::NANOS);
    let text: &dyn Fn(i64) -> Option<String> = match about.converted_type() {
        ConvertedType::DATE => &|days| iso(SignedDuration::from_hours(days * 24), true),
        ConvertedType::TIMESTAMP_MILLIS => &|count| iso(SignedDuration::from_millis(count), false),
        ConvertedType::TIMESTAMP_MICROS => &|count| iso(SignedDuration::from_micros(count), false),
        _ if is_nanos => &|count| iso(SignedDuration::from_nanos(count), false),
        ConvertedType::DECIMAL => &|digits| Some(decimal(digits.into(), about)),
        ConvertedType::UINT_64 => &|bits| Some((bits as u64).to_string()),
        _ => return Values::Integers(cells),
    };
    let word = |cell: i64| text(cell).unwrap_or_else(|| cell.to_string()).into();
    Values::Words(cells.into_iter().map(|cell| cell.map_or(Bytes::new(), word)).collect())
}

fn decimal(digits: i128, about: &ColumnDescriptor) -> String {
    let scale = about.type_scale().clamp(0, 76) as usize;
    let mut text = format!("{:0width$}", digits.unsigned_abs(), width = scale + 1);
    if scale > 0 {
        text.insert(text.len() - scale, '.');
    }
    if digits < 0 { format!("-{text}") } else { text }
}

fn bytes_as_text(about: &ColumnDescriptor, bytes: &[u8]) -> Bytes {
    match (about.logical_type_ref(), bytes) {
        (_, [first, ..])
            if about.converted_type() == ConvertedType::DECIMAL && bytes.len() <= 16 =>
        {
            let sign = if *first >= 0x80 { -1 } else { 0 };
            decimal(bytes.iter().fold(sign, |sum, &byte| sum << 8 | i128::from(byte)), about).into()
        }
        (Some(LogicalType::Float16), &[low, high]) => {
            half::f16::from_le_bytes([low, high]).to_f64().to_string().into()
        }
        (kind, _) if kind != Some(&LogicalType::Uuid) && str::from_utf8(bytes).is_ok() => {
            Bytes::copy_from_slice(bytes)
        }
        _ => bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into(),
    }
}

impl Length for Source {
    fn len(&self) -> u64 {
        self.size()
    }
}

// The library's own reader shares one file position among threads.
impl ChunkReader for Source {
    type T = BufReader<Self>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::new(self.at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        let bytes = head(self.at(start), length)?;
        if bytes.len() == length {
            Ok(bytes.into())
        } else {
            Err(ParquetError::EOF("it is cut short".to_owned()))
        }
    }
}
