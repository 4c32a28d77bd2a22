//! A clustering made fit for comparing with others, whatever it left as noise.

use std::borrow::Cow;

use clust_core::neighbours::{self, NeighbourLists};

use super::Clustering;
use crate::distance::{Dissimilarity, FromFn, PointDistances};
use crate::metrics::{Direction, noise_share};
use crate::{Control, Error, NOISE, Points};

/// Leaving hard rows out would improve every index, some without bound. So each noise
/// row is scored in the cluster of its nearest clustered row, and scores are then
/// made worse in proportion to the noise.
pub(crate) struct Candidate<'a> {
    /// Without noise, unless all rows are.
    pub(crate) labels: Cow<'a, [i32]>,
    pub(crate) noise_share: f64,
}

impl<'a> Candidate<'a> {
    pub(crate) fn new(
        clustering: &'a Clustering,
        source: &dyn Dissimilarity,
        control: &Control,
    ) -> Result<Self, Error> {
        let mut labels = Cow::from(&clustering.labels);
        Error::check_count(
            "labels from the method, one for each row",
            source.n_rows(),
            labels.len(),
        )?;
        let noise_share = noise_share(&labels);
        if noise_share > 0.0 && noise_share < 1.0 {
            let (noise, members): (Vec<usize>, Vec<usize>) =
                (0..labels.len()).partition(|&row| labels[row] == NOISE);
            let nearest = nearest_of(source, &noise, &members, control)?;
            for (at, &row) in noise.iter().enumerate() {
                labels.to_mut()[row] = labels[members[nearest.targets(at)[0] as usize]];
            }
        }
        Ok(Self { labels, noise_share })
    }

    /// `score`, charged for the noise; `None` if all rows are noise.
    pub(crate) fn charge(&self, score: f64, direction: Direction) -> Option<f64> {
        let kept = 1.0 - self.noise_share;
        let shrinking_hurts = direction.prefers(score, 0.0);
        (kept > 0.0 && !score.is_nan())
            .then(|| if shrinking_hurts { score * kept } else { score / kept })
    }
}

/// For each of `rows`, the nearest of `targets`.
fn nearest_of(
    source: &dyn Dissimilarity,
    rows: &[usize],
    targets: &[usize],
    control: &Control,
) -> Result<NeighbourLists, Error> {
    let Some(source) = source.as_points() else {
        let get =
            |row: usize, target: usize| source.get(rows[row], targets[target]).unwrap_or(f64::NAN);
        return neighbours::nearest(&FromFn::between(rows.len(), targets.len(), get), 1, control);
    };
    let points = source.points();
    let values = [rows, targets].map(|rows| points.gather(rows.iter().copied()));
    let [rows, targets] = values.each_ref().map(|values| Points::new(values, points.n_columns()));
    neighbours::nearest(&PointDistances::between(rows?, targets?, source.metric())?, 1, control)
}
