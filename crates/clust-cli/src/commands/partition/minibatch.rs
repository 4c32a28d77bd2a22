//! `clust minibatch`.

use clap::{Args, value_parser};
use clust::{Method, MiniBatch, Model};

use crate::commands::kmeans::{Geometry, describe_centres};
use crate::data::Needs;
use crate::fit::MethodOptions;
use crate::summary::Findings;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Number of clusters [default: 8]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// Rows in a batch [default: 1024]
    #[arg(long, value_name = "N")]
    batch_size: Option<usize>,

    /// Fit on a random sample of this many rows, then label all [default: 200000; fewer if wide]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    sample: Option<u32>,

    /// Most rows drawn, in multiples of the sample [default: 100]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,

    /// How rows are compared; cosine looks at direction only
    #[arg(long, default_value = "euclidean")]
    metric: Geometry,
}

impl MethodOptions for Options {
    const NAME: &str = "mini-batch k-means";

    fn needs(&self) -> Needs {
        self.metric.needs().sample(self.sample.map(|rows| rows as usize))
    }

    fn method(&self, seed: u64) -> Method {
        let mut method = self.k.map_or_else(MiniBatch::default, MiniBatch::new).seed(seed);
        method = self.batch_size.into_iter().fold(method, MiniBatch::batch_size);
        method = self.max_iter.into_iter().fold(method, MiniBatch::max_iter);
        method.metric(self.metric.into()).into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        describe_centres(model, findings);
        if let Model::MiniBatch(model) = model {
            findings.detail("batches", model.n_steps());
        }
    }
}
