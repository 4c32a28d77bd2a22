//! k-distances, reachability, attractors and grid cells.

use std::collections::BTreeMap;
use std::ops::Range;

use clust::distance::{Dissimilarity, PointDistances};
use clust::{DbscanModel, DenclueModel, Error, OpticsModel, Points, StingModel, neighbours};

use crate::Figure;
use crate::palette::{MAIN, Style};
use crate::plot::{Axis, LARGE, Plot, Ticks, WIDE};
use crate::scene::Scene;
use crate::text::{number, whole};

/// The most points of a curve, and bars of a chart.
const STEPS: usize = 1000;

/// The most cells drawn along an axis.
const CELLS: i32 = 128;

/// The distances from some rows to all.
struct SomeRows<'a>(&'a dyn Dissimilarity, &'a [usize]);

impl Dissimilarity for SomeRows<'_> {
    fn n_rows(&self) -> usize {
        self.1.len()
    }

    fn n_targets(&self) -> usize {
        self.0.n_targets()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        self.0.fill(&rows.iter().map(|&row| self.1[row]).collect::<Vec<_>>(), targets, block)
    }
}

pub(super) fn k_distances(scene: &Scene<'_>, model: &DbscanModel) -> Result<Option<Figure>, Error> {
    let (n_rows, k, eps) = (scene.source.n_rows(), model.min_samples(), model.eps());
    if k > n_rows {
        return Ok(None);
    }
    let rows = clust_core::Random::new(0).distinct(STEPS, n_rows);
    let lists = if let Some(source) = scene.source.as_points() {
        let (all, values) = (source.points(), source.points().gather(rows.iter().copied()));
        let between =
            PointDistances::between(Points::new(&values, all.n_columns())?, all, source.metric())?;
        neighbours::nearest(&between, k, scene.control)?
    } else {
        neighbours::nearest(&SomeRows(scene.source, &rows), k, scene.control)?
    };
    let mut distances: Vec<f64> = (0..rows.len()).map(|row| lists.distances(row)[k - 1]).collect();
    distances.sort_by(f64::total_cmp);
    let top = distances[distances.len() - 1]
        .min(4.0 * eps.max(distances[distances.len() * 9 / 10]))
        .max(eps.min(1e100));
    let y = Axis::new(&format!("distance that holds {k} rows"), [0.0, top * 1.08]);
    let mut plot = Plot::new(WIDE, Axis::new("percent of the rows", [0.0, 100.0]), y);
    let step = 100.0 / distances.len() as f64;
    plot.line(distances.iter().zip(1..).map(|(&y, nth)| [f64::from(nth) * step, y]), MAIN, 2.0);
    plot.level(eps, &format!("eps {}", number(eps, 0.0)));
    let sample = if rows.len() < n_rows {
        format!(" Drawn from {} rows.", whole(rows.len()))
    } else {
        String::new()
    };
    let reading = "Rows below the line have min_samples rows within eps. A good eps is near where the curve turns steeply up.";
    Ok(Some(plot.finish("k-distances", format!("{reading}{sample}"))))
}

pub(super) fn reachability(scene: &Scene<'_>, model: &OpticsModel) -> Option<Figure> {
    let (order, distances) = (model.reachability().ordering(), model.reachability().distances());
    let labels = Some(scene.subject.labels).filter(|labels| labels.len() == order.len())?;
    let width = order.len().div_ceil(STEPS);
    let bar = |(nth, rows): (usize, &[u32])| {
        let height = rows.iter().fold(0.0, |top, &row| distances[row as usize].max(top));
        (
            labels[rows[rows.len() / 2] as usize],
            [[nth * width, nth * width + rows.len()].map(|x| x as f64), [0.0, height]],
        )
    };
    let bars: Vec<_> = order.chunks(width).enumerate().map(bar).collect();
    let mut heights: Vec<f64> =
        bars.iter().map(|bar| bar.1[1][1]).filter(|height| height.is_finite()).collect();
    heights.sort_by(f64::total_cmp);
    // A few far rows would flatten the valleys.
    let top = heights.last().map_or(1.0, |&top| top.min(3.0 * heights[heights.len() * 19 / 20]));
    let y = Axis::new("reachability", [0.0, top.max(model.eps().unwrap_or(0.0).min(1e100)) * 1.08]);
    let mut plot = Plot::new(
        WIDE,
        Axis::new("rows in OPTICS order", [0.0, order.len() as f64]).ticks(Ticks::Whole),
        y,
    );
    scene.by_style(bars).into_iter().for_each(|(style, bars)| plot.boxes(bars, style.colour, 1.0));
    model.eps().into_iter().for_each(|eps| plot.level(eps, &format!("eps {}", number(eps, 0.0))));
    Some(plot.finish("reachability", "Valleys are clusters, and deeper ones are denser. Noise is grey. Bars that reach the top go beyond it."))
}

