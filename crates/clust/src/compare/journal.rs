//! A file of finished runs, a line of JSON each, from which a comparison resumes.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::Run;
use crate::Error;
use crate::saved::{decode, encode};

const HEADER: &str = "{\"clust_journal\":1}\n";

pub(super) struct Journal {
    path: PathBuf,
    file: File,
    runs: HashMap<u64, Run>,
}

impl Journal {
    /// Opens or starts a journal. A file of any other kind is left as it is.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let open = || {
            let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
            let mut text = Vec::new();
            (&file).take(HEADER.len() as u64).read_to_end(&mut text)?;
            if text.is_empty() {
                file.write_all(HEADER.as_bytes())?;
            } else if text != HEADER.as_bytes() {
                return Err(io::Error::other("it holds something else; choose another name"));
            }
            file.read_to_end(&mut text)?;
            // A line that an interruption cut short is ended here, and then fails to parse.
            if text.last().is_some_and(|&last| last != b'\n') {
                file.write_all(b"\n")?;
            }
            let parse = |line: &[u8]| decode(serde_json::from_slice(line).ok()?).ok();
            let runs = text.split(|&byte| byte == b'\n').filter_map(parse).collect();
            Ok(Self { path: path.to_owned(), file, runs })
        };
        open().map_err(|error| unusable(path, &error))
    }

    pub(super) fn take(&mut self, key: u64, n_scores: usize) -> Option<Run> {
        self.runs.remove(&key).filter(|run| run.scores.len() == n_scores)
    }

    pub(super) fn record(&mut self, key: u64, run: &Run) -> Result<(), Error> {
        let line = serde_json::to_string(&encode(&(key, run))).expect("runs are plain data") + "\n";
        self.file.write_all(line.as_bytes()).map_err(|error| unusable(&self.path, &error))
    }
}

fn unusable(path: &Path, error: &io::Error) -> Error {
    Error::External { message: format!("cannot use {} as a journal: {error}", path.display()) }
}
