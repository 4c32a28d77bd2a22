//! Distances between points under a metric.

use std::ops::Range;
use std::sync::OnceLock;

use super::tile::{Blocks, Fill, Finish, Fold, Formula};
use super::{Dissimilarity, Metric};
use crate::simd::Level;
use crate::{AnyPoints, Error};

/// Points under a metric. Distances are computed when asked for, from plain `f64` differences.
///
/// The first [`fill`](Dissimilarity::fill) makes one `f64` copy of the targets.
pub struct PointDistances<'a> {
    rows: AnyPoints<'a>,
    /// `None` when the targets are the rows.
    targets: Option<AnyPoints<'a>>,
    metric: Metric,
    level: Level,
    packed: OnceLock<Blocks>,
}

impl<'a> PointDistances<'a> {
    /// Among `points`. A row that has no distances under `metric` is an error.
    pub fn new(points: impl Into<AnyPoints<'a>>, metric: Metric) -> Result<Self, Error> {
        let points = points.into();
        metric.check_rows(points)?;
        Ok(Self { metric, ..Self::euclidean(points) })
    }

    /// From new `rows` to `targets`, such as training rows or medoids.
    pub fn between(
        rows: impl Into<AnyPoints<'a>>,
        targets: impl Into<AnyPoints<'a>>,
        metric: Metric,
    ) -> Result<Self, Error> {
        let (rows, targets) = (rows.into(), targets.into());
        Error::check_count("columns", targets.n_columns(), rows.n_columns())?;
        metric.check_rows(targets)?;
        Ok(Self { targets: Some(targets), ..Self::new(rows, metric)? })
    }

    pub(super) fn euclidean(rows: AnyPoints<'a>) -> Self {
        let (metric, level) = (Metric::Euclidean, Level::default());
        Self { rows, targets: None, metric, level, packed: OnceLock::new() }
    }

    /// Holds the computation to one instruction set. Results do not depend on it.
    #[must_use]
    pub fn at_level(self, level: Level) -> Self {
        Self { level, ..self }
    }

    /// The rows.
    pub fn points(&self) -> AnyPoints<'a> {
        self.rows
    }

    /// The targets.
    pub fn targets(&self) -> AnyPoints<'a> {
        self.targets.unwrap_or(self.rows)
    }

    /// The metric.
    pub fn metric(&self) -> Metric {
        self.metric
    }

    /// As [`Dissimilarity::select`], for sums of distances rather than close calls: it is up
    /// to twice as fast, and the same on every machine, but last bits may differ from plain ones.
    pub fn select_for_sums(&self, rows: &[usize]) -> impl Dissimilarity + use<> {
        let mut formula = self.formula();
        if formula.fold == Fold::Squares {
            formula.fold = Fold::FusedSquares;
        }
        Packed { blocks: self.pack(rows.len(), |row| rows[row]), formula, level: self.level }
    }

    /// Whether the targets are the rows themselves.
    pub(crate) fn is_square(&self) -> bool {
        self.targets.is_none()
    }

    pub(crate) fn formula(&self) -> Formula {
        self.metric.formula(self.rows.n_columns())
    }

    /// As [`Dissimilarity::fill`], with any last step.
    pub(crate) fn fill_with(
        &self,
        finish: Finish,
        rows: &[usize],
        targets: Range<usize>,
        out: &mut [f64],
    ) {
        let blocks = self.packed.get_or_init(|| self.pack(self.n_targets(), |row| row));
        let mut probes = vec![0.0; rows.len() * blocks.n_columns()];
        for (&row, probe) in rows.iter().zip(probes.chunks_exact_mut(blocks.n_columns())) {
            self.metric.embed(self.rows.row(row), probe);
        }
        let formula = Formula { finish, ..self.formula() };
        self.level.run(Fill { formula, probes: &probes, blocks, targets, out });
    }

    fn pack(&self, n_rows: usize, target: impl Fn(usize) -> usize) -> Blocks {
        let targets = self.targets();
        Blocks::new(n_rows, self.metric.embedded_len(targets.n_columns()), |row, out| {
            self.metric.embed(targets.row(target(row)), out);
        })
    }
}

impl Dissimilarity for PointDistances<'_> {
    fn n_rows(&self) -> usize {
        self.rows.n_rows()
    }

    fn n_targets(&self) -> usize {
        self.targets().n_rows()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, out: &mut [f64]) -> Result<(), Error> {
        self.fill_with(self.formula().finish, rows, targets, out);
        Ok(())
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Dissimilarity + '_> {
        let blocks = self.pack(rows.len(), |row| rows[row]);
        Box::new(Packed { blocks, formula: self.formula(), level: self.level })
    }

    fn as_points(&self) -> Option<&PointDistances<'_>> {
        Some(self)
    }
}

/// A selection of points, which owns its copy of them.
struct Packed {
    blocks: Blocks,
    formula: Formula,
    level: Level,
}

impl Dissimilarity for Packed {
    fn n_rows(&self) -> usize {
        self.blocks.n_rows()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, out: &mut [f64]) -> Result<(), Error> {
        let blocks = &self.blocks;
        let mut probes = vec![0.0; rows.len() * blocks.n_columns()];
        for (&row, probe) in rows.iter().zip(probes.chunks_exact_mut(blocks.n_columns())) {
            blocks.read(row, probe);
        }
        self.level.run(Fill { formula: self.formula, probes: &probes, blocks, targets, out });
        Ok(())
    }

    fn select(&self, rows: &[usize]) -> Box<dyn Dissimilarity + '_> {
        let read = |row: usize, out: &mut [f64]| self.blocks.read(rows[row], out);
        Box::new(Self { blocks: Blocks::new(rows.len(), self.blocks.n_columns(), read), ..*self })
    }
}
