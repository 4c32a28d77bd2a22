//! Cutting space into cells, and sending rows to them.

use clust_core::distance::{Metric, PointDistances};
use clust_core::{AnyPoints, Error};
use serde::{Deserialize, Serialize};

use crate::Dbscan;

/// Boxes that cover all space, and the settings of a fit. See the [module](super).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cells {
    pub(super) settings: Dbscan,
    pub(super) metric: Metric,
    pub(super) n_columns: usize,
    halo: f64,
    n_cells: usize,
    root: Node,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Node {
    Cell(usize),
    /// The sides are below `at`, and from it on.
    Cut {
        column: usize,
        at: f64,
        sides: Box<[Node; 2]>,
    },
}

/// The rows of one block that one cell needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub(super) values: Vec<f64>,
    pub(super) rows: Vec<usize>,
    pub(super) places: Vec<Place>,
}

/// Where a row is, as a cell sees it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Place {
    /// In this cell and no halo.
    Inner,
    /// In this cell and another's halo.
    Rim,
    Halo,
}

impl Cells {
    /// Up to `n_cells` cells with equal shares of a `sample`; fewer where halos would fill them.
    pub fn new(
        settings: &Dbscan,
        metric: Metric,
        sample: AnyPoints<'_>,
        n_cells: usize,
    ) -> Result<Self, Error> {
        settings.check()?;
        PointDistances::new(sample, metric)?;
        let reach = metric.coordinate_reach(settings.eps).ok_or_else(|| {
            Error::parameter("metric", metric, "one of positions or angles, for rows in blocks")
        })?;
        // The margins cover rounding, and squares that vanish.
        let halo = 2.0 * reach * (1.0 + 1e-9) + 1e-150;
        let (settings, n_columns) = (settings.clone(), sample.n_columns());
        let mut cells = Self { settings, metric, n_columns, halo, n_cells: 0, root: Node::Cell(0) };
        let place = |row| {
            let mut place = vec![0.0; metric.embedded_len(n_columns)];
            metric.embed(sample.row(row), &mut place);
            place
        };
        cells.root = cells.split((0..sample.n_rows()).map(place).collect(), n_cells);
        Ok(cells)
    }

    /// The number of cells.
    pub fn n_cells(&self) -> usize {
        self.n_cells
    }

    /// A piece for each cell, from the block whose rows are numbered from `first_row`.
    pub fn route(&self, points: AnyPoints<'_>, first_row: usize) -> Result<Vec<Piece>, Error> {
        Error::check_count("columns in every block", self.n_columns, points.n_columns())?;
        PointDistances::new(points, self.metric).map_err(|error| error.in_block(first_row))?;
        let mut pieces = vec![Piece::default(); self.n_cells];
        let (mut place, mut found) =
            (vec![0.0; self.metric.embedded_len(self.n_columns)], Vec::new());
        for row in 0..points.n_rows() {
            self.metric.embed(points.row(row), &mut place);
            found.clear();
            self.find(&self.root, &place, &mut found);
            let mut place = if found.len() == 1 { Place::Inner } else { Place::Rim };
            for &cell in &found {
                let Piece { values, rows, places } = &mut pieces[cell];
                clust_core::with_values!(points.row(row), |row| values
                    .extend(row.iter().map(|&x| f64::from(x))));
                rows.push(first_row + row);
                places.push(std::mem::replace(&mut place, Place::Halo));
            }
        }
        Ok(pieces)
    }

    /// Lists the cell that holds `place`, then those whose halos may.
    fn find(&self, node: &Node, place: &[f64], found: &mut Vec<usize>) {
        match node {
            Node::Cell(cell) => found.push(*cell),
            Node::Cut { column, at, sides } => {
                let side = usize::from(place[*column] >= *at);
                self.find(&sides[side], place, found);
                if (place[*column] - at).abs() <= self.halo {
                    self.find(&sides[1 - side], place, found);
                }
            }
        }
    }

    fn split(&mut self, places: Vec<Vec<f64>>, n_cells: usize) -> Node {
        let Some((column, at)) = self.best_cut(&places, n_cells) else {
            self.n_cells += 1;
            return Node::Cell(self.n_cells - 1);
        };
        let (below, above) = places.into_iter().partition(|place| place[column] < at);
        let sides = [self.split(below, n_cells / 2), self.split(above, n_cells - n_cells / 2)];
        Node::Cut { column, at, sides: Box::new(sides) }
    }

    /// The cut that puts fewest rows in halos, and of those the widest, unless that is over half.
    fn best_cut(&self, places: &[Vec<f64>], n_cells: usize) -> Option<(usize, f64)> {
        let width = places.first().filter(|_| n_cells > 1)?.len();
        let cut = |column: usize| {
            let mut values: Vec<f64> = places.iter().map(|place| place[column]).collect();
            values.sort_unstable_by(f64::total_cmp);
            let at = values[values.len() * (n_cells / 2) / n_cells];
            let n_near = values.iter().filter(|&value| (value - at).abs() <= self.halo).count();
            (n_near, values[values.len() / 4] - values[values.len() * 3 / 4], column, at)
        };
        let best = (0..width).map(cut).min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;
        (2 * best.0 <= places.len()).then_some((best.2, best.3))
    }
}
