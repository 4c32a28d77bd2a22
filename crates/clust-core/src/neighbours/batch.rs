//! Neighbours of a whole set of points, through the box tree.

use std::ops::Range;

use super::collect::Goal;
use super::filter::Filter;
use super::search::{Query, Search};
use super::space::{Sorted, Space};
use super::tree::BoxTree;
use super::{NeighbourLists, Visit};
use crate::distance::Dissimilarity;
use crate::distance::tile::Fold;
use crate::kernel::BLOCK;
use crate::{Control, Error, parallel};

/// With fewer rows or targets, looking at every pair takes less than sorting them.
const MIN_ROWS: usize = 64;

/// The rows that a thread takes at a time.
const CHUNK: usize = 2 * BLOCK;

/// Simple operations that a row takes at the least.
const ROW_COST: usize = 512;

pub(super) struct Batch<'a> {
    tree: BoxTree,
    /// `None` when the rows are the tree's own.
    rows: Option<Sorted>,
    control: &'a Control,
}

impl<'a> Batch<'a> {
    /// Indexes `source`, if a tree would help.
    pub(super) fn new(
        source: &dyn Dissimilarity,
        control: &'a Control,
    ) -> Result<Option<Self>, Error> {
        let is_large = source.n_rows().min(source.n_targets()) >= MIN_ROWS;
        let points = source.as_points().filter(|points| points.formula().fold != Fold::Jaccard);
        let Some(source) = points.filter(|_| is_large) else { return Ok(None) };
        let space = Space::spanning(source.metric(), source.points(), source.targets());
        let rows =
            (!source.is_square()).then(|| space.sort(source.points(), control)).transpose()?;
        Ok(Some(Self { tree: BoxTree::new(source.targets(), space, control)?, rows, control }))
    }

    pub(super) fn nearest(&self, lists: &mut NeighbourLists) -> Result<(), Error> {
        let k = lists.k();
        lists.set_order(&self.rows().ids);
        let outputs = lists.chunks_mut(CHUNK).collect();
        self.run(Goal::Nearest(k), outputs, |(distances, targets), search, at, position| {
            let list = position % CHUNK * k..(position % CHUNK + 1) * k;
            search.nearest(at, &mut distances[list.clone()], &mut targets[list]);
        })
    }

    pub(super) fn within<R: Send>(
        &self,
        radius: f64,
        visit: Visit<'_, R>,
    ) -> Result<Vec<R>, Error> {
        let ids = &self.rows().ids;
        let goal = Goal::Within(self.tree.space.formula.finish.key_of(radius));
        let mut results: Vec<Option<R>> = ids.iter().map(|_| None).collect();
        self.run(goal, results.chunks_mut(CHUNK).collect(), |results, search, at, position| {
            results[position % CHUNK] = Some(visit(ids[position] as usize, search.within(at)));
        })?;
        let mut by_row: Vec<Option<R>> = ids.iter().map(|_| None).collect();
        ids.iter().zip(results).for_each(|(&id, result)| by_row[id as usize] = result);
        Ok(by_row.into_iter().flatten().collect())
    }

    pub(super) fn into_tree(self) -> BoxTree {
        self.tree
    }

    fn rows(&self) -> &Sorted {
        self.rows.as_ref().unwrap_or(&self.tree.rows)
    }

    /// Searches for all rows, given an output for each chunk of them, and then calls
    /// `take(output, search, row's place in the query, row's position)`.
    fn run<O: Send>(
        &self,
        goal: Goal,
        outputs: Vec<O>,
        take: impl Fn(&mut O, &mut Search<'_>, usize, usize) + Sync,
    ) -> Result<(), Error> {
        let (Sorted { ids, values }, width) = (self.rows(), self.tree.space.n_columns);
        let filter = Filter::new(values, &self.tree, self.control)?;
        let search_chunk = |search: &mut Search<'_>, (chunk, mut output): (Range<usize>, O)| {
            for start in chunk.clone().step_by(search.capacity()) {
                let end = chunk.end.min(start + search.capacity());
                let values = &values[start * width..end * width];
                search.run(Query { values, start, is_in_tree: self.rows.is_none() })?;
                (start..end)
                    .for_each(|position| take(&mut output, search, position - start, position));
            }
            Ok(())
        };
        parallel::enter(ids.len() * ROW_COST * width, || {
            let search = || Search::new(&self.tree, filter.as_ref(), goal, self.control);
            let chunks = parallel::ranges(ids.len(), CHUNK).zip(outputs);
            parallel::map_with(chunks, search, search_chunk).into_iter().collect()
        })
    }
}
