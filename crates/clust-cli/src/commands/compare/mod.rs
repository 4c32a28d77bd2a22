//! `clust compare`.

mod plan;
mod sets;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use clust::compare::{Comparison, DataSet, Entry, Reduce, Results, built_in_index};

use self::plan::{DataFile, Plan};
use self::sets::{Set, beside, read_labels};
use crate::console::{Console, count, printable};
use crate::data::DataArgs;
use crate::outputs::{check_apart, check_writable, write_texts};
use crate::report::ReportArgs;
use crate::summary::grid;

type Format = fn(&Results) -> String;

#[derive(Args)]
#[command(after_help = "FILE may also be a plan in TOML; docs/compare.md describes it.\n\n\
    Example: clust compare iris.csv wine.csv --truth class -m kmeans -m \"dbscan eps=0.4,0.8\"")]
pub struct Compare {
    #[command(flatten)]
    plan: Plan,

    /// Write the results as .csv, .md or .tex; may be repeated
    #[arg(short, long, value_name = "FILE", value_parser = output_file, help_heading = "Output")]
    output: Vec<(PathBuf, Format)>,

    /// Print one JSON object instead of the tables
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Record each run here, and reuse those already there [default: beside the first output,
    /// until the comparison is complete]
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    journal: Option<PathBuf>,

    #[command(flatten)]
    report: ReportArgs,

    #[command(flatten)]
    data: DataArgs,

    /// Further tables
    #[arg(value_name = "MORE", help_heading = None)]
    more: Vec<PathBuf>,
}

impl Compare {
    pub fn run(mut self, console: &Console) -> Result<()> {
        let inputs = self.gather()?;
        let mut outputs: Vec<&Path> =
            self.output.iter().map(|output| &*output.0).chain(self.report.path()).collect();
        let own_journal = outputs.first().map(|path| path.with_added_extension("journal"));
        let journal = self.journal.as_deref().or(own_journal.as_deref());
        outputs.extend(journal);
        check_apart(&outputs, &inputs.iter().map(|path| &**path).collect::<Vec<_>>())?;
        outputs.iter().try_for_each(|path| check_writable(path))?;

        let mut comparison = settings(&self.plan)?.control(console.control());
        comparison = journal.into_iter().fold(comparison, Comparison::journal);
        let load = |listed| Set::load(listed, &self.plan, &mut self.data, console);
        let sets = self.plan.data.iter().map(load).collect::<Result<Vec<_>>>()?;
        let results = compare(comparison, &self.plan, &sets, console)?;
        if results.n_resumed > 0 {
            console.note(format!(
                "took {} from the journal",
                count(results.n_resumed, "finished run")
            ));
        }

        let mut texts: Vec<_> =
            self.output.iter().map(|(path, format)| (path.clone(), format(&results))).collect();
        texts.extend(self.report.page("Comparison", |report| Ok(report.comparison(&results)))?);
        write_texts(&texts, console)?;
        if let Some(path) = own_journal.filter(|_| self.journal.is_none()) {
            std::fs::remove_file(path)?;
        }
        if self.json { console.print_json(&results) } else { console.print(&as_text(&results)) }
    }

    /// Completes the plan from the files named, and returns every file that will be read.
    fn gather(&mut self) -> Result<Vec<PathBuf>> {
        let mut inputs = [vec![self.data.file.file.clone()], self.more.clone()].concat();
        for file in &inputs {
            if file.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
                self.plan.include(file)?;
            } else {
                self.plan.data.push(DataFile { file: file.clone(), ..DataFile::default() });
            }
        }
        let plan = &self.plan;
        ensure!(
            !(plan.methods.is_empty() && plan.labels.is_empty()),
            "there is nothing to compare; add methods, as in -m kmeans -m \"agnes linkage=average\""
        );
        if let Some(scale) = &plan.scale {
            self.data.columns.scale.insert(0, (None, scale.parse()?));
        }
        for DataFile { file, .. } in &plan.data {
            let patterns = plan.labels.iter().map(|labels| &labels.1).chain(&plan.truth_file);
            inputs.extend(patterns.map(|pattern| beside(pattern, file)).chain([file.clone()]));
        }
        Ok(inputs)
    }
}

/// All of the plan that needs no data, so that a slip shows before anything is read.
fn settings(plan: &Plan) -> Result<Comparison<'static>> {
    let mut comparison = Comparison::new().stability(plan.stability.unwrap_or(0));
    for text in &plan.methods {
        comparison = comparison.method(Entry::parse(text)?);
    }
    for name in &plan.indices {
        comparison = comparison.index(built_in_index(name)?);
    }
    if let Some(n_seeds) = plan.seeds {
        comparison = comparison.seeds(0..n_seeds);
    }
    Ok(match plan.select.as_deref() {
        None => comparison,
        Some("mean") => comparison.reduce(Reduce::Mean),
        Some(name) => comparison.reduce(Reduce::Best(built_in_index(name)?.name().to_owned())),
    })
}

fn compare(
    comparison: Comparison<'static>,
    plan: &Plan,
    sets: &[Set],
    console: &Console,
) -> Result<Results> {
    let distances = sets.iter().map(|set| set.data.distances()).collect::<Result<Vec<_>>>()?;
    let mut comparison: Comparison<'_> = comparison;
    for (set, distances) in sets.iter().zip(&distances) {
        let plain = DataSet::new(&set.name, set.rows(&**distances)?);
        comparison = comparison.data(set.truth.as_deref().into_iter().fold(plain, DataSet::truth));
    }
    for (name, pattern) in &plan.labels {
        let mut labels = BTreeMap::new();
        for (set, listed) in sets.iter().zip(&plan.data) {
            match beside(pattern, &listed.file) {
                path if path.exists() => {
                    drop(labels.insert(
                        set.name.clone(),
                        read_labels(&path, &set.data, Some("-1"), console)?,
                    ))
                }
                path => {
                    console.note(format!("{} is missing, so {name} fails there", path.display()))
                }
            }
        }
        comparison = comparison.method(Entry::labels(name, labels));
    }
    Ok(comparison.run()?)
}

fn as_text(results: &Results) -> String {
    let tables = results.tables().into_iter().map(|table| {
        let rows = table.rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect());
        let numbers: Vec<usize> = (table.n_text_columns..table.rows[0].len()).collect();
        let note = if table.note.is_empty() { String::new() } else { table.note + "\n" };
        format!("{}\n{}{note}", table.title, grid(rows, &numbers))
    });
    let notes: String = results.notes.iter().map(|note| printable(note) + "\n").collect();
    tables.chain(Some(notes).filter(|notes| !notes.is_empty())).collect::<Vec<_>>().join("\n")
}

fn output_file(text: &str) -> Result<(PathBuf, Format), &'static str> {
    let format: Format = match text.to_lowercase().rsplit_once('.').map(|parts| parts.1) {
        Some("csv") => Results::to_csv,
        Some("md") => Results::to_markdown,
        Some("tex") => Results::to_latex,
        _ => return Err("end the name in .csv, .md or .tex"),
    };
    Ok((text.into(), format))
}
