use std::collections::HashMap;

use clust_core::distance::{Dissimilarity, Metric, PointDistances};
use clust_core::simd::Level;
use clust_core::table::{Column, ColumnType, Gower, Preparation, Scaling, Table, Treatment};
use clust_core::{Control, Error, Random};
use clust_testkit::{assert_close, fixture_json, seeded};
use proptest::prelude::*;
use serde::Deserialize;

use crate::GAP;

fn column(name: &str, kind: ColumnType) -> Column {
    let n_categories = if kind.is_binary() { 2 } else { 6 * usize::from(kind.has_categories()) };
    Column::new(name, kind).with_categories((0..n_categories).map(|code| code.to_string()))
}

#[track_caller]
fn assert_condensed(source: &dyn Dissimilarity, expected: &[f64]) {
    let n = source.n_rows();
    assert_eq!(expected.len(), n * (n - 1) / 2);
    let pairs = (0..n).flat_map(|row| (row + 1..n).map(move |other| (row, other)));
    for ((row, other), &expected) in pairs.zip(expected) {
        assert_close(source.get(row, other).unwrap(), expected, 1e-12);
    }
}

#[test]
fn every_type_gives_the_worked_example() {
    let table = Table::builder()
        .numbers("interval", [1.0, 3.0, GAP, 9.0])
        .categories("nominal", ["a", "b", "a", "c"].map(Some))
        .column(column("ordinal", ColumnType::Ordinal), [0.0, 1.0, 3.0, 3.0])
        .column(column("asymmetric", ColumnType::Asymmetric), [1.0, 0.0, 0.0, 1.0])
        .column(column("ratio", ColumnType::Ratio), [1.0, 10.0, 100.0, 1000.0]);
    let expected = [7.0 / 12.0, 2.0 / 3.0, 0.8, 2.0 / 3.0, 49.0 / 60.0, 7.0 / 12.0];
    assert_condensed(&Gower::new(&table.build().unwrap()), &expected);
}

#[test]
fn a_gap_leaves_both_sum_and_divisor() {
    let table = Table::builder()
        .numbers("a", [0.0, 10.0, 5.0])
        .categories("b", ["a", "b", "a"].map(Some))
        .categories("c", [None, Some("x"), Some("x")]);
    for table in [table.clone(), table.numbers("empty", [GAP; 3])] {
        let gower = Gower::new(&table.build().unwrap());
        assert_condensed(&gower, &[1.0, 0.25, 0.5]);
        assert_eq!(gower.get(0, 0), Ok(0.0));
    }
}

#[test]
fn a_pair_that_shares_no_column_is_an_error_naming_both() {
    let table = Table::builder().numbers("a", [1.0, GAP, 2.0]).numbers("b", [1.0, 2.0, GAP]);
    let gower = Gower::new(&table.build().unwrap());
    let error = gower.fill(&[0, 1], 1..3, &mut [0.0; 4]).unwrap_err();
    assert!(matches!(error, Error::Pair { row: 1, other: 2, .. }), "{error}");
}

#[test]
fn a_constant_column_counts_in_the_divisor() {
    let table = Table::builder().numbers("a", [0.0, 1.0, 4.0]).numbers("b", [7.0; 3]);
    assert_condensed(&Gower::new(&table.build().unwrap()), &[0.125, 0.5, 0.375]);
}

#[test]
fn shares_add_up_each_columns_part_and_follow_the_weights() {
    let table =
        Table::builder().numbers("a", [0.0, 1.0, 2.0]).categories("b", ["x", "y", "z"].map(Some));
    let gower = Gower::new(&table.build().unwrap());
    assert_close(gower.shares()[0], 0.4, 1e-15);
    assert_close(gower.clone().weighted(&[1.5, 1.0]).unwrap().shares()[0], 0.5, 1e-15);
    for weights in [&[1.0][..], &[0.0, 0.0], &[-1.0, 1.0], &[GAP, 1.0]] {
        assert!(gower.clone().weighted(weights).is_err());
    }
}

#[derive(Deserialize)]
struct Daisy {
    cells: HashMap<String, Vec<Option<f64>>>,
    plain: Vec<f64>,
    weights: Vec<f64>,
    weighted: Vec<f64>,
    standardised: Vec<f64>,
}

