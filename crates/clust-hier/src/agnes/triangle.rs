//! The matrix that a linkage starts from: the upper triangle, a slice for each cluster.
//!
//! Points that are each other's nearest are merged before it is made, where the linkage
//! allows. That takes a quick search, and saves from a fifth to half of the matrix.

use clust_core::distance::Dissimilarity;
use clust_core::hierarchy::Edge;
use clust_core::memory::LargeZeros;
use clust_core::{Control, Error, neighbours, parallel};

use super::Linkage;
use super::linkage::Update;

/// The rows and the targets of a block, which fits the second cache with its points.
const ROWS: usize = 32;
const TARGETS: usize = 256;

/// With fewer rows, the search for pairs costs more than it saves.
const PAIRS_FROM: usize = 256;

const WHAT: &str = "the matrix of distances";
const ALTERNATIVE: &str =
    "use single linkage, Genie, or Ward linkage on Euclidean rows, which need no matrix";

pub(super) struct Triangle {
    cells: LargeZeros,
    /// A row of each cluster.
    pub(super) rows: Vec<usize>,
    /// The merges that made the first clusters; the others are single rows.
    pub(super) pairs: Vec<Edge>,
}

fn n_cells(n_clusters: usize) -> u128 {
    n_clusters as u128 * (n_clusters as u128 - 1) / 2
}

impl Triangle {
    pub(super) fn new(
        source: &dyn Dissimilarity,
        linkage: Linkage,
        control: &Control,
    ) -> Result<Self, Error> {
        let n_rows = source.n_rows();
        LargeZeros::check(n_cells(n_rows), WHAT, ALTERNATIVE)?;
        let is_paired = source.as_points().is_some() && n_rows >= PAIRS_FROM;
        let (pairs, singles) = if is_paired {
            pair_off(source, control)?
        } else {
            (Vec::new(), (0..n_rows).collect())
        };
        let rows: Vec<usize> = pairs.iter().map(|pair| pair.a as usize).chain(singles).collect();
        let cells = LargeZeros::new(n_cells(rows.len()), WHAT, ALTERNATIVE)?;

        // The pairs' second rows follow all the clusters' first ones.
        let seconds = pairs.iter().map(|pair| pair.b as usize);
        let order: Vec<usize> = rows.iter().copied().chain(seconds).collect();
        let sorted = is_paired.then(|| source.select(&order));
        let source = sorted.as_deref().unwrap_or(source);
        let filler = Filler { source, linkage, n_clusters: rows.len(), n_pairs: pairs.len() };
        let mut triangle = Self { cells, rows, pairs };
        let mut lines = triangle.lines();
        let bands = (0..).step_by(ROWS).zip(lines.chunks_mut(ROWS));
        let outcomes = parallel::map(bands, |(first, lines)| filler.fill(first, lines, control));
        outcomes.into_iter().collect::<Result<(), Error>>().map(|()| triangle)
    }

    /// For each cluster, its distances to all later ones.
    pub(super) fn lines(&mut self) -> Vec<&mut [f64]> {
        let mut rest = &mut self.cells[..];
        let line = |len| rest.split_off_mut(..len).expect("the triangle holds every line");
        (0..self.rows.len()).rev().map(line).collect()
    }
}

/// The mutually nearest pairs, and the other rows. Those that are likely to merge soon come
/// first, where a merge has few lines to cross.
fn pair_off(
    source: &dyn Dissimilarity,
    control: &Control,
) -> Result<(Vec<Edge>, Vec<usize>), Error> {
    let lists = neighbours::nearest(source, 2, control)?;
    let nearest = |row: usize| {
        let at = usize::from(lists.targets(row)[0] as usize == row);
        (lists.targets(row)[at] as usize, lists.distances(row)[at])
    };
    let mut rows: Vec<usize> = (0..source.n_rows()).collect();
    rows.sort_by_cached_key(|&row| nearest(row).1.to_bits());
    let (paired, singles): (Vec<usize>, _) =
        rows.iter().partition(|&&row| nearest(nearest(row).0).0 == row);
    let firsts = paired.into_iter().filter(|&row| row < nearest(row).0);
    Ok((firsts.map(|row| Edge::new(row, nearest(row).0, nearest(row).1)).collect(), singles))
}

struct Filler<'a> {
    source: &'a dyn Dissimilarity,
    linkage: Linkage,
    n_clusters: usize,
    n_pairs: usize,
}

impl Filler<'_> {
    /// Fills the lines of the clusters from `first` on.
    fn fill(&self, first: usize, lines: &mut [&mut [f64]], control: &Control) -> Result<(), Error> {
        let Self { source, linkage, n_clusters, n_pairs } = *self;
        let n_lines = lines.len();
        let seconds = (first..n_pairs.min(first + n_lines)).map(|pair| n_clusters + pair);
        let rows: Vec<usize> = (first..first + n_lines).chain(seconds).collect();
        let len = rows.len() * TARGETS.min(n_clusters);
        let (mut block, mut twin) = (vec![0.0; len], vec![0.0; len]);
        let update = Update { linkage, sizes: [1.0; 2], between: 0.0 };
        let combine = |own: &mut [f64], twin: &[f64]| {
            control.level().vectorize(
                #[inline(always)]
                || {
                    own.iter_mut()
                        .zip(twin)
                        .for_each(|(own, &twin)| *own = update.apply(*own, twin, 1.0))
                },
            );
        };
        for start in (first..n_clusters).step_by(TARGETS) {
            control.check()?;
            let width = TARGETS.min(n_clusters - start);
            let block = &mut block[..rows.len() * width];
            source.fill(&rows, start..start + width, block)?;
            let n_twins = n_pairs.saturating_sub(start).min(width);
            if n_twins > 0 {
                let twin = &mut twin[..rows.len() * n_twins];
                source.fill(&rows, n_clusters + start..n_clusters + start + n_twins, twin)?;
                block
                    .chunks_mut(width)
                    .zip(twin.chunks(n_twins))
                    .for_each(|(own, twin)| combine(own, twin));
            }
            let (block, seconds) = block.split_at_mut(n_lines * width);
            combine(block, seconds);
            if linkage.rule().is_some() {
                block.iter_mut().for_each(|distance| *distance *= *distance);
            }
            for ((own, line), values) in (first..).zip(&mut *lines).zip(block.chunks(width)) {
                let from = start.max(own + 1);
                // The queue orders distances by their bits, which a negative zero would upset.
                let cells = line[from - own - 1..].iter_mut().zip(&values[from - start..]);
                cells.for_each(|(cell, value)| *cell = value.abs());
            }
        }
        Ok(())
    }
}
