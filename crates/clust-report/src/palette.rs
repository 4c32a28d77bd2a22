//! Colours and shapes that colour-blind readers can tell apart.

/// Okabe and Ito's (2008) colours, without the yellow, which is faint on white.
const COLOURS: [&str; 7] =
    ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#222222"];

pub(crate) const MAIN: &str = COLOURS[0];
pub(crate) const ACCENT: &str = COLOURS[5];
pub(crate) const GREY: &str = "#b4b4b4";
pub(crate) const INK: &str = "#444444";

/// How one cluster's rows are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Style {
    pub(crate) colour: &'static str,
    pub(crate) is_square: bool,
}

impl Style {
    pub(crate) const NOISE: Self = Self { colour: GREY, is_square: false };

    fn nth(nth: usize) -> Self {
        Self { colour: COLOURS[nth % COLOURS.len()], is_square: nth / COLOURS.len() % 2 == 1 }
    }

    pub(crate) fn swatch(self) -> String {
        let radius = if self.is_square { 0 } else { 50 };
        format!(
            r#"<span class="swatch" style="background:{};border-radius:{radius}%"></span>"#,
            self.colour
        )
    }
}

/// A style for each cluster. Where colours must repeat, those that share one lie far apart.
pub(crate) fn styles(centres: &[Option<[f64; 2]>]) -> Vec<Style> {
    let mut placed: [Vec<[f64; 2]>; COLOURS.len()] = Default::default();
    let style = |(nth, centre): (usize, &Option<[f64; 2]>)| {
        let Some([x, y]) = centre.filter(|_| nth < 1000) else { return Style::nth(nth) };
        let gap = |colour: &usize| {
            placed[*colour].iter().map(|at| (at[0] - x).hypot(at[1] - y)).fold(f64::MAX, f64::min)
        };
        let colour = (0..COLOURS.len()).rev().max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        placed[colour].push([x, y]);
        Style::nth(colour + COLOURS.len() * (placed[colour].len() - 1))
    };
    centres.iter().enumerate().map(style).collect()
}
