//! Fits and measures candidates in every view.

use clust_core::parallel;

use super::candidates::{Candidate, candidates};
use super::evidence::{Cluster, Evidence};
use super::landscape::Landscape;
use super::view::{Outlook, Sighting};
use crate::{Control, Error, Points, metrics};

/// A candidate, the view that it was found in, and its evidence.
pub(super) struct Entry {
    pub view: usize,
    pub candidate: Candidate,
    pub evidence: Evidence,
}

pub(super) struct Survey<'a> {
    sites: Vec<Site<'a>>,
    seed: u64,
    control: Control,
}

struct Site<'a> {
    outlook: Outlook,
    landscape: Landscape<'a>,
    whole: Cluster,
}

impl<'a> Survey<'a> {
    pub fn new(sightings: &'a [Sighting], seed: u64, control: &Control) -> Result<Self, Error> {
        let control = control.silent();
        let site = |Sighting { view, values }: &'a Sighting| {
            let landscape = Landscape::new(Points::new(values, view.n_axes())?, &control)?;
            let whole = Cluster::new(&landscape, (0..landscape.points.n_rows()).collect());
            Ok(Site { outlook: view.outlook, landscape, whole })
        };
        let sites = sightings.iter().map(site).collect::<Result<_, Error>>()?;
        Ok(Self { sites, seed, control })
    }

    /// The entries with each of `ks` clusters.
    pub fn entries(&self, ks: &[usize]) -> Result<Vec<Entry>, Error> {
        // The dearest come first, so that threads finish together.
        let jobs = ks.iter().rev().flat_map(|&k| (0..self.sites.len()).map(move |view| (view, k)));
        let jobs: Vec<_> = jobs.collect();
        let next = std::sync::atomic::AtomicUsize::new(0);
        let mut found: Vec<_> = parallel::map(0..parallel::threads().min(jobs.len()), |_| {
            let turns =
                std::iter::repeat_with(|| next.fetch_add(1, std::sync::atomic::Ordering::Relaxed));
            let turns = turns.map_while(|turn| Some((turn, *jobs.get(turn)?)));
            turns
                .map(|(turn, (view, k))| (turn, parallel::serially(|| self.entries_at(view, k))))
                .collect::<Vec<_>>()
        })
        .into_iter()
        .flatten()
        .collect();
        found.sort_by_key(|(turn, _)| *turn);
        let found = found.into_iter().map(|(_, entries)| entries).collect::<Result<Vec<_>, _>>()?;
        Ok(found.into_iter().flatten().collect())
    }

    fn entries_at(&self, view: usize, k: usize) -> Result<Vec<Entry>, Error> {
        self.control.check()?;
        let Site { outlook, landscape, whole } = &self.sites[view];
        let mut found = candidates(landscape, k, self.seed, &self.control)?;
        // A handful of rows is a few outliers, not a cluster.
        let n_rows = landscape.points.n_rows();
        let least = (n_rows / 400).max(4).min(n_rows / (3 * k));
        found.retain(|candidate| candidate.sizes().into_iter().all(|size| size >= least));

        let mut agreements = vec![Vec::new(); found.len()];
        for (a, b) in (0..found.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let ari = metrics::ari(&found[a].labels, &found[b].labels)?;
            for (own, other) in [(a, b), (b, a)] {
                agreements[own].push((found[other].family, ari));
            }
        }
        let entry = |(candidate, agreements): (Candidate, Vec<_>)| {
            let evidence = Evidence::gather(landscape, whole, &candidate, *outlook, &agreements);
            Entry { view, candidate, evidence }
        };
        Ok(found.into_iter().zip(agreements).map(entry).collect())
    }
}
