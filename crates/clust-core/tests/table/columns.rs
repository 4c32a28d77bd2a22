use clust_core::Error;
use clust_core::distance::Metric;
use clust_core::table::{Column, ColumnType, Table};
use clust_testkit::{Matrix, assert_close, on_threads};

use crate::{GAP, first_column, numbers, words};

fn levels(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn from_matrix(matrix: &Matrix) -> Table {
    let columns =
        (0..matrix.n_columns).map(|at| Column::new(format!("c{at}"), ColumnType::Interval));
    Table::new(columns.collect(), matrix.values.clone()).unwrap()
}

#[test]
fn a_cell_that_its_column_cannot_hold_is_named() {
    let column = |kind| Column::new("x", kind);
    let faults = [
        (column(ColumnType::Interval), f64::INFINITY),
        (column(ColumnType::Ratio), 0.0),
        (column(ColumnType::Nominal).with_categories(["a", "b"]), 2.0),
        (column(ColumnType::Nominal).with_categories(["a", "b"]), 0.5),
        (column(ColumnType::Binary).with_categories(["a", "b"]), -1.0),
    ];
    for (column, fault) in faults {
        let mut values = vec![1.0; 200_000];
        values[150_000] = fault;
        let error = Table::new(vec![column], values).unwrap_err();
        assert!(matches!(error, Error::Cell { row: 150_000, .. }), "{error}");
    }
}

#[test]
fn columns_must_differ_in_name_and_agree_in_length() {
    let start = || Table::builder().numbers("x", [1.0]);
    assert!(start().numbers("x", [2.0]).build().unwrap_err().to_string().contains("twice"));
    assert!(start().numbers("y", [2.0, 3.0]).build().unwrap_err().to_string().contains("2 rows"));
    assert_eq!(Table::builder().build().unwrap_err(), Error::Empty);
}

#[test]
fn select_and_filter_keep_cells_with_their_columns() {
    let table = Table::builder().numbers("a", [1.0, 2.0, 3.0]).numbers("b", [4.0, GAP, 6.0]);
    let table = table.numbers("c", [7.0, 8.0, 9.0]).build().unwrap().select(&[1, 0]).unwrap();
    assert_eq!(table.gaps(), [1, 0]);
    assert!(matches!(table.points(), Err(Error::Cell { row: 1, .. })));
    let table = table.filter(&[true, false, true]).unwrap();
    assert_eq!(table.points().unwrap().values(), [4.0, 1.0, 6.0, 3.0]);
}

#[test]
fn ordinal_levels_are_given_or_numeric() {
    let mut sizes = words(&["large", "Small", "medium"]);
    let error = sizes.set_type(0, ColumnType::Ordinal, &[]).unwrap_err();
    assert!(error.to_string().contains("no known order"), "{error}");
    let error = sizes.set_type(0, ColumnType::Ordinal, &levels(&["small", "large"])).unwrap_err();
    assert!(matches!(error, Error::Cell { row: 2, .. }), "{error}");
    sizes.set_type(0, ColumnType::Ordinal, &levels(&["small", "medium", "large"])).unwrap();
    assert_eq!(first_column(&sizes), [2.0, 0.0, 1.0]);

    for mut grades in [words(&["10", "9", "-1"]), numbers([10.0, 9.0, -1.0])] {
        grades.set_type(0, ColumnType::Ordinal, &[]).unwrap();
        assert_eq!(first_column(&grades), [2.0, 1.0, 0.0]);
    }
}

#[test]
fn binary_columns_know_which_value_is_present() {
    for mut table in
        [words(&["YES", "no", "Yes"]), words(&["T", "F", "true"]), numbers([1.0, 0.0, 1.0])]
    {
        table.set_type(0, ColumnType::Asymmetric, &[]).unwrap();
        assert_eq!(first_column(&table), [1.0, 0.0, 1.0]);
    }
    assert!(words(&["ill", "well"]).set_type(0, ColumnType::Asymmetric, &[]).is_err());
    assert!(words(&["a", "b", "c"]).set_type(0, ColumnType::Binary, &[]).is_err());
}

#[test]
fn spellings_of_a_word_merge_but_codes_do_not() {
    let mut table =
        words(&["NEW YORK", "New York", "New York", "new\u{a0}york.", "Aa", "aa", "AaBb", "aabb"]);
    assert_eq!(table.merge_spellings(0), Some(["NEW YORK".into(), "New York".into()]));
    assert_eq!(table.columns()[0].categories(), ["New York", "Aa", "aa", "AaBb", "aabb"]);
    assert_eq!(first_column(&table), [0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn identifiers_are_told_from_measurements() {
    let is_identifier = |name, cells: &[f64]| {
        Table::builder().numbers(name, cells.iter().copied()).build().unwrap().is_identifier(0)
    };
    let counter: Vec<f64> = (100..112).map(f64::from).collect();
    let distinct: Vec<f64> = (0..12).map(|i| f64::from(i * i)).collect();
    assert!(is_identifier("n", &counter));
    assert!(!is_identifier("x", &counter[..4]));
    for name in ["id", "CustomerID", "order_no", "Unnamed: 0", "index"] {
        assert!(is_identifier(name, &distinct), "{name}");
    }
    for name in ["income", "paid", "ACID", "price index"] {
        assert!(!is_identifier(name, &distinct), "{name}");
    }
    assert!(!is_identifier("id", &[0.5, 1.5]));
    let letters: Vec<&str> = "a b c d e f g h i j k".split(' ').collect();
    assert!(words(&letters).is_identifier(0));
    assert!(!words(&letters.repeat(2)).is_identifier(0));
}

#[test]
fn statistics_match_two_passes_with_and_without_gaps() {
    let mut matrix = Matrix::blobs(60_000, 3, 4, 0).map(|x| x + 1e6);
    matrix.values[100_000] = GAP;
    let table = from_matrix(&matrix);
    let found = on_threads(3, || table.statistics());
    assert_eq!(found, on_threads(1, || table.statistics()));
    for (at, found) in found.iter().enumerate() {
        let cells: Vec<f64> = table.cells(at).filter(|x| !x.is_nan()).map(|x| x - 1e6).collect();
        let mean = cells.iter().sum::<f64>() / cells.len() as f64;
        assert_eq!(found.count, cells.len());
        assert_close(found.mean - 1e6, mean, 1e-9);
        assert_close(
            found.variance,
            cells.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / cells.len() as f64,
            1e-9,
        );
    }
}

#[test]
fn shares_follow_the_metric() {
    let table = from_matrix(&Matrix { values: vec![0.0, 0.0, 1.0, 3.0], n_columns: 2 });
    assert_eq!(table.shares(Metric::Euclidean).unwrap(), [0.1, 0.9]);
    assert_eq!(table.shares(Metric::Manhattan).unwrap(), [0.25, 0.75]);
    assert_eq!(table.shares(Metric::Chebyshev).unwrap(), [0.0, 1.0]);
    assert_eq!(table.shares(Metric::Hamming).unwrap(), [0.5, 0.5]);
    assert_eq!(numbers([0.1; 7]).shares(Metric::Euclidean).unwrap(), [0.0]);
}
