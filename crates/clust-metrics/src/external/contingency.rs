//! The sparse table of classes against clusters.

use std::sync::OnceLock;

use clust_core::{Control, Error, MAX_ROWS, parallel};

use crate::Noise;
use crate::labels::{Groups, OMITTED, all_noise};

/// How many rows of each class are in each cluster. Every [`External`](crate::External)
/// index is computed from it, and its memory is linear in the rows however many labels differ.
///
/// ```
/// use clust_metrics::{Contingency, External};
///
/// let table = Contingency::new(&[0, 0, 1, 1], &[5, 5, 5, 9])?;
/// assert_eq!(table.score(External::Purity)?, 0.75);
/// # Ok::<(), clust_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Contingency {
    /// The cells that are not zero, by class and then cluster.
    pub(super) cells: Vec<Cell>,
    pub(super) class_sizes: Vec<usize>,
    pub(super) cluster_sizes: Vec<usize>,
    pub(super) n_rows: usize,
    pub(super) control: Control,
    pub(super) matched: OnceLock<Vec<Cell>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub(super) class: u32,
    pub(super) cluster: u32,
    pub(super) count: u32,
}

impl Contingency {
    /// Counts `labels` against `truth`. Each noise row of `labels` is a cluster of its own,
    /// so that calling everything noise cannot win. In `truth`, -1 is an ordinary class.
    pub fn new(truth: &[i32], labels: &[i32]) -> Result<Self, Error> {
        Self::with_noise(truth, labels, Noise::Singletons)
    }

    /// As [`new`](Self::new), with another treatment of the noise in `labels`.
    pub fn with_noise(truth: &[i32], labels: &[i32], noise: Noise) -> Result<Self, Error> {
        Error::check_count("labels, one for each true label", truth.len(), labels.len())?;
        let sides = [(truth, Noise::Cluster), (labels, noise)];
        let groups = parallel::enter(truth.len() * 4, || {
            parallel::map(sides, |(labels, noise)| Groups::new(labels, noise))
        });
        let mut groups = groups.into_iter().collect::<Result<Vec<_>, _>>()?;
        let (clusters, classes) = (groups.remove(1), groups.remove(0));
        Self::from_cells(count(&classes, &clusters), clusters.sizes)
    }

    /// The table of `(class, cluster, count)` entries, which may repeat and come in any order.
    ///
    /// So the entries of separate blocks of rows merge by being put together.
    pub fn from_counts(counts: &[(i32, i32, usize)], noise: Noise) -> Result<Self, Error> {
        let n_rows = counts.iter().fold(0_usize, |total, entry| total.saturating_add(entry.2));
        if n_rows > MAX_ROWS {
            return Err(Error::parameter("the number of labels", n_rows, "below 2^31"));
        }
        let counts: Vec<_> = counts.iter().filter(|entry| entry.2 > 0).collect();
        let (truth, labels): (Vec<i32>, Vec<i32>) =
            counts.iter().map(|entry| (entry.0, entry.1)).unzip();
        let is_apart = noise == Noise::Singletons;
        let classes = Groups::new(&truth, Noise::Cluster)?;
        let clusters = Groups::new(&labels, if is_apart { Noise::Omit } else { noise })?;
        let (mut cells, mut sizes) = (Vec::new(), vec![0; clusters.sizes.len()]);
        for ((entry, &class), &cluster) in counts.iter().zip(&classes.of_row).zip(&clusters.of_row)
        {
            if cluster != OMITTED {
                sizes[cluster as usize] += entry.2;
                cells.push(Cell { class, cluster, count: entry.2 as u32 });
            } else if is_apart {
                let singletons = (sizes.len() as u32..).take(entry.2);
                cells.extend(singletons.map(|cluster| Cell { class, cluster, count: 1 }));
                sizes.resize(sizes.len() + entry.2, 1);
            }
        }
        cells.sort_unstable_by_key(|cell| (cell.class, cell.cluster));
        cells.dedup_by(|later, first| {
            let is_same = (later.class, later.cluster) == (first.class, first.cluster);
            first.count += if is_same { later.count } else { 0 };
            is_same
        });
        Self::from_cells(cells, sizes)
    }

    fn from_cells(mut cells: Vec<Cell>, cluster_sizes: Vec<usize>) -> Result<Self, Error> {
        let n_rows = cluster_sizes.iter().sum();
        if n_rows == 0 {
            return Err(all_noise("an external index"));
        }
        // A class may have lost all its rows as noise.
        let mut class_sizes = Vec::new();
        for class in cells.chunk_by_mut(|a, b| a.class == b.class) {
            class.iter_mut().for_each(|cell| cell.class = class_sizes.len() as u32);
            class_sizes.push(class.iter().map(|cell| cell.count as usize).sum());
        }
        let (control, matched) = (Control::new(), OnceLock::new());
        Ok(Self { cells, class_sizes, cluster_sizes, n_rows, control, matched })
    }

    /// Lets `control` cancel the slower indices: AMI, accuracy and S2.
    #[must_use]
    pub fn control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }

    /// The number of classes.
    pub fn n_classes(&self) -> usize {
        self.class_sizes.len()
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        self.cluster_sizes.len()
    }

    /// Each `(class, cluster, count)` that is not zero. Both are numbered from 0 in the
    /// order of their labels, with singletons made of noise last.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        self.cells
            .iter()
            .map(|cell| (cell.class as usize, cell.cluster as usize, cell.count as usize))
    }

    /// A cell's count, and the sizes of its class and of its cluster.
    pub(super) fn counts(&self, cell: &Cell) -> [f64; 3] {
        let class = self.class_sizes[cell.class as usize];
        [cell.count.into(), class as f64, self.cluster_sizes[cell.cluster as usize] as f64]
    }

    /// The sum over cells of `term(counts)`, divided by the number of rows.
    pub(super) fn mean(&self, term: impl Fn([f64; 3]) -> f64) -> f64 {
        self.cells.iter().map(|cell| term(self.counts(cell))).sum::<f64>() / self.n_rows as f64
    }
}

fn count(classes: &Groups, clusters: &Groups) -> Vec<Cell> {
    let width = clusters.sizes.len() as u64;
    let n_cells = classes.sizes.len() as u64 * width;
    let positions = (classes.of_row.iter().zip(&clusters.of_row))
        .filter(|&(_, &cluster)| cluster != OMITTED)
        .map(|(&class, &cluster)| u64::from(class) * width + u64::from(cluster));
    let cell = |position: u64, count| Cell {
        class: (position / width) as u32,
        cluster: (position % width) as u32,
        count,
    };
    if n_cells <= 2 * classes.of_row.len() as u64 {
        let mut counts = vec![0_u32; n_cells as usize];
        positions.for_each(|position| counts[position as usize] += 1);
        let filled = (0..).zip(counts).filter(|&(_, count)| count > 0);
        filled.map(|(position, count)| cell(position, count)).collect()
    } else {
        let mut positions: Vec<u64> = positions.collect();
        positions.sort_unstable();
        positions.chunk_by(|a, b| a == b).map(|run| cell(run[0], run.len() as u32)).collect()
    }
}
