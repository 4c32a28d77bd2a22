use std::borrow::Cow;

use clust_core::table::{ColumnType, Preparation, Scaling, Table, Treatment};
use clust_core::{Error, Random};
use clust_testkit::assert_close;

use crate::{GAP, first_column, numbers, words};

fn treated(table: &Table, treatment: Treatment) -> Vec<f64> {
    first_column(&Preparation::fit(table, &[treatment]).unwrap().apply(table).unwrap())
}

fn scaled(cells: &[f64], scaling: Scaling) -> Vec<f64> {
    treated(&numbers(cells.iter().copied()), Treatment::default().scaling(scaling))
}

#[test]
fn each_scaling_gives_its_worked_values() {
    let (cells, sd) = ([0.0, 2.0, 2.0, 8.0], 3.0);
    assert_eq!(scaled(&cells, Scaling::Z), cells.map(|x| (x - 3.0) / sd));
    assert_eq!(scaled(&cells, Scaling::Mad), cells.map(|x| (x - 3.0) / 2.5));
    assert_eq!(scaled(&cells, Scaling::Range), [0.0, 0.25, 0.25, 1.0]);
    assert_eq!(scaled(&cells, Scaling::Rank), [0.0, 0.5, 0.5, 1.0]);
    let logs = scaled(&[0.0, 9.0, -9.0], Scaling::Log);
    logs.iter()
        .zip([0.0, 1.0, -1.0])
        .for_each(|(&log, sign)| assert_close(log, sign * 10_f64.ln(), 1e-15));
}

#[test]
fn a_constant_column_becomes_zero_and_gaps_stay() {
    for scaling in [Scaling::Z, Scaling::Mad, Scaling::Range] {
        assert_eq!(scaled(&[0.1; 7], scaling), [0.0; 7]);
        assert!(scaled(&[1.0, GAP, 3.0], scaling)[1].is_nan());
    }
}

#[test]
fn ranks_of_many_skewed_values_stay_within_their_bound() {
    let mut random = Random::new(0);
    let mut cells: Vec<f64> = (0..30_000).map(|_| (40.0 * random.uniform()).exp()).collect();
    cells.sort_by(f64::total_cmp);
    for (rank, found) in scaled(&cells, Scaling::Rank).into_iter().enumerate() {
        assert_close(found, rank as f64 / 29_999.0, 1.0 / 4096.0);
    }
}

#[test]
fn ratio_and_ordinal_columns_become_interval_ones() {
    let mut table = numbers([1.0, 2.0, 4.0]);
    table.set_type(0, ColumnType::Ratio, &[]).unwrap();
    assert_eq!(treated(&table, Treatment::default()), [0.0, 2_f64.ln(), 4_f64.ln()]);
    table.set_type(0, ColumnType::Ordinal, &["1", "2", "3", "4", "5"].map(String::from)).unwrap();
    assert_eq!(treated(&table, Treatment::default()), [0.0, 0.25, 0.75]);
}

#[test]
fn gaps_are_filled_with_the_median_or_the_commonest_category() {
    let impute = Treatment::default().impute(true);
    assert_eq!(treated(&numbers([100.0, GAP, 1.0, 4.0, 2.0]), impute)[1], 3.0);
    assert_eq!(treated(&words(&["a", "b", "", "b"]), impute), [0.0, 1.0, 1.0, 1.0]);
}

#[test]
fn a_table_that_needs_nothing_is_not_copied() {
    let table = numbers([1.0, 2.0]);
    let preparation = Preparation::fit(&table, &[Treatment::default().impute(true)]).unwrap();
    assert!(matches!(preparation.apply(&table), Ok(Cow::Borrowed(_))));
}

#[test]
fn new_rows_are_matched_by_name_and_unseen_categories_match_nothing() {
    let known = Table::builder()
        .categories("plan", ["basic", "plus"].map(Some))
        .numbers("age", [20.0, 60.0]);
    let treatments =
        [Treatment::default(), Treatment::default().scaling(Scaling::Range).stretch(2.0)];
    let preparation = Preparation::fit(&known.build().unwrap(), &treatments).unwrap();
    let preparation: Preparation =
        serde_json::from_str(&serde_json::to_string(&preparation).unwrap()).unwrap();

    let new = Table::builder().numbers("Age", [30.0, 100.0, 20.0]).numbers("other", [0.0; 3]);
    let error = preparation.align(new.clone().build().unwrap()).unwrap_err();
    assert!(matches!(error, Error::Column { column, .. } if column == "plan"));
    let new = new.categories("plan", ["gold", "PLUS", "basic"].map(Some)).build().unwrap();
    assert!(preparation.apply(&new.clone().select(&[2, 0]).unwrap()).is_err());
    let aligned = preparation.align(new).unwrap();
    let applied = preparation.apply(&aligned).unwrap();
    assert!(applied.rows().eq([[2.0, 0.5], [1.0, 4.0], [0.0, 0.0]]));
}

#[test]
fn an_impossible_preparation_does_not_load() {
    let load = |rest: &str| {
        serde_json::from_str::<Preparation>(&format!(r#"[{{"name": "x", "stretch": 1, {rest}}}]"#))
    };
    load(r#""type": "interval", "scaling": {"kind": "log"}"#).unwrap();
    for rest in [
        r#""type": "nominal", "scaling": {"kind": "log"}"#,
        r#""type": "nominal", "categories": ["a"], "fill": 1, "scaling": {"kind": "none"}"#,
        r#""type": "binary", "categories": ["a", "a"], "scaling": {"kind": "none"}"#,
        r#""type": "interval", "scaling": {"kind": "z", "centre": 0, "spread": -1}"#,
        r#""type": "interval", "scaling": {"kind": "rank", "values": [1, 2], "ranks": [0]}"#,
    ] {
        assert!(load(rest).is_err(), "{rest}");
    }
}
