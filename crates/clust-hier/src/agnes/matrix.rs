//! Any linkage on a matrix, by Müllner's generic algorithm.
//!
//! Each cluster keeps a floor under its distances to later clusters, and reads its line again
//! only when that floor is the least of all and has gone stale. Searches thus run along
//! lines, and only a merge's update crosses them.

use clust_core::distance::Dissimilarity;
use clust_core::hierarchy::Edge;
use clust_core::simd::Level;
use clust_core::{Control, Error, parallel};

use super::Linkage;
use super::linkage::Update;
use super::queue::Queue;
use super::triangle::Triangle;

/// The lines that a thread updates at a time. Each costs a miss of the cache.
const CHUNK: usize = 1024;

/// A cluster that is left, with its distances to all later slots.
struct Line<'a> {
    slot: u32,
    nearest: u32,
    floor: f64,
    cells: &'a mut [f64],
}

impl Line<'_> {
    #[inline(always)]
    fn at(&self, later: usize) -> usize {
        later - self.slot as usize - 1
    }

    /// Finds the nearest later slot whose size is not 0, the first among equals.
    fn search(&mut self, sizes: &[f64], level: Level) {
        const RUN: usize = 256;
        let sizes = &sizes[self.slot as usize + 1..];
        let key = |(cell, &size): (&f64, &f64)| if size > 0.0 { cell.to_bits() } else { u64::MAX };
        let (least, start) = level.vectorize(
            #[inline(always)]
            || {
                let mut best = (f64::INFINITY.to_bits(), 0);
                for (run, (cells, sizes)) in
                    self.cells.chunks(RUN).zip(sizes.chunks(RUN)).enumerate()
                {
                    best = best.min((
                        cells.iter().zip(sizes).map(key).fold(u64::MAX, u64::min),
                        run * RUN,
                    ));
                }
                best
            },
        );
        let at = self.cells.iter().zip(sizes).skip(start).position(|pair| key(pair) == least);
        self.nearest = self.slot + 1 + (start + at.unwrap_or(0)) as u32;
        self.floor = f64::from_bits(least);
    }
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
    let line = |(slot, cells)| Line { slot, nearest: 0, floor: 0.0, cells };
    let mut lines: Vec<Line<'_>> = (0..).zip(triangle.lines()).map(line).collect();
    parallel::map(lines.chunks_mut(256), |lines| {
        lines.iter_mut().for_each(|line| line.search(&sizes, level));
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
            line.search(&sizes, level);
            queue.set(a, line.floor);
            continue;
        }
        if edges.len().is_multiple_of(64) {
            control.report("merging", edges.len(), source.n_rows() - 1)?;
        }
        // Rounding must not put a merge below its parts.
        heights[b] =
            if linkage.is_monotone() { between.max(heights[a]).max(heights[b]) } else { between };
        edges.push(Edge::new(rows[a], rows[b], heights[b]));

        // The later slot takes the merger, so that the last slot is there to the end.
        let update = Update { linkage, sizes: [sizes[a], sizes[b]], between };
        (sizes[a], sizes[b]) = (0.0, sizes[a] + sizes[b]);
        let gone = lines.remove(at);
        let at = place(&lines, b);
        let (earlier, later) = lines.split_at_mut(at);
        let lowered = parallel::map(earlier.chunks_mut(CHUNK), |lines| {
            update_column(lines, &gone, b, &update, &sizes)
        });
        lowered.into_iter().flatten().for_each(|(slot, floor)| queue.set(slot, floor));
        let (kept, theirs) = (&mut later[0], &gone.cells[gone.at(b) + 1..]);
        level.vectorize(
            #[inline(always)]
            || {
                for ((cell, &other), &size) in
                    kept.cells.iter_mut().zip(theirs).zip(&sizes[b + 1..])
                {
                    *cell = update.apply(other, *cell, size);
                }
            },
        );
        kept.search(&sizes, level);
        queue.remove(a);
        queue.set(b, kept.floor);
    }
    Ok(edges)
}

/// Updates the distances of earlier `lines` to slot `b`, and returns the floors that fell.
fn update_column(
    lines: &mut [Line<'_>],
    gone: &Line<'_>,
    b: usize,
    update: &Update,
    sizes: &[f64],
) -> Vec<(usize, f64)> {
    const RUN: usize = 64;
    let (a, mut lowered) = (gone.slot as usize, Vec::new());
    for lines in lines.chunks_mut(RUN) {
        // A loop of loads alone keeps the most misses in flight.
        let mut pairs = [[0.0; 2]; RUN];
        for (pair, line) in pairs.iter_mut().zip(&*lines) {
            let slot = line.slot as usize;
            let to_a = if slot < a { line.cells[line.at(a)] } else { gone.cells[gone.at(slot)] };
            *pair = [to_a, line.cells[line.at(b)]];
        }
        for ([to_a, to_b], line) in pairs.into_iter().zip(lines) {
            let distance = update.apply(to_a, to_b, sizes[line.slot as usize]);
            line.cells[line.at(b)] = distance;
            if distance < line.floor {
                (line.floor, line.nearest) = (distance, b as u32);
                lowered.push((line.slot as usize, distance));
            }
        }
    }
    lowered
}
