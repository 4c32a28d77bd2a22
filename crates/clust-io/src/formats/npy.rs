//! NumPy arrays of one or two dimensions.

use std::io::{self, Seek};
use std::ops::Range;

use npyz::{DType, Deserialize, NpyHeader, Order, TypeChar, TypeRead};

use super::block_rows;
use crate::block::{Block, Blocks, Values};
use crate::error::Problem;
use crate::source::{Source, head};

pub(crate) struct Npy {
    source: Source,
    header: NpyHeader,
    /// Where the values start, and the size of each.
    start: u64,
    size: usize,
    pub(super) names: Vec<String>,
    pub(super) n_rows: usize,
}

impl Npy {
    pub(super) fn open(mut source: Source) -> Result<Self, Problem> {
        let header = NpyHeader::from_reader(&mut source)?;
        let (n_rows, width) = match *header.shape() {
            [n_rows] => (n_rows, 1),
            [n_rows, width] => (n_rows, width),
            ref shape => {
                let problem =
                    format!("the array has the shape {shape:?}; reshape it to rows and columns");
                return Err(Problem::new(problem));
            }
        };
        let (start, size) = (source.stream_position()?, header.dtype().num_bytes().unwrap_or(0));
        let mut npy =
            Self { source, header, start, size, names: Vec::new(), n_rows: n_rows as usize };
        npy.values(0..0)?;
        match n_rows.saturating_mul(width).saturating_mul(size as u64) {
            0 => return Err(Problem::new("the array is empty")),
            len if len > npy.source.size() - start => {
                return Err(Problem::new("the array is cut short"));
            }
            _ => npy.names = vec![String::new(); width as usize],
        }
        Ok(npy)
    }

    pub(super) fn blocks(&self) -> Blocks<'_> {
        let (width, n_rows) = (self.names.len(), self.n_rows);
        Box::new(clust_core::parallel::ranges(n_rows, block_rows(width)).map(move |rows| {
            let column = |at: usize| self.values(at * n_rows + rows.start..at * n_rows + rows.end);
            let groups = match self.header.order() {
                Order::C => vec![self.values(rows.start * width..rows.end * width)?],
                Order::Fortran => (0..width).map(column).collect::<Result<_, _>>()?,
            };
            Ok(Block::Stored { groups, n_rows: rows.len() })
        }))
    }

    fn values(&self, positions: Range<usize>) -> Result<Values, Problem> {
        let unreadable = || {
            let kind = self.header.dtype().descr();
            Problem::new(format!("the array holds {kind}; save it as floats, integers or booleans"))
        };
        let DType::Plain(kind) = self.header.dtype() else { return Err(unreadable()) };
        let integers = match (kind.type_char(), self.size) {
            (TypeChar::Float, 8) => return Ok(Values::Doubles(self.read(positions, |x: f64| x)?)),
            (TypeChar::Float, 4) => return Ok(Values::Singles(self.read(positions, |x: f32| x)?)),
            (TypeChar::Uint, 8) => {
                return Ok(Values::Doubles(self.read(positions, |x: u64| x as f64)?));
            }
            (TypeChar::Int, 8) => self.integers::<i64>(positions),
            (TypeChar::Int, 4) => self.integers::<i32>(positions),
            (TypeChar::Int, 2) => self.integers::<i16>(positions),
            (TypeChar::Int, 1) => self.integers::<i8>(positions),
            (TypeChar::Uint, 4) => self.integers::<u32>(positions),
            (TypeChar::Uint, 2) => self.integers::<u16>(positions),
            (TypeChar::Uint, 1) => self.integers::<u8>(positions),
            (TypeChar::Bool, 1) => self.integers::<bool>(positions),
            _ => return Err(unreadable()),
        };
        Ok(Values::Integers(integers?))
    }

    fn integers<T: Deserialize + Into<i64>>(
        &self,
        positions: Range<usize>,
    ) -> io::Result<Vec<Option<i64>>> {
        self.read(positions, |value: T| Some(value.into()))
    }

    fn read<T: Deserialize, U>(
        &self,
        positions: Range<usize>,
        convert: impl Fn(T) -> U,
    ) -> io::Result<Vec<U>> {
        let reader = T::reader(&self.header.dtype()).map_err(io::Error::other)?;
        let from = self.source.at(self.start + (positions.start * self.size) as u64);
        let bytes = head(from, positions.len() * self.size)?;
        let (mut rest, mut values) = (&bytes[..], Vec::with_capacity(positions.len()));
        for _ in positions {
            values.push(convert(reader.read_one(&mut rest)?));
        }
        Ok(values)
    }
}
