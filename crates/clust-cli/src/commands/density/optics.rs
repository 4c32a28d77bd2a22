//! `clust optics`.

use anyhow::Result;
use clap::Args;
use clust::{Method, Model, Optics};

use super::{DistanceArgs, exact, percent, unit};
use crate::console::Console;
use crate::data::{Dataset, Needs};
use crate::fit::MethodOptions;
use crate::summary::{Findings, grid};

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The neighbours, itself included, that set a row's core distance [default: 5]
    #[arg(long, value_name = "N", alias = "min-pts")]
    min_samples: Option<usize>,

    /// Greater distances count as infinite [default: no limit]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    max_eps: Option<f64>,

    /// Extract valleys whose sides change by this share in one step; further values are only
    /// compared [default: 0.05]
    #[arg(long, value_name = "X,..", value_delimiter = ',', allow_negative_numbers = true)]
    xi: Vec<f64>,

    /// Extract the clusters at this radius instead; further values are only compared
    #[arg(long, value_name = "X,..", value_delimiter = ',', allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["xi", "min_cluster_size"])]
    eps: Vec<f64>,

    /// The fewest rows in a valley [default: --min-samples]
    #[arg(long, value_name = "N")]
    min_cluster_size: Option<usize>,

    #[command(flatten)]
    distance: DistanceArgs,
}

impl MethodOptions for Options {
    const NAME: &str = "OPTICS";

    fn needs(&self) -> Needs {
        self.distance.needs()
    }

    fn method(&self, _: u64) -> Method {
        let mut method = self.min_samples.map_or_else(Optics::default, Optics::new);
        method = self.max_eps.into_iter().fold(method, Optics::max_eps);
        method = self.min_cluster_size.into_iter().fold(method, Optics::min_cluster_size);
        method = self.xi.first().copied().into_iter().fold(method, Optics::xi);
        self.eps.first().copied().into_iter().fold(method, Optics::eps).into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::Optics(model) = model else { return };
        let found = model.reachability();
        let mut positions = vec![0; found.ordering().len()];
        (0..).zip(found.ordering()).for_each(|(position, &row)| positions[row as usize] = position);
        findings.whole_column("position", positions);
        findings.column("reachability", found.distances().to_vec());
        findings.column("core_distance", found.core_distances().to_vec());
        findings.detail("xi", model.xi());
        findings.detail("eps", model.eps());
        findings.if_all_noise("lower --xi or --min-samples, or raise --eps or --max-eps");
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        _: &Console,
    ) -> Result<Option<String>> {
        let Model::Optics(model) = model else { return Ok(None) };
        let ordering =
            model.reachability().ordering().iter().map(|&row| data.file_row(row as usize));
        findings.detail("ordering", ordering.collect::<Vec<_>>());
        let (name, values, extraction, unit): (_, _, fn(Optics, f64) -> Optics, _) =
            match model.eps() {
                Some(_) => ("eps", &self.eps, Optics::eps, unit(data)),
                None => ("xi", &self.xi, Optics::xi, ""),
            };
        if values.len() < 2 {
            return Ok(None);
        }
        let mut lines = vec![[name, "clusters", "noise"].map(str::to_owned).to_vec()];
        let mut trials = Vec::new();
        for &value in values {
            let labels =
                extraction(model.settings().clone(), value).extract(model.reachability())?;
            let n_clusters = labels.iter().max().map_or(0, |top| top + 1);
            let n_noise = labels.iter().filter(|&&label| label == clust::NOISE).count();
            lines.push(vec![
                exact(value) + unit,
                n_clusters.to_string(),
                percent(n_noise, labels.len()),
            ]);
            trials.push(
                serde_json::json!({ name: value, "n_clusters": n_clusters, "n_noise": n_noise }),
            );
        }
        findings.table(grid(lines, &[0, 1, 2]));
        findings.detail("trials", trials);
        Ok(None)
    }
}
