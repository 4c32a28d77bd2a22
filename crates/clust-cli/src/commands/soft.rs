//! `clust fcm` and `clust gmm`.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use clust::distance::Metric;
use clust::metrics::fuzzy_xie_beni;
use clust::{
    Covariance, FuzzyCMeans, FuzzyInit, GaussianMixture, Method, MixtureInit, Model, Points,
};

use crate::console::Console;
use crate::data::{Dataset, Measure, Needs};
use crate::fit::MethodOptions;
use crate::summary::Findings;

#[derive(Args)]
#[group(skip)]
pub struct Memberships {
    /// Add each row's share of each cluster to -o and --json, as membership_0 and so on
    #[arg(long, help_heading = "Output")]
    memberships: bool,
}

impl Memberships {
    pub fn add(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<()> {
        if !self.memberships {
            return Ok(());
        }
        let shares = match model {
            Model::FuzzyCMeans(model) => model.memberships(data.points()?, console.control())?,
            Model::GaussianMixture(model) => {
                model.probabilities(data.points()?, console.control())?
            }
            _ => bail!("--memberships needs a model of fcm or gmm"),
        };
        for cluster in 0..model.n_clusters() {
            let own = shares[cluster..].iter().step_by(model.n_clusters()).copied();
            findings.column(&format!("membership_{cluster}"), own.collect());
        }
        findings.write_columns();
        Ok(())
    }
}

#[derive(Args)]
#[group(skip)]
pub struct Fuzzy {
    /// Number of clusters [default: 8]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// Fuzziness, above 1; in many columns, choose well below 2 [default: 2]
    #[arg(short, long, visible_alias = "fuzziness", value_name = "X")]
    m: Option<f64>,

    /// The first memberships: those of spread-out rows, or random ones
    #[arg(long, default_value = "k-means++")]
    init: FuzzyStart,

    /// Most iterations [default: 1000]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,

    /// Stop when the norm of the memberships' change is below this [default: 0.00001]
    #[arg(long, value_name = "X")]
    tol: Option<f64>,

    #[command(flatten)]
    memberships: Memberships,
}

#[derive(Clone, Copy, ValueEnum)]
enum FuzzyStart {
    #[value(name = "k-means++", alias = "kmeans++")]
    PlusPlus,
    Random,
}

impl MethodOptions for Fuzzy {
    const NAME: &str = "fuzzy c-means";

    fn needs(&self) -> Needs {
        Needs::measure(Some(Measure::Metric(Metric::Euclidean)))
    }

    fn method(&self, seed: u64) -> Method {
        let mut method = self.k.map_or_else(FuzzyCMeans::default, FuzzyCMeans::new).seed(seed);
        method = self.m.into_iter().fold(method, FuzzyCMeans::m);
        method = self.max_iter.into_iter().fold(method, FuzzyCMeans::max_iter);
        method = self.tol.into_iter().fold(method, FuzzyCMeans::tol);
        if let FuzzyStart::Random = self.init {
            method = method.init(FuzzyInit::Random);
        }
        method.into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::FuzzyCMeans(model) = model else { return };
        findings.score("objective", "objective", model.objective());
        findings.score(
            "partition_coefficient",
            "partition coefficient",
            model.partition_coefficient(),
        );
        findings.detail("centres", model.centres().chunks(model.n_columns()).collect::<Vec<_>>());
        findings.detail("objectives", model.objectives());
        findings.detail("iterations", model.n_iter());
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<Option<String>> {
        if let Model::FuzzyCMeans(model) = model
            && model.n_clusters() > 1
        {
            let (points, centres) =
                (data.points()?, Points::new(model.centres(), model.n_columns())?);
            let xie_beni =
                fuzzy_xie_beni(points, centres, &model.memberships(points, console.control())?)?;
            findings.score("xie_beni", "Xie-Beni", xie_beni);
        }
        self.memberships.add(model, data, findings, console).map(|()| None)
    }
}

#[derive(Args)]
#[group(skip)]
pub struct Mixture {
    /// Number of components; `clust choose-k --method gmm` finds it [default: 1]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// The components' shapes
    #[arg(long, default_value = "full")]
    covariance: Shape,

