//! The five promises that every method keeps. [`conforms!`](crate::conforms) makes a test of each.
//!
//! That a method gives its own definition's answer is for its own tests to show.

use clust_core::simd::Level;
use clust_core::{AnyPoints, Control, Error, NOISE, Points};

use crate::{Matrix, on_threads};

/// A method under test, set to find about three blobs of unit spread.
pub trait Subject: Sync {
    /// What a fit gives.
    type Model: Send;

    /// Fits, with every setting that is a length multiplied by `unit`.
    fn fit(&self, points: AnyPoints, unit: f64, control: &Control) -> Result<Self::Model, Error>;
    /// The training rows' labels.
    fn labels(&self, model: &Self::Model) -> Vec<i32>;
    /// Labels new rows.
    fn predict(&self, model: &Self::Model, points: AnyPoints) -> Result<Vec<i32>, Error>;
    /// The saved form, with every float in full.
    fn save(&self, model: &Self::Model) -> String;
    /// Reads the saved form.
    fn load(&self, saved: &str) -> Result<Self::Model, Error>;
    /// Where the method's definition differs from the usual.
    fn traits(&self) -> Traits;
}

/// What the suite may expect of a method.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// Enough rows to reach the method's threads, and few enough for a quick test.
    pub rows: usize,
    /// Whether the method holds a matrix of all distances.
    pub needs_matrix: bool,
    /// Whether the definition ignores the origin, which cosine does not.
    pub ignores_origin: bool,
    /// The least share of training rows that `predict` labels as the fit did.
    pub agreement: f64,
}

impl Default for Traits {
    fn default() -> Self {
        Self { rows: 6000, needs_matrix: false, ignores_origin: true, agreement: 1.0 }
    }
}

/// A module `$name` that holds a test of each promise for a [`Subject`].
#[macro_export]
macro_rules! conforms {
    ($name:ident, $subject:expr) => {
        mod $name {
            use super::*;
            $crate::conforms!(@each $subject, exact reproducible lean total reusable);
        }
    };
    (@each $subject:expr, $($promise:ident)*) => {$(
        #[test]
        fn $promise() {
            $crate::conformance::$promise(&$subject);
        }
    )*};
}

/// Blobs on a grid of 1/64, which `f32` holds exactly, even after a shift.
fn blobs(n_rows: usize, n_columns: usize) -> Matrix {
    Matrix::blobs(n_rows, n_columns, 3, 1).map(|value| (value * 64.0).round() / 64.0)
}

#[track_caller]
fn fitted<S: Subject>(subject: &S, data: &Matrix, control: &Control) -> S::Model {
    subject.fit(data.points().into(), 1.0, control).expect("the fit succeeds")
}

/// The instruction set, the float type, a shift and a change of unit change no label.
pub fn exact(subject: &impl Subject) {
    for n_columns in [2, 20] {
        let data = blobs(300, n_columns);
        let labels = |points: AnyPoints, unit, control: &Control| {
            subject.labels(&subject.fit(points, unit, control).expect("the fit succeeds"))
        };
        let control = Control::new();
        let expected = labels(data.points().into(), 1.0, &control);
        if n_columns == 2 {
            assert!(expected.iter().any(|&label| label > 0), "the settings find no clusters");
        }
        for level in Level::available() {
            let found = labels(data.points().into(), 1.0, &Control::new().at_level(level));
            assert_eq!(found, expected, "{level:?}, {n_columns} columns");
        }
        let single = data.to_f32();
        let single = Points::new(&single, n_columns).expect("valid points");
        assert_eq!(labels(single.into(), 1.0, &control), expected, "f32, {n_columns} columns");
        for unit in [2.0_f64.powi(-40), 2.0_f64.powi(40)] {
            let found = labels(data.map(|value| value * unit).points().into(), unit, &control);
            assert_eq!(found, expected, "unit {unit:e}, {n_columns} columns");
        }
        if subject.traits().ignores_origin {
            let shifted = data.map(|value| value + 2.0_f64.powi(26));
            let found = labels(shifted.points().into(), 1.0, &control);
            assert_eq!(found, expected, "shifted, {n_columns} columns");
        }
    }
}

/// Any number of threads gives the same bits.
pub fn reproducible(subject: &impl Subject) {
    for (n_rows, n_columns) in [(subject.traits().rows, 3), (subject.traits().rows / 3, 20)] {
        let data = Matrix::blobs(n_rows, n_columns, 7, 2);
        let [one, others @ ..] = [1, 2, 5].map(|threads| {
            let model = on_threads(threads, || fitted(subject, &data, &Control::new()));
            (subject.labels(&model), subject.save(&model))
        });
        assert!(others.iter().all(|other| *other == one), "{n_columns} columns");
    }
}

