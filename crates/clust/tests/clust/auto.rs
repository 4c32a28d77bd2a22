//! `auto` on generated data that its selector has not seen.

use std::f64::consts::TAU;

use clust::auto::{Family, Outlook};
use clust::table::Table;
use clust::{Auto, AutoModel, Error, Model, SavedModel, Warning, metrics};
use clust_core::Random;
use clust_testkit::Matrix;

fn normal(random: &mut Random) -> f64 {
    (2.0 * random.exponential()).sqrt() * (TAU * random.uniform()).cos()
}

/// Rows made by `row(group, random)`, with each group in turn.
fn rows<const N: usize>(
    n_rows: usize,
    k: usize,
    row: impl Fn(usize, &mut Random) -> [f64; N],
) -> Matrix {
    let mut random = Random::new(7);
    Matrix { values: (0..n_rows).flat_map(|at| row(at % k, &mut random)).collect(), n_columns: N }
}

fn moons(n_rows: usize) -> Matrix {
    rows(n_rows, 2, |moon, random| {
        let (angle, side) = (random.uniform() * TAU / 2.0, 1.0 - 2.0 * moon as f64);
        let [x, y] = [angle.cos() + moon as f64, side * (angle.sin() - 0.25)];
        [x + 0.06 * normal(random), y + 0.06 * normal(random)]
    })
}

fn fit(data: &Matrix) -> AutoModel {
    Auto::new().fit(data.points()).unwrap()
}

#[track_caller]
fn assert_finds(model: &AutoModel, k: usize, least_ari: f64) {
    let truth: Vec<i32> = (0..model.labels().len()).map(|row| (row % k) as i32).collect();
    let ari = metrics::ari(&truth, model.labels()).unwrap();
    assert!(model.n_clusters() == k && ari >= least_ari, "ARI {ari}\n{model}");
}

#[test]
fn finds_blobs_in_few_and_many_columns() {
    // Two of these blobs overlap, so a few rows may go either way.
    assert_finds(&fit(&Matrix::blobs(900, 5, 13, 0)), 13, 0.98);
    let wide = fit(&Matrix::blobs(400, 60, 6, 0));
    assert_finds(&wide, 6, 1.0);
    assert_eq!(wide.n_principal_axes(), Some(5));
}

#[test]
fn finds_shapes_and_says_why() {
    let model = fit(&moons(600));
    assert_finds(&model, 2, 1.0);
    assert!(matches!(model.choice().family, Family::Gaps | Family::Valleys));
    assert!(model.choice().valley > Some(0.8) && model.choice().cohesion == Some(1.0));
    assert!(model.runners_up().iter().all(|other| other.agreement <= 0.95));
    assert!(model.to_string().starts_with("Chose 2 clusters by cutting at"));
}

#[test]
fn noise_has_no_clusters() {
    for n_columns in [2, 20] {
        for draw in [Random::uniform, normal] {
            let is_single = |&seed: &u64| {
                let mut random = Random::new(seed);
                let values = (0..300 * n_columns).map(|_| draw(&mut random)).collect();
                fit(&Matrix { values, n_columns }).labels() == [0; 300]
            };
            assert!((0..20).filter(is_single).count() >= 19, "{n_columns} columns");
        }
    }
}

#[test]
fn rounding_makes_no_clusters() {
    assert_eq!(fit(&Matrix::grid(1500, 2, 7, 0)).n_clusters(), 1);
    assert_eq!(
        fit(&rows(1500, 1, |_, random| [0; 3].map(|_| (2.0 * normal(random)).round())))
            .n_clusters(),
        1
    );
}

#[test]
fn a_few_distinct_rows_are_the_clusters() {
    assert_finds(
        &fit(&rows(120, 3, |group, _| [[0.0, 1.0], [4.0, 1.0], [9.0, 7.0]][group])),
        3,
        1.0,
    );
}

#[test]
fn neither_the_unit_nor_the_order_of_rows_matters() {
    for data in [moons(400), Matrix::blobs(500, 2, 12, 3).map(|value| (4.0 * value).round())] {
        let (expected, n_rows) = (fit(&data), data.points().n_rows());
        for unit in [2.54, 1e-7, 1e9] {
            assert_eq!(fit(&data.map(|value| value * unit)).labels(), expected.labels());
        }
        let order = Random::new(1).distinct(n_rows, n_rows);
        let values = order.iter().flat_map(|&row| data.points().row(row)).copied().collect();
        let shuffled = fit(&Matrix { values, ..data });
        assert!(order.iter().map(|&row| &expected.labels()[row]).eq(shuffled.labels()));
    }
}

