//! Neighbours of one point at a time.

use std::num::NonZero;
use std::ops::Range;

use kiddo::{ImmutableKdTree, SquaredEuclidean};

use super::collect::Goal;
use super::search::{Query, Search};
use super::space::Space;
use super::tree::BoxTree;
use super::{Neighbour, check_k, check_radius};
use crate::distance::Metric;
use crate::distance::tile::{Fold, WIDTH, squares};
use crate::{AnyPoints, Control, Error, Float};

/// Far more than kiddo's arithmetic can differ from plain differences.
const MARGIN: f64 = 1.0 + 1e-9;

/// An index that owns a copy of some points and finds those near any other point.
///
/// For many points that are known at once, [`nearest`](super::nearest) and
/// [`within`](super::within) are faster, above all in many columns.
///
/// ```
/// use clust_core::distance::Metric;
/// use clust_core::neighbours::{Neighbour, PointIndex};
///
/// let points = clust_core::Points::new(&[0.0, 0.0, 5.0, 5.0], 2)?;
/// let index = PointIndex::new(points, Metric::Euclidean)?;
/// assert_eq!(index.nearest(&[5.0, 3.0], 1)?, [Neighbour { target: 1, distance: 2.0 }]);
/// # Ok::<(), clust_core::Error>(())
/// ```
pub struct PointIndex {
    metric: Metric,
    n_columns: usize,
    tree: BoxTree,
    kiddo: Option<Box<dyn Candidates>>,
    control: Control,
}

