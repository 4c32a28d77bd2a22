//! The files that a command writes, and its summary.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;
use clust::SavedModel;
use clust_io::{NewCells, NewColumn, Output, Written};

use crate::console::{Console, count};
use crate::data::Dataset;
use crate::summary::Summary;

const LABEL_COLUMN: &str = "cluster";

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write every row with a cluster column added: .csv, .tsv, .parquet, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Add what else the method knows of each row to -o, such as probabilities
    #[arg(long, requires = "output")]
    details: bool,

    /// Leave text that a spreadsheet would run as a formula as it is
    #[arg(long)]
    verbatim: bool,

    /// Print one JSON object instead of the summary
    #[arg(long)]
    json: bool,
}

/// Destinations that are known to be usable.
pub struct Outputs<'a> {
    args: &'a OutputArgs,
    save: Option<&'a Path>,
    /// Every destination so far.
    paths: Vec<&'a Path>,
    /// Further files, with their contents.
    pub texts: Vec<(PathBuf, String)>,
}

impl<'a> Outputs<'a> {
    /// Fails now for whatever would fail after the work.
    pub fn check(args: &'a OutputArgs, save: Option<&'a Path>, inputs: &[&Path]) -> Result<Self> {
        let paths: Vec<&Path> = args.output.as_deref().into_iter().chain(save).collect();
        let n_streams =
            paths.iter().filter(|path| is_stream(path)).count() + usize::from(args.json);
        ensure!(n_streams <= 1, "only one of -o, --save and --json can use standard output");
        check_apart(&paths, inputs)?;
        // Opening a pipe just to try it would end its reader's input.
        for &path in paths
            .iter()
            .filter(|path| !is_stream(path) && (path.is_file() || path.is_dir() || !path.exists()))
        {
            let (trial, name) = (Output::create(path)?, path.display());
            if Some(path) == save {
                ensure!(
                    path.extension().is_none_or(|end| end != "gz"),
                    "a model is plain JSON; rename {name}"
                );
            } else {
                ensure!(
                    trial.takes_table(),
                    "cannot write {name}: -o writes .csv, .tsv or .parquet"
                );
            }
        }
        Ok(Self { args, save, paths, texts: Vec::new() })
    }

    /// Checks the destinations of further files, whose [`Self::texts`] follow later.
    pub fn with_texts(
        mut self,
        paths: impl IntoIterator<Item = &'a Path>,
        inputs: &[&Path],
    ) -> Result<Self> {
        for path in paths {
            let is_taken = self.args.json || self.paths.iter().any(|path| is_stream(path));
            ensure!(!(is_stream(path) && is_taken), "only one output can use standard output");
            self.paths.push(path);
            check_apart(&self.paths, inputs)?;
            check_writable(path)?;
        }
        Ok(self)
    }

    /// Fails now if `-o` would have no rows to add labels to.
    pub fn check_data(&self, data: &Dataset) -> Result<()> {
        ensure!(
            self.args.output.is_none() || data.matrix().is_none_or(|matrix| matrix.is_square()),
            "a condensed matrix has no line for each row, so -o cannot add labels; use --json, \
             or make it square with clust distance --precomputed"
        );
        Ok(())
    }

    /// Writes the files, names them once all are complete, and prints the summary.
    pub fn deliver(
        self,
        data: &Dataset,
        summary: &Summary<'_>,
        model: Option<SavedModel>,
        console: &Console,
    ) -> Result<()> {
        let mut files = Vec::new();
        if let Some(path) = &self.args.output {
            let mut file = stage(path, console)?.verbatim(self.args.verbatim);
            let label = |row| summary.label(row).map(i64::from);
            let added = NewColumn { name: LABEL_COLUMN, cells: NewCells::Integers(&label) };
            let has_details = self.args.details || summary.writes_columns();
            let details = if has_details { summary.per_row() } else { Vec::new() };
            let added: Vec<_> =
                [added].into_iter().chain(details.iter().map(|values| values.column())).collect();
            let written = data.input().write(&mut file, &added, console.control())?;
            if written.names[0] != LABEL_COLUMN {
                console.note(format!(
                    "{LABEL_COLUMN:?} is taken, so the labels are in {:?}",
                    written.names[0]
                ));
            }
            note_guarded(&written, console);
            files.push(file);
        }
        if let Some((path, model)) = self.save.zip(model) {
            let mut file = stage(path, console)?;
            file.write_bytes(model.to_json().as_bytes())?;
            files.push(file);
        }
        files.extend(stage_texts(&self.texts, console)?);
        files.into_iter().try_for_each(Output::commit)?;
        if self.args.json {
            console.print_json(&summary.json()).and_then(|()| summary.check())
        } else if self.paths.iter().any(|path| is_stream(path)) {
            console.print_aside(&summary.text())
        } else {
            console.print(&summary.text())
        }
    }
}

/// Writes files of text, and names them once all are complete.
pub fn write_texts(texts: &[(PathBuf, String)], console: &Console) -> Result<()> {
    Ok(stage_texts(texts, console)?.into_iter().try_for_each(Output::commit)?)
}

fn stage_texts(texts: &[(PathBuf, String)], console: &Console) -> Result<Vec<Output>> {
    let staged = |(path, text): &(PathBuf, String)| {
        let mut file = stage(path, console)?;
        file.write_bytes(text.as_bytes())?;
        Ok(file)
    };
    texts.iter().map(staged).collect()
}

/// Fails now if a file cannot be made. A pipe is not tried, which would end its reader's input.
pub fn check_writable(path: &Path) -> Result<()> {
    if !is_stream(path) && (path.is_file() || path.is_dir() || !path.exists()) {
        Output::create(path)?;
    }
    Ok(())
}

pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Fails if an output is an input or another output, under any name.
pub fn check_apart(outputs: &[&Path], inputs: &[&Path]) -> Result<()> {
    let resolved = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    let identity = |path: &Path| match is_stream(path) {
        true => same_file::Handle::stdin().ok(),
        false => path.is_file().then(|| same_file::Handle::from_path(path).ok()).flatten(),
    };
    let is_same = |a: &Path, b: &Path| {
        identity(a).is_some_and(|a| Some(a) == identity(b))
            || resolved(a).is_some_and(|a| Some(a) == resolved(b))
    };
    for (at, output) in outputs.iter().enumerate().filter(|(_, path)| !is_stream(path)) {
        if inputs.iter().any(|input| is_same(output, input)) {
            bail!(
                "{} is an input, and would be overwritten; choose another name",
                output.display()
            );
        }
        if outputs[..at].iter().any(|other| !is_stream(other) && is_same(output, other)) {
            bail!("{} is named for two outputs; choose another name for one", output.display());
        }
    }
    Ok(())
}

/// Starts a file. From here on, an interrupt ends the command tidily, leaving no temporary file.
pub fn stage(path: &Path, console: &Console) -> Result<Output, clust_io::Error> {
    if !is_stream(path) {
        let control = console.control().clone();
        let stop = move || match control.check() {
            Ok(()) => control.cancel(),
            Err(_) => std::process::exit(130),
        };
        // It fails if signals are handled or ignored already, which is then as it should be.
        ctrlc::try_set_handler(stop).unwrap_or(());
    }
    Output::create(path)
}

pub fn note_guarded(written: &Written, console: &Console) {
    if written.n_guarded > 0 {
        console.note(format!(
            "put ' before {} that a spreadsheet would run as a formula; --verbatim leaves them",
            count(written.n_guarded, "cell")
        ));
    }
}
