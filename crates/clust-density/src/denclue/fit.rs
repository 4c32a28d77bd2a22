//! From climbs to attractors, and from attractors to clusters.

use clust_core::distance::Source;
use clust_core::{AnyPoints, Control, Error, Exemplars, NOISE, Points, Warning};

use super::climb::{Climb, climb_all};
use super::field::Field;
use super::model::Landscape;
use super::units::Units;
use super::{Attractor, Denclue, DenclueModel, Shape};
use crate::cache::Cache;
use crate::dbscan::components;

/// In bandwidths: the gap within one attractor, and the longest step of a path.
const SAME_END: f64 = 0.5;
const LONGEST_STEP: f64 = 2.0;

pub(super) fn fit(
    settings: &Denclue,
    points: AnyPoints<'_>,
    control: &Control,
) -> Result<DenclueModel, Error> {
    control.check()?;
    let (width, values) = (points.n_columns(), points.gather(0..points.n_rows()));
    let units = Units::new(&values, width, settings.bandwidth)?;
    let starts = units.place(values);
    let field = Field::new(&starts, width, control)?;
    let mut ends = starts.clone();
    let climbs = climb_all(&field, &mut ends, settings.max_iter, control)?;

    let of_row = components(&*Source::from(Points::new(&ends, width)?), SAME_END, None, control)?;
    // An attractor is at the highest of its ends.
    let mut tops: Vec<usize> = Vec::new();
    for (row, &attractor) in of_row.iter().enumerate() {
        match tops.get_mut(attractor as usize) {
            Some(top) if climbs[row].end > climbs[*top].end => *top = row,
            Some(_) => {}
            None => tops.push(row),
        }
    }
    let least = units.sum_of(settings.min_density);
    let end = |row: usize| &ends[row * width..][..width];
    let dense: Vec<usize> = (0..tops.len()).filter(|&at| climbs[tops[at]].end >= least).collect();
    let clusters = if settings.shape == Shape::Arbitrary && dense.len() > 1 {
        let places = dense.iter().flat_map(|&at| end(tops[at])).copied().collect();
        join(&field, places, &starts, &climbs, least, control)?
    } else {
        (0..dense.len() as i32).collect()
    };

    let attractor = |&top: &usize| Attractor {
        place: units.restore(end(top)),
        log_density: units.log_density(climbs[top].end),
        label: NOISE,
    };
    let mut attractors: Vec<Attractor> = tops.iter().map(attractor).collect();
    dense.iter().zip(clusters).for_each(|(&at, label)| attractors[at].label = label);
    let labels = of_row.iter().map(|&at| attractors[at as usize].label).collect();
    let was_cut_short = climbs.iter().any(|climb| climb.was_cut_short);
    Ok(DenclueModel {
        settings: settings.clone().bandwidth(units.bandwidth),
        rows: Exemplars::all(&*Source::from(points), labels),
        warnings: Vec::from_iter(
            was_cut_short.then_some(Warning::NotConverged { iterations: settings.max_iter }),
        ),
        log_densities: climbs.iter().map(|climb| units.log_density(climb.start)).collect(),
        n_iter: climbs.iter().map(|climb| climb.n_steps).max().unwrap_or(0),
        attractors,
        attractor_of_row: of_row,
        landscape: Cache::holding(Landscape { units, field }),
    })
}

/// Labels the attractors at `places`, and after them the rows that are dense enough, by
/// the paths between them.
fn join(
    field: &Field,
    mut places: Vec<f64>,
    starts: &[f64],
    climbs: &[Climb],
    least: f64,
    control: &Control,
) -> Result<Vec<i32>, Error> {
    let width = field.rows.n_columns;
    let dense = starts.chunks(width).zip(climbs).filter(|(_, climb)| climb.start >= least);
    places.extend(dense.flat_map(|(row, _)| row));
    let points = Points::new(&places, width)?;
    let stays_high = |a: usize, b: usize| {
        let mut probe = field.probe(control.level());
        [0.5, 0.25, 0.75].into_iter().all(|share| {
            let along = points.row(a).iter().zip(points.row(b)).map(|(a, b)| a + share * (b - a));
            least == 0.0 || probe.measure(&along.collect::<Vec<_>>()) >= least
        })
    };
    components(&*Source::from(points), LONGEST_STEP, Some(&stays_high), control)
}
