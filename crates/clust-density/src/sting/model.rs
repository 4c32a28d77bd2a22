//! A fitted STING: its cells, its queries, and adding and labelling rows.

use clust_core::{AnyPoints, Control, Error, NOISE, Warning, parallel, with_values};
use serde::{Deserialize, Serialize, Serializer};

use super::cells::Statistics;
use super::grid::{Grid, MAX_INDEX};
use super::hierarchy::Hierarchy;
use super::{Cell, Query, Regions};
use crate::cache::Cache;
use crate::checks;

/// The most rows in a saved leaf, so that no sum of counts overflows.
const MAX_COUNT: u64 = 1 << 40;

/// The result of [`Sting::fit`](super::Sting::fit).
///
/// Saving keeps the leaves and the query, but not the training rows' labels.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Saved")]
pub struct StingModel {
    hierarchy: Hierarchy,
    query: Query,
    leaf_of_row: Vec<u32>,
    regions: Cache<Regions>,
    labels: Cache<Vec<i32>>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    grid: Grid,
    query: Query,
    leaves: Vec<SavedLeaf>,
}

#[derive(Serialize, Deserialize)]
struct SavedLeaf {
    index: Vec<i32>,
    count: u64,
    /// Each column's mean, summed squared difference from it, least and greatest value.
    statistics: Vec<[f64; 4]>,
}

impl Serialize for StingModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = self.hierarchy.leaves();
        let leaf = |leaf: usize| SavedLeaf {
            index: cells.index(leaf).to_vec(),
            count: cells.count(leaf),
            statistics: cells
                .statistics(leaf)
                .iter()
                .map(|of| [of.mean, of.squares, of.min, of.max])
                .collect(),
        };
        let (grid, query) = (self.hierarchy.grid.clone(), self.query.clone());
        Saved { grid, query, leaves: (0..cells.len()).map(leaf).collect() }.serialize(serializer)
    }
}

impl TryFrom<Saved> for StingModel {
    type Error = Error;

    fn try_from(Saved { grid, query, leaves }: Saved) -> Result<Self, Error> {
        grid.check()?;
        checks::at_least("the number of leaves", leaves.len(), 1)?;
        let (n_axes, n_columns) = (grid.axes.len(), grid.n_columns);
        let mut model = Self::empty(grid, query)?;
        let (mut cells, mut n_rows) = (model.hierarchy.no_cells(), 0_u64);
        for SavedLeaf { index, count, statistics } in leaves {
            Error::check_count("parts in a leaf's index", n_axes, index.len())?;
            Error::check_count("columns in a leaf", n_columns, statistics.len())?;
            let is_sound = |of: &[f64; 4]| {
                of.iter().all(|x| x.is_finite()) && of[1] >= 0.0 && (of[2]..=of[3]).contains(&of[0])
            };
            n_rows = n_rows.saturating_add(count);
            let is_near = index.iter().all(|part| (-MAX_INDEX..=MAX_INDEX).contains(part));
            if count == 0 || n_rows > MAX_COUNT || !is_near || !statistics.iter().all(is_sound) {
                return Err(Error::parameter(
                    "a leaf",
                    format!("{index:?}"),
                    "one that rows could make",
                ));
            }
            cells.add(
                &index,
                count,
                statistics.into_iter().map(|[mean, squares, min, max]| Statistics {
                    mean,
                    squares,
                    min,
                    max,
                }),
            );
        }
        model.hierarchy.absorb(cells);
        Ok(model)
    }
}

impl StingModel {
    pub(super) fn empty(grid: Grid, query: Query) -> Result<Self, Error> {
        query.check(grid.n_columns)?;
        let (leaf_of_row, regions, labels) = Default::default();
        Ok(Self { hierarchy: Hierarchy::new(grid), query, leaf_of_row, regions, labels })
    }