#[test]
fn agrees_with_daisy() {
    let daisy: Daisy = fixture_json("gower.json");
    let names =
        ["interval", "offset", "constant", "ratio", "ordinal", "nominal", "binary", "asymmetric"];
    let table = names.iter().fold(Table::builder(), |table, &name| {
        let cells = daisy.cells[name].iter().map(|cell| cell.unwrap_or(GAP));
        table.column(column(name, name.parse().unwrap_or(ColumnType::Interval)), cells)
    });
    let table = table.build().unwrap();
    assert_condensed(&Gower::new(&table), &daisy.plain);
    assert_condensed(&Gower::new(&table).weighted(&daisy.weights).unwrap(), &daisy.weighted);

    let first_ten: Vec<bool> = (0..table.n_rows()).map(|row| row < 10).collect();
    let complete = table.select(&[1, 6]).unwrap().filter(&first_ten).unwrap();
    let preparation =
        Preparation::fit(&complete, &[Treatment::default().scaling(Scaling::Mad); 2]).unwrap();
    let scaled = preparation.apply(&complete).unwrap();
    assert_condensed(
        &PointDistances::new(scaled.points().unwrap(), Metric::Euclidean).unwrap(),
        &daisy.standardised,
    );
}

/// The definition, for one pair.
fn naive(table: &Table, weights: &[f64], row: usize, other: usize) -> f64 {
    let (mut sum, mut divisor) = (0.0, 0.0);
    for (at, column) in table.columns().iter().enumerate() {
        let (a, b, kind) = (table.row(row)[at], table.row(other)[at], column.kind());
        if a.is_nan() || b.is_nan() || (kind == ColumnType::Asymmetric && a == 0.0 && b == 0.0) {
            continue;
        }
        let value = |x: f64| if kind == ColumnType::Ratio { x.ln() } else { x };
        let values = table.cells(at).map(value);
        let range = values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min);
        let difference = match kind == ColumnType::Nominal || a == b {
            true => f64::from(a != b),
            false => (value(a) - value(b)).abs() / range,
        };
        (sum, divisor) = (sum + weights[at] * difference, divisor + weights[at]);
    }
    if row == other { 0.0 } else { sum / divisor }
}

fn random_table(n_rows: usize, n_columns: usize, random: &mut Random) -> Table {
    let kinds = ["interval", "ratio", "date", "ordinal", "nominal", "binary", "asymmetric"];
    let table = (0..n_columns).fold(Table::builder(), |table, at| {
        let kind: ColumnType = kinds[random.below(kinds.len())].parse().unwrap();
        let (side, gap_share) =
            (1 + random.below(if kind.is_binary() { 2 } else { 6 }), 0.3 * random.below(2) as f64);
        let least = usize::from(!kind.has_categories());
        let cell = |_| {
            if random.uniform() < gap_share { GAP } else { (least + random.below(side)) as f64 }
        };
        table.column(column(&at.to_string(), kind), (0..n_rows).map(cell))
    });
    table.build().unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn agrees_with_the_definition_at_every_level(n in 1..80_usize, width in 1..7_usize, seed: u64) {
        let mut random = Random::new(seed);
        let table = random_table(n, width, &mut random);
        let weights: Vec<f64> = (0..width).map(|at| (random.below(3) + usize::from(at == 0)) as f64).collect();
        let gower = Gower::new(&table).weighted(&weights).unwrap();
        let square = |level| {
            let mut matrix = vec![-1.0; n * n];
            gower.clone().at_level(level).fill_square(&mut matrix, &Control::new()).unwrap();
            matrix
        };
        let is_same = |a: f64, b: f64| a == b || (a.is_nan() && b.is_nan());
        let matrix = square(Level::default());
        for level in Level::available() {
            prop_assert!(square(level).iter().zip(&matrix).all(|(&a, &b)| is_same(a, b)));
        }
        for (at, &found) in matrix.iter().enumerate() {
            let expected = naive(&table, &weights, at / n, at % n);
            prop_assert!(is_same(found, expected) || (found - expected).abs() < 1e-14);
            prop_assert!(is_same(found, matrix[at % n * n + at / n]));
        }

        let (rows, first) = (random.distinct(40, n), random.below(n));
        let mut block = vec![0.0; rows.len() * (n - first)];
        let expected: Vec<f64> = rows.iter().flat_map(|row| &matrix[row * n..][first..n]).copied().collect();
        match gower.fill(&rows, first..n, &mut block) {
            Ok(()) => prop_assert_eq!(block, expected),
            Err(_) => prop_assert!(expected.iter().any(|distance| distance.is_nan())),
        }
        let last = rows.len() - 1;
        prop_assert_eq!(gower.select(&rows).get(0, last).ok(), gower.get(rows[0], rows[last]).ok());
    }
}
