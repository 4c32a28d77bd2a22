//! An open table file: its columns, and the places in it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clust_core::table::{Column, ColumnType, find_name};
use unicode_normalization::UnicodeNormalization;

use crate::block::{Block, Fault};
use crate::error::{Problem, quoted};
use crate::formats::Body;
use crate::infer::{Context, Evidence};
use crate::source::Source;
use crate::{Delimiter, Error, Place, ReadOptions};

/// Types are inferred from whole blocks, up to at least this many rows.
const SAMPLE_ROWS: usize = 200;

/// A table in CSV or other delimited text (gzipped or not), xlsx, Parquet, `.npy` or ARFF.
///
/// The format is told from the content. Only the first rows have been read so far.
pub struct Input {
    pub(crate) path: PathBuf,
    pub(crate) source: Source,
    pub(crate) body: Body,
    pub(crate) columns: Vec<Column>,
    /// Whether each column's type was given, and so must hold for all its rows.
    pub(crate) is_stated: Vec<bool>,
    pub(crate) evidence: Vec<Evidence>,
    pub(crate) context: Context,
    /// What the last full pass learnt about each block.
    pub(crate) index: Vec<BlockIndex>,
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) struct BlockIndex {
    pub(crate) first_row: usize,
    pub(crate) is_plain: bool,
}

