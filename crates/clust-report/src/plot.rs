//! A pair of axes to draw on, as SVG.

use crate::palette::{INK, Style};
use crate::text::{date, escape, number, shortened};

/// The room left, right, above and below the axes.
const MARGINS: [f64; 4] = [76.0, 22.0, 14.0, 48.0];

pub(crate) const LARGE: [f64; 2] = [880.0, 560.0];
pub(crate) const WIDE: [f64; 2] = [880.0, 380.0];
pub(crate) const SMALL: [f64; 2] = [430.0, 250.0];

/// One plot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// A name fit for a file, such as `dendrogram`.
    pub name: String,
    /// How to read it.
    pub caption: String,
    /// A whole SVG document.
    pub svg: String,
}

/// How an axis is marked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ticks {
    None,
    Numbers,
    Whole,
    Dates,
    /// The values are logarithms to the base 10.
    Powers,
}

#[derive(Clone)]
pub(crate) struct Axis {
    title: String,
    pub(crate) ends: [f64; 2],
    ticks: Ticks,
}

impl Axis {
    /// From the first of `ends` to the second.
    pub(crate) fn new(title: &str, [low, high]: [f64; 2]) -> Self {
        let is_usable = (high - low).abs() > low.abs().max(1e-280) * 1e-14;
        let pad = if is_usable { 0.0 } else { (low.abs() * 0.01).max(1.0) };
        Self { title: title.to_owned(), ends: [low - pad, high + pad], ticks: Ticks::Numbers }
    }

    /// With a little room around the finite `values`.
    pub(crate) fn around(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let [low, high] = finite
            .map(|x| [x, x])
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or_default();
        Self::new(title, [low - (high - low) * 0.04, high + (high - low) * 0.04])
    }

    pub(crate) fn ticks(self, ticks: Ticks) -> Self {
        Self { ticks, ..self }
    }

    /// Round values about `spacing` apart, as a share of the axis, with their texts.
    fn marks(&self, spacing: f64) -> Vec<(f64, String)> {
        let (low, high) = (self.ends[0].min(self.ends[1]), self.ends[0].max(self.ends[1]));
        let least = if matches!(self.ticks, Ticks::Whole | Ticks::Dates) { 1.0 } else { 0.0 };
        let rough = ((high - low) * spacing).max(least);
        let power = 10.0_f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|x| x * power)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * power);
        let text = |value: f64| match self.ticks {
            Ticks::Dates => date(value),
            Ticks::Powers => number(10.0_f64.powf(value), 10.0_f64.powf(value - 1.0)),
            _ => number(value, step),
        };
        let values = (0..30).map(|nth| ((low / step).ceil() + f64::from(nth)) * step);
        values
            .take_while(|&value| value <= high && self.ticks != Ticks::None)
            .map(|value| (value, text(value)))
            .collect()
    }
}

pub(crate) struct Plot {
    size: [f64; 2],
    footroom: f64,
    axes: [Axis; 2],
    body: String,
}

impl Plot {
    pub(crate) fn new(size: [f64; 2], x: Axis, y: Axis) -> Self {
        Self { size, footroom: 0.0, axes: [x, y], body: String::new() }
    }

    /// Leaves more pixels below the axes.
    pub(crate) fn with_footroom(self, footroom: f64) -> Self {
        Self { footroom, ..self }
    }

    /// Widens one axis, so that a unit is as long on both.
    pub(crate) fn with_equal_units(mut self) -> Self {
        let room = self.room();
        let unit = |at: usize| (self.axes[at].ends[1] - self.axes[at].ends[0]) / room[at];
        let unit = unit(0).max(unit(1));
        for (axis, room) in self.axes.iter_mut().zip(room) {
            let middle = axis.ends[0].midpoint(axis.ends[1]);
            axis.ends = [middle - unit * room / 2.0, middle + unit * room / 2.0];
        }
        self
    }

    fn room(&self) -> [f64; 2] {
        [
            self.size[0] - MARGINS[0] - MARGINS[1],
            self.size[1] - MARGINS[2] - MARGINS[3] - self.footroom,
        ]
    }

    pub(crate) fn ends(&self, axis: usize) -> [f64; 2] {
        self.axes[axis].ends
    }

