//! A folder to run the command in.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use clust_testkit::fixture_path;
use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder that starts with `iris.csv`. A command line is split at spaces.
pub struct Folder(TempDir);

/// What a command that succeeded printed.
pub struct Printed {
    pub out: String,
    /// Standard error.
    pub notes: String,
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::copy(fixture_path("iris.csv"), folder.path("iris.csv")).unwrap();
        folder
    }

    /// Adds a file.
    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clust"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Printed {
        let output = self.command(line).output().unwrap();
        let [out, notes] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert!(output.status.success(), "clust {line}: {notes}");
        Printed { out, notes }
    }

    /// Runs a command with `--json` added.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).out).unwrap()
    }

    /// Runs a command that must exit with 2, print no result and change no file. Returns its message.
    #[track_caller]
    pub fn fail(&self, line: &str) -> String {
        let before = self.files();
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "clust {line}: {message}");
        assert!(output.stdout.is_empty(), "clust {line} printed a result");
        assert!(self.files() == before, "clust {line} changed the folder");
        message
    }

    fn files(&self) -> Vec<(PathBuf, Option<Vec<u8>>)> {
        let paths = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> = paths.map(|path| (path.clone(), fs::read(path).ok())).collect();
        files.sort();
        files
    }
}

/// Asserts that `text` holds each of `parts`.
#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// The labels of a `--json` result; `None` for a row that was skipped.
pub fn labels(json: &Value) -> Vec<Option<i64>> {
    json["labels"].as_array().unwrap().iter().map(Value::as_i64).collect()
}

/// The clusters' sizes in a `--json` result, ascending.
pub fn sizes(json: &Value) -> Vec<u64> {
    let mut sizes: Vec<u64> = serde_json::from_value(json["sizes"].clone()).unwrap();
    sizes.sort_unstable();
    sizes
}

/// A score of a `--json` result.
#[track_caller]
pub fn score(json: &Value, key: &str) -> f64 {
    json["scores"][key].as_f64().unwrap_or_else(|| panic!("no {key} in {}", json["scores"]))
}
