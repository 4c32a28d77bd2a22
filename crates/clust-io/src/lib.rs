//! Reads tables as people save them, and writes them back with columns added.
//!
//! [`Input::open`] finds a file's format, layout and column types from its first rows.
//! [`Input::read`] then parses the wanted columns, on many threads, straight into a
//! [`Table`](clust_core::table::Table). [`Input::write`] reads the file once more and
//! copies it to an [`Output`], so its text is never held in memory.
//!
//! ```no_run
//! use clust_core::Control;
//! use clust_io::{Input, ReadOptions};
//!
//! let mut input = Input::open("iris.csv", &ReadOptions::default())?;
//! let table = input.read(&[0, 1, 2, 3], &Control::new())?;
//! let points = table.points()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod error;
mod formats;
mod infer;
mod input;
mod matrix;
mod options;
mod output;
mod parse;
mod pipeline;
mod read;
mod sample;
mod source;
mod text;
mod values;

pub use error::{Error, Place};
pub use input::Input;
pub use matrix::DistanceMatrix;
pub use options::{DateOrder, Decimal, Delimiter, ReadOptions};
pub use output::{MatrixShape, NewCells, NewColumn, Output, Written};
pub use sample::Sample;
pub use values::date::format_date;
