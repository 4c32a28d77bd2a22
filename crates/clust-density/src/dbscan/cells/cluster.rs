//! Clustering one cell, and merging the clusters that cross borders.

use clust_core::distance::PointDistances;
use clust_core::hierarchy::UnionFind;
use clust_core::neighbours::{Neighbour, within};
use clust_core::{Control, Error, Exemplars, NOISE, Points};
use serde::{Deserialize, Serialize};

use super::split::Place;
use super::{Cells, Piece};
use crate::DbscanModel;
use crate::dbscan::expand::Found;

/// What [`merge`] needs of a cell's clusters. It grows with the halo, not with the cell.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// Each cluster's lowest core row.
    lowest_rows: Vec<usize>,
    /// The core rows that other cells also have, with their clusters.
    shared: Vec<(usize, usize)>,
}

/// A cell's own rows, which wait for the numbers of their clusters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Members {
    rows: Vec<usize>,
    is_core: Vec<bool>,
    clusters: Vec<i32>,
    n_clusters: usize,
    /// Places in `rows` of border rows, with other clusters that reach them.
    rivals: Vec<(usize, i32)>,
}

impl Cells {
    /// Clusters one cell, given its piece of every block.
    pub fn cluster(
        &self,
        pieces: &[Piece],
        control: &Control,
    ) -> Result<(Outline, Members), Error> {
        let values: Vec<f64> = pieces.iter().flat_map(|piece| &piece.values).copied().collect();
        if values.is_empty() {
            return Ok(Default::default());
        }
        let source = PointDistances::new(Points::new(&values, self.n_columns)?, self.metric)?;
        let Found { labels, is_core } = self.settings.run(&source, None, control)?;
        let n_clusters = labels.iter().max().map_or(0, |top| (top + 1) as usize);
        let mut outline = Outline { lowest_rows: vec![usize::MAX; n_clusters], shared: Vec::new() };
        let mut members = Members { n_clusters, ..Members::default() };
        let (mut cores, mut borders) = (Vec::new(), Vec::new());
        let rows = pieces.iter().flat_map(|piece| piece.rows.iter().zip(&piece.places));
        for (at, (&row, &place)) in rows.enumerate() {
            if is_core[at] {
                cores.push(at);
                let cluster = labels[at] as usize;
                outline.lowest_rows[cluster] = row.min(outline.lowest_rows[cluster]);
                outline.shared.extend((place != Place::Inner).then_some((row, cluster)));
            }
            if place != Place::Halo {
                borders.extend(
                    (!is_core[at] && labels[at] != NOISE).then_some((at, members.rows.len())),
                );
                members.rows.push(row);
                members.is_core.push(is_core[at]);
                members.clusters.push(labels[at]);
            }
        }
        // A border row joins the lowest cluster that reaches it, and only the merge tells which.
        if n_clusters > 1 && !borders.is_empty() {
            let rows = source.points().gather(borders.iter().map(|border| border.0));
            let targets = source.points().gather(cores.iter().copied());
            let points = |values| Points::new(values, self.n_columns);
            let source = PointDistances::between(points(&rows)?, points(&targets)?, self.metric)?;
            let rivals =
                within(&source, self.settings.eps, control, |border, found: &[Neighbour]| {
                    let (at, member) = borders[border];
                    let near = found.iter().map(|core| labels[cores[core.target]]);
                    near.filter(|&label| label != labels[at])
                        .map(|label| (member, label))
                        .collect::<Vec<_>>()
                })?;
            members.rivals = rivals.concat();
        }
        Ok((outline, members))
    }

    /// The model whose core rows are `values`, row by row, with these final `labels`.
    pub fn model(&self, values: &[f64], labels: Vec<i32>) -> Result<DbscanModel, Error> {
        Error::check_count("values of core rows", labels.len() * self.n_columns, values.len())?;
        // Points cannot be none, so a row that every metric takes stands in.
        let stand_in: Vec<f64> =
            (0..self.n_columns).map(|column| 1.0 / (1 + column) as f64).collect();
        let points =
            Points::new(if values.is_empty() { &stand_in } else { values }, self.n_columns)?;
        let source = PointDistances::new(points, self.metric)?;
        let core = Exemplars::new(&source, (0..labels.len()).collect(), labels);
        Ok(DbscanModel {
            settings: self.settings.clone(),
            n_clusters: core.n_clusters(),
            core,
            labels: Vec::new(),
        })
    }
}

/// For each cell, the final number of each of its clusters.
pub fn merge(outlines: &[Outline]) -> Vec<Vec<i32>> {
    let (mut lowest_rows, mut shared) = (Vec::new(), Vec::new());
    for outline in outlines {
        shared.extend(
            outline.shared.iter().map(|&(row, cluster)| (row, lowest_rows.len() + cluster)),
        );
        lowest_rows.extend_from_slice(&outline.lowest_rows);
    }
    // Sets are numbered by their first members, so members go in the order of their lowest rows.
    let mut order: Vec<usize> = (0..lowest_rows.len()).collect();
    order.sort_unstable_by_key(|&cluster| lowest_rows[cluster]);
    let mut ranks = vec![0; order.len()];
    order.into_iter().enumerate().for_each(|(rank, cluster)| ranks[cluster] = rank);
    let mut sets = UnionFind::new(ranks.len());
    shared.sort_unstable();
    for pair in shared.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        sets.union(ranks[pair[0].1], ranks[pair[1].1]);
    }
    let labels = sets.labels();
    let mut numbers = ranks.into_iter().map(|rank| labels[rank]);
    outlines
        .iter()
        .map(|outline| numbers.by_ref().take(outline.lowest_rows.len()).collect())
        .collect()
}

impl Members {
    /// The rows' numbers, in the order of the pieces.
    pub fn rows(&self) -> &[usize] {
        &self.rows
    }

    /// Whether each is core.
    pub fn is_core(&self) -> &[bool] {
        &self.is_core
    }

    /// Each one's label, given this cell's part of what [`merge`] returned.
    pub fn labels(&self, numbers: &[i32]) -> Result<Vec<i32>, Error> {
        Error::check_count("numbers of clusters", self.n_clusters, numbers.len())?;
        let number = |cluster: i32| numbers.get(cluster as usize).copied().unwrap_or(NOISE);
        let mut labels: Vec<i32> = self.clusters.iter().copied().map(number).collect();
        self.rivals.iter().for_each(|&(at, rival)| labels[at] = labels[at].min(number(rival)));
        Ok(labels)
    }
}
