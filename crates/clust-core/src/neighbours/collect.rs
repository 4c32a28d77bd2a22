//! What a search keeps of the targets that it meets.

use std::collections::BinaryHeap;

/// The `k` least pairs of key and target seen so far.
#[derive(Clone)]
pub(super) struct Best {
    k: usize,
    /// Keys are not negative, so they order as their bits do.
    heap: BinaryHeap<(u64, u32)>,
}

impl Best {
    pub(super) fn new(k: usize) -> Self {
        Self { k, heap: BinaryHeap::with_capacity(k) }
    }

    /// The pair that a newcomer must be less than.
    #[inline(always)]
    pub(super) fn limit(&self) -> (f64, u32) {
        match self.heap.peek() {
            Some(&(bits, target)) if self.heap.len() == self.k => (f64::from_bits(bits), target),
            _ => (f64::INFINITY, u32::MAX),
        }
    }

    #[inline]
    pub(super) fn offer(&mut self, key: f64, target: u32) {
        let pair = (key.abs().to_bits(), target);
        if self.heap.len() < self.k {
            self.heap.push(pair);
        } else if let Some(mut worst) = self.heap.peek_mut().filter(|worst| pair < **worst) {
            *worst = pair;
        }
    }

    /// Writes the pairs out, least first, and forgets them.
    pub(super) fn drain_into(&mut self, keys: &mut [f64], targets: &mut [u32]) {
        let mut pairs = std::mem::take(&mut self.heap).into_vec();
        pairs.sort_unstable();
        for ((key, target), pair) in keys.iter_mut().zip(targets).zip(pairs.drain(..)) {
            (*key, *target) = (f64::from_bits(pair.0), pair.1);
        }
        self.heap = pairs.into();
    }
}
