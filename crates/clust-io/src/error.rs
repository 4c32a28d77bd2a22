//! What can be wrong with a file, and where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Why a file could not be read or written. Messages name the command line's options.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    #[error("cannot read {}: {source}", name(path, "standard input"))]
    Read { path: PathBuf, source: std::io::Error },
    #[error("cannot write {}: {source}", name(path, "standard output"))]
    Write { path: PathBuf, source: std::io::Error },
    #[error("{}{}: {problem}", name(path, "standard input"), after_comma(place))]
    Content { path: PathBuf, place: Place, problem: String },
    #[error(transparent)]
    Core(#[from] clust_core::Error),
}

fn name(path: &Path, stream: &str) -> String {
    if path == Path::new("-") { stream.to_owned() } else { path.display().to_string() }
}

fn after_comma(place: &Place) -> String {
    if *place == Place::default() { String::new() } else { format!(", {place}") }
}

/// Where in a file something is, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The row of data, from 1, not counting the header or empty rows.
    pub row: Option<usize>,
    /// The line of the file, or the row number that a spreadsheet shows, from 1.
    pub line: Option<usize>,
    /// The column's name.
    pub column: Option<String>,
}

impl Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = match (self.row, self.line) {
            (Some(row), Some(line)) if row != line => Some(format!("row {row} (line {line})")),
            (Some(row), _) => Some(format!("row {row}")),
            (None, line) => line.map(|line| format!("line {line}")),
        };
        let column = self.column.as_ref().map(|name| format!("column {name:?}"));
        formatter.write_str(&row.into_iter().chain(column).collect::<Vec<_>>().join(", "))
    }
}

/// An error from code that knows the file's content but not its name.
#[derive(Debug)]
pub(crate) enum Problem {
    Io(std::io::Error),
    Content(Place, String),
}

impl Problem {
    pub(crate) fn new(problem: impl Into<String>) -> Self {
        Self::Content(Place::default(), problem.into())
    }

    pub(crate) fn on_line(line: usize, problem: impl Into<String>) -> Self {
        Self::Content(Place { line: Some(line), ..Place::default() }, problem.into())
    }

    pub(crate) fn in_column(name: &str, problem: impl Into<String>) -> Self {
        Self::Content(Place { column: Some(name.to_owned()), ..Place::default() }, problem.into())
    }

    pub(crate) fn in_file(self, path: &Path) -> Error {
        let path = path.to_owned();
        match self {
            Self::Io(source) => Error::Read { path, source },
            Self::Content(place, problem) => Error::Content { path, place, problem },
        }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::Io(error)
    }
}

/// A cell's text for a message: quoted, harmless to a terminal, and short.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
