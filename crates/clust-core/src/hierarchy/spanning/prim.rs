//! Prim's algorithm, for any source: one line of distances for each row that joins the tree.

use super::{Edge, SpanningTree};
use crate::distance::Dissimilarity;
use crate::distance::tile::greater;
use crate::{Control, Error, neighbours, parallel};

/// The rows outside the tree that a thread takes at a time.
const CHUNK: usize = 4096;

/// What the rows in a copy of the source know of the tree, each in a list of its own.
struct Frontier {
    rows: Vec<usize>,
    /// Infinite once a row is in the tree, so that no edge reaches it again.
    cores: Vec<f64>,
    weights: Vec<f64>,
    links: Vec<u32>,
    line: Vec<f64>,
}

pub(super) fn span(
    source: &dyn Dissimilarity,
    min_samples: usize,
    control: &Control,
) -> Result<SpanningTree, Error> {
    let n_rows = source.n_rows();
    let mut core_distances = vec![0.0; n_rows];
    if min_samples > 1 {
        let lists = neighbours::nearest(source, min_samples, control)?;
        (0..n_rows).for_each(|row| core_distances[row] = lists.distances(row)[min_samples - 1]);
    }
    let mut frontier = Frontier {
        rows: (0..n_rows).collect(),
        cores: core_distances.clone(),
        weights: vec![f64::INFINITY; n_rows],
        links: vec![0; n_rows],
        line: vec![0.0; n_rows],
    };
    let (mut edges, mut newest, mut copy) = (Vec::with_capacity(n_rows - 1), 0, None);
    while edges.len() < n_rows - 1 {
        let n_outside = n_rows - edges.len();
        if edges.len() % 64 == 0 {
            control.report("spanning tree", edges.len(), n_rows - 1)?;
        }
        if !source.is_stored() && n_outside > 256 && n_outside * 4 < frontier.rows.len() * 3 {
            newest = frontier.compact(newest);
            copy = Some(source.select(&frontier.rows));
        }
        let row = frontier.rows[newest];
        newest = match frontier.advance(copy.as_deref().unwrap_or(source), newest, control) {
            Ok(next) => next,
            // A copy would name the rows by its own numbers.
            Err(error) => {
                let line = &mut vec![0.0; n_rows];
                return Err(source.fill(&[row], 0..n_rows, line).err().unwrap_or(error));
            }
        };
        let link = frontier.links[newest] as usize;
        edges.push(Edge::new(link, frontier.rows[newest], frontier.weights[newest]));
    }
    Ok(SpanningTree { edges, core_distances })
}

impl Frontier {
    /// Takes the row at `newest` into the tree, and finds the next.
    fn advance(
        &mut self,
        source: &dyn Dissimilarity,
        newest: usize,
        control: &Control,
    ) -> Result<usize, Error> {
        let (row, own) = (self.rows[newest] as u32, self.cores[newest]);
        (self.cores[newest], self.weights[newest]) = (f64::INFINITY, f64::INFINITY);
        let lists = self.weights.chunks_mut(CHUNK).zip(self.links.chunks_mut(CHUNK));
        let chunks = parallel::ranges(self.rows.len(), CHUNK).zip(self.line.chunks_mut(CHUNK));
        let nearest = parallel::map(chunks.zip(lists), |((targets, line), (weights, links))| {
            source.fill(&[newest], targets.clone(), line)?;
            let cores = &self.cores[targets.clone()];
            Ok(control.level().vectorize(
                #[inline(always)]
                || {
                    let mut least = u64::MAX;
                    let offers = line.iter().zip(cores);
                    for ((weight, link), (&distance, &core)) in
                        weights.iter_mut().zip(links).zip(offers)
                    {
                        let offer = greater(greater(distance, own), core);
                        *link = if offer < *weight { row } else { *link };
                        *weight = if offer < *weight { offer } else { *weight };
                        least = least.min(weight.to_bits());
                    }
                    (least, targets)
                },
            ))
        });
        let nearest = nearest.into_iter().collect::<Result<Vec<_>, Error>>()?;
        let (least, targets) = nearest.into_iter().min_by_key(|found| found.0).unwrap_or_default();
        let at = self.weights[targets.clone()].iter().position(|weight| weight.to_bits() == least);
        Ok(targets.start + at.unwrap_or(0))
    }

    /// Drops the rows that are in the tree, and returns the new place of the one at `newest`.
    fn compact(&mut self, newest: usize) -> usize {
        let kept: Vec<usize> =
            (0..self.rows.len()).filter(|&at| self.cores[at].is_finite()).collect();
        self.rows = kept.iter().map(|&at| self.rows[at]).collect();
        self.cores = kept.iter().map(|&at| self.cores[at]).collect();
        self.weights = kept.iter().map(|&at| self.weights[at]).collect();
        self.links = kept.iter().map(|&at| self.links[at]).collect();
        self.line.truncate(kept.len());
        kept.partition_point(|&at| at < newest)
    }
}