#[test]
fn a_given_k_is_kept() {
    let data = Matrix::blobs(300, 3, 4, 0);
    for k in [1, 2, 4, 9, 300] {
        let model = Auto::new().k(k).fit(data.points()).unwrap();
        assert_eq!(
            (model.labels().iter().max(), model.warnings()),
            (Some(&(k as i32 - 1)), &[][..])
        );
    }
    assert!(matches!(Auto::new().k(301).fit(data.points()), Err(Error::TooFewRows { .. })));
    assert!(matches!(Auto::new().k(0).fit(data.points()), Err(Error::Parameter { .. })));
    let equal = Auto::new().k(2).fit(data.map(|_| 1.0).points()).unwrap();
    assert_eq!(equal.warnings(), [Warning::FewerClusters { k: 2, found: 1 }]);
}

#[test]
fn many_rows_are_labelled_from_a_sample() {
    let model = Auto::new().k(2).fit(moons(30_000).points()).unwrap();
    assert_finds(&model, 2, 0.999);
    assert_eq!(model.exemplars().unwrap().labels().len(), 10_000);
}

/// Three kinds of customer, with skewed money, gaps, an unrelated category and one huge spender.
fn customers(order: impl Iterator<Item = usize> + Clone) -> Table {
    let data = rows(900, 3, |kind, random| {
        let age = ([25.0, 45.0, 65.0][kind] + 4.0 * normal(random)).round();
        let spend = ([3.0, 7.0, 5.0][kind] + 0.5 * normal(random)).exp();
        let plan = if random.uniform() < 0.9 { kind } else { random.below(3) };
        let cells = [age, spend, plan as f64, random.below(4) as f64];
        cells.map(|cell| if random.uniform() < 0.05 { f64::NAN } else { cell })
    });
    let cell =
        |row: usize, at: usize| if (row, at) == (4, 1) { 1e9 } else { data.values[4 * row + at] };
    let numbers = |at| order.clone().map(move |row| cell(row, at));
    let words = |at, names: [&'static str; 4]| {
        numbers(at).map(move |code| (!code.is_nan()).then(|| names[code as usize]))
    };
    let table = Table::builder().numbers("age", numbers(0)).numbers("spend", numbers(1));
    let table = table.categories("plan", words(2, ["basic", "plus", "senior", ""]));
    table.categories("region", words(3, ["north", "east", "south", "west"])).build().unwrap()
}

#[test]
fn mixed_tables_give_segments_and_predict_by_names() {
    let model = Auto::new().fit(&customers(0..900)).unwrap();
    assert_finds(&model, 3, 0.9);
    assert_eq!(model.columns_logged(), [1]);

    // Reversed, the categories are met, and so numbered, in another order.
    let reversed = customers((0..900).rev());
    let saved = SavedModel::from_json(&SavedModel::new(model.clone()).to_json()).unwrap();
    let refitted = Model::from(Auto::new().fit(&reversed).unwrap());
    for labels in [&saved.model().predict(&reversed).unwrap(), refitted.labels()] {
        assert!(labels.iter().rev().eq(model.labels()));
    }
    let swapped = reversed.select(&[1, 0, 2, 3]).unwrap();
    assert!(matches!(model.predict(&swapped), Err(Error::Column { .. })));
}

#[test]
fn categories_cluster_only_if_they_go_together() {
    let table = |purity: f64| {
        let mut random = Random::new(3);
        let builder = (0..8).fold(Table::builder(), |builder, column| {
            let own =
                |row: usize| if random.uniform() < purity { row % 3 } else { random.below(3) };
            let names: Vec<_> = (0..600).map(own).map(|code| Some(["a", "b", "c"][code])).collect();
            builder.categories(&format!("answer {column}"), names)
        });
        builder.build().unwrap()
    };
    assert_finds(&Auto::new().fit(&table(0.75)).unwrap(), 3, 0.93);
    assert_eq!(Auto::new().fit(&table(0.0)).unwrap().n_clusters(), 1);
}

#[test]
fn places_meet_across_the_date_line() {
    let data = rows(600, 3, |town, random| {
        let [north, east] = [[-17.0, 180.0], [-37.0, 174.0], [-14.0, -171.0]][town];
        [north + normal(random), (east + normal(random) + 540.0) % 360.0 - 180.0]
    });
    let column = |at: usize| data.rows().map(move |row| row[at]);
    let table = Table::builder().numbers("Longitude", column(1)).numbers("Latitude", column(0));
    let model = Auto::new().fit(&table.build().unwrap()).unwrap();
    assert_finds(&model, 3, 0.99);
    assert_eq!(model.choice().outlook, Outlook::Places);
}
