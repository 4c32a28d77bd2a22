//! Indices from entropy and mutual information.
//!
//! # Reference
//! Vinh, Epps and Bailey (2010), "Information Theoretic Measures for Clusterings
//! Comparison", JMLR 11, 2837-2854.

use std::f64::consts::LN_2;
use std::str::FromStr;

use clust_core::{Error, parallel};
use libm::log;

use super::{Contingency, share};

/// The mean of the two entropies by which mutual information is divided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Average {
    /// Half their sum.
    #[default]
    Arithmetic,
    /// The root of their product.
    Geometric,
    /// The smaller.
    Min,
    /// The larger.
    Max,
}

impl FromStr for Average {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "arithmetic" => Ok(Self::Arithmetic),
            "geometric" => Ok(Self::Geometric),
            "min" => Ok(Self::Min),
            "max" => Ok(Self::Max),
            _ => {
                let expected = "arithmetic, geometric, min or max";
                Err(Error::parameter("the average", format!("{text:?}"), expected))
            }
        }
    }
}

impl Contingency {
    /// The mutual information of classes and clusters, in nats.
    pub fn mutual_information(&self) -> f64 {
        let n = self.n_rows as f64;
        self.mean(|[count, class, cluster]| count * log(n * count / (class * cluster))).max(0.0)
    }

    /// Normalised mutual information.
    pub fn nmi(&self, average: Average) -> f64 {
        match self.mutual_information() {
            _ if self.is_identical() => 1.0,
            0.0 => 0.0,
            information => (information / self.mean_entropy(average)).min(1.0),
        }
    }

    /// Adjusted mutual information. Only cancellation makes it fail.
    pub fn ami(&self, average: Average) -> Result<f64, Error> {
        if self.is_identical() {
            return Ok(1.0);
        }
        // With one group or only singletons, every shuffle has the same information.
        if [self.n_classes(), self.n_clusters()].iter().any(|&k| k == 1 || k == self.n_rows) {
            return Ok(0.0);
        }
        let expected = self.expected_information()?;
        Ok((self.mutual_information() - expected) / (self.mean_entropy(average) - expected))
    }

    /// The weighted harmonic mean of homogeneity and completeness; `beta` above 1 favours the latter.
    pub fn v_measure(&self, beta: f64) -> f64 {
        let (homogeneity, completeness) = (self.homogeneity(), self.completeness());
        let whole = beta * homogeneity + completeness;
        if whole == 0.0 { 0.0 } else { (1.0 + beta) * homogeneity * completeness / whole }
    }

    pub(super) fn entropy(&self) -> f64 {
        self.mean(|[count, _, cluster]| count * log(cluster / count)) / LN_2
    }

    pub(super) fn homogeneity(&self) -> f64 {
        self.explained(&self.class_sizes, self.n_clusters())
    }

    pub(super) fn completeness(&self) -> f64 {
        self.explained(&self.cluster_sizes, self.n_classes())
    }

    /// The share of one side's entropy that the `n_others` groups of the other side explain.
    fn explained(&self, sizes: &[usize], n_others: usize) -> f64 {
        if self.cells.len() == n_others {
            return 1.0;
        }
        share(self.mutual_information(), self.entropy_of(sizes)).min(1.0)
    }

    fn is_identical(&self) -> bool {
        self.cells.len() == self.n_classes() && self.cells.len() == self.n_clusters()
    }

    fn entropy_of(&self, sizes: &[usize]) -> f64 {
        let n = self.n_rows as f64;
        sizes.iter().map(|&size| size as f64 * log(n / size as f64)).sum::<f64>() / n
    }

    fn mean_entropy(&self, average: Average) -> f64 {
        let (a, b) = (self.entropy_of(&self.class_sizes), self.entropy_of(&self.cluster_sizes));
        match average {
            Average::Arithmetic => (a + b) / 2.0,
            Average::Geometric => (a * b).sqrt(),
            Average::Min => a.min(b),
            Average::Max => a.max(b),
        }
    }

    /// Groups of equal size are taken once, which leaves at most 2n pairs of sizes.
    fn expected_information(&self) -> Result<f64, Error> {
        let (classes, clusters) = (tally(&self.class_sizes), tally(&self.cluster_sizes));
        let n = self.n_rows as f64;
        let sums = parallel::enter(500 * classes.len() * clusters.len(), || {
            parallel::map(&classes, |&(class, n_classes)| {
                self.control.check()?;
                let term =
                    |&(cluster, times): &(f64, f64)| times * expected_cell(n, class, cluster);
                Ok(n_classes * clusters.iter().map(term).sum::<f64>())
            })
        });
        Ok(sums.into_iter().sum::<Result<f64, Error>>()? / n)
    }
}

/// Each distinct size, and how many groups have it.
fn tally(sizes: &[usize]) -> Vec<(f64, f64)> {
    let mut sizes = sizes.to_vec();
    sizes.sort_unstable();
    sizes.chunk_by(|a, b| a == b).map(|run| (run[0] as f64, run.len() as f64)).collect()
}

/// The mean of x ln(n x / (a b)), where x is the overlap of random sets of `a` and `b` out of `n`.
///
/// The hypergeometric terms are taken relative to the mode and divided by their sum, so no
/// factorial is needed. Past either end of the range the recurrence itself gives 0.
fn expected_cell(n: f64, a: f64, b: f64) -> f64 {
    const NEGLIGIBLE: f64 = 1e-22;
    let (rest, scale) = (n - a - b, n / (a * b));
    let mode = ((a + 1.0) * (b + 1.0) / (n + 2.0)).floor().clamp((-rest).max(0.0), a.min(b));
    let (mut total, mut sum) = (0.0, 0.0);
    let mut add = |x: f64, chance: f64| {
        total += chance;
        sum += chance * x * log(scale * x.max(1.0));
    };
    let (mut x, mut chance) = (mode, 1.0);
    while chance > NEGLIGIBLE {
        add(x, chance);
        chance *= (a - x) * (b - x) / ((x + 1.0) * (rest + x + 1.0));
        x += 1.0;
    }
    (x, chance) = (mode, 1.0);
    loop {
        chance *= x * (rest + x) / ((a - x + 1.0) * (b - x + 1.0));
        x -= 1.0;
        if chance <= NEGLIGIBLE {
            break;
        }
        add(x, chance);
    }
    sum / total
}