    /// Adds rows, touching only their cells. Regions and labels then take them into account.
    ///
    /// The cells keep their size; the grid goes on beyond the first box.
    pub fn insert<'a>(
        &mut self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<(), Error> {
        let points = points.into();
        checks::unweighted(Some(points), "STING")?;
        let leaves = self.hierarchy.insert(points, control)?;
        if self.leaf_of_row.is_empty() {
            self.leaf_of_row = leaves;
        } else {
            self.leaf_of_row.extend(leaves);
        }
        (self.regions, self.labels) = Default::default();
        Ok(())
    }

    /// A copy without the rows' leaves and labels, as if saved and loaded.
    pub fn without_rows(&self) -> Self {
        let (hierarchy, query, regions) =
            (self.hierarchy.clone(), self.query.clone(), self.regions.clone());
        Self { hierarchy, query, regions, leaf_of_row: Vec::new(), labels: Cache::default() }
    }

    /// Makes the regions of another query the clusters.
    pub fn set_query(&mut self, query: Query) -> Result<(), Error> {
        query.check(self.n_columns())?;
        (self.query, self.regions, self.labels) = (query, Cache::default(), Cache::default());
        Ok(())
    }

    /// The answer to the current query.
    pub fn regions(&self) -> &Regions {
        self.regions.get_or(|| self.query.answer(&self.hierarchy))
    }

    /// The region, or -1, of each row that was fitted or inserted since any loading.
    pub fn labels(&self) -> &[i32] {
        let of_leaf = &self.regions().of_leaf;
        self.labels.get_or(|| self.leaf_of_row.iter().map(|&leaf| of_leaf[leaf as usize]).collect())
    }

    /// The leaf of each of those rows, by its place among the last level's [cells](Self::cells).
    pub fn leaf_of_row(&self) -> &[u32] {
        &self.leaf_of_row
    }

    /// The level of the leaves; that of the root is 0.
    pub fn levels(&self) -> usize {
        self.hierarchy.grid.levels
    }

    /// The columns that span the grid.
    pub fn axes(&self) -> &[usize] {
        &self.hierarchy.grid.axes
    }

    /// The ends of the root along each axis.
    pub fn bounds(&self) -> &[[f64; 2]] {
        &self.hierarchy.grid.bounds
    }

    /// The occupied cells of `level`, in the order of their first rows; none below the leaves.
    pub fn cells(&self, level: usize) -> impl ExactSizeIterator<Item = Cell<'_>> + Clone {
        let len = self.hierarchy.levels.get(level).map_or(0, |cells| cells.len());
        (0..len).map(move |number| Cell { hierarchy: &self.hierarchy, level, number })
    }

    /// The number of regions.
    pub fn n_clusters(&self) -> usize {
        self.regions().n_regions
    }

    /// The length of a row.
    pub fn n_columns(&self) -> usize {
        self.hierarchy.grid.n_columns
    }

    /// What the fit found worth a word, which is nothing.
    pub fn warnings(&self) -> &[Warning] {
        &[]
    }

    /// The region of each row's leaf, or -1.
    pub fn predict<'a>(&self, points: impl Into<AnyPoints<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(points, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        points: impl Into<AnyPoints<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        self.label(points.into(), control)
    }

    fn label(&self, points: AnyPoints<'_>, control: &Control) -> Result<Vec<i32>, Error> {
        Error::check_count("columns, as in the model", self.n_columns(), points.n_columns())?;
        let (grid, leaves, of_leaf) =
            (&self.hierarchy.grid, self.hierarchy.leaves(), &self.regions().of_leaf);
        let (mut labels, len) = (vec![NOISE; points.n_rows()], 1 << 14);
        let done =
            parallel::map((0..).step_by(len).zip(labels.chunks_mut(len)), |(first, labels)| {
                let mut index = vec![0; grid.axes.len()];
                for (row, label) in (first..).zip(labels) {
                    if with_values!(points.row(row), |row| grid.locate(row, &mut index)) {
                        *label = leaves.find(&index).map_or(NOISE, |leaf| of_leaf[leaf]);
                    }
                }
                control.check()
            });
        done.into_iter().collect::<Result<(), Error>>().map(|()| labels)
    }
}
