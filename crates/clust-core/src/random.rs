//! Seeded random numbers that are the same on every platform.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A xoshiro256++ generator.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The sequence that belongs to `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A seed for an independent piece of work.
    pub fn seed(&mut self) -> u64 {
        self.0.random()
    }

    /// A uniform value in [0, 1).
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// An exponential value of mean 1.
    pub fn exponential(&mut self) -> f64 {
        -libm::log1p(-self.uniform())
    }

    /// A uniform index in `0..end`. Panics if `end` is 0.
    pub fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end as u64) as usize
    }

    /// `count` distinct indices in `0..end`, or all of them if there are fewer, in random order.
    pub fn distinct(&mut self, count: usize, end: usize) -> Vec<usize> {
        rand::seq::index::sample(&mut self.0, end, count.min(end)).into_vec()
    }
}
