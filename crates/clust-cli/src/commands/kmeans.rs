//! `clust kmeans`.

use clap::{Args, ValueEnum};
use clust::distance::Metric;
use clust::{Init, KMeans, KMeansMetric, Method, Model};

use crate::data::{Measure, Needs};
use crate::fit::MethodOptions;
use crate::summary::Findings;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Number of clusters [default: 8]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// Run this many plain starts and keep the best [default: one start, refined]
    #[arg(long, value_name = "N")]
    n_init: Option<usize>,

    /// How the first centres are chosen
    #[arg(long, default_value = "k-means++")]
    init: Start,

    /// Most iterations in a run [default: 300]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,

    /// Stop when the centres' squared shift is this share of the mean column variance [default: 0.0001]
    #[arg(long, value_name = "X")]
    tol: Option<f64>,

    /// How rows are compared; cosine looks at direction only
    #[arg(long, default_value = "euclidean")]
    metric: Geometry,
}

#[derive(Clone, Copy, ValueEnum)]
enum Start {
    #[value(name = "k-means++", alias = "kmeans++")]
    PlusPlus,
    Random,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Geometry {
    Euclidean,
    Cosine,
}

impl Geometry {
    pub fn needs(self) -> Needs {
        Needs::measure(Some(Measure::Metric(match self {
            Self::Euclidean => Metric::Euclidean,
            Self::Cosine => Metric::Cosine,
        })))
    }
}

impl From<Geometry> for KMeansMetric {
    fn from(geometry: Geometry) -> Self {
        match geometry {
            Geometry::Euclidean => Self::Euclidean,
            Geometry::Cosine => Self::Cosine,
        }
    }
}

impl MethodOptions for Options {
    const NAME: &str = "k-means";

    fn needs(&self) -> Needs {
        self.metric.needs()
    }

    fn method(&self, seed: u64) -> Method {
        let mut method = self.k.map_or_else(KMeans::default, KMeans::new).seed(seed);
        method = self.n_init.into_iter().fold(method, KMeans::n_init);
        method = self.max_iter.into_iter().fold(method, KMeans::max_iter);
        method = self.tol.into_iter().fold(method, KMeans::tol);
        if let Start::Random = self.init {
            method = method.init(Init::Random);
        }
        method.metric(self.metric.into()).into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        describe_centres(model, findings);
    }
}

pub fn describe_centres(model: &Model, findings: &mut Findings) {
    if let Some(model) = model.as_kmeans() {
        findings.score("sse", "SSE", model.sse());
        findings.detail("centres", model.centres().chunks(model.n_columns()).collect::<Vec<_>>());
        findings.detail("iterations", model.n_iter());
    }
}
