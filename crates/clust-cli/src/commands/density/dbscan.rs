//! `clust dbscan`.

use anyhow::Result;
use clap::Args;
use clust::dbscan::{EpsChoice, Role};
use clust::{Dbscan, Method, Model};

use super::{DistanceArgs, exact, percent, unit};
use crate::console::{Console, count};
use crate::data::{Dataset, Needs};
use crate::fit::MethodOptions;
use crate::summary::{Findings, grid};

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Rows this close are neighbours; in kilometres for haversine [default: chosen from the data]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    eps: Option<f64>,

    /// The neighbours, itself included, that make a row core [default: 5]
    #[arg(long, value_name = "N", alias = "min-pts")]
    min_samples: Option<usize>,

    #[command(flatten)]
    distance: DistanceArgs,
}

impl Options {
    fn settings(&self) -> Dbscan {
        let method = self.eps.map_or_else(Dbscan::default, Dbscan::new);
        self.min_samples.into_iter().fold(method, Dbscan::min_samples)
    }
}

impl MethodOptions for Options {
    const NAME: &str = "DBSCAN";

    fn needs(&self) -> Needs {
        self.distance.needs()
    }

    fn method(&self, _: u64) -> Method {
        self.settings().into()
    }

    fn adapt(
        &self,
        method: Method,
        data: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<Method> {
        if self.eps.is_some() {
            return Ok(method);
        }
        let choice = data.with_data(|data| self.settings().choose_eps(data, console.control()))?;
        findings.table(trials(&choice, data));
        findings.detail("eps_trials", &choice.trials);
        Ok(self.settings().eps(choice.eps).into())
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::Dbscan(model) = model else { return };
        let roles = model.roles();
        let [n_core, n_border] =
            [Role::Core, Role::Border].map(|role| roles.iter().filter(|&&own| own == role).count());
        findings.table(format!(
            "{} and {}\n",
            count(n_core, "core row"),
            count(n_border, "border row")
        ));
        findings.detail("eps", model.eps());
        findings.detail("min_samples", model.min_samples());
        findings.detail("n_core", n_core);
        findings.detail("n_border", n_border);
        findings.whole_column("core", roles.into_iter().map(|role| i32::from(role == Role::Core)));
        findings.if_all_noise("raise --eps or leave it out, or lower --min-samples");
    }
}

fn trials(choice: &EpsChoice, data: &Dataset) -> String {
    let header = ["eps", "clusters", "noise", "largest", ""].map(str::to_owned).to_vec();
    let lines = choice.trials.iter().map(|trial| {
        vec![
            exact(trial.eps) + unit(data),
            trial.n_clusters.to_string(),
            percent(trial.n_noise, data.n_rows()),
            percent(trial.largest, data.n_rows()),
            if trial.eps == choice.eps { "chosen; --eps sets another" } else { "" }.to_owned(),
        ]
    });
    grid([header].into_iter().chain(lines), &[0, 1, 2, 3])
}
