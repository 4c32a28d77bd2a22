//! Neighbours in any source, by looking at every pair.

use std::ops::Range;

use super::collect::Best;
use super::{Neighbour, NeighbourLists, Visit};
use crate::distance::Dissimilarity;
use crate::distance::tile::Finish;
use crate::{Control, Error, parallel};

/// The rows and the targets of a block, which fits the first cache.
const ROWS: usize = 16;
const TARGETS: usize = 256;

pub(super) struct Scan<'a> {
    source: &'a dyn Dissimilarity,
    /// Points are compared by their keys, as in the tree; this makes distances of them.
    finish: Finish,
    control: &'a Control,
}

impl<'a> Scan<'a> {
    pub(super) fn new(source: &'a dyn Dissimilarity, control: &'a Control) -> Self {
        let finish = source.as_points().map_or(Finish::Keep, |points| points.formula().finish);
        Self { source, finish, control }
    }

    pub(super) fn nearest(&self, lists: &mut NeighbourLists) -> Result<(), Error> {
        let k = lists.k();
        let search = |best: &mut Vec<Best>,
                      (rows, (keys, targets)): (_, (&mut [f64], &mut [u32]))| {
            self.each_line(rows, |at, first, line| {
                let mut limit = best[at].limit().0;
                for (target, &key) in (first as u32..).zip(line) {
                    if key < limit {
                        best[at].offer(key, target);
                        limit = best[at].limit().0;
                    }
                }
            })?;
            let outputs = keys.chunks_mut(k).zip(targets.chunks_mut(k));
            best.iter_mut().zip(outputs).for_each(|(best, out)| best.drain_into(out.0, out.1));
            self.finish.apply(keys);
            Ok(())
        };
        parallel::enter(self.cost(), || {
            let bands = self.bands().zip(lists.chunks_mut(ROWS));
            parallel::map_with(bands, || vec![Best::new(k); ROWS], search).into_iter().collect()
        })
    }

    pub(super) fn within<R: Send>(
        &self,
        radius: f64,
        visit: Visit<'_, R>,
    ) -> Result<Vec<R>, Error> {
        let limit = self.finish.key_of(radius);
        let search = |found: &mut Vec<Vec<Neighbour>>, rows: Range<usize>| {
            found.iter_mut().for_each(Vec::clear);
            self.each_line(rows.clone(), |at, first, line| {
                for (target, &key) in (first..).zip(line).filter(|&(_, &key)| key <= limit) {
                    found[at].push(Neighbour { target, distance: self.finish.distance(key) });
                }
            })?;
            Ok(rows.zip(found).map(|(row, found)| visit(row, found)).collect())
        };
        let bands = parallel::enter(self.cost(), || {
            parallel::map_with(self.bands(), || vec![Vec::new(); ROWS], search)
        });
        Ok(bands
            .into_iter()
            .collect::<Result<Vec<Vec<R>>, Error>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    fn bands(&self) -> impl Iterator<Item = Range<usize>> {
        parallel::ranges(self.source.n_rows(), ROWS)
    }

    fn cost(&self) -> usize {
        self.source.n_rows().saturating_mul(self.source.n_targets()).saturating_mul(4)
    }

    /// Calls `take(position in rows, first target, keys)`, with the targets in order.
    fn each_line(
        &self,
        rows: Range<usize>,
        mut take: impl FnMut(usize, usize, &[f64]),
    ) -> Result<(), Error> {
        let rows: Vec<usize> = rows.collect();
        let mut block = [0.0; ROWS * TARGETS];
        for targets in parallel::ranges(self.source.n_targets(), TARGETS) {
            self.control.check()?;
            let block = &mut block[..rows.len() * targets.len()];
            match self.source.as_points() {
                Some(points) => points.fill_with(Finish::Keep, &rows, targets.clone(), block),
                None => self.source.fill(&rows, targets.clone(), block)?,
            }
            for (at, line) in block.chunks_exact(targets.len()).enumerate() {
                take(at, targets.start, line);
            }
        }
        Ok(())
    }
}
