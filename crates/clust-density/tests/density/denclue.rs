use std::f64::consts::TAU;

use clust_core::{Control, Warning};
use clust_density::Denclue;
use clust_density::denclue::Shape;
use clust_testkit::{Matrix, assert_close, plain_squared_distance as square};

use crate::{Case, L, column, flood, renumbered};

/// The exact density, and the kernel-weighted mean of the rows.
fn exact(data: &Matrix, h: f64, place: &[f64]) -> (f64, Vec<f64>) {
    let (mut sum, mut mean) = (0.0, vec![0.0; place.len()]);
    for row in data.rows() {
        let kernel = (-square(row, place) / (2.0 * h * h)).exp();
        sum += kernel;
        mean.iter_mut().zip(row).for_each(|(mean, x)| *mean += kernel * x);
    }
    (sum * peak(data, h) / data.rows().len() as f64, mean.iter().map(|x| x / sum).collect())
}

fn peak(data: &Matrix, h: f64) -> f64 {
    (h * TAU.sqrt()).powi(-(data.n_columns as i32))
}

fn naive(data: &Matrix, h: f64, xi: f64, shape: Shape) -> Vec<i32> {
    let density = |place: &[f64]| exact(data, h, place).0;
    let climb = |row: &[f64]| {
        let mut place = row.to_vec();
        for _ in 0..1000 {
            let next = exact(data, h, &place).1;
            if square(&std::mem::replace(&mut place, next), &place).sqrt() <= 1e-6 * h {
                break;
            }
        }
        place
    };
    let ends: Vec<Vec<f64>> = data.rows().map(climb).collect();
    let all: Vec<usize> = (0..ends.len()).collect();
    let of_row = flood(ends.len(), &all, |a, b| square(&ends[a], &ends[b]).sqrt() <= h / 2.0);
    let top = |attractor| {
        let own = all.iter().filter(|&&row| of_row[row] == attractor).map(|&row| &ends[row][..]);
        own.max_by(|a, b| density(a).total_cmp(&density(b))).unwrap()
    };
    let places: Vec<&[f64]> =
        (0..=*of_row.iter().max().unwrap()).map(top).chain(data.rows()).collect();
    let dense: Vec<usize> = (0..places.len()).filter(|&at| density(places[at]) >= xi).collect();
    let is_step = |a: usize, b: usize| {
        let along = |t: f64| {
            places[a].iter().zip(places[b]).map(|(a, b)| a + t * (b - a)).collect::<Vec<_>>()
        };
        shape == Shape::Arbitrary
            && square(places[a], places[b]).sqrt() <= 2.0 * h
            && [0.25, 0.5, 0.75].iter().all(|&t| density(&along(t)) >= xi)
    };
    let clusters = flood(places.len(), &dense, is_step);
    renumbered(&of_row.iter().map(|&attractor| clusters[attractor as usize]).collect::<Vec<_>>())
}

#[test]
fn worked_example() {
    let model = Denclue::new().bandwidth(1.5).fit(column(&L).points()).unwrap();
    assert_eq!(model.labels(), [0, 0, 0, 1, 2, 3]);
    for (attractor, expected) in model.attractors().iter().zip([1.021, 6.873, 11.980, 20.000]) {
        assert!((attractor.place[0] - expected).abs() < 5e-4);
    }
    assert_eq!(
        model.predict(column(&[-2.0, 8.0, 25.0, 40.0, 1e100]).points()).unwrap(),
        [0, 1, 3, -1, -1]
    );
    let usual = Denclue::new().fit(column(&L).points()).unwrap().bandwidth();
    assert_close(
        usual,
        (603.0 / 6.0 - (43.0_f64 / 6.0).powi(2)).sqrt() * 6.0_f64.powf(-0.2),
        1e-12,
    );
}

#[test]
fn equals_the_definition() {
    // The first two are large enough for series.
    for (data, h) in [
        (Matrix::blobs(520, 1, 5, 0), 0.5),
        (Matrix::blobs(520, 2, 14, 1), 0.8),
        (Matrix::grid(120, 2, 12, 2).map(|x| x.powf(1.1)), 0.7),
        (Matrix::blobs(150, 5, 6, 3), 1.1),
    ] {
        let all = Denclue::new().bandwidth(h).fit(data.points()).unwrap();
        let mut heights: Vec<f64> =
            all.attractors().iter().map(|top| top.log_density.exp()).collect();
        heights.sort_by(f64::total_cmp);
        let xi = heights[0] * 1.01;
        for (xi, shape) in [(xi, Shape::Centre), (xi * 0.7, Shape::Arbitrary)] {
            let model = Denclue::new()
                .bandwidth(h)
                .min_density(xi)
                .shape(shape)
                .fit(data.points())
                .unwrap();
            assert_eq!(
                model.labels(),
                naive(&data, h, xi, shape),
                "{} columns, {shape:?}",
                data.n_columns
            );
        }
    }
}

#[test]
fn densities_keep_their_error_bound_and_never_fall_in_a_climb() {
    for n_columns in 1..=4 {
        let (data, h) = (Matrix::blobs(1500, n_columns, 2, 0), 0.6);
        let model = Denclue::new().bandwidth(h).fit(data.points()).unwrap();
        let places = Matrix::blobs(300, n_columns, 2, 0).map(|x| x * 1.05 + 0.3);
        let found = model.log_densities_at(places.points(), &Control::new()).unwrap();
        for (place, found) in places.rows().zip(found) {
            assert!((found.exp() - exact(&data, h, place).0).abs() <= 1e-8 * peak(&data, h));
        }
        for (&at, start) in model.attractor_of_row().iter().zip(model.log_densities()) {
            assert!(model.attractors()[at as usize].log_density >= start - 1e-8);
        }
        for top in model.attractors() {
            assert!(square(&exact(&data, h, &top.place).1, &top.place).sqrt() < 1e-5);
        }
    }
}

#[test]
fn densities_equal_scikit_learns() {
    for case in Case::all("denclue") {
        let model = case.get::<Denclue>("settings").fit(case.data.points()).unwrap();
        case.assert_close("log_densities", model.log_densities(), 1e-8);
    }
}

#[test]
fn a_ring_is_many_centres_but_one_shape() {
    let ring = (0..400)
        .map(|at| f64::from(at).powf(1.3))
        .flat_map(|angle| [9.0 * angle.cos(), 9.0 * angle.sin()]);
    let data = Matrix { values: ring.chain([0.0; 40]).chain([30.0; 2]).collect(), n_columns: 2 };
    let method = Denclue::new().bandwidth(0.8).min_density(0.002);
    assert!(method.fit(data.points()).unwrap().n_clusters() > 4);
    let model = method.shape(Shape::Arbitrary).fit(data.points()).unwrap();
    assert_eq!(model.labels(), [&[0; 400][..], &[1; 20], &[-1]].concat());
}

#[test]
fn bad_settings_are_named_and_a_short_climb_warns() {
    let fit = |method: Denclue| method.fit(column(&L).points());
    for bandwidth in [0.0, f64::NAN, 1e-200] {
        assert!(
            fit(Denclue::new().bandwidth(bandwidth))
                .unwrap_err()
                .to_string()
                .starts_with("bandwidth")
        );
    }
    assert_eq!(
        fit(Denclue::new().max_iter(1)).unwrap().warnings(),
        [Warning::NotConverged { iterations: 1 }]
    );
}
