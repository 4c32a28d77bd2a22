//! Centroid and median linkage on points, with no matrix.
//!
//! Each cluster remembers its nearest at the time that it last looked. Of any two clusters
//! the newer has seen the older, so the least remembered distance is a floor under all, and
//! it is the true least unless one of its two has changed since.

use clust_core::hierarchy::{Centroids, Edge};
use clust_core::{Control, Error};

use super::queue::Queue;

/// The most clusters that look again together.
const BATCH: usize = 32;

/// The merges in order, with squared heights.
pub(super) fn merge_all(mut centroids: Centroids, control: &Control) -> Result<Vec<Edge>, Error> {
    let n_rows = centroids.n_clusters();
    let (mut queue, mut edges) = (Queue::new(n_rows), Vec::with_capacity(n_rows - 1));
    // Times count merges: when each cluster last changed, and when it last looked and whom it saw.
    let (mut changed, mut sightings) = (vec![0; n_rows], vec![(0, 0); n_rows]);
    let mut looking: Vec<u32> = (0..n_rows as u32).collect();
    while centroids.n_clusters() > 1 {
        let now = edges.len() as u32;
        let found = centroids.nearest(&mut looking, control)?;
        for (id, (cost, other)) in looking.drain(..).zip(found) {
            sightings[id as usize] = (now, other);
            queue.set(id as usize, cost);
        }
        while let Some((id, cost)) = queue.first().filter(|_| looking.len() < BATCH) {
            let (when, other) = sightings[id];
            if changed[other as usize] > when {
                queue.remove(id);
                looking.push(id as u32);
                continue;
            }
            if looking.is_empty() {
                edges.push(Edge::new(centroids.row(id as u32), centroids.row(other), cost));
                for part in [id, other as usize] {
                    queue.remove(part);
                    changed[part] = now + 1;
                }
                looking.push(centroids.merge(id as u32, other, control)?);
                if now.is_multiple_of(1024) {
                    control.report("merging", edges.len(), n_rows - 1)?;
                }
            }
            break;
        }
    }
    Ok(edges)
}
