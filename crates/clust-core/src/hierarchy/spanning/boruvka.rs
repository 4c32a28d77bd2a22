//! Borůvka's rounds on points: each component takes its lightest edge to another.
//!
//! Rows go by their positions in the box tree, and weights are keys until the end. Most
//! edges come from short lists of neighbours; only a row whose floor is not above its
//! component's best edge searches the tree. Threads share those best edges, which changes
//! how much is searched but never the edge that is taken.

use std::mem::take;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::foreign::{Forest, NONE};
use super::{Edge, SpanningTree};
use crate::distance::PointDistances;
use crate::distance::tile::{Fold, greater};
use crate::hierarchy::UnionFind;
use crate::kernel::BLOCK;
use crate::neighbours::{BoxTree, Filter, Goal, Query, Search, Space};
use crate::{Control, Error, parallel};

/// With fewer rows, looking at every pair takes less than sorting them.
const MIN_ROWS: usize = 200;

/// The rows that a thread takes at a time, to search and in a plain pass.
const SEARCH_CHUNK: usize = 4 * BLOCK;
const PASS_CHUNK: usize = 1 << 13;

/// In place of a target: every listed neighbour is in the row's own component.
const EXHAUSTED: u32 = NONE - 1;

pub(super) fn suits(source: &PointDistances<'_>) -> bool {
    matches!(source.formula().fold, Fold::Squares | Fold::Sum | Fold::Largest)
        && source.is_square()
        && source.points().n_rows() >= MIN_ROWS
}

pub(super) fn span(
    source: &PointDistances<'_>,
    min_samples: usize,
    control: &Control,
) -> Result<SpanningTree, Error> {
    let points = source.points();
    let space = Space::spanning(source.metric(), points, points);
    let mut tree = BoxTree::new(points, space, control)?;
    let ids = tree.number_by_position();
    let mut rounds = Rounds::new(&tree, min_samples, control)?;
    while rounds.sizes.len() > 1 {
        control.report("spanning tree", rounds.edges.len(), ids.len() - 1)?;
        rounds.run(control)?;
    }
    let Rounds { mut edges, cores, .. } = rounds;
    let finish = tree.space.formula.finish;
    parallel::map(edges.chunks_mut(PASS_CHUNK), |edges| {
        for edge in edges {
            let [a, b] = [edge.a, edge.b].map(|position| ids[position as usize] as usize);
            *edge = Edge::new(a, b, finish.distance(edge.weight));
        }
    });
    let mut core_distances = vec![0.0; ids.len()];
    if min_samples > 1 {
        ids.iter().zip(cores).for_each(|(&id, key)| core_distances[id as usize] = key);
        finish.apply(&mut core_distances);
    }
    Ok(SpanningTree { edges, core_distances })
}

struct Rounds<'a> {
    tree: &'a BoxTree,
    cores: Vec<f64>,
    /// The least core in each node.
    node_cores: Vec<f64>,
    /// The first few neighbours of each row, nearest first.
    lists: Vec<u32>,
    n_listed: usize,
    /// The weight of the edge to the row's target; with no target, a floor under the weights
    /// to all rows of other components.
    floors: Vec<f64>,
    /// The other end of each row's lightest edge to another component, if that is known.
    targets: Vec<u32>,
    components: Vec<u32>,
    sizes: Vec<u32>,
    edges: Vec<Edge>,
}

impl<'a> Rounds<'a> {
    fn new(tree: &'a BoxTree, min_samples: usize, control: &Control) -> Result<Self, Error> {
        let (n_rows, width) = (tree.rows.ids.len(), tree.space.n_columns);
        let filter = Filter::new(&tree.rows.values, tree, control)?;
        // Where a search costs much, longer lists repay their upkeep.
        let k = min_samples.max(if filter.is_some() { 8 } else { 6 });
        let n_listed = k.min(16) - 1;
        let (mut cores, mut floors) = (vec![0.0; n_rows], vec![0.0; n_rows]);
        let mut lists = vec![0; n_rows * n_listed];
        let keys = cores.chunks_mut(SEARCH_CHUNK).zip(floors.chunks_mut(SEARCH_CHUNK));
        let outputs = keys.zip(lists.chunks_mut(SEARCH_CHUNK * n_listed));
        let scratch = || {
            let search = Search::new(tree, filter.as_ref(), Goal::Nearest(k), control);
            (search, vec![0.0; k], vec![0; k])
        };
        let chunks = parallel::ranges(n_rows, SEARCH_CHUNK).zip(outputs);
        let outcomes = parallel::map_with(chunks, scratch, |scratch, (rows, outputs)| {
            let ((search, keys, targets), ((cores, floors), lists)) = (scratch, outputs);
            for start in rows.clone().step_by(search.capacity()) {
                let end = rows.end.min(start + search.capacity());
                let values = &tree.rows.values[start * width..end * width];
                search.run(Query { values, start, is_in_tree: true })?;
                for row in start..end {
                    let at = row - rows.start;
                    search.nearest_keys(row - start, keys, targets);
                    (cores[at], floors[at]) = (keys[min_samples - 1], keys[k - 1]);
                    let others = targets.iter().filter(|&&target| target as usize != row);
                    let list = lists[at * n_listed..][..n_listed].iter_mut();
                    list.zip(others).for_each(|(slot, &target)| *slot = target);
                }
            }
            Ok(())
        });
        outcomes.into_iter().collect::<Result<(), Error>>()?;
        let least = |rows: &[f64]| rows.iter().copied().fold(f64::INFINITY, f64::min);
        Ok(Self {
            tree,
            node_cores: tree.summarise(|rows| least(&cores[rows]), f64::min),
            cores,
            lists,
            n_listed,
            floors,
            targets: vec![NONE; n_rows],
            components: (0..n_rows as u32).collect(),
            sizes: vec![1; n_rows],
            edges: Vec::with_capacity(n_rows - 1),
        })
    }

