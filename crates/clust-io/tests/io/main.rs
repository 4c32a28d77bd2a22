//! Reading files as people save them, and writing them back.

mod damaged;
mod formats;
mod layout;
mod matrices;
mod values;
mod writing;

use std::path::Path;

use clust_core::Control;
use clust_core::table::{ColumnType, Table};
use clust_io::{Error, Input, ReadOptions, format_date};
use tempfile::NamedTempFile;

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    file
}

fn options(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

fn read_path(path: impl AsRef<Path>, options: &ReadOptions) -> Result<(Input, Table), Error> {
    let mut input = Input::open(path, options)?;
    let all: Vec<usize> = (0..input.columns().len()).collect();
    let table = input.read(&all, &Control::new())?;
    Ok((input, table))
}

fn read_with(content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Table, Error> {
    Ok(read_path(file(content), options)?.1)
}

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> Table {
    read_with(content, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, parts: &[&str]) {
    let message = read_with(content, &ReadOptions::default()).expect_err("an error").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{parts:?} not in {message}");
}

/// A column's cells as text, with "-" for a gap.
fn cells(table: &Table, at: usize) -> Vec<String> {
    let column = &table.columns()[at];
    let text = |cell: f64| match column.kind() {
        _ if cell.is_nan() => "-".to_owned(),
        ColumnType::Date => format_date(cell, cell.fract() != 0.0),
        kind if kind.has_categories() => column.categories()[cell as usize].clone(),
        _ => cell.to_string(),
    };
    table.cells(at).map(text).collect()
}

/// Each column as "name type: cell|cell".
fn shown(table: &Table) -> Vec<String> {
    let columns = table.columns().iter().enumerate();
    columns
        .map(|(at, c)| format!("{} {}: {}", c.name(), c.kind(), cells(table, at).join("|")))
        .collect()
}
