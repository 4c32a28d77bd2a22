//! The cells of every level, and adding rows to them.

use clust_core::{AnyPoints, Control, Error, memory, parallel, with_values};

use super::cells::{Cells, Statistics};
use super::grid::{Grid, MAX_AXES};

/// The end of a list of children.
const NONE: u32 = u32::MAX;

/// Rows are gathered in at most so many parts, of at least so many rows.
const MAX_PARTS: usize = 32;
const MIN_PART: usize = 1 << 15;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hierarchy {
    pub(super) grid: Grid,
    /// From the roots to the leaves.
    pub(super) levels: Vec<Cells>,
    /// For each level's cells, the newest child and the next older sibling.
    families: Vec<Vec<[u32; 2]>>,
}

impl Hierarchy {
    pub(super) fn new(grid: Grid) -> Self {
        let levels = vec![Cells::new(grid.axes.len(), grid.n_columns); grid.levels + 1];
        Self { families: vec![Vec::new(); levels.len()], levels, grid }
    }

    pub(super) fn leaves(&self) -> &Cells {
        &self.levels[self.grid.levels]
    }

    pub(super) fn no_cells(&self) -> Cells {
        Cells::new(self.grid.axes.len(), self.grid.n_columns)
    }

    /// The cells, one level down, that are in a cell.
    pub(super) fn children(&self, level: usize, cell: usize) -> impl Iterator<Item = usize> {
        let listed = |child: u32| (child != NONE).then_some(child as usize);
        let next = move |&child: &usize| listed(self.families[level + 1][child][1]);
        std::iter::successors(listed(self.families[level][cell][0]), next)
    }

    /// Adds rows and returns their leaves. After an error, nothing has changed.
    pub(super) fn insert(
        &mut self,
        points: AnyPoints<'_>,
        control: &Control,
    ) -> Result<Vec<u32>, Error> {
        let (n_rows, width) = (points.n_rows(), points.n_columns());
        Error::check_count("columns, as in the model", self.grid.n_columns, width)?;
        self.check_room(n_rows)?;
        let (mut leaves, len) = (vec![0; n_rows], MIN_PART.max(n_rows.div_ceil(MAX_PARTS)));
        let parts =
            parallel::map((0..).step_by(len).zip(leaves.chunks_mut(len)), |(first, leaves)| {
                control.report("gridding", first, n_rows)?;
                control.level().vectorize(
                    #[inline(always)]
                    || {
                        with_values!(points.values(), |values| self.gather(
                            &values[first * width..],
                            first,
                            leaves
                        ))
                    },
                )
            });
        let mut parts = parts.into_iter();
        let mut added = parts.next().expect("points have rows")?;
        for (part, leaves) in parts.zip(leaves.chunks_mut(len).skip(1)) {
            control.check()?;
            renumber(leaves, &added.absorb(&part?, 0));
        }
        renumber(&mut leaves, &self.absorb(added));
        Ok(leaves)
    }

    #[inline(always)]
    fn gather<T: Copy + Into<f64>>(
        &self,
        values: &[T],
        first: usize,
        leaves: &mut [u32],
    ) -> Result<Cells, Error> {
        let (mut cells, mut index) = (self.no_cells(), [0; MAX_AXES]);
        let index = &mut index[..self.grid.axes.len()];
        for (at, (leaf, row)) in
            leaves.iter_mut().zip(values.chunks_exact(self.grid.n_columns)).enumerate()
        {
            if !self.grid.locate(row, index) {
                let problem =
                    "is over a billion cells outside the grid; fit again, or give wider bounds";
                return Err(Error::Row { row: first + at, problem: problem.into() });
            }
            *leaf = cells.add(index, 1, row.iter().map(|&x| Statistics::of(x.into()))) as u32;
        }
        Ok(cells)
    }

    /// Adds leaves, and what they sum to at each level above. Returns the leaf that each went to.
    pub(super) fn absorb(&mut self, mut added: Cells) -> Vec<u32> {
        let mut n_before = self.leaves().len();
        let leaves = self.levels[self.grid.levels].absorb(&added, 0);
        self.families[self.grid.levels].resize(self.levels[self.grid.levels].len(), [NONE; 2]);
        let mut cells = leaves.clone();
        for level in (0..self.grid.levels).rev() {
            let mut above = self.no_cells();
            let parents = above.absorb(&added, 1);
            let n_parents_before = self.levels[level].len();
            let places = self.levels[level].absorb(&above, 0);
            self.families[level].resize(self.levels[level].len(), [NONE; 2]);
            for (&cell, &parent) in
                cells.iter().zip(&parents).filter(|(cell, _)| **cell as usize >= n_before)
            {
                let newest = &mut self.families[level][places[parent as usize] as usize][0];
                self.families[level + 1][cell as usize][1] = std::mem::replace(newest, cell);
            }
            (added, cells, n_before) = (above, places, n_parents_before);
        }
        leaves
    }

    /// In many columns nearly every row has a cell of its own at each level.
    fn check_room(&self, n_rows: usize) -> Result<(), Error> {
        let Grid { n_columns, levels, ref axes, .. } = self.grid;
        let n_cells = |level: usize| (n_rows as u128).min(1 << (level * axes.len()).min(64));
        let n_cells = (0..=levels).map(n_cells).sum::<u128>() + 2 * n_cells(levels);
        let bytes = n_cells * (n_columns * size_of::<Statistics>() + 4 * axes.len() + 24) as u128;
        if memory::is_available(bytes) {
            return Ok(());
        }
        Err(Error::TooLarge {
            what: "the grid's cells",
            bytes,
            alternative: "use fewer levels or axes",
        })
    }
}

fn renumber(cells: &mut [u32], places: &[u32]) {
    cells.iter_mut().for_each(|cell| *cell = places[*cell as usize]);
}

/// An occupied cell. Its getters panic if there is no such column.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub(super) hierarchy: &'a Hierarchy,
    pub(super) level: usize,
    pub(super) number: usize,
}

impl<'a> Cell<'a> {
    /// Its place along each axis, counted in its level's cells from the low end of the box.
    pub fn index(&self) -> &'a [i32] {
        self.cells().index(self.number)
    }

    /// Its ends along each axis.
    pub fn extent(&self) -> Vec<[f64; 2]> {
        self.hierarchy.grid.extent(self.level, self.index())
    }

    /// The rows in it.
    pub fn count(&self) -> u64 {
        self.cells().count(self.number)
    }

    /// The mean of a column.
    pub fn mean(&self, column: usize) -> f64 {
        self.statistics(column).mean
    }

    /// The standard deviation of a column, with the count as divisor.
    pub fn sd(&self, column: usize) -> f64 {
        (self.statistics(column).squares / self.count() as f64).sqrt()
    }

    /// The least value of a column.
    pub fn min(&self, column: usize) -> f64 {
        self.statistics(column).min
    }

    /// The greatest value of a column.
    pub fn max(&self, column: usize) -> f64 {
        self.statistics(column).max
    }

    fn cells(&self) -> &'a Cells {
        &self.hierarchy.levels[self.level]
    }

    fn statistics(&self, column: usize) -> Statistics {
        self.cells().statistics(self.number)[column]
    }
}