impl PointIndex {
    /// Indexes `points`. A row that has no distances under `metric` is an error.
    pub fn new<'a>(points: impl Into<AnyPoints<'a>>, metric: Metric) -> Result<Self, Error> {
        Self::build(points.into(), metric)
    }

    /// The `k` points nearest to `point`, nearest first.
    pub fn nearest<T: Float>(&self, point: &[T], k: usize) -> Result<Vec<Neighbour>, Error> {
        self.find_nearest(&self.place(AnyPoints::new(T::tag(point), point.len())?)?, k)
    }

    /// The points at most `radius` from `point`, in no useful order.
    pub fn within<T: Float>(&self, point: &[T], radius: f64) -> Result<Vec<Neighbour>, Error> {
        self.find_within(&self.place(AnyPoints::new(T::tag(point), point.len())?)?, radius)
    }

    /// The points' indices, in an order that keeps close ones together.
    pub fn order(&self) -> &[u32] {
        &self.tree.rows.ids
    }

    /// Replaces `runs` by runs of that [order](Self::order) which hold every point within
    /// `radius` of `point`, and some others. Each starts at a multiple of 32.
    ///
    /// Panics unless the metric is Euclidean and `point` has a value for each column.
    pub fn runs_near(&self, point: &[f64], radius: f64, runs: &mut Vec<Range<usize>>) {
        assert!(self.metric == Metric::Euclidean && point.len() == self.n_columns);
        runs.clear();
        self.add_runs(0, point, radius * radius, runs);
    }

    fn add_runs(&self, node: usize, point: &[f64], limit: f64, runs: &mut Vec<Range<usize>>) {
        if self.tree.bound(node, point) > limit {
            return;
        }
        let rows = self.tree.nodes[node].rows();
        // Smaller nodes cost more to bound than to take.
        let halves = self.tree.nodes[node].children().filter(|_| rows.len() > 4 * WIDTH);
        match (halves, runs.last_mut()) {
            (Some(halves), _) => {
                halves.into_iter().for_each(|half| self.add_runs(half, point, limit, runs))
            }
            (None, Some(last)) if last.end == rows.start => last.end = rows.end,
            (None, _) => runs.push(rows),
        }
    }

    fn build(points: AnyPoints<'_>, metric: Metric) -> Result<Self, Error> {
        metric.check_rows(points)?;
        let (n_columns, control) = (points.n_columns(), Control::new());
        let tree = BoxTree::new(points, Space::new(metric, n_columns), &control)?;
        // kiddo turns slow where many rows share a coordinate, which shows as a flat leaf.
        let is_flat = |node: usize| {
            tree.nodes[node].rows().len() == WIDTH
                && tree.spans(node).iter().any(|[low, high]| low == high)
        };
        let suits = tree.space.formula.fold == Fold::Squares && !(0..tree.nodes.len()).any(is_flat);
        let kiddo = match tree.space.n_columns {
            2 if suits => kiddo::<2>(&tree.rows.values),
            3 if suits => kiddo::<3>(&tree.rows.values),
            4 if suits => kiddo::<4>(&tree.rows.values),
            _ => None,
        };
        Ok(Self { metric, n_columns, tree, kiddo, control })
    }

    fn place(&self, point: AnyPoints<'_>) -> Result<Vec<f64>, Error> {
        Error::check_count("columns", self.n_columns, point.n_columns())?;
        self.metric.check_rows(point)?;
        let mut placed = vec![0.0; self.tree.space.n_columns];
        self.metric.embed(point.row(0), &mut placed);
        Ok(placed)
    }

    fn find_nearest(&self, point: &[f64], k: usize) -> Result<Vec<Neighbour>, Error> {
        check_k(k, self.tree.rows.ids.len())?;
        if let Some(kiddo) = &self.kiddo {
            let mut found = self.measure(point, kiddo.nearest(point, k + 1));
            found.sort_unstable_by_key(|found| (found.distance.to_bits(), found.target));
            // kiddo breaks ties its own way, so a close call at the k-th goes to the box tree.
            if found.get(k).is_some_and(|next| next.distance > found[k - 1].distance * MARGIN) {
                found.truncate(k);
                return Ok(self.finished(found));
            }
        }
        let (mut distances, mut targets) = (vec![0.0; k], vec![0; k]);
        self.search(point, Goal::Nearest(k))?.nearest(0, &mut distances, &mut targets);
        let neighbour = |(target, distance)| Neighbour { target: target as usize, distance };
        Ok(targets.into_iter().zip(distances).map(neighbour).collect())
    }

    fn find_within(&self, point: &[f64], radius: f64) -> Result<Vec<Neighbour>, Error> {
        check_radius(radius)?;
        let limit = self.tree.space.formula.finish.key_of(radius);
        let Some(kiddo) = &self.kiddo else {
            return Ok(self.search(point, Goal::Within(limit))?.within(0).to_vec());
        };
        let mut found =
            self.measure(point, kiddo.within(point, limit * MARGIN + f64::MIN_POSITIVE));
        found.retain(|found| found.distance <= limit);
        Ok(self.finished(found))
    }

    fn search(&self, values: &[f64], goal: Goal) -> Result<Search<'_>, Error> {
        let mut search = Search::new(&self.tree, None, goal, &self.control);
        search.run(Query { values, start: 0, is_in_tree: false })?;
        Ok(search)
    }

    /// The rows at `positions`, with keys for distances.
    fn measure(&self, point: &[f64], positions: Vec<u32>) -> Vec<Neighbour> {
        let neighbour = |position: u32| Neighbour {
            target: self.tree.rows.ids[position as usize] as usize,
            distance: squares(point, self.tree.values_from(position as usize)),
        };
        positions.into_iter().map(neighbour).collect()
    }

    fn finished(&self, mut found: Vec<Neighbour>) -> Vec<Neighbour> {
        let finish = self.tree.space.formula.finish;
        found.iter_mut().for_each(|found| found.distance = finish.distance(found.distance));
        found
    }
}

/// kiddo's tree in any of its dimensions. It answers with positions in the box tree's order.
trait Candidates: Send + Sync {
    fn nearest(&self, point: &[f64], k: usize) -> Vec<u32>;
    fn within(&self, point: &[f64], square: f64) -> Vec<u32>;
}

fn kiddo<const K: usize>(values: &[f64]) -> Option<Box<dyn Candidates>> {
    Some(Box::new(ImmutableKdTree::<f64, K>::new_from_slice(values.as_chunks().0).ok()?))
}

impl<const K: usize> Candidates for ImmutableKdTree<f64, K> {
    fn nearest(&self, point: &[f64], k: usize) -> Vec<u32> {
        let k = NonZero::new(k).unwrap_or(NonZero::<usize>::MIN);
        let found =
            self.query(&point.as_chunks().0[0]).nearest_n::<SquaredEuclidean<f64>>(k).execute();
        found.into_iter().map(|found| found.item).collect()
    }

    fn within(&self, point: &[f64], square: f64) -> Vec<u32> {
        let query = self.query(&point.as_chunks().0[0]).within::<SquaredEuclidean<f64>>(square);
        query.unsorted().execute().into_iter().map(|found| found.item).collect()
    }
}
