//! The one way in to the internal indices.

use clust_core::distance::{Metric, Source};
use clust_core::{AnyPoints, Control, Error};

use super::centroids::Centroids;
use super::pairwise::{Pairwise, row_silhouettes};
use super::{Internal, dbcv, sample};
use crate::Noise;
use crate::labels::{Groups, all_noise};

/// Scores clusterings of one set of data.
///
/// ```
/// use clust_core::Points;
/// use clust_metrics::{Internal, Noise, Scorer};
///
/// let points = Points::new(&[0.0, 1.0, 10.0, 11.0, 50.0], 1)?;
/// let scorer = Scorer::new(points).noise(Noise::Singletons);
/// assert_eq!(scorer.score(Internal::Dunn, &[0, 0, 1, 1, -1])?, 9.0);
/// # Ok::<(), clust_core::Error>(())
/// ```
pub struct Scorer<'a> {
    source: Source<'a>,
    noise: Noise,
    sample_size: usize,
    seed: u64,
    dimension: Option<usize>,
    control: Control,
}

impl<'a> Scorer<'a> {
    /// Scores on all rows but noise.
    pub fn new(source: impl Into<Source<'a>>) -> Self {
        let (source, control) = (source.into(), Control::new());
        let dimension = source.as_points().map(|source| source.points().n_columns());
        Self { source, noise: Noise::Omit, sample_size: usize::MAX, seed: 0, dimension, control }
    }

    /// Sets what is done with rows labelled -1.
    #[must_use]
    pub fn noise(self, noise: Noise) -> Self {
        Self { noise, ..self }
    }

    /// Takes the [pairwise](Internal::is_pairwise) indices on `size` random rows, if there are more.
    ///
    /// Up to as many again are added so that small clusters have two rows, and each
    /// cluster counts by its full size.
    #[must_use]
    pub fn sample(self, size: usize, seed: u64) -> Self {
        Self { sample_size: size, seed, ..self }
    }

    /// The dimension of the rows' space, which DBCV needs. For points, it is their columns.
    #[must_use]
    pub fn dimension(self, dimension: usize) -> Self {
        Self { dimension: Some(dimension).filter(|&dimension| dimension > 0), ..self }
    }

    /// Reports progress to `control`, and lets it cancel.
    #[must_use]
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Whether the source is of a kind that `index` can be taken on.
    pub fn supports(&self, index: Internal) -> bool {
        match index {
            Internal::Dbcv => self.dimension.is_some(),
            _ => index.is_pairwise() || self.euclidean_points().is_some(),
        }
    }

    /// One index of one clustering. Where it has no value, [`Error::Undefined`] says why.
    pub fn score(&self, index: Internal, labels: &[i32]) -> Result<f64, Error> {
        let groups = [self.groups(labels)?];
        self.check_defined(index, &groups[0])?;
        Ok(self.table(&[index], &groups)?[0][0].expect("the index is defined"))
    }

    /// For each clustering, each of `indices`, or `None` where it has no value.
    ///
    /// The distances are computed once for all indices, and once for all clusterings
    /// that leave no row out.
    pub fn scores(
        &self,
        indices: &[Internal],
        clusterings: &[&[i32]],
    ) -> Result<Vec<Vec<Option<f64>>>, Error> {
        let groups = clusterings.iter().map(|labels| self.groups(labels));
        self.table(indices, &groups.collect::<Result<Vec<_>, _>>()?)
    }

    /// The silhouette of every row, or `None` for one that is left out. It is never sampled.
    pub fn silhouettes(&self, labels: &[i32]) -> Result<Vec<Option<f64>>, Error> {
        let groups = self.groups(labels)?;
        self.check_defined(Internal::Silhouette, &groups)?;
        row_silhouettes(&*self.source, &groups, &self.control)
    }

    fn groups(&self, labels: &[i32]) -> Result<Groups, Error> {
        self.source.check_square()?;
        Error::check_count("labels, one for each row", self.source.n_rows(), labels.len())?;
        Groups::new(labels, self.noise)
    }

    fn euclidean_points(&self) -> Option<AnyPoints<'_>> {
        let source = self.source.as_points()?;
        let is_euclidean = matches!(source.metric(), Metric::Euclidean | Metric::Minkowski(2.0));
        is_euclidean.then(|| source.points())
    }

    fn check_defined(&self, index: Internal, groups: &Groups) -> Result<(), Error> {
        let reason = match groups.sizes.len() {
            _ if index == Internal::Dbcv && !self.supports(index) => {
                "it needs the dimension of the rows' space, which only points have by themselves"
            }
            _ if !self.supports(index) => {
                "it needs means, which only Euclidean points have; use the silhouette"
            }
            0 => return Err(all_noise(index.name())),
            _ if index == Internal::Sse => return Ok(()),
            1 => "there is one cluster, and it needs at least two",
            k if k == groups.n_members() => "every cluster has one row",
            _ if index == Internal::Dbcv
                && groups.sizes.iter().filter(|&&size| size > 1).count() < 2 =>
            {
                "it needs two clusters of at least two rows"
            }
            _ => return Ok(()),
        };
        Err(Error::Undefined { what: index.name(), reason: reason.into() })
    }

    fn table(&self, indices: &[Internal], all: &[Groups]) -> Result<Vec<Vec<Option<f64>>>, Error> {
        let pairwise = self.pairwise(indices, all)?;
        let line = |(groups, pairwise): (&Groups, Pairwise)| {
            let mut centroids =
                self.euclidean_points().map(|points| Centroids::new(points, groups, &self.control));
            let score = |&index: &Internal| match &mut centroids {
                _ if self.check_defined(index, groups).is_err() => Ok(None),
                Some(centroids) if !index.is_pairwise() => centroids.score(index).map(Some),
                _ => Ok(Some(pairwise.score(index))),
            };
            indices.iter().map(score).collect()
        };
        all.iter().zip(pairwise).map(line).collect()
    }

    fn pairwise(&self, indices: &[Internal], all: &[Groups]) -> Result<Vec<Pairwise>, Error> {
        let mut results = vec![Pairwise::default(); all.len()];
        if !indices.iter().any(|index| index.is_pairwise()) {
            return Ok(results);
        }
        if self.sample_size < 3 {
            return Err(Error::parameter("the sample size", self.sample_size, "at least 3"));
        }
        let (whole, partial): (Vec<usize>, Vec<usize>) = (0..all.len())
            .filter(|&at| self.check_defined(Internal::Silhouette, &all[at]).is_ok())
            .partition(|&at| all[at].n_members() == self.source.n_rows());
        for batch in partial.chunks(1).chain([&whole[..]]).filter(|batch| !batch.is_empty()) {
            let groups: Vec<&Groups> = batch.iter().map(|&at| &all[at]).collect();
            let rows = sample::rows(&groups, self.sample_size, self.seed);
            let scores = Pairwise::measure(&*self.source, &rows, &groups, indices, &self.control)?;
            for (&at, score) in batch.iter().zip(scores) {
                results[at] = score;
                if let Some(dimension) = self.dimension
                    && indices.contains(&Internal::Dbcv)
                    && self.check_defined(Internal::Dbcv, &all[at]).is_ok()
                {
                    results[at].dbcv =
                        dbcv::score(&*self.source, &rows, &all[at], dimension, &self.control)?;
                }
            }
        }
        Ok(results)
    }
}
