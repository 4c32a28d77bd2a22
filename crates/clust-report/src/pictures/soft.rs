//! A mixture's ellipses and fuzzy memberships.

use std::f64::consts::TAU;

use clust::{Covariance, Error, FuzzyModel, MixtureModel, Points};
use nalgebra::{DMatrix, DVector};

use crate::Figure;
use crate::plot::{Axis, Plot, Ticks, WIDE};
use crate::scene::Scene;

/// This many standard deviations hold 95% of a Gaussian in two dimensions.
const RADIUS: f64 = 2.4477;

const MAX_ELLIPSES: usize = 500;
const BARS: usize = 300;

pub(super) fn ellipses(scene: &Scene<'_>, model: &MixtureModel) -> Option<Figure> {
    let (projection, width, stored) =
        (scene.plane.projection.as_ref()?, model.n_columns(), model.covariances());
    let outline = |(at, mean): (usize, &[f64])| {
        let square = |at: usize| {
            DMatrix::from_row_slice(width, width, &stored[at * width * width..][..width * width])
        };
        let axes = &projection.axes;
        let diagonal = |variances: DVector<f64>| {
            DMatrix::from_fn(2, width, |axis, at| axes[(axis, at)] * variances[at])
        };
        let flat = match model.covariance() {
            Covariance::Full => axes * square(at),
            Covariance::Tied => axes * square(0),
            Covariance::Diagonal => {
                diagonal(DVector::from_column_slice(&stored[at * width..][..width]))
            }
            Covariance::Spherical => diagonal(DVector::repeat(width, stored[at])),
        } * axes.transpose();
        // Cholesky's factor turns a circle into the ellipse.
        let across = flat[(0, 0)].sqrt().max(f64::MIN_POSITIVE);
        let lean = flat[(0, 1)] / across;
        let (up, [x, y]) = ((flat[(1, 1)] - lean * lean).max(0.0).sqrt(), projection.place(mean));
        let point = |step| {
            let (sine, cosine) = (TAU * f64::from(step) / 48.0).sin_cos();
            // One column has no ellipse, so its interval is drawn as one of a fixed height.
            let y = if width == 1 {
                0.5 + 0.5 * sine
            } else {
                y + RADIUS * (lean * cosine + up * sine)
            };
            [x + RADIUS * across * cosine, y]
        };
        (0..=48).map(point).collect::<Vec<_>>()
    };
    let outlines: Vec<_> =
        model.means().chunks(width).enumerate().take(MAX_ELLIPSES).map(outline).collect();
    let mut plot = scene.backdrop(&outlines.concat());
    for (label, outline) in (0..).zip(outlines) {
        plot.line(outline.iter().copied(), "#fff", 4.0);
        plot.line(outline, scene.style(label).colour, 2.0);
    }
    Some(plot.finish(
        "ellipses",
        "Each ellipse holds 95% of its component. Where they overlap, rows have no sure cluster.",
    ))
}

pub(super) fn memberships(scene: &Scene<'_>, model: &FuzzyModel) -> Result<Figure, Error> {
    let (points, k) = (scene.subject.data.points()?, model.n_clusters());
    let values = points.gather(scene.sample(BARS));
    let memberships =
        model.memberships(Points::new(&values, points.n_columns())?, scene.control)?;
    let ranked = |row: &[f64]| {
        let mut shares: Vec<(i32, f64)> = (0..).zip(row.iter().copied()).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares.truncate(10);
        shares
    };
    let mut rows: Vec<_> = memberships.chunks(k).map(ranked).collect();
    rows.sort_by(|a, b| a[0].0.cmp(&b[0].0).then(b[0].1.total_cmp(&a[0].1)));
    let x = Axis::new("rows, cluster by cluster", [0.0, rows.len() as f64]).ticks(Ticks::None);
    let (mut plot, mut parts) =
        (Plot::new(WIDE, x, Axis::new("membership", [0.0, 1.0])), Vec::new());
    for (x, shares) in (0..).map(f64::from).zip(&rows) {
        let mut bottom = 0.0;
        for &(label, share) in shares {
            parts.push((label, [[x, x + 1.0], [bottom, bottom + share]]));
            bottom += share;
        }
    }
    scene
        .by_style(parts)
        .into_iter()
        .for_each(|(style, parts)| plot.boxes(parts, style.colour, 1.0));
    let caption = format!(
        "Each of {} rows is a bar, split among its clusters with the greatest share lowest. A bar of one colour is a sure row.",
        rows.len()
    );
    Ok(plot.finish("memberships", caption))
}