pub(super) fn attractors(scene: &Scene<'_>, model: &DenclueModel) -> Option<Figure> {
    let projection = scene.plane.projection.as_ref()?;
    let peaks = model.attractors().iter().filter(|peak| peak.label >= 0).take(STEPS);
    let places: Vec<[f64; 2]> = peaks.map(|peak| projection.place(&peak.place)).collect();
    let mut plot = scene.backdrop(&places);
    for (colour, width) in [("#fff", 15.0), ("#000", 9.0)] {
        plot.dots(places.iter().copied(), Style { colour, is_square: true }, width);
    }
    let bandwidth = number(model.bandwidth(), 0.0);
    Some(plot.finish("attractors", format!("Black squares are the peaks of the density that rows climbed to, at a bandwidth of {bandwidth}.")))
}

pub(super) fn cells(scene: &Scene<'_>, model: &StingModel) -> Option<Figure> {
    let shift = model.levels().saturating_sub(CELLS.ilog2() as usize);
    // Where leaves overlap or are too small to see, the fullest stands for all.
    let mut fullest = BTreeMap::<[i32; 2], (bool, u64, i32)>::new();
    for (cell, &label) in model.cells(model.levels()).zip(&model.regions().of_leaf) {
        let best = fullest
            .entry([0, 1].map(|axis| cell.index().get(axis).map_or(0, |at| at >> shift)))
            .or_default();
        *best = (label >= 0, cell.count(), label).max(*best);
    }
    let n_cells = f64::from(1 << (model.levels() - shift));
    let bounds =
        [*model.bounds().first()?, model.bounds().get(1).copied().unwrap_or([0.0, n_cells])];
    let extent = |index: [i32; 2]| {
        [0, 1].map(|axis| {
            let [low, high] = bounds[axis];
            let side = if high > low { (high - low) / n_cells } else { 1.0 };
            [0.03, 0.97].map(|part| low + (f64::from(index[axis]) + part) * side)
        })
    };
    let boxes: Vec<_> = fullest
        .into_iter()
        .take(4 * (CELLS * CELLS) as usize)
        .map(|(index, cell)| (cell.2, extent(index)))
        .collect();
    let [x, y] = [0, 1].map(|axis| {
        let title = model.axes().get(axis).map(|&at| scene.subject.column_name(at));
        let ticks = if title.is_some() { Ticks::Numbers } else { Ticks::None };
        Axis::around(&title.unwrap_or_default(), boxes.iter().flat_map(|cell| cell.1[axis]))
            .ticks(ticks)
    });
    let mut plot = Plot::new(LARGE, x, y);
    scene.by_style(boxes).into_iter().for_each(|(style, boxes)| {
        plot.boxes(boxes, style.colour, if style == Style::NOISE { 0.45 } else { 1.0 })
    });
    let overlap = if model.axes().len() > 2 {
        " Along the other axes, the fullest cell is shown."
    } else {
        ""
    };
    Some(plot.finish("grid-cells", format!("The occupied cells. Those that meet the query are coloured by region, and the rest are grey.{overlap}")))
}
