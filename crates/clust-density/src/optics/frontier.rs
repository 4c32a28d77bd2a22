//! The reachability of the rows that are not yet in the order, and the least of them.

/// The keys under each key of the tournament.
const FAN: usize = 16;

/// Distances order as their bits do, and this is above infinity's.
pub(super) const TAKEN: u64 = u64::MAX >> 1;

/// Before any offer.
pub(super) const NEVER: u32 = u32::MAX;

/// Rows are in *slots*, in ascending order.
pub(super) struct Frontier {
    /// The bits of each slot's reachability, then the least of each `FAN` of those, and so on.
    levels: Vec<Vec<[u64; FAN]>>,
    /// For each slot, the position in the order of the row that gave it that reachability.
    sources: Vec<u32>,
}

impl Frontier {
    pub(super) fn unreached(len: usize) -> Self {
        Self::new(std::iter::repeat_n((f64::INFINITY.to_bits(), NEVER), len))
    }

    /// The given slots only.
    pub(super) fn select(&self, slots: &[usize]) -> Self {
        Self::new(
            slots.iter().map(|&slot| (self.levels[0].as_flattened()[slot], self.sources[slot])),
        )
    }

    fn new(slots: impl Iterator<Item = (u64, u32)>) -> Self {
        let (keys, sources): (Vec<u64>, Vec<u32>) = slots.unzip();
        let mut levels = vec![vec![[TAKEN; FAN]; keys.len().div_ceil(FAN)]];
        levels[0].as_flattened_mut()[..keys.len()].copy_from_slice(&keys);
        while let len @ 2.. = levels[levels.len() - 1].len() {
            levels.push(vec![[TAKEN; FAN]; len.div_ceil(FAN)]);
        }
        let mut frontier = Self { levels, sources };
        frontier.replay();
        frontier
    }

    /// The least reachability, and the lowest slot that has it. Some slot must remain.
    #[inline(always)]
    pub(super) fn least(&self) -> (f64, usize) {
        let least = least_of(&self.levels[self.levels.len() - 1][0]);
        let mut slot = 0;
        for level in self.levels.iter().rev() {
            let mut ties = 0_u32;
            for (at, &key) in level[slot].iter().enumerate() {
                ties |= u32::from(key == least) << at;
            }
            slot = slot * FAN + ties.trailing_zeros() as usize;
        }
        (f64::from_bits(least), slot)
    }

    /// Takes a slot out, and returns its source.
    #[inline(always)]
    pub(super) fn take(&mut self, slot: usize) -> u32 {
        let (mut at, mut key) = (slot, TAKEN);
        for level in &mut self.levels {
            // Reading the keys back after the write would wait for it.
            let (keys, mut least) = (&mut level[at / FAN], key);
            for (lane, &other) in keys.iter().enumerate() {
                least = least.min(if lane == at % FAN { TAKEN } else { other });
            }
            keys[at % FAN] = key;
            (at, key) = (at / FAN, least);
        }
        self.sources[slot]
    }

    #[inline(always)]
    pub(super) fn is_taken(&self, slot: usize) -> bool {
        self.levels[0].as_flattened()[slot] == TAKEN
    }

    /// Offers a slot the reachability `distance`, from the row at position `source`.
    #[inline(always)]
    pub(super) fn offer(&mut self, slot: usize, distance: f64, source: u32) {
        let key = distance.abs().to_bits();
        if !is_better((key, source), (self.levels[0].as_flattened()[slot], self.sources[slot])) {
            return;
        }
        self.sources[slot] = source;
        let mut at = slot;
        for level in &mut self.levels {
            let held = &mut level.as_flattened_mut()[at];
            *held = key.min(*held);
            at /= FAN;
        }
    }

    /// The keys and sources, to change at will before a [`Self::replay`].
    pub(super) fn slots_mut(&mut self) -> (&mut [u64], &mut [u32]) {
        (&mut self.levels[0].as_flattened_mut()[..self.sources.len()], &mut self.sources)
    }

    #[inline(always)]
    pub(super) fn replay(&mut self) {
        for above in 1..self.levels.len() {
            let (lower, upper) = self.levels.split_at_mut(above);
            for (key, keys) in upper[0].as_flattened_mut().iter_mut().zip(&lower[above - 1]) {
                *key = least_of(keys);
            }
        }
    }
}

/// Offers may come in any order, so among equals the earliest source must win.
#[inline(always)]
pub(super) fn is_better(offer: (u64, u32), held: (u64, u32)) -> bool {
    (held.0 != TAKEN) & ((offer.0 < held.0) | ((offer.0 == held.0) & (offer.1 < held.1)))
}

#[inline(always)]
fn least_of(keys: &[u64; FAN]) -> u64 {
    let mut least = TAKEN;
    for &key in keys {
        least = least.min(key);
    }
    least
}