    /// A point's place in pixels. What lies beyond the axes is drawn at their edge.
    pub(crate) fn pixel(&self, point: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|at| {
            let [low, high] = self.ends(at);
            let share = ((point[at] - low) / (high - low)).clamp(0.0, 1.0);
            if share.is_nan() { 0.0 } else { share }
        });
        [MARGINS[0] + x * self.room()[0], MARGINS[2] + (1.0 - y) * self.room()[1]]
    }

    fn path(&self, points: impl IntoIterator<Item = [f64; 2]>) -> String {
        let places = points
            .into_iter()
            .map(|point| self.pixel(point))
            .map(|[x, y]| format!("{x:.1} {y:.1}"));
        format!("M{}", places.collect::<Vec<_>>().join(" "))
    }

    pub(crate) fn dots(
        &mut self,
        points: impl IntoIterator<Item = [f64; 2]>,
        style: Style,
        width: f64,
    ) {
        let path: String = points.into_iter().map(|point| self.path([point]) + "h.01").collect();
        let (colour, cap) = (style.colour, if style.is_square { "square" } else { "round" });
        self.body += &format!(
            r#"<path d="{path}" stroke="{colour}" stroke-width="{width:.1}" stroke-linecap="{cap}" opacity=".85"/>"#
        );
    }

    pub(crate) fn line(
        &mut self,
        points: impl IntoIterator<Item = [f64; 2]>,
        colour: &str,
        width: f64,
    ) {
        let path = self.path(points);
        if path.len() > 1 {
            self.body += &format!(
                r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#
            );
        }
    }

    /// A dashed line across the plot, with a word on it.
    pub(crate) fn level(&mut self, y: f64, text: &str) {
        let path = self.path(self.ends(0).map(|x| [x, y]));
        self.body += &format!(r#"<path d="{path}" stroke="{INK}" stroke-dasharray="5 4"/>"#);
        self.label([self.ends(0)[0], y], [4.0, -9.0], "start", text);
    }

    pub(crate) fn area(&mut self, points: impl IntoIterator<Item = [f64; 2]>, colour: &str) {
        self.body += &format!(r#"<path d="{}z" fill="{colour}"/>"#, self.path(points));
    }

    /// Rectangles, each given by its ends along x and along y.
    pub(crate) fn boxes(
        &mut self,
        boxes: impl IntoIterator<Item = [[f64; 2]; 2]>,
        colour: &str,
        opacity: f64,
    ) {
        let outline = |[x, y]: [[f64; 2]; 2]| {
            let ([left, low], [right, high]) = (self.pixel([x[0], y[0]]), self.pixel([x[1], y[1]]));
            format!("M{left:.1} {low:.1}H{right:.1}V{high:.1}H{left:.1}z")
        };
        let path: String = boxes.into_iter().map(outline).collect();
        self.body += &format!(r#"<path d="{path}" fill="{colour}" opacity="{opacity}"/>"#);
    }

    /// Text with a white edge, `shift` pixels from a point. `anchor` is `start`, `middle` or `end`.
    pub(crate) fn label(&mut self, at: [f64; 2], shift: [f64; 2], anchor: &str, text: &str) {
        let [x, y] = self.pixel(at);
        self.body += &format!(
            r##"<text x="{:.1}" y="{:.1}" text-anchor="{anchor}" stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke">{}</text>"##,
            x + shift[0],
            y + shift[1] + 4.5,
            escape(text)
        );
    }

    /// A cluster's number on a white disc, where there is room for such.
    pub(crate) fn badge(&mut self, at: [f64; 2], label: usize) {
        let [x, y] = self.pixel(at);
        self.body += &format!(
            r##"<g transform="translate({x:.1} {y:.1})"><circle r="11" fill="#fff" stroke="{INK}" opacity=".9"/><text y="4.5" text-anchor="middle" font-weight="bold">{label}</text></g>"##
        );
    }

    /// Text that runs down from a point.
    pub(crate) fn hanging(&mut self, at: [f64; 2], text: &str) {
        let [x, y] = self.pixel(at);
        self.body += &format!(
            r#"<text transform="translate({:.1} {:.1}) rotate(90)" font-size="11">{}</text>"#,
            x - 4.0,
            y + 4.0,
            escape(text)
        );
    }

    fn frame(&self) -> String {
        let ([width, height], [left, _, top, _]) = (self.room(), MARGINS);
        let (right, bottom, mut svg) = (left + width, top + height, String::new());
        let spacing = if self.size == SMALL { 45.0 } else { 85.0 };
        for (value, text) in self.axes[0].marks(spacing / width) {
            let x = self.pixel([value, 0.0])[0];
            svg += &format!(
                r##"<path d="M{x:.1} {top}V{bottom}" stroke="#eee"/><text x="{x:.1}" y="{}" text-anchor="middle">{text}</text>"##,
                bottom + 17.0
            );
        }
        for (value, text) in self.axes[1].marks(36.0 / height) {
            let y = self.pixel([0.0, value])[1];
            let size = 13.min(95 / text.len()).max(8);
            svg += &format!(
                r##"<path d="M{left} {y:.1}H{right}" stroke="#eee"/><text x="{}" y="{:.1}" text-anchor="end" font-size="{size}">{text}</text>"##,
                left - 5.0,
                y + 4.0
            );
        }
        let [across, up] = [(0, width), (1, height)]
            .map(|(at, room)| escape(&shortened(&self.axes[at].title, room as usize / 7)));
        svg + &format!(
            r#"<text x="{}" y="{}" text-anchor="middle">{across}</text><text transform="translate(14 {}) rotate(-90)" text-anchor="middle">{up}</text>"#,
            left + width / 2.0,
            bottom + 39.0,
            top + height / 2.0
        )
    }

    pub(crate) fn finish(self, name: &str, caption: impl Into<String>) -> Figure {
        let ([width, height], caption) = (self.size, caption.into());
        let svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" aria-label="{}" font-family="system-ui, sans-serif" font-size="13" fill="#222"><rect width="100%" height="100%" fill="#fff"/>{}{}</svg>"##,
            escape(&caption),
            self.frame(),
            self.body
        );
        let name = name
            .chars()
            .map(|letter| if letter.is_alphanumeric() { letter } else { '-' })
            .collect();
        Figure { name, caption, svg }
    }
}
