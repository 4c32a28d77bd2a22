//! Ward's linkage on points, with no matrix: all mutually nearest pairs merge in one round.
//!
//! A merge never brings a cluster closer, so a cluster's nearest stays so until it is merged.
//! Those that lose theirs wait their turn to look again, unless another finds them nearest.
//! A round thus costs in proportion to its merges, even where all rows point at one.
//!
//! # Reference
//! Murtagh (1983), "A Survey of Recent Advances in Hierarchical Clustering Algorithms",
//! The Computer Journal 26(4), 354-359.

use std::collections::VecDeque;
use std::mem::{replace, take};

use clust_core::hierarchy::{Centroids, Edge};
use clust_core::{Control, Error};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Looking,
    Knows,
    Gone,
}

#[derive(Clone, Copy)]
struct Cluster {
    state: State,
    nearest: u32,
    cost: f64,
    /// The cost at which it was made.
    height: f64,
    /// The clusters that have this one as their nearest form a linked list.
    first_follower: u32,
    next_follower: u32,
}

struct Rounds {
    centroids: Centroids,
    clusters: Vec<Cluster>,
    waiting: VecDeque<u32>,
    edges: Vec<Edge>,
}

/// The merges, each after those that it needs, with squared heights.
pub(super) fn merge_all(centroids: Centroids, control: &Control) -> Result<Vec<Edge>, Error> {
    let n_rows = centroids.n_clusters();
    let row = Cluster {
        state: State::Looking,
        nearest: NONE,
        cost: 0.0,
        height: 0.0,
        first_follower: NONE,
        next_follower: NONE,
    };
    let (clusters, edges) = (vec![row; n_rows], Vec::with_capacity(n_rows - 1));
    let mut rounds = Rounds { centroids, clusters, waiting: VecDeque::new(), edges };
    let mut looking: Vec<u32> = (0..n_rows as u32).collect();
    while rounds.centroids.n_clusters() > 1 {
        let n_before = rounds.edges.len();
        control.report("merging", n_before, n_rows - 1)?;
        if looking.is_empty() {
            // Ties can leave a pair that neither has looked at since it became ready.
            looking.extend(0..n_rows as u32);
        } else {
            rounds.look(&mut looking, control)?;
        }
        for &id in &looking {
            rounds.merge_if_ready(id, control)?;
        }
        looking = rounds.next_to_look(&take(&mut looking), rounds.edges.len() - n_before);
    }
    Ok(rounds.edges)
}

impl Rounds {
    fn look(&mut self, ids: &mut [u32], control: &Control) -> Result<(), Error> {
        let found = self.centroids.nearest(ids, control)?;
        for (&id, (cost, nearest)) in ids.iter().zip(found) {
            let next_follower = replace(&mut self.clusters[nearest as usize].first_follower, id);
            let cluster = &mut self.clusters[id as usize];
            *cluster = Cluster { state: State::Knows, nearest, cost, next_follower, ..*cluster };
        }
        Ok(())
    }

    /// Merges a cluster with its nearest, if that one has no nearer and follows it or a third.
    fn merge_if_ready(&mut self, id: u32, control: &Control) -> Result<(), Error> {
        let own = self.clusters[id as usize];
        let Some(&other) = self.clusters.get(own.nearest as usize) else { return Ok(()) };
        if own.state != State::Knows || other.state != State::Knows || other.cost < own.cost {
            return Ok(());
        }
        if other.nearest != id {
            self.unfollow(own.nearest, other.nearest);
        }
        // Rounding must not put a merge below its parts.
        let height = own.cost.max(own.height).max(other.height);
        self.edges.push(Edge::new(self.centroids.row(id), self.centroids.row(own.nearest), height));
        let kept = self.centroids.merge(id, own.nearest, control)?;
        for part in [id, own.nearest] {
            self.clusters[part as usize].state = State::Gone;
        }
        self.wait(kept);
        self.clusters[kept as usize].height = height;
        for part in [id, own.nearest] {
            let mut follower = replace(&mut self.clusters[part as usize].first_follower, NONE);
            while let Some(&cluster) = self.clusters.get(follower as usize) {
                if cluster.state == State::Knows {
                    self.wait(follower);
                }
                follower = cluster.next_follower;
            }
        }
        Ok(())
    }

    fn unfollow(&mut self, id: u32, leader: u32) {
        let next = self.clusters[id as usize].next_follower;
        let mut link = &mut self.clusters[leader as usize].first_follower;
        while *link != id {
            let follower = *link as usize;
            link = &mut self.clusters[follower].next_follower;
        }
        *link = next;
    }

    fn wait(&mut self, id: u32) {
        self.clusters[id as usize].state = State::Waiting;
        self.waiting.push_back(id);
    }

    /// The waiting clusters that those who just `looked` found, and a few more for each merge.
    fn next_to_look(&mut self, looked: &[u32], n_merges: usize) -> Vec<u32> {
        let mut next = Vec::new();
        let call = |clusters: &mut [Cluster], next: &mut Vec<u32>, id: u32| {
            if clusters[id as usize].state == State::Waiting {
                clusters[id as usize].state = State::Looking;
                next.push(id);
            }
        };
        for &id in looked {
            if let Cluster { state: State::Knows, nearest, .. } = self.clusters[id as usize] {
                call(&mut self.clusters, &mut next, nearest);
            }
        }
        let wanted = (next.len() + 3 * n_merges).max(4);
        while next.len() < wanted
            && let Some(id) = self.waiting.pop_front()
        {
            call(&mut self.clusters, &mut next, id);
        }
        next
    }
}
