//! What every plot of one clustering shares: a sample of rows, their layout, and the styles.

use std::collections::BTreeMap;

use clust::distance::{Dissimilarity, Metric};
use clust::table::ColumnType;
use clust::{Control, Error, Model};
use clust_core::Random;

use crate::palette::{self, Style};
use crate::plane::Plane;
use crate::plot::{Axis, LARGE, Plot, Ticks};
use crate::text::{count, whole};
use crate::{Figure, Subject};

/// About the most rows in a scatter plot.
const PLOTTED_ROWS: usize = 12_000;

pub(crate) struct Scene<'a> {
    pub(crate) subject: &'a Subject<'a>,
    pub(crate) source: &'a dyn Dissimilarity,
    pub(crate) control: &'a Control,
    pub(crate) sizes: Vec<usize>,
    /// The sampled rows, ascending.
    pub(crate) rows: Vec<usize>,
    pub(crate) plane: Plane,
    styles: Vec<Style>,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(
        subject: &'a Subject<'a>,
        source: &'a dyn Dissimilarity,
        control: &'a Control,
    ) -> Result<Self, Error> {
        let labels = subject.labels;
        let mut sizes = vec![0; labels.iter().max().map_or(0, |&top| (top + 1).max(0) as usize)];
        labels.iter().filter(|&&label| label >= 0).for_each(|&label| sizes[label as usize] += 1);
        let rows = sample(labels, &sizes, PLOTTED_ROWS);
        let is_linear =
            matches!(subject.model, Some(Model::GaussianMixture(_) | Model::Denclue(_)));
        let plane = Plane::new(source, &rows, &|at| subject.column_name(at), is_linear, control)?;
        let mut scene = Self { subject, source, control, sizes, rows, plane, styles: Vec::new() };
        scene.styles = palette::styles(&scene.centres(&scene.plane.places));
        Ok(scene)
    }

    pub(crate) fn style(&self, label: i32) -> Style {
        self.styles.get(label as usize).copied().unwrap_or(Style::NOISE)
    }

    /// About `size` rows, in proportion to the clusters but with a few of each.
    pub(crate) fn sample(&self, size: usize) -> Vec<usize> {
        sample(self.subject.labels, &self.sizes, size)
    }

    /// Groups things by their labels' styles, noise first so that it lies underneath.
    pub(crate) fn by_style<T>(
        &self,
        things: impl IntoIterator<Item = (i32, T)>,
    ) -> Vec<(Style, Vec<T>)> {
        let mut groups = BTreeMap::<_, Vec<T>>::new();
        for (label, thing) in things {
            groups.entry((label >= 0, self.style(label))).or_default().push(thing);
        }
        groups.into_iter().map(|((_, style), things)| (style, things)).collect()
    }

    /// For each cluster, the place nearest to its mean, which lies on it whatever its shape.
    fn centres(&self, places: &[[f64; 2]]) -> Vec<Option<[f64; 2]>> {
        let members = || {
            let labels = self.rows.iter().map(|&row| self.subject.labels[row]);
            labels
                .zip(places)
                .filter(|pair| pair.0 >= 0)
                .map(|(label, &place)| (label as usize, place))
        };
        let mut sums = vec![[0.0; 3]; self.sizes.len()];
        members().for_each(|(at, [x, y])| {
            sums[at] = [sums[at][0] + x, sums[at][1] + y, sums[at][2] + 1.0]
        });
        let mut centres = vec![None; sums.len()];
        for (at, place) in members() {
            let gap = |[x, y]: [f64; 2]| {
                (x - sums[at][0] / sums[at][2]).hypot(y - sums[at][1] / sums[at][2])
            };
            centres[at] = centres[at].filter(|&best| gap(best) <= gap(place)).or(Some(place));
        }
        centres
    }

    /// The sampled rows on the plane's axes, which also span `extra`.
    pub(crate) fn backdrop(&self, extra: &[[f64; 2]]) -> Plot {
        let Plane { places, titles, .. } = &self.plane;
        let [x, y] = [0, 1]
            .map(|at| Axis::around(&titles[at], places.iter().chain(extra).map(|place| place[at])));
        let mut plot = match self.source.as_points().map(|source| source.points().n_columns()) {
            Some(1) => Plot::new(LARGE, x, y.ticks(Ticks::None)),
            Some(2) => Plot::new(LARGE, x, y),
            _ => Plot::new(LARGE, x, y).with_equal_units(),
        };
        self.draw(&mut plot, places);
        plot
    }

    fn draw(&self, plot: &mut Plot, places: &[[f64; 2]]) {
        let width = (70.0 / (places.len() as f64).powf(0.38)).clamp(2.4, 8.0);
        let labels = self.rows.iter().map(|&row| self.subject.labels[row]);
        for (style, places) in self.by_style(labels.zip(places.iter().copied())) {
            plot.dots(places, style, width);
        }
    }

    /// One or two columns in their own units, with longitude across for places on the Earth.
    fn in_own_units(&self) -> Option<(Plot, Vec<[f64; 2]>)> {
        let (table, measured) = (self.subject.table?, self.source.as_points()?);
        if table.columns().len() > 2 || table.gaps().iter().any(|&gaps| gaps > 0) {
            return None;
        }
        let is_map = matches!(measured.metric(), Metric::Haversine | Metric::Kilometres);
        let columns = if is_map { [1, 0] } else { [0, 1] };
        let place = |(&row, place): (&usize, &[f64; 2])| {
            columns.map(|at| table.row(row).get(at).copied().unwrap_or(place[1]))
        };
        let places: Vec<[f64; 2]> = self.rows.iter().zip(&self.plane.places).map(place).collect();
        let [x, y] = [0, 1].map(|axis| {
            let column = table.columns().get(columns[axis]);
            let ticks = match column.map(|column| column.kind()) {
                Some(ColumnType::Date) => Ticks::Dates,
                Some(kind) if !kind.has_categories() => Ticks::Numbers,
                _ => Ticks::None,
            };
            Axis::around(
                column.map_or("", |column| column.name()),
                places.iter().map(|place| place[axis]),
            )
            .ticks(ticks)
        });
        let mut plot = Plot::new(LARGE, x, y);
        self.draw(&mut plot, &places);
        Some((plot, places))
    }

    pub(crate) fn scatter(&self) -> Figure {
        let (mut plot, places) =
            self.in_own_units().unwrap_or_else(|| (self.backdrop(&[]), self.plane.places.clone()));
        let mut centres: Vec<_> = self.centres(&places).into_iter().enumerate().collect();
        centres.sort_by_key(|&(label, _)| std::cmp::Reverse(self.sizes[label]));
        // A number is left out where it would cover a larger cluster's.
        let mut taken: Vec<[f64; 2]> = Vec::new();
        for (label, centre) in
            centres.into_iter().filter_map(|(label, centre)| Some((label, centre?))).take(1000)
        {
            let [x, y] = plot.pixel(centre);
            if taken.iter().all(|at| (at[0] - x).abs() > 22.0 || (at[1] - y).abs() > 12.0) {
                if self.sizes.len() <= 30 {
                    plot.badge(centre, label);
                } else {
                    plot.label(centre, [0.0; 2], "middle", &label.to_string());
                }
                taken.push([x, y]);
            }
        }
        let n_rows = self.subject.labels.len();
        let shown = match self.rows.len() {
            len if len < n_rows => {
                format!("A sample of {} of the {} rows", whole(len), whole(n_rows))
            }
            _ => format!("All {}", count(n_rows, "row")),
        };
        let noise = if self.sizes.iter().sum::<usize>() < n_rows { " Noise is grey." } else { "" };
        plot.finish(
            "clusters",
            format!("{shown}, on {}. Numbers name the clusters.{noise}", self.plane.about),
        )
    }
}

fn sample(labels: &[i32], sizes: &[usize], size: usize) -> Vec<usize> {
    let (share, mut random) = (size as f64 / labels.len() as f64, Random::new(0));
    let least = (size as f64 / 2.0 / sizes.len() as f64).min(10.0);
    let chance = |label: i32| {
        sizes.get(label as usize).map_or(share, |&size| share.max(least / size as f64))
    };
    (0..labels.len()).filter(|&row| random.uniform() < chance(labels[row])).collect()
}
