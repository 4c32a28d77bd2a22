//! The settings of a search for k, and the search.

use clust_core::sparse::SparseDistances;

use super::candidate::Candidate;
use super::gap::Gap;
use super::{Choice, Clusterer, Clustering, Criterion, Index, picks};
use crate::distance::{Dissimilarity, PointDistances, Source};
use crate::metrics::{Internal, Scorer};
use crate::{Control, Data, Error};

/// The largest k that is tried unless others are asked for.
const DEFAULT_MAX_K: usize = 10;

/// Limits far above real use, which stop a slip of the keyboard from running for days.
const MAX_CANDIDATES: usize = 1_000;
const MAX_REFERENCES: usize = 10_000;

/// The settings of [`choose_k`](super::choose_k()).
#[derive(Clone)]
pub struct ChooseK<'a> {
    ks: Option<Vec<usize>>,
    own_indices: Vec<&'a dyn Index>,
    n_references: usize,
    sample_size: usize,
    seed: u64,
    control: Control,
}

impl Default for ChooseK<'_> {
    fn default() -> Self {
        let (own_indices, control) = Default::default();
        Self { ks: None, own_indices, n_references: 100, sample_size: 10_000, seed: 0, control }
    }
}

impl<'a> ChooseK<'a> {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The values of k to try; by default 1 to 10, or to one less than the rows.
    #[must_use]
    pub fn ks(self, ks: impl IntoIterator<Item = usize>) -> Self {
        Self { ks: Some(ks.into_iter().take(MAX_CANDIDATES + 1).collect()), ..self }
    }

    /// Adds an index of your own. It gets a curve and a pick, but no say in the recommendation.
    #[must_use]
    pub fn index(mut self, index: &'a dyn Index) -> Self {
        self.own_indices.push(index);
        self
    }

    /// The gap statistic's reference sets; 100 by default. At 0 it is left out.
    #[must_use]
    pub fn references(self, n_references: usize) -> Self {
        Self { n_references, ..self }
    }

    /// The most rows on which pairwise indices are taken; 10,000 by default.
    #[must_use]
    pub fn sample_size(self, sample_size: usize) -> Self {
        Self { sample_size, ..self }
    }

