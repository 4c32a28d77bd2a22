//! The occupied cells of one level, with their statistics.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// What a cell knows of one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Statistics {
    pub(super) mean: f64,
    /// The summed squared differences from the mean.
    pub(super) squares: f64,
    pub(super) min: f64,
    pub(super) max: f64,
}

impl Statistics {
    #[inline(always)]
    pub(super) fn of(value: f64) -> Self {
        Self { mean: value, squares: 0.0, min: value, max: value }
    }
}

/// Cells are numbered in the order of their first rows.
#[derive(Clone, Debug)]
pub(super) struct Cells {
    n_axes: usize,
    n_columns: usize,
    indices: Vec<i32>,
    counts: Vec<u64>,
    statistics: Vec<Statistics>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        (&self.indices, &self.counts, &self.statistics)
            == (&other.indices, &other.counts, &other.statistics)
    }
}

impl Cells {
    pub(super) fn new(n_axes: usize, n_columns: usize) -> Self {
        let (indices, counts, statistics, table, hasher) = Default::default();
        Self { n_axes, n_columns, indices, counts, statistics, table, hasher }
    }

    pub(super) fn len(&self) -> usize {
        self.counts.len()
    }

    #[inline(always)]
    pub(super) fn index(&self, cell: usize) -> &[i32] {
        &self.indices[cell * self.n_axes..][..self.n_axes]
    }

    pub(super) fn count(&self, cell: usize) -> u64 {
        self.counts[cell]
    }

    pub(super) fn statistics(&self, cell: usize) -> &[Statistics] {
        &self.statistics[cell * self.n_columns..][..self.n_columns]
    }

    #[inline(always)]
    pub(super) fn find(&self, index: &[i32]) -> Option<usize> {
        let is_it = |&cell: &u32| self.index(cell as usize).iter().zip(index).all(|(a, b)| a == b);
        self.table.find(hash(&self.hasher, index), is_it).map(|&cell| cell as usize)
    }

    /// Adds `count` rows with these statistics to the cell at `index`, and returns that cell.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        index: &[i32],
        count: u64,
        added: impl Iterator<Item = Statistics>,
    ) -> usize {
        let Some(cell) = self.find(index) else { return self.open(index, count, added) };
        let before = self.counts[cell];
        self.counts[cell] += count;
        let share = count as f64 / self.counts[cell] as f64;
        for (held, added) in self.statistics[cell * self.n_columns..].iter_mut().zip(added) {
            let gap = added.mean - held.mean;
            held.squares += added.squares + gap * gap * share * before as f64;
            held.min = if added.min < held.min { added.min } else { held.min };
            held.max = if added.max > held.max { added.max } else { held.max };
            // Pruning by the ends is only exact if no rounding takes the mean past them.
            let mean = held.mean + gap * share;
            held.mean = if mean < held.min {
                held.min
            } else if mean > held.max {
                held.max
            } else {
                mean
            };
        }
        cell
    }

    fn open(
        &mut self,
        index: &[i32],
        count: u64,
        statistics: impl Iterator<Item = Statistics>,
    ) -> usize {
        let Self { indices, n_axes, hasher, .. } = self;
        let cell = self.counts.len();
        indices.extend(index);
        self.counts.push(count);
        self.statistics.extend(statistics);
        let hash_of = |&cell: &u32| hash(hasher, &indices[cell as usize * *n_axes..][..*n_axes]);
        self.table.insert_unique(hash(hasher, index), cell as u32, hash_of);
        cell
    }

    /// Adds all of `other`'s cells, `shift` levels up. Returns the cell that each went to.
    pub(super) fn absorb(&mut self, other: &Self, shift: usize) -> Vec<u32> {
        let mut index = vec![0; self.n_axes];
        let add = |cell: usize| {
            index.iter_mut().zip(other.index(cell)).for_each(|(index, own)| *index = own >> shift);
            self.add(&index, other.counts[cell], other.statistics(cell).iter().copied()) as u32
        };
        (0..other.len()).map(add).collect()
    }
}

/// Word by word, which for a few is quicker than as bytes.
#[inline(always)]
fn hash(hasher: &DefaultHashBuilder, index: &[i32]) -> u64 {
    use std::hash::Hasher;
    let mut state = hasher.build_hasher();
    index.iter().for_each(|&part| state.write_i32(part));
    state.finish()
}
