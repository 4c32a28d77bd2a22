//! Any linkage on a matrix, by Müllner's generic algorithm.
//!
//! Each cluster keeps a floor under its distances to later clusters, and reads its line again
//! only when that floor is the least of all and has gone stale. Searches thus run along
//! lines, and only a merge's update crosses them.

use clust_core::distance::Dissimilarity;
use clust_core::hierarchy::Edge;
use clust_core::simd::{Eight, Level, Vector, lesser};
use clust_core::{Control, Error, parallel, with_vectors};

use super::Linkage;
use super::linkage::{Update, specialised};
use super::queue::Queue;
use super::triangle::Triangle;

/// More lines than this are crossed on many threads. Each costs a miss of the cache.
const CHUNK: usize = 1024;

/// A cluster that is left, with its distances to all later slots.
struct Line<'a> {
    slot: u32,
    nearest: u32,
    floor: f64,
    /// The value that the latest merge read or wrote in this line.
    crossed: f64,
    cells: &'a mut [f64],
}

impl Line<'_> {
    #[inline(always)]
    fn at(&self, later: usize) -> usize {
        later - self.slot as usize - 1
    }

    /// Finds the nearest later slot, the first among equals. `bars` is infinite for those that
    /// are gone, and 0 for the rest.
    fn search(&mut self, bars: &[f64], level: Level) {
        const RUN: usize = 64;
        let bars = &bars[self.slot as usize + 1..];
        let (least, start) = with_vectors!(level, |zero| {
            let mut best = (f64::INFINITY, 0);
            for (run, (cells, bars)) in self.cells.chunks(RUN).zip(bars.chunks(RUN)).enumerate() {
                let least = least_sum(zero, cells, bars);
                best = if least < best.0 { (least, run * RUN) } else { best };
            }
            best
        });
        let mut pairs = self.cells[start..].iter().zip(&bars[start..]);
        let at = pairs.position(|(cell, bar)| cell + bar == least);
        self.nearest = self.slot + 1 + (start + at.unwrap_or(0)) as u32;
        self.floor = least;
    }
}

#[inline(always)]
fn least_sum<V: Vector>(zero: V, a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    let mut least = zero.splat(f64::INFINITY);
    for (&a, &b) in a.iter().zip(b) {
        least = (zero.load(&Eight(a)) + zero.load(&Eight(b))).min(least);
    }
    a_rest.iter().zip(b_rest).fold(least.store().least(), |least, (a, b)| lesser(a + b, least))
}

/// The merges, each after those that it needs. Heights are squared if the linkage squares.
pub(super) fn merge_all(
    source: &dyn Dissimilarity,
    linkage: Linkage,
    control: &Control,
) -> Result<Vec<Edge>, Error> {
    let mut triangle = Triangle::new(source, linkage, control)?;
    let (rows, mut edges, level) = (triangle.rows.clone(), triangle.pairs.clone(), control.level());
    let (mut sizes, mut heights) = (vec![1.0; rows.len()], vec![0.0; rows.len()]);
    for (slot, pair) in edges.iter().enumerate() {
        (sizes[slot], heights[slot]) = (2.0, pair.weight);
    }
    let mut bars = vec![0.0; rows.len()];
    let line = |(slot, cells)| Line { slot, nearest: 0, floor: 0.0, crossed: 0.0, cells };
    let mut lines: Vec<Line<'_>> = (0..).zip(triangle.lines()).map(line).collect();
    parallel::map(lines.chunks_mut(256), |lines| {
        lines.iter_mut().for_each(|line| line.search(&bars, level));
    });
    let mut queue = Queue::new(rows.len());
    lines.iter().for_each(|line| queue.set(line.slot as usize, line.floor));

    while let Some((a, between)) = queue.first().filter(|_| lines.len() > 1) {
        let place =
            |lines: &[Line<'_>], slot| lines.partition_point(|line| (line.slot as usize) < slot);
        let at = place(&lines, a);
        let line = &mut lines[at];
        let b = line.nearest as usize;
        if sizes[b] == 0.0 || line.cells[line.at(b)] != between {
            line.search(&bars, level);
            queue.set(a, line.floor);
            continue;
        }
        if edges.len().is_multiple_of(64) {
            control.report("merging", edges.len(), source.n_rows() - 1)?;
        }
        // Rounding must not put a merge below its parts.
        let floor = if linkage.is_monotone() { heights[a].max(heights[b]) } else { 0.0 };
        heights[a] = between.max(floor);
        edges.push(Edge::new(rows[a], rows[b], heights[a]));

        // The earlier slot takes the merger, so clusters that merge often have few lines to cross.
        let update = Update { linkage, sizes: [sizes[a], sizes[b]], between };
        (sizes[a], sizes[b], bars[b]) = (sizes[a] + sizes[b], 0.0, f64::INFINITY);
        let end = place(&lines, b);
        let gone = lines.remove(end);
        let cross = |lines: &mut [Line<'_>]| cross(lines, [a, b], update, &sizes);
        if end <= CHUNK {
            cross(&mut lines[..end]);
        } else {
            parallel::map(lines[..end].chunks_mut(CHUNK / 2), cross);
        }
        let (earlier, rest) = lines[..end].split_at_mut(at);
        for line in earlier.iter_mut().filter(|line| line.crossed < line.floor) {
            (line.floor, line.nearest) = (line.crossed, a as u32);
            queue.set(line.slot as usize, line.floor);
        }
        let Some((kept, middle)) = rest.split_first_mut() else { unreachable!("a is before b") };
        let start = kept.at(b) + 1;
        level.vectorize(
            #[inline(always)]
            || {
                specialised!(|update| {
                    for line in middle {
                        let (slot, at) = (line.slot as usize, kept.at(line.slot as usize));
                        kept.cells[at] = update.apply(kept.cells[at], line.crossed, sizes[slot]);
                    }
                    let cells =
                        kept.cells[start..].iter_mut().zip(&*gone.cells).zip(&sizes[b + 1..]);
                    for ((cell, &other), &size) in cells {
                        *cell = update.apply(*cell, other, size);
                    }
                })
            },
        );
        kept.search(&bars, level);
        queue.remove(b);
        queue.set(a, kept.floor);
    }
    Ok(edges)
}

/// Reads the distances of `lines` to slot `b`, and merges them into slot `a` where that is later.
fn cross(lines: &mut [Line<'_>], [a, b]: [usize; 2], update: Update, sizes: &[f64]) {
    // A loop of loads alone keeps the most misses in flight.
    lines.iter_mut().for_each(|line| line.crossed = line.cells[line.at(b)]);
    let n_earlier = lines.partition_point(|line| (line.slot as usize) < a);
    specialised!(|update| for line in &mut lines[..n_earlier] {
        let at = line.at(a);
        line.crossed = update.apply(line.cells[at], line.crossed, sizes[line.slot as usize]);
        line.cells[at] = line.crossed;
    });
}
