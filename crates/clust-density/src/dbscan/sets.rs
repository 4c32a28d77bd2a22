//! Disjoint sets that many threads join at once.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// Links only ever point to lower members, so no race can close a loop, and a set's root
/// is its lowest member whatever the order of the joins.
pub(super) struct SharedSets(Vec<AtomicU32>);

impl SharedSets {
    pub(super) fn new(len: usize) -> Self {
        Self((0..len as u32).map(AtomicU32::new).collect())
    }

    #[inline]
    pub(super) fn find(&self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[member as usize].store(grandparent, Relaxed);
            member = grandparent;
        }
    }

    /// May miss a join that another thread is making.
    #[inline]
    pub(super) fn are_joined(&self, a: u32, b: u32) -> bool {
        self.find(a) == self.find(b)
    }

    /// Returns the root of the union.
    #[inline]
    pub(super) fn join(&self, mut a: u32, mut b: u32) -> u32 {
        loop {
            (a, b) = (self.find(a), self.find(b));
            let (low, high) = (a.min(b), a.max(b));
            if a == b || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok()
            {
                return low;
            }
        }
    }

    /// Each member's root.
    pub(super) fn into_roots(self) -> Vec<u32> {
        let mut roots: Vec<u32> = self.0.into_iter().map(AtomicU32::into_inner).collect();
        (0..roots.len()).for_each(|member| roots[member] = roots[roots[member] as usize]);
        roots
    }
}
