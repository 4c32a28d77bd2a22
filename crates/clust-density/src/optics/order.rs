//! The order of the rows.
//!
//! A row that joins the order makes offers only to its few nearest rows, which are found
//! beforehand on all threads. Its offers to the rest are at least as great as the last of
//! those, so they are put off until the least reachability has risen that far. Then a tree
//! finds the one that matters, or else all that were put off are made together, in tiles.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use clust_core::distance::Dissimilarity;
use clust_core::neighbours::{NeighbourLists, Remaining};
use clust_core::{Control, Error, parallel};

use super::frontier::{Frontier, is_better};
use super::{Optics, Reachability};

/// How many more rows than `min_samples` get an offer at once.
const SPARE_NEIGHBOURS: usize = 11;

/// The rows and targets of a tile, which fits the first cache.
const ROWS: usize = 16;
const TARGETS: usize = 256;

pub(super) fn order(
    source: &dyn Dissimilarity,
    settings: &Optics,
    control: &Control,
) -> Result<Reachability, Error> {
    let (n_rows, min_samples, max_eps) = (source.n_rows(), settings.min_samples, settings.max_eps);
    control.report("neighbours", 0, n_rows)?;
    let k = n_rows.min(min_samples + SPARE_NEIGHBOURS);
    let (lists, remaining) = Remaining::with_nearest(source, k, max_eps, control)?;
    let core = |row| Some(lists.distances(row)[min_samples - 1]).filter(|&core| core <= max_eps);
    let found = Reachability {
        ordering: Vec::with_capacity(n_rows),
        distances: vec![0.0; n_rows],
        core_distances: (0..n_rows).map(|row| core(row).unwrap_or(f64::INFINITY)).collect(),
        predecessors: vec![-1; n_rows],
    };
    let mut walk = Walk { frontier: Frontier::unreached(n_rows), lists, max_eps, found, control };
    control.level().vectorize(
        #[inline(always)]
        || match remaining {
            Some(remaining) => walk.with_tree(remaining),
            None => walk.with_tiles(source),
        },
    )?;
    Ok(walk.found)
}

struct Walk<'a> {
    frontier: Frontier,
    lists: NeighbourLists,
    max_eps: f64,
    found: Reachability,
    control: &'a Control,
}