    /// Add this to every variance [default: a millionth of the column's variance within clusters]
    #[arg(long, value_name = "X")]
    reg_covar: Option<f64>,

    /// Run this many starts and keep the likeliest [default: 1]
    #[arg(long, value_name = "N")]
    n_init: Option<usize>,

    /// How the rows are first shared
    #[arg(long, default_value = "kmeans")]
    init: MixtureStart,

    /// Most iterations in a run [default: 100]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,

    /// Stop when the mean log-likelihood changes by less than this [default: 0.001]
    #[arg(long, value_name = "X")]
    tol: Option<f64>,

    #[command(flatten)]
    memberships: Memberships,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shape {
    /// Any ellipsoid each
    Full,
    /// One ellipsoid for all
    Tied,
    /// Ellipsoids along the columns
    #[value(alias = "diagonal")]
    Diag,
    /// Balls
    Spherical,
}

#[derive(Clone, Copy, ValueEnum)]
enum MixtureStart {
    #[value(alias = "k-means")]
    Kmeans,
    #[value(name = "k-means++", alias = "kmeans++")]
    PlusPlus,
    RandomFromData,
    Random,
}

impl MethodOptions for Mixture {
    const NAME: &str = "Gaussian mixture";

    fn needs(&self) -> Needs {
        Needs::measure(Some(Measure::Metric(Metric::Euclidean)))
    }

    fn method(&self, seed: u64) -> Method {
        let mut method = self.k.map_or_else(GaussianMixture::default, GaussianMixture::new);
        method = self.reg_covar.into_iter().fold(method, GaussianMixture::reg_covar);
        method = self.n_init.into_iter().fold(method, GaussianMixture::n_init);
        method = self.max_iter.into_iter().fold(method, GaussianMixture::max_iter);
        method = self.tol.into_iter().fold(method, GaussianMixture::tol);
        let covariance = match self.covariance {
            Shape::Full => Covariance::Full,
            Shape::Tied => Covariance::Tied,
            Shape::Diag => Covariance::Diagonal,
            Shape::Spherical => Covariance::Spherical,
        };
        let init = match self.init {
            MixtureStart::Kmeans => MixtureInit::KMeans,
            MixtureStart::PlusPlus => MixtureInit::PlusPlus,
            MixtureStart::RandomFromData => MixtureInit::RandomFromData,
            MixtureStart::Random => MixtureInit::Random,
        };
        method.covariance(covariance).init(init).seed(seed).into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::GaussianMixture(model) = model else { return };
        let (covariances, d) = (model.covariances(), model.n_columns());
        findings.detail("weights", model.weights());
        findings.detail("means", model.means().chunks(d).collect::<Vec<_>>());
        let rows: Vec<&[f64]> = covariances.chunks(d).collect();
        match model.covariance() {
            Covariance::Full => findings.detail("covariances", rows.chunks(d).collect::<Vec<_>>()),
            Covariance::Spherical => findings.detail("covariances", covariances),
            _ => findings.detail("covariances", rows),
        }
        findings.detail("iterations", model.n_iter());
        findings.detail("converged", model.converged());
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<Option<String>> {
        if let Model::GaussianMixture(model) = model {
            let likelihood = model.likelihood(data.points()?, console.control())?;
            findings.score("log_likelihood", "log-likelihood", likelihood.total);
            findings.score("bic", "BIC", likelihood.bic);
            findings.score("aic", "AIC", likelihood.aic);
        }
        if self.k.is_none() {
            console.note("fitted one component; give -k, or try clust choose-k --method gmm");
        }
        self.memberships.add(model, data, findings, console).map(|()| None)
    }
}
