//! What every method's command does: read, fit, score, write and summarise.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clust::{Method, Model, SavedModel};

use crate::console::{Console, count};
use crate::data::{DataArgs, Dataset, Needs};
use crate::outputs::{OutputArgs, Outputs};
use crate::report::{self, ReportArgs};
use crate::summary::{Findings, Summary};

/// A method's own options. Its defaults and checks stay in the method's crate.
pub trait MethodOptions: Args {
    /// What summaries call the method.
    const NAME: &str;
    /// Whether the method scales and weighs the columns itself, so that the table's own
    /// dissimilarity says nothing about its result.
    const CHOOSES_MEASURE: bool = false;

    /// How the method compares rows, which decides the columns that it can use.
    fn needs(&self) -> Needs;

    fn method(&self, seed: u64) -> Method;

    /// Completes the settings that depend on the data.
    fn adapt(&self, method: Method, _: &Dataset, _: &mut Findings, _: &Console) -> Result<Method> {
        Ok(method)
    }

    /// Adds the scores and details that only this method has.
    fn describe(model: &Model, findings: &mut Findings);

    /// A file that only this method writes.
    fn side_file(&self) -> Option<&Path> {
        None
    }

    /// Adds the findings that need the data, and returns the text of the side file.
    fn conclude(
        &self,
        _: &Model,
        _: &Dataset,
        _: &mut Findings,
        _: &Console,
    ) -> Result<Option<String>> {
        Ok(None)
    }
}

#[derive(Args)]
pub struct Fit<M: MethodOptions> {
    #[command(flatten)]
    method: M,

    /// Seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// How many rows each row counts as
    #[arg(long, value_name = "COLUMN")]
    weights: Option<String>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    report: ReportArgs,

    /// Save the model, for `clust predict`
    #[arg(long, value_name = "MODEL", help_heading = "Output")]
    save: Option<PathBuf>,

    #[command(flatten)]
    data: DataArgs,
}

impl<M: MethodOptions> Fit<M> {
    pub fn run(self, console: &Console) -> Result<()> {
        let outputs = Outputs::check(&self.output, self.save.as_deref(), &[&self.data.file.file])?;
        let mut outputs = outputs.with_texts(
            self.method.side_file().into_iter().chain(self.report.path()),
            &[&self.data.file.file],
        )?;
        let needs = self.method.needs().weights(self.weights).seed(self.seed);
        let mut data = Dataset::load(&self.data, &needs, console)?;
        outputs.check_data(&data)?;
        let (method, mut findings) = (self.method.method(self.seed), Findings::default());
        let method = self.method.adapt(method, &data, &mut findings, console)?;
        let model = data.with_data(|data| method.fit_with(data, console.control()))?;
        model.warnings().iter().for_each(|warning| console.note(warning));

        M::describe(&model, &mut findings);
        let side_text = self.method.conclude(&model, &data, &mut findings, console)?;
        outputs.texts.extend(self.method.side_file().map(Path::to_owned).zip(side_text));
        if !M::CHOOSES_MEASURE {
            findings.judge(&data, model.labels(), self.seed, console)?;
        }
        findings.compare(&data, model.labels())?;
        let streamed = match model.as_kmeans().filter(|_| data.is_sample()) {
            Some(centres) => {
                let rows = count(data.n_rows(), "row");
                console
                    .note(format!("fitted on a sample of {rows}, which the profiles are of too"));
                Some(data.label_file(centres, console)?)
            }
            None => None,
        };
        let shares = match findings.shares.take() {
            None if !M::CHOOSES_MEASURE => data.shares()?,
            own => own,
        };
        let summary = Summary::new(M::NAME, &data, model.labels(), model.n_clusters(), findings);
        let summary = summary.with_shares(shares).with_streamed(streamed);
        if !M::CHOOSES_MEASURE {
            summary.advise(console);
        }

        let title = report::title(M::NAME, &self.data.file.file)
            + if data.is_sample() { ", on a sample" } else { "" };
        outputs.texts.extend(self.report.page(&title, |page| {
            report::clustering(
                page,
                &data,
                (model.labels(), Some(&model)),
                summary.scores(),
                console,
            )
        })?);
        let saved = self.save.is_some().then(|| to_save(&model, &data, console));
        outputs.deliver(&data, &summary, saved.transpose()?, console)
    }
}

fn to_save(model: &Model, data: &Dataset, console: &Console) -> Result<SavedModel> {
    let saved = SavedModel::new(model.clone());
    if !data.has_features() {
        return Ok(saved);
    }
    let n_rows = match model {
        Model::Cobweb(tree) => Some(tree.n_leaves()),
        _ => model.exemplars().map(|exemplars| exemplars.labels().len()),
    };
    if let Some(rows) = n_rows.map(|n_rows| count(n_rows, "row")) {
        console.note(format!("the saved model holds {rows} of the data, in the columns used"));
    }
    Ok(saved.with_preparation(data.preparation().clone())?)
}
