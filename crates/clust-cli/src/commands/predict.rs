//! `clust predict`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use clust::SavedModel;

use super::soft::Memberships;
use crate::console::Console;
use crate::data::{Dataset, FileArgs};
use crate::outputs::{OutputArgs, Outputs};
use crate::summary::{Findings, Summary};

#[derive(Args)]
pub struct Predict {
    /// A model that --save wrote
    model: PathBuf,

    /// Known classes, to score the labels against
    #[arg(long, value_name = "COLUMN")]
    truth: Option<String>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    memberships: Memberships,

    #[command(flatten)]
    file: FileArgs,
}

impl Predict {
    pub fn run(self, console: &Console) -> Result<()> {
        let outputs = Outputs::check(&self.output, None, &[&self.file.file, &self.model])?;
        let name = self.model.display();
        let json =
            std::fs::read(&self.model).map_err(|error| anyhow!("cannot read {name}: {error}"))?;
        let saved = SavedModel::from_json(&String::from_utf8_lossy(&json))
            .map_err(|error| anyhow!("{name} is {error}; give the model first, then the table"))?;
        let data = Dataset::for_model(&self.file, &saved, self.truth.as_deref(), console)?;
        let labels = data.with_data(|data| saved.model().predict_with(data, console.control()))?;
        let mut findings = Findings::default();
        self.memberships.add(saved.model(), &data, &mut findings, console)?;
        findings.compare(&data, &labels)?;
        let summary =
            Summary::new("prediction", &data, &labels, saved.model().n_clusters(), findings);
        outputs.deliver(&data, &summary, None, console)
    }
}
