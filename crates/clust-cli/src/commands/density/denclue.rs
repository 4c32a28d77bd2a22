//! `clust denclue`.

use clap::{Args, ValueEnum};
use clust::denclue::{Attractor, Shape};
use clust::{Denclue, Method, Model};
use serde_json::json;

use crate::console::count;
use crate::data::Needs;
use crate::fit::MethodOptions;
use crate::summary::{Findings, score_text};

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// The standard deviation of each row's kernel [default: from the columns' spread and the rows]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    bandwidth: Option<f64>,

    /// Rows whose peak has a lower density are noise [default: 0]
    #[arg(long, value_name = "X", alias = "xi", allow_negative_numbers = true)]
    min_density: Option<f64>,

    /// What makes a cluster
    #[arg(long, default_value = "centre")]
    shape: Form,

    /// Most steps in a climb [default: 1000]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// The rows of one peak
    #[value(alias = "center")]
    Centre,
    /// The rows of peaks that a path above --min-density joins
    Arbitrary,
}

impl MethodOptions for Options {
    const NAME: &str = "DENCLUE";

    fn needs(&self) -> Needs {
        super::numbers()
    }

    fn method(&self, _: u64) -> Method {
        let mut method = self.bandwidth.into_iter().fold(Denclue::new(), Denclue::bandwidth);
        method = self.min_density.into_iter().fold(method, Denclue::min_density);
        method = self.max_iter.into_iter().fold(method, Denclue::max_iter);
        if let Form::Arbitrary = self.shape {
            method = method.shape(Shape::Arbitrary);
        }
        method.into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::Denclue(model) = model else { return };
        let peaks = model.attractors();
        let density = |peak: &Attractor| peak.log_density.exp();
        let [low, high] =
            [f64::min, f64::max].map(|end| peaks.iter().map(density).reduce(end).map(score_text));
        findings.table(format!(
            "bandwidth {}: {}, of density {} to {}\n",
            score_text(model.bandwidth()),
            count(peaks.len(), "attractor"),
            low.unwrap_or_default(),
            high.unwrap_or_default(),
        ));
        let described = |peak: &Attractor| json!({ "place": peak.place, "density": density(peak), "label": peak.label });
        findings.detail("bandwidth", model.bandwidth());
        findings.detail("attractors", peaks.iter().map(described).collect::<Vec<_>>());
        findings.whole_column("attractor", model.attractor_of_row().iter().copied());
        findings.column("density", model.log_densities().iter().map(|log| log.exp()).collect());
        findings.if_all_noise("lower --min-density to within the attractors' densities");
    }
}
