//! The clusterings that compete.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::landscape::{Landscape, Split, Terrain};
use super::model::Labeller;
use crate::{Control, Error, GaussianMixture, KMeans, MixtureInit, Points};

/// Centres and mixtures are fitted on at most this many rows, or so many for each cluster.
const FITTED_ROWS: usize = 2500;
const FITTED_ROWS_PER_CLUSTER: usize = 50;
/// Overlapping components part slowly, so the usual tolerance stops too soon.
const MIXTURE_TOLERANCE: f64 = 3e-4;
/// Clusters that cross are not found from k-means. With few, chance can find them.
const MAX_K_OF_RANDOM_STARTS: usize = 8;

/// Where a candidate comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Family {
    /// All rows together: there are no clusters.
    Single,
    /// k-means.
    KMeans,
    /// A Gaussian mixture with full covariances.
    Mixture,
    /// The spanning tree of a fine density, cut at gaps.
    Gaps,
    /// The spanning tree of a smooth density, cut at valleys.
    Valleys,
}

impl Display for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Single => "one cluster",
            Self::KMeans => "k-means",
            Self::Mixture => "a Gaussian mixture",
            Self::Gaps => "cutting at gaps",
            Self::Valleys => "cutting at density valleys",
        })
    }
}

/// The families that [`Candidate::sources`] counts.
pub(super) const FAMILIES: [Family; 4] =
    [Family::Mixture, Family::KMeans, Family::Gaps, Family::Valleys];

pub(super) struct Candidate {
    pub family: Family,
    pub k: usize,
    /// Numbered in order of first appearance, so that equal clusterings have equal labels.
    pub labels: Vec<i32>,
    /// What labels other rows, unless the nearest row of the sample does.
    pub labeller: Option<Labeller>,
    /// For each of [`FAMILIES`], whether it found this clustering.
    pub sources: [bool; 4],
}

impl Candidate {
    pub fn new(family: Family, mut labels: Vec<i32>, labeller: Option<Labeller>) -> Self {
        let mut numbers = vec![-1; labels.iter().max().map_or(0, |&top| top as usize + 1)];
        let mut k = 0;
        for label in &mut labels {
            let number = &mut numbers[*label as usize];
            if *number < 0 {
                (*number, k) = (k as i32, k + 1);
            }
            *label = *number;
        }
        Self { family, k, labels, labeller, sources: FAMILIES.map(|other| other == family) }
    }

    pub fn sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.k];
        self.labels.iter().for_each(|&label| sizes[label as usize] += 1);
        sizes
    }
}

/// Each family's distinct clusterings into `k`.
pub(super) fn candidates(
    landscape: &Landscape<'_>,
    k: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<Candidate>, Error> {
    let points = landscape.points;
    if k == 1 {
        return Ok(vec![Candidate::new(Family::Single, vec![0; points.n_rows()], None)]);
    }
    let mut found = models(points, k, seed, control)?;
    for (terrain, family) in landscape.terrains.iter().zip([Family::Gaps, Family::Valleys]) {
        found.extend(cuts(terrain, k).map(|labels| Candidate::new(family, labels, None)));
    }
    let mut distinct: Vec<Candidate> = Vec::new();
    for candidate in found.into_iter().filter(|candidate| candidate.k == k) {
        match distinct.iter_mut().find(|earlier| earlier.labels == candidate.labels) {
            Some(earlier) => {
                earlier.sources.iter_mut().zip(candidate.sources).for_each(|(a, b)| *a |= b)
            }
            None => distinct.push(candidate),
        }
    }
    Ok(distinct)
}

fn models(
    points: Points<'_, f64>,
    k: usize,
    seed: u64,
    control: &Control,
) -> Result<Vec<Candidate>, Error> {
    // The sample is in random order, so its start is a sample too.
    let n_rows = points.n_rows().min(FITTED_ROWS.max(FITTED_ROWS_PER_CLUSTER * k));
    let fitted = Points::new(&points.values()[..n_rows * points.n_columns()], points.n_columns())?;
    let centres = KMeans::new(k).seed(seed).fit_with(fitted, control)?;
    let mixture = GaussianMixture::new(k).tol(MIXTURE_TOLERANCE).seed(seed);
    let mut mixtures = vec![mixture.clone().start_means(centres.centres().to_vec())];
    if k <= MAX_K_OF_RANDOM_STARTS {
        mixtures.push(mixture.init(MixtureInit::RandomFromData).n_init(4));
    }
    let mut models = vec![(Family::KMeans, Labeller::Centres(centres))];
    for mixture in mixtures {
        match mixture.fit_with(fitted, control) {
            Ok(model) => models.push((Family::Mixture, Labeller::Mixture(Box::new(model)))),
            // A mixture that collapses is only one candidate fewer.
            Err(Error::Undefined { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    let labelled = |(family, model): (Family, Labeller)| {
        Ok(Candidate::new(family, model.predict(points, control)?, Some(model)))
    };
    models.into_iter().map(labelled).collect()
}

/// Cuts into pieces of comparable sizes, by height and by prominence, and into pieces of any size.
fn cuts(terrain: &Terrain, k: usize) -> impl Iterator<Item = Vec<i32>> {
    let by_prominence = |mut splits: Vec<Split>| {
        splits.sort_by(|a, b| a.prominence.total_cmp(&b.prominence));
        splits
    };
    let even = terrain.splits_of(3.max(terrain.heights.len() / (4 * k)));
    let rankings = [even.clone(), by_prominence(even), by_prominence(terrain.splits.clone())];
    let rankings = rankings.into_iter().filter(move |splits| splits.len() >= k - 1);
    rankings.map(move |splits| terrain.cut(&splits[splits.len() + 1 - k..]))
}