impl Walk<'_> {
    #[inline(always)]
    fn with_tree(&mut self, mut remaining: Remaining) -> Result<(), Error> {
        // What a position in the order has put off is no better than this distance and row.
        let mut put_off = BinaryHeap::<Reverse<(u64, u32, u32)>>::new();
        while !self.is_done() {
            let (least, row) = self.frontier.least();
            match put_off.peek() {
                Some(&Reverse((bound, lowest, position)))
                    if (bound, lowest) <= (least.to_bits(), row as u32) =>
                {
                    self.control.check()?;
                    put_off.pop();
                    let from = self.found.ordering[position as usize] as usize;
                    if let Some(next) = remaining.nearest(from, f64::from_bits(bound)) {
                        self.frontier.offer(next.target, next.distance, position);
                        let lowest = next.target as u32 + 1;
                        put_off.push(Reverse((next.distance.to_bits(), lowest, position)));
                    }
                }
                _ => {
                    remaining.remove(row);
                    let position = self.found.ordering.len() as u32;
                    let bound = self.append(row, row, least, |row| Some(row as usize))?;
                    // The lowest of equal rows comes first, and leaves the others nothing to offer.
                    let is_first_copy = self.lists.targets(row)[0] == row as u32;
                    if let Some(bound) = bound.filter(|_| is_first_copy) {
                        put_off.push(Reverse((bound.to_bits(), 0, position)));
                    }
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn with_tiles(&mut self, source: &dyn Dissimilarity) -> Result<(), Error> {
        let n_rows = source.n_rows();
        let mut rows: Vec<usize> = (0..n_rows).collect();
        let mut slots: Vec<Option<u32>> = (0..n_rows as u32).map(Some).collect();
        let mut selection = None;
        let (mut put_off, mut due) = (Vec::new(), None);
        let n_columns = source.as_points().map_or(16, |source| source.points().n_columns());
        while !self.is_done() {
            let (least, slot) = self.frontier.least();
            if due.is_none_or(|due| least < due) {
                let position = self.found.ordering.len() as u32;
                let slot_of = |row: u32| slots[row as usize].map(|slot| slot as usize);
                if let Some(bound) = self.append(rows[slot], slot, least, slot_of)? {
                    put_off.push(position);
                    due = Some(due.map_or(bound, |due: f64| due.min(bound)));
                }
                continue;
            }
            let row_at = |&position: &u32| self.found.ordering[position as usize] as usize;
            let from = put_off.iter().map(|position| Offerer {
                slot: slots[row_at(position)].expect("rows keep their slots until now") as usize,
                core: self.found.core_distances[row_at(position)],
                position: *position,
            });
            let from: Vec<Offerer> = from.collect();
            let tiles = Tiles {
                source: selection.as_deref().unwrap_or(source),
                from: &from,
                max_eps: self.max_eps,
                control: self.control,
            };
            tiles.offer(&mut self.frontier, n_columns)?;
            put_off.clear();
            due = None;

            let n_left = n_rows - self.found.ordering.len();
            if 8 * n_left < 7 * rows.len() && !source.is_stored() {
                let kept: Vec<usize> =
                    (0..rows.len()).filter(|&slot| !self.frontier.is_taken(slot)).collect();
                self.frontier = self.frontier.select(&kept);
                rows.iter().for_each(|&row| slots[row] = None);
                rows = kept.into_iter().map(|slot| rows[slot]).collect();
                (0..).zip(&rows).for_each(|(slot, &row)| slots[row] = Some(slot));
                drop(selection.take());
                selection = Some(source.select(&rows));
            }
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        self.found.ordering.len() == self.lists.n_rows()
    }

    /// Puts `row` next in the order and makes its first offers. If it has more to make,
    /// returns a distance that they are not below.
    #[inline(always)]
    fn append(
        &mut self,
        row: usize,
        slot: usize,
        reachability: f64,
        slot_of: impl Fn(u32) -> Option<usize>,
    ) -> Result<Option<f64>, Error> {
        let Self { frontier, lists, found, .. } = self;
        let position = found.ordering.len();
        if position.is_multiple_of(1024) {
            self.control.report("ordering", position, lists.n_rows())?;
        }
        let source = found.ordering.get(frontier.take(slot) as usize);
        found.predecessors[row] = source.map_or(-1, |&source| source as i32);
        found.distances[row] = reachability;
        found.ordering.push(row as u32);
        let core = found.core_distances[row];
        if core == f64::INFINITY {
            return Ok(None);
        }
        for (&target, &distance) in lists.targets(row).iter().zip(lists.distances(row)) {
            if distance > self.max_eps {
                return Ok(None);
            }
            if let Some(slot) = slot_of(target) {
                frontier.offer(slot, distance.max(core), position as u32);
            }
        }
        Ok((lists.k() < lists.n_rows()).then(|| lists.distances(row)[lists.k() - 1].abs()))
    }
}

struct Offerer {
    slot: usize,
    core: f64,
    position: u32,
}

/// Offers from some slots to all.
struct Tiles<'a> {
    source: &'a dyn Dissimilarity,
    from: &'a [Offerer],
    max_eps: f64,
    control: &'a Control,
}

impl Tiles<'_> {
    #[inline(always)]
    fn offer(&self, frontier: &mut Frontier, n_columns: usize) -> Result<(), Error> {
        let (keys, sources) = frontier.slots_mut();
        let cost = self.from.len() * (n_columns + 8) / 4;
        let len = parallel::chunk_len(cost).next_multiple_of(TARGETS);
        let chunks = (0..).step_by(len).zip(keys.chunks_mut(len).zip(sources.chunks_mut(len)));
        let slots: Vec<usize> = self.from.iter().map(|from| from.slot).collect();
        let block = || vec![0.0; slots.len().min(ROWS) * TARGETS];
        let done = parallel::map_with(chunks, block, |block, (first, (keys, sources))| {
            self.control.level().vectorize(
                #[inline(always)]
                || {
                    let parts = keys.chunks_mut(TARGETS).zip(sources.chunks_mut(TARGETS));
                    for (first, (keys, sources)) in (first..).step_by(TARGETS).zip(parts) {
                        for (from, slots) in self.from.chunks(ROWS).zip(slots.chunks(ROWS)) {
                            self.control.check()?;
                            let block = &mut block[..from.len() * keys.len()];
                            self.source.fill(slots, first..first + keys.len(), block)?;
                            for (from, line) in from.iter().zip(block.chunks_exact(keys.len())) {
                                self.offer_line(from, line, keys, sources);
                            }
                        }
                    }
                    Ok(())
                },
            )
        });
        frontier.replay();
        done.into_iter().collect()
    }

    #[inline(always)]
    fn offer_line(&self, from: &Offerer, line: &[f64], keys: &mut [u64], sources: &mut [u32]) {
        let (core, position, max_eps) = (from.core, from.position, self.max_eps);
        for ((key, source), &distance) in keys.iter_mut().zip(sources).zip(line) {
            let offer = if distance > core { distance } else { core }.abs().to_bits();
            let wins = (distance <= max_eps) & is_better((offer, position), (*key, *source));
            *key = if wins { offer } else { *key };
            *source = if wins { position } else { *source };
        }
    }
}
