//! The work that is done where a block is.

use clust_core::kernel::{Assigner, ClusterSums, Frame, Packed, Rows};
use clust_core::{AnyPoints, Control, Error, Points, Random};
use serde::{Deserialize, Serialize};

use super::Statistics;
use super::statistics::{Answer, Pick, Survey};
use crate::KMeansMetric;
use crate::kmeans::lloyd::{Iterate, Lloyd, pick};

/// What to compute from every block. See the [module](super).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub(super) metric: KMeansMetric,
    /// A bound on the values of all rows and centres of the fit.
    pub(super) magnitude: f64,
    pub(super) centres: Vec<f64>,
    /// The most passes to come.
    pub(super) remaining: usize,
    pub(super) task: Task,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Task {
    Survey,
    /// Rows by chance, in proportion to their weight and their squared distance from any centres.
    Draw {
        count: usize,
        seed: u64,
    },
    Farthest {
        count: usize,
    },
    /// With each `(row, cluster)` of the loans in that cluster.
    Sums {
        loans: Vec<(usize, usize)>,
    },
    Sse,
}

/// What one block may keep from step to step, so as to skip most of its work.
///
/// It takes about the room of the block in `f32`. Losing it costs only time.
#[derive(Default)]
pub struct Memory(Option<Kept>);

struct Kept {
    /// The metric, the magnitude and the block's shape that it holds for.
    terms: (KMeansMetric, f64, [usize; 2]),
    assigner: Assigner<()>,
    centres: Vec<f64>,
    sums: ClusterSums,
}

impl Step {
    /// The statistics of the block whose rows are numbered from `first_row`.
    ///
    /// `memory` is new, or has only been used with this same block.
    pub fn statistics(
        &self,
        points: AnyPoints<'_>,
        first_row: usize,
        memory: &mut Memory,
        control: &Control,
    ) -> Result<Statistics, Error> {
        let rows = &self.metric.rows(points, control);
        let picks = |count, found: Vec<(f64, usize)>| {
            let pick = |(key, row)| Pick { key, row: first_row + row, values: rows.gather([row]) };
            Answer::Picks { count, picks: found.into_iter().map(pick).collect() }
        };
        // Keeping the least of these is a draw of fixed size, which merges.
        let lot = |seed: u64| {
            move |row: usize, distance: f64| {
                Random::new(seed ^ (first_row + row) as u64).uniform() / rows.weight(row) / distance
            }
        };
        let answer = match self.task {
            Task::Survey => Answer::Survey(Survey::new(rows)),
            Task::Draw { count, seed } if self.centres.is_empty() => {
                picks(count, pick(rows, |_| 1.0, count, lot(seed)))
            }
            Task::Draw { count, seed } => {
                picks(count, self.assigned(rows, memory, |lloyd| lloyd.pick(count, lot(seed)))?)
            }
            Task::Farthest { count } => {
                picks(count, self.assigned(rows, memory, |lloyd| lloyd.pick(count, |_, far| -far))?)
            }
            Task::Sums { ref loans } => Answer::Sums(self.assigned(rows, memory, |lloyd| {
                let own = loans.iter().map(|&(row, to)| (row.wrapping_sub(first_row), to));
                let own: Vec<_> =
                    own.filter(|&(row, to)| row < rows.n_rows() && to < lloyd.k()).collect();
                lloyd.with_loans(&own, |sums, _| sums.clone())
            })?),
            Task::Sse => Answer::Sse(self.assigned(rows, memory, |lloyd| lloyd.sse())?),
        };
        Ok(Statistics(answer))
    }

    /// Calls `read` once the rows are labelled by this step's centres.
    fn assigned<R>(
        &self,
        rows: &Rows<'_>,
        memory: &mut Memory,
        read: impl FnOnce(&mut Lloyd<'_>) -> R,
    ) -> Result<R, Error> {
        let reach = AnyPoints::from(Points::new(&self.centres, rows.n_columns())?).magnitude();
        // Means may round to just above every value.
        let magnitude = reach.max(2.0 * self.magnitude);
        let terms = (self.metric, magnitude, [rows.n_rows(), rows.n_columns()]);
        let mut lloyd = match memory.0.take().filter(|kept| kept.terms == terms) {
            Some(Kept { assigner, centres, sums, .. }) => {
                Lloyd { rows, assigner: assigner.with_rows(rows), centres, sums }
            }
            None => {
                let packed = Packed::new(rows, Frame::new(rows, magnitude), None)?;
                Lloyd::new(rows, packed, self.centres.clone())?
            }
        };
        if lloyd.centres.len() != self.centres.len() {
            lloyd.restart(self.centres.clone())?;
        } else if lloyd.centres != self.centres {
            lloyd.centres.clone_from(&self.centres);
            lloyd.follow(self.remaining)?;
        }
        let result = read(&mut lloyd);
        let Lloyd { assigner, centres, sums, .. } = lloyd;
        memory.0 = Some(Kept { terms, assigner: assigner.with_rows(()), centres, sums });
        Ok(result)
    }
}
