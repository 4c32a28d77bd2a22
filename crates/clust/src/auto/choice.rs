//! The search over k, and the verdict on what it found.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::candidates::{FAMILIES, Family};
use super::selector::score;
use super::survey::{Entry, Survey};
use super::view::{Outlook, Sighting};
use crate::{Control, Error, metrics};

/// The most clusters that are looked for when k is not given.
pub(super) const MAX_K: usize = 100;
/// The best candidates, which vote on each other.
const FINALISTS: usize = 12;
const RUNNERS_UP: usize = 4;
/// Above this adjusted Rand index, two clusterings tell the same story.
const ALIKE: f64 = 0.95;

/// A clustering that was considered, and what speaks for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The number of clusters.
    pub k: usize,
    /// How the columns were made comparable.
    pub outlook: Outlook,
    /// The family that found it.
    pub family: Family,
    /// The other families that found exactly the same clusters.
    pub confirmed_by: Vec<Family>,
    /// The share of the selector's belief that goes to it and to near copies of it.
    pub belief: f64,
    /// How far the density falls between the least separated cluster and its neighbour, from 0 to 1.
    pub valley: Option<f64>,
    /// The share of rows whose five nearest neighbours are all in their own cluster.
    pub cohesion: Option<f64>,
    /// The adjusted Rand index against the chosen clustering.
    pub agreement: f64,
}

/// Every k to 10, then steps of a fifth, up to what `n_rows` can support.
pub(super) fn first_ks(n_rows: usize) -> Vec<usize> {
    let most = (n_rows / 10).min(n_rows.isqrt() * 5 / 4).clamp(2, MAX_K);
    let steps = std::iter::successors(Some(1), |k| Some(k + 1.max(k / 5)));
    steps.take_while(|&k| k < most).chain([most]).collect()
}

/// Scored entries, best first. A free k is sought on a coarse grid, then by halving.
pub(super) fn search(
    survey: &Survey<'_>,
    k: Option<usize>,
    n_rows: usize,
    control: &Control,
) -> Result<Vec<(f64, Entry)>, Error> {
    let (mut ks, mut tried) = (k.map_or_else(|| first_ks(n_rows), |k| vec![k]), BTreeSet::new());
    let mut scored: Vec<(f64, Entry)> = Vec::new();
    while !ks.is_empty() {
        control.report("trying candidates", tried.len(), tried.len() + ks.len())?;
        let entries = survey.entries(&ks)?.into_iter();
        scored.extend(entries.map(|entry| (score(&entry.evidence, k.is_some()), entry)));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        tried.extend(ks);
        let Some(best) = scored.first().map(|(_, entry)| entry.candidate.k) else { break };
        let sides = [tried.range(..best).next_back(), tried.range(best + 1..).next()];
        ks = sides
            .into_iter()
            .flatten()
            .map(|side| side.midpoint(best))
            .filter(|k| !tried.contains(k))
            .collect();
    }
    Ok(scored)
}

/// The place of the finalist that agrees best with the others, weighted by belief,
/// and the verdicts: its own first.
pub(super) fn decide(
    scored: &[(f64, Entry)],
    sightings: &[Sighting],
) -> Result<Option<(usize, Vec<Verdict>)>, Error> {
    let Some(&(top, _)) = scored.first() else { return Ok(None) };
    let total: f64 = scored.iter().map(|(score, _)| libm::exp(score - top)).sum();
    let belief = |at: usize| libm::exp(scored[at].0 - top) / total;
    let ari = |a: usize, b: usize| {
        metrics::ari(&scored[a].1.candidate.labels, &scored[b].1.candidate.labels)
    };
    // Runners-up may have to be sought among more than the finalists.
    let considered = scored.len().min(3 * FINALISTS);
    let agreements =
        |own: usize| (0..considered).map(|other| ari(own, other)).collect::<Result<Vec<_>, _>>();

    let mut chosen = (0, f64::NEG_INFINITY);
    for finalist in 0..considered.min(FINALISTS) {
        let votes =
            (0..considered.min(FINALISTS)).map(|voter| Ok(belief(voter) * ari(finalist, voter)?));
        let expected = votes.sum::<Result<f64, Error>>()?;
        if expected > chosen.1 {
            chosen = (finalist, expected);
        }
    }

    let (mut is_told, mut verdicts) = (vec![false; considered], Vec::new());
    for at in [chosen.0].into_iter().chain(0..considered) {
        if is_told[at] || verdicts.len() > RUNNERS_UP {
            continue;
        }
        let (agreements, mut joint) = (agreements(at)?, 0.0);
        for other in 0..considered {
            if !is_told[other] && (other == at || agreements[other] > ALIKE) {
                (is_told[other], joint) = (true, joint + belief(other));
            }
        }
        let Entry { view, candidate, evidence } = &scored[at].1;
        let sources = FAMILIES.into_iter().zip(candidate.sources);
        let others = sources.filter(|&(family, is_source)| is_source && family != candidate.family);
        verdicts.push(Verdict {
            k: candidate.k,
            outlook: sightings[*view].view.outlook,
            family: candidate.family,
            confirmed_by: others.map(|(family, _)| family).collect(),
            belief: joint,
            valley: (candidate.k > 1).then_some(evidence.valley),
            cohesion: (candidate.k > 1).then_some(evidence.cohesion),
            agreement: agreements[chosen.0],
        });
    }
    Ok(Some((chosen.0, verdicts)))
}

impl Verdict {
    /// For data too slight to measure, where nothing competed.
    pub(super) fn unopposed(k: usize, outlook: Outlook, family: Family) -> Self {
        Self {
            k,
            outlook,
            family,
            confirmed_by: Vec::new(),
            belief: 1.0,
            valley: None,
            cohesion: None,
            agreement: 1.0,
        }
    }
}
