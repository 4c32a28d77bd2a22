//! Neighbours in any source, by looking at every pair.

use std::ops::Range;

use super::NeighbourLists;
use super::collect::Best;
use crate::distance::Dissimilarity;
use crate::{Control, Error, parallel};

/// The rows and the targets of a block, which fits the first cache.
const ROWS: usize = 16;
const TARGETS: usize = 256;

pub(super) fn nearest(
    source: &dyn Dissimilarity,
    lists: &mut NeighbourLists,
    control: &Control,
) -> Result<(), Error> {
    let k = lists.k;
    let outputs = lists.distances.chunks_mut(ROWS * k).zip(lists.targets.chunks_mut(ROWS * k));
    let bands = parallel::ranges(source.n_rows(), ROWS).zip(outputs);
    let results = parallel::enter(cost(source), || {
        let scratch = || vec![Best::new(k); ROWS];
        parallel::map_with(bands, scratch, |best, (rows, (distances, targets))| {
            each_line(source, rows, control, |at, first, line| {
                let mut limit = best[at].limit().0;
                for (target, &distance) in (first as u32..).zip(line) {
                    if distance < limit {
                        best[at].offer(distance, target);
                        limit = best[at].limit().0;
                    }
                }
            })?;
            let outputs = distances.chunks_mut(k).zip(targets.chunks_mut(k));
            best.iter_mut().zip(outputs).for_each(|(best, out)| best.drain_into(out.0, out.1));
            Ok(())
        })
    });
    results.into_iter().collect()
}

fn cost(source: &dyn Dissimilarity) -> usize {
    source.n_rows().saturating_mul(source.n_targets()).saturating_mul(4)
}

/// Calls `take(position in rows, first target, distances)`, with the targets in order.
fn each_line(
    source: &dyn Dissimilarity,
    rows: Range<usize>,
    control: &Control,
    mut take: impl FnMut(usize, usize, &[f64]),
) -> Result<(), Error> {
    let rows: Vec<usize> = rows.collect();
    let mut block = [0.0; ROWS * TARGETS];
    for targets in parallel::ranges(source.n_targets(), TARGETS) {
        control.check()?;
        let block = &mut block[..rows.len() * targets.len()];
        source.fill(&rows, targets.clone(), block)?;
        for (at, line) in block.chunks_exact(targets.len()).enumerate() {
            take(at, targets.start, line);
        }
    }
    Ok(())
}