impl Input {
    /// Opens a file, or standard input for `-`, and infers its layout and column types.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let source = Source::open(path).map_err(|error| Problem::Io(error).in_file(path))?;
        Self::from_source(path, source, options)
    }

    pub(crate) fn from_source(
        path: &Path,
        source: Source,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let (body, notes) =
            Body::open(&source, options).map_err(|problem| problem.in_file(path))?;
        let names = distinct_names(body.names());
        let mut input = Self {
            path: path.to_owned(),
            source,
            body,
            is_stated: vec![false; names.len()],
            columns: names
                .into_iter()
                .map(|name| Column::new(name, ColumnType::Interval))
                .collect(),
            evidence: Vec::new(),
            context: Context::new(&[], Delimiter::COMMA, options),
            index: Vec::new(),
            notes,
        };
        input.evidence = input.gather_evidence(options)?;
        input.context = Context::new(&input.evidence, input.body.delimiter(), options);
        for at in 0..input.columns.len() {
            let (kind, categories) =
                input.body.declared(at).unwrap_or((input.evidence[at].kind(), &[]));
            // Yes and no go in their own order, whatever the declared one.
            let is_binary = kind == ColumnType::Binary;
            input.is_stated[at] = is_binary && !categories.is_empty();
            let categories = if is_binary { &[] } else { categories };
            input.columns[at] =
                Column::new(input.columns[at].name(), kind).with_categories(categories);
        }
        Ok(input)
    }

    /// Reads on for as long as some column is empty or ambiguous so far.
    fn gather_evidence(&self, options: &ReadOptions) -> Result<Vec<Evidence>, Error> {
        let mut evidence = vec![Evidence::default(); self.columns.len()];
        let mut open: Vec<usize> = (0..evidence.len()).collect();
        let mut n_rows = 0;
        for block in self.body.blocks(None).map_err(|problem| self.error(problem))? {
            let rows = block.map_err(|problem| self.error(problem))?.for_each_row(|cells| {
                open.iter().for_each(|&at| evidence[at].add(&cells[at]));
                Ok(())
            });
            n_rows += rows.map_err(|fault| self.locate(fault, n_rows))?;
            if n_rows >= SAMPLE_ROWS {
                let context = Context::new(&evidence, self.body.delimiter(), options);
                open.retain(|&at| !evidence[at].is_settled(&context));
                if open.is_empty() {
                    break;
                }
            }
        }
        match n_rows {
            0 => Err(self.error(Problem::new("there are no rows of data"))),
            _ => Ok(evidence),
        }
    }

    /// The file's columns. Repeated names are numbered (`x`, `x_2`) and missing ones made up
    /// (`column_3`). A binary column becomes nominal if later rows hold other words.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Whether the file gives this column a name.
    pub fn is_named(&self, column: usize) -> bool {
        !self.body.names()[column].is_empty()
    }

    /// The position of a column, by its name, give or take letter case and word separators.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let names = self.columns.iter().map(Column::name);
        find_name(names.clone(), &name.trim().nfc().collect::<String>()).ok_or_else(|| {
            let shown: Vec<String> = names.take(20).map(quoted).collect();
            let more = if self.columns.len() > shown.len() { " and more" } else { "" };
            let shown = shown.join(", ");
            self.error(Problem::new(format!("there is no column {name:?}; it has {shown}{more}")))
        })
    }

    /// States a column's type, with `levels` as [`Table::set_type`](clust_core::table::Table::set_type) takes them.
    /// Panics if there is no such column.
    pub fn set_type(&mut self, column: usize, kind: ColumnType, levels: &[String]) {
        let declared = self.body.declared(column).map_or(&[][..], |declared| declared.1);
        let keeps_order = levels.is_empty() && kind == ColumnType::Ordinal;
        let levels = if keeps_order { declared } else { levels };
        self.columns[column] =
            Column::new(self.columns[column].name(), kind).with_categories(levels);
        self.is_stated[column] = true;
    }

    /// Takes the remarks so far on what was passed over, such as a title or a row of totals.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    /// Where a row of the table, counted from 0, is in the file. The file is read again to tell.
    pub fn place(&self, row: usize) -> Place {
        let line = || {
            let position =
                self.index.partition_point(|block| block.first_row <= row).checked_sub(1)?;
            let text = self.body.text()?;
            let Block::Text(block) = text.blocks().ok()?.nth(position)?.ok()? else { return None };
            let mut offsets = Vec::new();
            let record = |_: &[_], offset| {
                offsets.push(offset);
                Ok(())
            };
            // A fault further down does not move the rows above it.
            block.walk(|_, _| None, record).ok();
            text.line_at(*offsets.get(row - self.index[position].first_row)?).ok()
        };
        Place { row: Some(row + 1), line: line(), column: None }
    }

    /// Restates an error about the table's rows or columns as one about places in the file.
    pub fn explain(&self, error: clust_core::Error) -> Error {
        use clust_core::Error::{Cell, Column, Pair, Row};
        self.error(match error {
            Row { row, problem } => Problem::Content(self.place(row), format!("the row {problem}")),
            Column { column, problem } => Problem::new(format!("column {column:?} {problem}")),
            Cell { row, column, problem } => {
                let place = Place { column: Some(column), ..self.place(row) };
                Problem::Content(place, format!("the value {problem}"))
            }
            Pair { row, other, problem } => {
                Problem::new(format!("{} and {} {problem}", self.place(row), self.place(other)))
            }
            other => return Error::Core(other),
        })
    }

    pub(crate) fn error(&self, problem: Problem) -> Error {
        problem.in_file(&self.path)
    }

    /// Places a fault of the block that starts with `first_row`.
    pub(crate) fn locate(&self, fault: Fault, first_row: usize) -> Error {
        let place = Place {
            row: fault.row.map(|row| first_row + row + 1),
            line: fault.offset.and_then(|offset| self.body.text()?.line_at(offset).ok()),
            column: fault.column.map(|column| self.columns[column].name().to_owned()),
        };
        self.error(Problem::Content(place, fault.problem))
    }
}

/// Names that differ, leaving the first of each as it is.
pub(crate) fn distinct_names(written: &[String]) -> Vec<String> {
    let written: Vec<String> = written.iter().map(|name| name.trim().nfc().collect()).collect();
    let mut taken: HashSet<String> = written.iter().cloned().collect();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    let distinct = |(at, name): (usize, String)| {
        let is_made_up = name.is_empty();
        let base = if is_made_up { format!("column_{}", at + 1) } else { name };
        let count = repeats.entry(base.clone()).or_insert(0);
        loop {
            *count += 1;
            let name = if *count == 1 { base.clone() } else { format!("{base}_{count}") };
            if taken.insert(name.clone()) || (*count == 1 && !is_made_up) {
                return name;
            }
        }
    };
    written.into_iter().enumerate().map(distinct).collect()
}
