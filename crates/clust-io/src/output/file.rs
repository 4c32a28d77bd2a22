//! A file that takes its name only once it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempPath;

use crate::Error;

/// What an output's name asks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Csv,
    Tsv,
    /// Text, with no delimiter asked for.
    Text,
    Parquet,
    Npy,
    /// A format that is not written.
    Other,
}

/// A file being written, or standard output for `-`. A name ending in `.gz` is compressed.
///
/// The bytes go to a temporary file beside it, which [`Output::commit`] renames and dropping removes.
pub struct Output {
    path: PathBuf,
    sink: Sink,
    /// The temporary file and the one that it will replace.
    staged: Option<(TempPath, PathBuf)>,
    pub(super) is_verbatim: bool,
}

enum Sink {
    Plain(Box<dyn Write + Send>),
    Gzip(Box<GzEncoder<Box<dyn Write + Send>>>),
}

impl Output {
    /// Starts a file, and leaves any of that name as it is for now.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        let mut staged = None;
        let stream = open(&path, &mut staged)
            .map_err(|source| Error::Write { path: path.clone(), source })?;
        let sink = match extension(&path) == "gz" {
            true => Sink::Gzip(Box::new(GzEncoder::new(stream, Compression::fast()))),
            false => Sink::Plain(stream),
        };
        Ok(Self { path, sink, staged, is_verbatim: false })
    }

    /// Leaves text as it is, even where a spreadsheet would run it as a formula.
    #[must_use]
    pub fn verbatim(self, is_verbatim: bool) -> Self {
        Self { is_verbatim, ..self }
    }

    /// Whether the name asks for a format in which a table can be written.
    pub fn takes_table(&self) -> bool {
        !matches!(self.format(), Format::Npy | Format::Other)
    }

    /// Writes bytes as they are.
    pub fn write_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.stream().write_all(bytes).map_err(|source| self.failure(source))
    }

    /// Gives the finished file its name.
    pub fn commit(self) -> Result<(), Error> {
        let finish = || {
            match self.sink {
                Sink::Plain(mut stream) => stream.flush()?,
                Sink::Gzip(encoder) => encoder.finish()?.flush()?,
            }
            self.staged
                .map_or(Ok(()), |(staged, target)| staged.persist(target).map_err(|e| e.error))
        };
        finish().map_err(|source| Error::Write { path: self.path, source })
    }

    pub(super) fn stream(&mut self) -> &mut (dyn Write + Send) {
        match &mut self.sink {
            Sink::Plain(stream) => stream,
            Sink::Gzip(encoder) => encoder,
        }
    }

    pub(super) fn format(&self) -> Format {
        let is_packed = matches!(self.sink, Sink::Gzip(_));
        let inner = if is_packed { self.path.with_extension("") } else { self.path.clone() };
        match extension(&inner).as_str() {
            "csv" => Format::Csv,
            "tsv" | "tab" => Format::Tsv,
            "parquet" | "pq" => Format::Parquet,
            "npy" => Format::Npy,
            "xlsx" | "xls" | "ods" | "arff" | "json" | "npz" | "zip" | "html" => Format::Other,
            _ => Format::Text,
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn failure(&self, source: io::Error) -> Error {
        Error::Write { path: self.path.clone(), source }
    }

    pub(super) fn refusal(&self, reason: &str) -> Error {
        self.failure(io::Error::new(io::ErrorKind::Unsupported, reason))
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn open(
    path: &Path,
    staged: &mut Option<(TempPath, PathBuf)>,
) -> io::Result<Box<dyn Write + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdout()));
    }
    let old = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, and a file that may not be written must not be.
    if let Some(old) = &old {
        let file = File::options().write(true).open(path)?;
        if !old.is_file() {
            return Ok(Box::new(file));
        }
    }
    // A link keeps pointing at the file.
    let target = if old.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    let create = |name: &Path| File::create_new(name);
    fs::metadata(folder)?;
    let (file, name) =
        tempfile::Builder::new().prefix(".clust-").make_in(folder, create)?.into_parts();
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
    *staged = Some((name, target));
    Ok(Box::new(file))
}