/// Memory grows as the rows do, or a matrix that cannot fit is refused.
pub fn lean(subject: &impl Subject) {
    if subject.traits().needs_matrix {
        let data = Matrix::grid(3_000_000, 1, 1 << 30, 0);
        let outcome = subject.fit(data.points().into(), 1.0, &Control::new());
        assert!(matches!(outcome, Err(Error::TooLarge { .. })));
        return;
    }
    let [small, large] = [subject.traits().rows / 4, subject.traits().rows].map(|n_rows| {
        let data = blobs(n_rows, 2);
        // Allocations are counted by thread.
        let fit = || drop(fitted(subject, &data, &Control::new()));
        on_threads(1, || allocation_counter::measure(fit).bytes_max)
    });
    assert!(large <= 6 * small, "four times the rows took {large} bytes after {small}");
}

/// Awkward input gives a sound result or an error, and cancelling ends a fit.
pub fn total(subject: &impl Subject) {
    let of = |values: &[f64], n_columns| Matrix { values: values.to_vec(), n_columns };
    let mut outlier = blobs(100, 2);
    outlier.values[0] = 1e100;
    let cases = [
        ("one row", of(&[1.0, 2.0], 2)),
        ("two rows", of(&[1.0, 2.0], 1)),
        ("zeros", of(&[0.0; 200], 2)),
        ("equal rows", of(&[3.0, 4.0].repeat(200), 2)),
        ("two distinct rows", of(&[2.0, 7.0].repeat(50), 1)),
        ("ties", Matrix::grid(200, 2, 3, 0)),
        ("more columns than rows", blobs(6, 70)),
        ("huge values", blobs(100, 2).map(|value| value * 1e98)),
        ("tiny values", blobs(100, 2).map(|value| value * 1e-99)),
        ("subnormal values", blobs(100, 2).map(|value| value * 1e-320)),
        ("an outlier", outlier),
    ];
    for (name, data) in cases {
        let Ok(model) = subject.fit(data.points().into(), 1.0, &Control::new()) else { continue };
        let n_rows = data.points().n_rows();
        let is_sound =
            |labels: &[i32]| labels.len() == n_rows && labels.iter().all(|&label| label >= NOISE);
        assert!(is_sound(&subject.labels(&model)), "{name}");
        let saved = subject.save(&model);
        assert!(!saved.contains("NaN"), "{name}: {saved}");
        let loaded = subject.load(&saved).unwrap_or_else(|error| panic!("{name}: {error}"));
        let predicted = subject.predict(&loaded, data.points().into());
        assert!(predicted.is_ok_and(|labels| is_sound(&labels)), "{name}");
    }
    let control = Control::new();
    control.cancel();
    let outcome = subject.fit(blobs(subject.traits().rows, 2).points().into(), 1.0, &control);
    assert!(matches!(outcome, Err(Error::Cancelled)));
}

/// A model saves, loads and labels new rows, and a damaged one is refused or harmless.
pub fn reusable(subject: &impl Subject) {
    let all = blobs(400, 2);
    let (data, new) = all.values.split_at(600);
    let [data, new] = [data, new].map(|values| Matrix { values: values.to_vec(), ..all });
    let model = fitted(subject, &data, &Control::new());
    let saved = subject.save(&model);
    let loaded = subject.load(&saved).expect("the model loads");
    assert_eq!(subject.save(&loaded), saved);

    let predict = |model, data: &Matrix| subject.predict(model, data.points().into());
    let expected = predict(&model, &new).expect("new rows get labels");
    assert_eq!(predict(&loaded, &new), Ok(expected));
    let (labels, again) = (subject.labels(&model), predict(&loaded, &data).expect("labels"));
    let same = labels.iter().zip(&again).filter(|(a, b)| a == b).count();
    assert!(same as f64 >= subject.traits().agreement * 300.0, "{same} of 300 agree");
    assert!(predict(&loaded, &blobs(5, 3)).is_err(), "rows of another length are refused");

    let digits: Vec<_> = saved.match_indices(|c: char| c.is_ascii_digit()).collect();
    // Counts and sizes are few among the data's digits, so each digit after a key is tried too.
    let is_tried = |index: usize, at: usize| {
        index.is_multiple_of(digits.len() / 40 + 1) || saved[..at].trim_end().ends_with(':')
    };
    let tried = digits.iter().enumerate().filter(|&(index, &(at, _))| is_tried(index, at));
    for (_, (at, _)) in tried.take(200) {
        for digits in ["0", "4000000000"] {
            if let Ok(damaged) = subject.load(&[&saved[..*at], digits, &saved[at + 1..]].concat()) {
                let outcome = subject.predict(&damaged, new.points().into());
                assert!(outcome.map_or(true, |labels| labels.len() == 100));
            }
        }
    }
}
