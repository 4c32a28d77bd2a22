//! `--report`: the page about a result.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clust::{Data, Model};
use clust_report::{Report, Score, Subject};

use crate::console::Console;
use crate::data::Dataset;

#[derive(Args)]
pub struct ReportArgs {
    /// Write a page of plots and scores, which needs no other file
    #[arg(long, value_name = "PAGE.html", help_heading = "Output", value_parser = page_file)]
    report: Option<PathBuf>,
}

impl ReportArgs {
    pub fn path(&self) -> Option<&Path> {
        self.report.as_deref()
    }

    /// The page's path and text, if one was asked for. `fill` adds all below the command.
    pub fn page(
        &self,
        title: &str,
        fill: impl FnOnce(Report) -> Result<Report>,
    ) -> Result<Option<(PathBuf, String)>> {
        let Some(path) = &self.report else { return Ok(None) };
        let command = command_line(arguments());
        Ok(Some((path.clone(), fill(Report::new(title).command(&command))?.to_html())))
    }
}

/// "k-means of iris.csv".
pub fn title(what: &str, file: &Path) -> String {
    let name = file.file_name().filter(|&name| name != "-");
    name.map_or(what.to_owned(), |name| format!("{what} of {}", name.display()))
}

/// Adds the sections about a clustering of `data`.
pub fn clustering(
    report: Report,
    data: &Dataset,
    (labels, model): (&[i32], Option<&Model>),
    scores: Vec<Score>,
    console: &Console,
) -> Result<Report> {
    let distances = data.distances();
    let rows = match &distances {
        Ok(distances) => Data::Distances(&**distances),
        // All-zero rows, which a fit can leave unclustered, have no cosine distances.
        Err(_) => data.points()?.into(),
    };
    let name = |row| data.row_name(row);
    let mut subject = Subject::new(rows, labels).scores(scores).row_names(&name);
    subject = model.into_iter().fold(subject, Subject::model);
    subject = data.truth().map(|truth| &*truth.codes).into_iter().fold(subject, Subject::truth);
    if data.has_features() {
        subject = subject.table(data.table());
    }
    report.clustering(&subject, console.control()).map_err(|error| data.explain(error))
}

/// The words after the program's name.
pub fn arguments() -> impl Iterator<Item = String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned())
}

/// The command with these arguments, ready to paste.
pub fn command_line(words: impl IntoIterator<Item = String>) -> String {
    words.into_iter().fold("clust".to_owned(), |line, word| line + " " + &quoted(&word))
}

/// As a POSIX shell would need it.
fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-+=.,/:@%".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

fn page_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_page = [".html", ".htm"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    is_page.then(|| text.into()).ok_or("the page's name must end in .html")
}