    fn run(&mut self, control: &Control) -> Result<(), Error> {
        let best: Vec<AtomicU64> =
            self.sizes.iter().map(|_| AtomicU64::new(f64::INFINITY.to_bits())).collect();
        self.consult_lists(&best);
        // The largest component would search longest, and the others' edges are progress enough.
        let largest = (0..self.sizes.len()).max_by_key(|&component| self.sizes[component]);
        let takes_part = |row: usize| Some(self.components[row] as usize) != largest;
        let hopeful = self.rows_where(|row| {
            self.floors[row].to_bits() <= best[self.components[row] as usize].load(Relaxed)
                && takes_part(row)
        });
        let open = hopeful.iter().filter(|&&row| self.targets[row as usize] >= EXHAUSTED);
        let open: Vec<u32> = open.copied().collect();
        if !open.is_empty() {
            let forest = Forest::new(self.tree, &self.cores, &self.node_cores, &self.components);
            for (&row, (floor, target)) in open.iter().zip(forest.search(&open, &best, control)?) {
                let row = row as usize;
                self.floors[row] = self.floors[row].max(floor);
                if target != NONE {
                    self.targets[row] = target;
                }
            }
        }
        self.join(&hopeful, best);
        Ok(())
    }

    fn rows_where(&self, is_wanted: impl Fn(usize) -> bool + Sync) -> Vec<u32> {
        let chunks = parallel::map(parallel::ranges(self.cores.len(), PASS_CHUNK), |rows| {
            let (mut found, mut len) = (vec![0; rows.len()], 0);
            for row in rows {
                found[len] = row as u32;
                len += usize::from(is_wanted(row));
            }
            found.truncate(len);
            found
        });
        chunks.concat()
    }

    /// Renews the targets that the last round took in, and offers each row's best known edge.
    fn consult_lists(&mut self, best: &[AtomicU64]) {
        let (mut floors, mut targets) = (take(&mut self.floors), take(&mut self.targets));
        let states = floors.chunks_mut(PASS_CHUNK).zip(targets.chunks_mut(PASS_CHUNK));
        parallel::map((0..).step_by(PASS_CHUNK).zip(states), |(first, (floors, targets))| {
            let states = (first..).zip(floors.iter_mut().zip(targets));
            for (row, (floor, target)) in states.filter(|(_, state)| *state.1 != EXHAUSTED) {
                let (own, mut weight) = (self.components[row], *floor);
                if *target == NONE || self.components[*target as usize] == own {
                    (weight, *target) = self.lightest_listed(row);
                    *floor = if *target < EXHAUSTED { weight } else { *floor };
                }
                let best = &best[own as usize];
                if weight.to_bits() < best.load(Relaxed) {
                    best.fetch_min(weight.to_bits(), Relaxed);
                }
            }
        });
        (self.floors, self.targets) = (floors, targets);
    }

    /// The lightest edge to a listed row of another component. Its target is [`NONE`] if a
    /// row off the list might be lighter still.
    #[inline(always)]
    fn lightest_listed(&self, row: usize) -> (f64, u32) {
        let list = &self.lists[row * self.n_listed..][..self.n_listed];
        // No row from this one on, listed or not, has a lighter edge.
        let least = |other: u32| greater(self.tree.key(row, other as usize), self.cores[row]);
        let (own, mut lightest) = (self.components[row], (f64::INFINITY, EXHAUSTED));
        for &other in list.iter().filter(|&&other| self.components[other as usize] != own) {
            let least = least(other);
            let weight = greater(least, self.cores[other as usize]);
            if weight < lightest.0 {
                lightest = (weight, other);
            }
            if lightest.0 <= least {
                return lightest;
            }
        }
        let is_sure = lightest.1 == EXHAUSTED || lightest.0 <= least(list[list.len() - 1]);
        if is_sure { lightest } else { (lightest.0, NONE) }
    }

    /// Takes each component's best edge, from the first of its `hopeful` rows that has it.
    fn join(&mut self, hopeful: &[u32], mut best: Vec<AtomicU64>) {
        let mut sets = UnionFind::new(best.len());
        for &row in hopeful {
            let (own, target) =
                (self.components[row as usize] as usize, self.targets[row as usize]);
            let (weight, best) = (self.floors[row as usize], best[own].get_mut());
            if target < EXHAUSTED && weight.to_bits() == *best {
                *best = u64::MAX;
                // Edges that close a cycle all weigh the same, so any one of them can go.
                if sets.union(own, self.components[target as usize] as usize).is_some() {
                    self.edges.push(Edge { a: row, b: target, weight });
                }
            }
        }
        let labels = sets.labels();
        let mut sizes = vec![0; self.components.len() - self.edges.len()];
        labels.iter().zip(&self.sizes).for_each(|(&label, size)| sizes[label as usize] += size);
        self.sizes = sizes;
        parallel::map(self.components.chunks_mut(4 * PASS_CHUNK), |components| {
            components.iter_mut().for_each(|old| *old = labels[*old as usize] as u32);
        });
    }
}
