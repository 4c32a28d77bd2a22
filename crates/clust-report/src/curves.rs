//! The section about a choice of k.

use clust::choose_k::Choice;

use crate::palette::{ACCENT, INK, MAIN, Style};
use crate::plot::{Axis, Plot, SMALL, Ticks};
use crate::scores::reading;
use crate::{Figure, Report};

/// One criterion's values over k.
#[derive(Clone, Copy, Debug)]
pub struct Curve<'a> {
    /// The criterion's name.
    pub name: &'a str,
    /// A value for each k, where there is one.
    pub values: &'a [Option<f64>],
    /// Their standard errors.
    pub errors: Option<&'a [f64]>,
    /// The k that it picks.
    pub pick: Option<usize>,
}

impl Report {
    /// Adds each criterion's curve over k, with its pick.
    #[must_use]
    pub fn choice(self, choice: &Choice) -> Self {
        let curves = choice.criteria.iter().map(|own| Curve {
            name: &own.name,
            values: &own.values,
            errors: own.errors.as_deref(),
            pick: own.pick,
        });
        self.curves(choice.k, &choice.ks, curves)
    }

    /// As [`Self::choice`], from its parts: the recommended `k`, those tried, and the curves.
    #[must_use]
    pub fn curves<'a>(
        mut self,
        k: usize,
        ks: &[usize],
        curves: impl IntoIterator<Item = Curve<'a>>,
    ) -> Self {
        self.element("h2", &format!("Recommended k: {k}"));
        curves.into_iter().for_each(|own| self.figure(curve(ks, own)));
        self
    }
}

fn curve(ks: &[usize], criterion: Curve<'_>) -> Figure {
    let known = ks.iter().zip(criterion.values).enumerate().filter_map(|(at, (&k, &value))| {
        let error = criterion.errors.and_then(|errors| errors.get(at).copied());
        Some(([k as f64, value?], error.unwrap_or(0.0)))
    });
    let known: Vec<([f64; 2], f64)> = known.collect();
    let x = Axis::around("k", ks.iter().map(|&k| k as f64)).ticks(Ticks::Whole);
    let y = Axis::around(
        criterion.name,
        known.iter().flat_map(|([_, y], error)| [y - error, y + error]),
    );
    let mut plot = Plot::new(SMALL, x, y);
    for &([k, value], error) in known.iter().filter(|point| point.1 > 0.0) {
        plot.line([[k, value - error], [k, value + error]], INK, 1.0);
    }
    let points = || known.iter().map(|point| point.0);
    plot.line(points(), MAIN, 1.8);
    plot.dots(points(), Style { colour: MAIN, is_square: false }, 6.0);
    let picked = points().filter(|point| Some(point[0] as usize) == criterion.pick);
    plot.dots(picked, Style { colour: ACCENT, is_square: true }, 11.0);
    let pick = criterion.pick.map_or("has no pick".to_owned(), |k| format!("picks {k}"));
    plot.finish(criterion.name, format!("{} {pick}. {}", criterion.name, reading(criterion.name)))
}
