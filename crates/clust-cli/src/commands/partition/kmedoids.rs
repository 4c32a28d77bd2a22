//! `clust kmedoids`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use clust::{KMedoids, MedoidAlgorithm, MedoidInit, Method, Model};

use crate::console::{Console, list, printable};
use crate::data::{Dataset, MeasureArgs, Needs};
use crate::fit::MethodOptions;
use crate::summary::Findings;

/// Beyond this many rows, a fit without a sample takes minutes.
const MANY_ROWS: usize = 200_000;

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Number of clusters [default: 8]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// How the medoids are improved
    #[arg(long, default_value = "fasterpam")]
    method: Algorithm,

    /// How the first medoids are chosen [default: as the method has it]
    #[arg(long)]
    init: Option<Start>,

    /// Most passes over the rows [default: 100; for PAM, 100 for each cluster]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,

    /// Fit on five samples of this many rows and keep the best (CLARA), for very many rows
    #[arg(long, value_name = "N")]
    sample: Option<usize>,

    #[command(flatten)]
    measure: MeasureArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    Fasterpam,
    Pam,
    ParkJun,
    Sd,
}

#[derive(Clone, Copy, ValueEnum)]
enum Start {
    Build,
    Random,
}

impl MethodOptions for Options {
    const NAME: &str = "k-medoids";

    fn needs(&self) -> Needs {
        self.measure.needs()
    }

    fn method(&self, seed: u64) -> Method {
        let mut method = self.k.map_or_else(KMedoids::default, KMedoids::new).seed(seed);
        method = self.max_iter.into_iter().fold(method, KMedoids::max_iter);
        method = self.sample.into_iter().fold(method, KMedoids::sample);
        let algorithm = match self.method {
            Algorithm::Fasterpam => MedoidAlgorithm::FasterPam,
            Algorithm::Pam => MedoidAlgorithm::Pam,
            Algorithm::ParkJun => MedoidAlgorithm::ParkJun,
            Algorithm::Sd => MedoidAlgorithm::Sd,
        };
        let init = match self.init {
            None => MedoidInit::Auto,
            Some(Start::Build) => MedoidInit::Build,
            Some(Start::Random) => MedoidInit::Random,
        };
        method.algorithm(algorithm).init(init).into()
    }

    fn adapt(
        &self,
        method: Method,
        data: &Dataset,
        _: &mut Findings,
        console: &Console,
    ) -> Result<Method> {
        if self.sample.is_none() && data.n_rows() > MANY_ROWS {
            console.note(
                "every pair of rows is compared, which takes long; --sample 10000 is far quicker",
            );
        }
        Ok(method)
    }

    fn describe(model: &Model, findings: &mut Findings) {
        if let Model::KMedoids(model) = model {
            findings.score("cost", "cost", model.cost());
            findings.detail("iterations", model.n_iter());
        }
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        _: &Console,
    ) -> Result<Option<String>> {
        if let Model::KMedoids(model) = model {
            let rows = || model.medoids().iter().copied();
            findings.detail("medoids", rows().map(|row| data.file_row(row)).collect::<Vec<_>>());
            findings.detail("metric", data.measure().to_string());
            let names = printable(&list(rows().map(|row| data.row_name(row))));
            findings.table(format!("medoids by {} dissimilarity: rows {names}\n", data.measure()));
        }
        Ok(None)
    }
}
