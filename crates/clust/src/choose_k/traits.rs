//! What a method or an index must do to take part.

use crate::distance::{Dissimilarity, Metric};
use crate::metrics::{Direction, Internal, Scorer};
use crate::{Control, Data, Error, Method};

/// A method that can be asked for a number of clusters.
pub trait Clusterer: Sync {
    /// Clusters `data` into `k` clusters.
    fn cluster(&self, data: Data<'_>, k: usize, control: &Control) -> Result<Clustering, Error>;

    /// One clustering for each of `ks`, which ascend. A hierarchy can build its tree once here.
    fn cluster_each(
        &self,
        data: Data<'_>,
        ks: &[usize],
        control: &Control,
    ) -> Result<Vec<Clustering>, Error> {
        one_by_one(self, data, ks, control)
    }

    /// The metric under which its clusterings of points are judged.
    fn metric(&self) -> Metric {
        Metric::Euclidean
    }
}

fn one_by_one(
    method: &(impl Clusterer + ?Sized),
    data: Data<'_>,
    ks: &[usize],
    control: &Control,
) -> Result<Vec<Clustering>, Error> {
    let fit = |(done, &k): (usize, &usize)| {
        control.report("fitting", done, ks.len())?;
        method.cluster(data, k, &control.silent())
    };
    ks.iter().enumerate().map(fit).collect()
}

/// What a [`Clusterer`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clustering {
    /// Each row's cluster, or -1 for noise.
    pub labels: Vec<i32>,
    /// What the method minimised. It stands in for the SSE where the metric is not Euclidean.
    pub cost: Option<f64>,
    /// The method's own criteria, each with its name and direction. They lead the recommendation.
    pub scores: Vec<(&'static str, Direction, f64)>,
}

impl Clustering {
    /// Labels without a cost.
    pub fn new(labels: Vec<i32>) -> Self {
        Self { labels, cost: None, scores: Vec::new() }
    }

    /// Sets the cost.
    #[must_use]
    pub fn cost(self, cost: f64) -> Self {
        Self { cost: Some(cost), ..self }
    }
}

/// A score of a clustering that needs no true classes.
pub trait Index: Sync {
    /// What to call it.
    fn name(&self) -> &str;

    /// Which values are better.
    fn direction(&self) -> Direction;

    /// The score of `labels`, or [`Error::Undefined`] where there is none.
    fn score(
        &self,
        source: &dyn Dissimilarity,
        labels: &[i32],
        control: &Control,
    ) -> Result<f64, Error>;
}

impl Index for Internal {
    fn name(&self) -> &str {
        Internal::name(*self)
    }

    fn direction(&self) -> Direction {
        Internal::direction(*self)
    }

    fn score(
        &self,
        source: &dyn Dissimilarity,
        labels: &[i32],
        control: &Control,
    ) -> Result<f64, Error> {
        Scorer::new(source).control(control).score(*self, labels)
    }
}

impl Clusterer for Method {
    fn cluster(&self, data: Data<'_>, k: usize, control: &Control) -> Result<Clustering, Error> {
        let expected = "one that is told its number of clusters";
        let method = self.with_k(k).ok_or(Error::parameter("the method", "free of k", expected))?;
        let model = method.fit_with(data, control)?;
        #[cfg(feature = "prob")]
        let scores = super::soft::scores(&model, data, control)?;
        #[cfg(not(feature = "prob"))]
        let scores = Vec::new();
        Ok(Clustering { labels: model.labels().to_vec(), cost: model.cost(), scores })
    }

    #[cfg(feature = "hier")]
    fn cluster_each(
        &self,
        data: Data<'_>,
        ks: &[usize],
        control: &Control,
    ) -> Result<Vec<Clustering>, Error> {
        let tree = match self {
            Self::Agnes(method) => method.tree(data, control)?,
            Self::Diana(method) => method.tree(data, control)?,
            Self::Genie(method) => method.tree(data, control)?,
            #[allow(unreachable_patterns, reason = "other features add the other methods")]
            _ => return one_by_one(self, data, ks, control),
        };
        ks.iter().map(|&k| tree.cut(k).map(Clustering::new)).collect()
    }

    fn metric(&self) -> Metric {
        #[cfg(feature = "partition")]
        let cosine = crate::KMeansMetric::Cosine;
        match self {
            #[cfg(feature = "partition")]
            Self::KMeans(own) if *own == own.clone().metric(cosine) => Metric::Cosine,
            #[cfg(feature = "partition")]
            Self::MiniBatch(own) if *own == own.clone().metric(cosine) => Metric::Cosine,
            _ => Metric::Euclidean,
        }
    }
}
