//! Clusters by the least distance that they may have to another.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Each cluster has at most one key. An entry that a later key replaced is skipped.
pub(super) struct Queue {
    /// Keys are not negative, so they order as their bits do.
    heap: BinaryHeap<Reverse<(u64, u32)>>,
    keys: Vec<u64>,
}

const ABSENT: u64 = u64::MAX;

impl Queue {
    pub(super) fn new(n_clusters: usize) -> Self {
        Self { heap: BinaryHeap::with_capacity(n_clusters), keys: vec![ABSENT; n_clusters] }
    }

    pub(super) fn set(&mut self, cluster: usize, key: f64) {
        self.keys[cluster] = key.to_bits();
        if self.heap.len() > 2 * self.keys.len() {
            let entries = self.keys.iter().zip(0..).filter(|entry| *entry.0 != ABSENT);
            self.heap = entries.map(|(&key, cluster)| Reverse((key, cluster))).collect();
        } else {
            self.heap.push(Reverse((key.to_bits(), cluster as u32)));
        }
    }

    pub(super) fn remove(&mut self, cluster: usize) {
        self.keys[cluster] = ABSENT;
    }

    /// The cluster of least key, the lowest among equals, and that key. It stays in the queue.
    pub(super) fn first(&mut self) -> Option<(usize, f64)> {
        loop {
            let &Reverse((key, cluster)) = self.heap.peek()?;
            if self.keys[cluster as usize] == key {
                return Some((cluster as usize, f64::from_bits(key)));
            }
            self.heap.pop();
        }
    }
}
