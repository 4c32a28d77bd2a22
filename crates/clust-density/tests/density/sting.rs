use std::collections::BTreeMap;

use clust_core::{Control, Points};
use clust_density::sting::Query;
use clust_density::{Sting, StingModel};
use clust_testkit::{Matrix, assert_close, seeded};
use proptest::prelude::*;

use crate::{L, column, flood, renumbered};

/// The rows in each occupied cell of `level`, by the definition.
fn direct(model: &StingModel, data: &Matrix, level: usize) -> BTreeMap<Vec<i32>, Vec<usize>> {
    let (side, mut cells) = (1 << model.levels(), BTreeMap::<_, Vec<_>>::new());
    for (at, row) in data.rows().enumerate() {
        let along = |(&axis, &[low, high]): (&usize, &[f64; 2])| match row[axis] {
            _ if low == high => 0,
            x if x == high => side - 1,
            x => (f64::from(side) * (x - low) / (high - low)).floor() as i32,
        };
        let leaf = model.axes().iter().zip(model.bounds()).map(along);
        cells
            .entry(leaf.map(|index| index >> (model.levels() - level)).collect())
            .or_default()
            .push(at);
    }
    cells
}

fn assert_statistics(model: &StingModel, data: &Matrix) {
    for level in 0..=model.levels() {
        let expected = direct(model, data, level);
        assert_eq!(model.cells(level).len(), expected.len());
        for (cell, at) in
            model.cells(level).flat_map(|cell| (0..data.n_columns).map(move |at| (cell, at)))
        {
            let values: Vec<f64> = expected[cell.index()]
                .iter()
                .map(|row| data.values[row * data.n_columns + at])
                .collect();
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let variance =
                values.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / values.len() as f64;
            let ends =
                [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
            assert_eq!((cell.count() as usize, [cell.min(at), cell.max(at)]), (values.len(), ends));
            assert_close(cell.mean(at), mean, 1e-11);
            assert_close(cell.sd(at), variance.sqrt(), 1e-11);
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn merged_statistics_are_direct_ones_and_descent_is_a_scan(
        (n_rows, n_columns, side) in (2..300_usize, 1..5_usize, 1..30_usize),
        (levels, n_first, min_count) in (0..6_usize, 1..300_usize, prop::option::of(0..5_u64)),
        (low, seed) in (0.0..15.0, any::<u64>()),
    ) {
        let data = Matrix::grid(n_rows, n_columns, side, seed);
        let (first, rest) = data.values.split_at(n_first.min(n_rows - 1) * n_columns);
        let method = Sting::new(levels).axes(0..n_columns.min(3));
        let mut model = method.fit(Points::new(first, n_columns).unwrap()).unwrap();
        prop_assert_eq!(model.labels().len() * n_columns, first.len());
        model.insert(Points::new(rest, n_columns).unwrap(), &Control::new()).unwrap();
        assert_statistics(&model, &data);

        let query = Query::new().range(n_columns - 1, low, low + 12.0);
        model.set_query(min_count.into_iter().fold(query, Query::min_count)).unwrap();
        let leaves: Vec<_> = direct(&model, &data, levels).into_iter().collect();
        let is_relevant = |&at: &usize| {
            let (rows, least) = (&leaves[at].1, min_count.map_or(n_rows as f64 / leaves.len() as f64, |count| count as f64));
            let sum: f64 = rows.iter().map(|row| data.values[(row + 1) * n_columns - 1]).sum();
            rows.len() as f64 >= least && (low..=low + 12.0).contains(&(sum / rows.len() as f64))
        };
        let steps = |a: usize, b: usize| leaves[a].0.iter().zip(&leaves[b].0).map(|(a, b)| a.abs_diff(*b)).sum::<u32>();
        let relevant: Vec<usize> = (0..leaves.len()).filter(is_relevant).collect();
        let mut expected = vec![0; n_rows];
        for (leaf, region) in leaves.iter().zip(flood(leaves.len(), &relevant, |a, b| steps(a, b) == 1)) {
            leaf.1.iter().for_each(|&row| expected[row] = region);
        }
        prop_assert_eq!(model.labels(), renumbered(&expected));
        prop_assert_eq!(model.predict(data.points()).unwrap(), model.labels());
    }
}

#[test]
fn rows_in_several_parts_give_direct_statistics() {
    let data = Matrix::blobs(70_000, 2, 4, 0);
    let model = Sting::new(3).fit(data.points()).unwrap();
    assert_statistics(&model, &data);
    assert!(model.predict(data.points()).unwrap() == model.labels());
}

#[test]
fn a_narrow_query_visits_few_cells() {
    let data = Matrix::grid(20_000, 2, 1000, 0);
    let model = Sting::new(6)
        .query(Query::new().range(0, 0.0, 30.0).range(1, 0.0, 30.0))
        .fit(data.points())
        .unwrap();
    assert!(model.cells(6).len() > 4000 && model.regions().n_visited < 30);
}

#[test]
fn worked_example() {
    let mut model = Sting::new(2).fit(column(&L).points()).unwrap();
    assert_eq!((model.regions().min_count, model.labels()), (2, &[0, 0, 0, -1, -1, -1][..]));
    assert_eq!(model.cells(2).last().unwrap().extent(), [[15.0, 20.0]]);
    model.insert(column(&[-1.0, -2.0, 17.0]).points(), &Control::new()).unwrap();
    assert_eq!(model.labels(), [0, 0, 0, -1, -1, 1, 0, 0, 1]);
    assert_eq!(model.predict(column(&[1e100, -6.0]).points()).unwrap(), [-1, -1]);
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut model = Sting::default().fit(column(&L).points()).unwrap();
    let before = model.clone();
    let error = model.insert(column(&[1.0, 1e50]).points(), &Control::new()).unwrap_err();
    assert!(error.to_string().starts_with("row 1") && model == before);
    for method in [
        Sting::new(21),
        Sting::default().axes([0, 0]),
        Sting::default().bounds([[1.0, 0.0]]),
        Sting::default().query(Query::new().range(1, 0.0, 1.0)),
        Sting::default().query(Query::new().range(0, f64::NAN, 1.0)),
    ] {
        assert!(method.fit(column(&L).points()).is_err(), "{method:?}");
    }
}