    /// The seed of the samples and reference sets; 0 by default. The method has its own.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Reports progress to `control`, and lets it cancel.
    #[must_use]
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// Fits `method` to `data` at every k and compares the results.
    pub fn run<'d>(
        &self,
        method: &dyn Clusterer,
        data: impl Into<Data<'d>>,
    ) -> Result<Choice, Error> {
        self.compare(method, data.into())
    }

    fn compare(&self, method: &dyn Clusterer, data: Data<'_>) -> Result<Choice, Error> {
        let (ks, control) = (self.checked_ks(data.n_rows())?, &self.control);
        let source = match data {
            Data::Points(points) => Source::owning(PointDistances::new(points, method.metric())?),
            Data::Sparse(rows) => Source::owning(SparseDistances::new(rows, method.metric())?),
            _ => data.into(),
        };
        let source = &*source;
        let mut clusterings = method.cluster_each(data, &ks, control)?;
        Error::check_count("clusterings, one for each k", ks.len(), clusterings.len())?;
        let candidates = clusterings.iter().map(|found| Candidate::new(found, source, control));
        let candidates = candidates.collect::<Result<Vec<_>, _>>()?;

        let mut criteria = self.built_in(source, &candidates, &clusterings)?;
        let own = own_criteria(&clusterings);
        let own_names: Vec<String> = own.iter().map(|criterion| criterion.name.clone()).collect();
        criteria.retain(|criterion| !own_names.contains(&criterion.name));
        // The BIC judges k = 1 too, which spares the gap's many fits.
        let needs_gap = self.n_references > 0 && !own_names.iter().any(|name| name == picks::BIC);
        if needs_gap && Scorer::new(source).supports(Internal::Sse) {
            let points = data.points()?;
            let Self { n_references, seed, .. } = *self;
            criteria
                .insert(1, Gap { method, ks: &ks, n_references, seed, control }.measure(points)?);
        }
        criteria.splice(..0, own);
        let n_built_in = criteria.len();
        for &index in &self.own_indices {
            let score =
                |candidate: &Candidate<'_>| match index.score(source, &candidate.labels, control) {
                    Err(Error::Undefined { .. }) => Ok(None),
                    score => Ok(candidate.charge(score?, index.direction())),
                };
            let values = candidates.iter().map(score).collect::<Result<_, Error>>()?;
            criteria.push(Criterion::new(index.name(), index.direction(), values));
        }

        // With too few distinct rows, asking for more clusters only repeats a clustering.
        let is_new = |at: &usize| *at == 0 || !is_same(&candidates[at - 1], &candidates[*at]);
        let distinct: Vec<usize> = (0..ks.len()).filter(is_new).collect();
        for criterion in &mut criteria {
            criterion.pick = picks::pick(criterion, &ks, &distinct);
        }
        let best = picks::recommend(&criteria[..n_built_in], own_names.len(), &ks, &distinct)?;
        criteria.retain(|criterion| criterion.values.iter().any(Option::is_some));
        let noise_shares = candidates.iter().map(|candidate| candidate.noise_share).collect();
        Ok(Choice {
            k: ks[best],
            labels: clusterings.swap_remove(best).labels,
            ks,
            noise_shares,
            criteria,
        })
    }

    fn checked_ks(&self, n_rows: usize) -> Result<Vec<usize>, Error> {
        if self.n_references == 1 || self.n_references > MAX_REFERENCES {
            let expected = format!("0, or from 2 to {MAX_REFERENCES}");
            return Err(Error::parameter(
                "the number of reference sets",
                self.n_references,
                expected,
            ));
        }
        let default = || (1..=(n_rows - 1).clamp(1, DEFAULT_MAX_K)).collect();
        let mut ks = self.ks.clone().unwrap_or_else(default);
        if ks.is_empty() || ks.len() > MAX_CANDIDATES {
            let found = if ks.is_empty() { "empty" } else { "too long" };
            return Err(Error::parameter(
                "the range of k",
                found,
                format!("1 to {MAX_CANDIDATES} values"),
            ));
        }
        ks.sort_unstable();
        ks.dedup();
        match (ks[0], ks[ks.len() - 1]) {
            (0, _) => Err(Error::parameter("k", 0, "at least 1")),
            (_, k) if k > n_rows => Err(Error::TooFewRows { k, n_rows }),
            _ => Ok(ks),
        }
    }

    /// The elbow, then the internal indices, from one pass over the distances.
    fn built_in(
        &self,
        source: &dyn Dissimilarity,
        candidates: &[Candidate<'_>],
        clusterings: &[Clustering],
    ) -> Result<Vec<Criterion>, Error> {
        use Internal::*;
        let indices =
            [Sse, Silhouette, CalinskiHarabasz, DaviesBouldin, Dunn, XieBeni, Igp, Bwp, Stdi];
        let scorer = Scorer::new(source).sample(self.sample_size, self.seed).control(&self.control);
        let labels: Vec<&[i32]> = candidates.iter().map(|candidate| &*candidate.labels).collect();
        let mut table = scorer.scores(&indices, &labels)?;
        for (scores, clustering) in table.iter_mut().zip(clusterings) {
            if let [Some(0.0), _, Some(calinski_harabasz), ..] = &mut scores[..] {
                // Its conventional value of 1 would rank a perfect fit last.
                *calinski_harabasz = f64::INFINITY;
            }
            scores[0] = scores[0].or(clustering.cost);
        }
        let is_sampled = source.n_rows() > self.sample_size;
        let criterion = |(at, index): (usize, Internal)| {
            let direction = index.direction();
            let scores = table.iter().zip(candidates);
            let values = scores.map(|(scores, candidate)| candidate.charge(scores[at]?, direction));
            let name = if index == Sse { "elbow" } else { index.name() };
            let sample_size = (is_sampled && index.is_pairwise()).then_some(self.sample_size);
            Criterion { sample_size, ..Criterion::new(name, direction, values.collect()) }
        };
        Ok(indices.into_iter().enumerate().map(criterion).collect())
    }
}

/// The curves of the scores that the method gave itself.
fn own_criteria(clusterings: &[Clustering]) -> Vec<Criterion> {
    let mut criteria: Vec<Criterion> = Vec::new();
    for &(name, direction, _) in clusterings.iter().flat_map(|found| &found.scores) {
        if criteria.iter().all(|criterion| criterion.name != name) {
            let value = |found: &Clustering| Some(found.scores.iter().find(|own| own.0 == name)?.2);
            criteria.push(Criterion::new(name, direction, clusterings.iter().map(value).collect()));
        }
    }
    criteria
}

fn is_same(a: &Candidate<'_>, b: &Candidate<'_>) -> bool {
    a.noise_share == b.noise_share && crate::metrics::ari(&a.labels, &b.labels) == Ok(1.0)
}
