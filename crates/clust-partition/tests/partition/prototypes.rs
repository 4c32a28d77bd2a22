use std::collections::{HashMap, HashSet};

use clust_core::table::{ColumnType, Table};
use clust_core::{NOISE, Points, Random, Warning};
use clust_partition::PrototypeInit::{self, Cao, Huang, PlusPlus, Prototypes};
use clust_partition::{KModes, KPrototypes};
use clust_testkit::{Matrix, assert_close, fixture_json, on_threads, seeded};
use proptest::prelude::*;
use serde::Deserialize;

const STARTS: [PrototypeInit; 3] = [Cao, Huang, PlusPlus];

/// The first `n_numeric` columns are numbers, and the rest categories.
fn mixed(rows: &[Vec<f64>], n_numeric: usize) -> Table {
    let add = |table: clust_core::table::TableBuilder, at: usize| {
        table.numbers(&at.to_string(), rows.iter().map(|row| row[at]))
    };
    let mut table = (0..rows[0].len()).fold(Table::builder(), add).build().unwrap();
    (n_numeric..rows[0].len()).for_each(|at| table.set_type(at, ColumnType::Nominal, &[]).unwrap());
    table
}

fn first_rows(table: &Table, k: usize) -> PrototypeInit {
    Prototypes(table.rows().take(k).flatten().copied().collect())
}

fn n_distinct(labels: &[i32]) -> usize {
    labels.iter().collect::<HashSet<_>>().len()
}

#[derive(Deserialize)]
struct Oracle {
    numbers: Vec<Vec<f64>>,
    codes: Vec<Vec<f64>>,
    answers: HashMap<String, (Vec<i32>, f64)>,
}

#[test]
fn agrees_with_the_kmodes_package() {
    let Oracle { numbers, codes, answers } = fixture_json("prototypes.json");
    let both: Vec<Vec<f64>> =
        numbers.iter().zip(&codes).map(|(a, b)| [&a[..], b].concat()).collect();
    let (codes, both) = (mixed(&codes, 0), mixed(&both, 2));
    for (name, model) in [
        ("modes", KModes::new(5).init(first_rows(&codes, 5)).fit(&codes)),
        ("cao", KModes::new(5).fit(&codes)),
        ("prototypes", KPrototypes::new(5).init(first_rows(&both, 5)).gamma(0.7).fit(&both)),
    ] {
        assert_eq!(model.as_ref().unwrap().labels(), answers[name].0, "{name}");
        assert_close(model.unwrap().cost(), answers[name].1, 1e-12);
    }
}

/// k-modes by its definition, counting afresh each time; `None` if a cluster empties.
fn naive_modes(table: &Table, mut modes: Vec<Vec<f64>>) -> Option<(Vec<i32>, f64)> {
    let nearest = |modes: &[Vec<f64>], row: &[f64]| {
        let cost =
            |mode: &Vec<f64>| row.iter().zip(mode).filter(|(a, b)| !a.is_nan() && a != b).count();
        modes.iter().map(cost).zip(0..).min().unwrap()
    };
    let count = |members: &[usize], cluster, at, code: f64| {
        table.cells(at).zip(members).filter(|&(cell, &own)| own == cluster && cell == code).count()
    };
    let elect = |members: &[usize], cluster, at: usize, mode: &mut f64| {
        let best = (0..9)
            .rev()
            .map(f64::from)
            .max_by_key(|&code| count(members, cluster, at, code))
            .unwrap();
        *mode = if count(members, cluster, at, best) > 0 { best } else { *mode };
    };
    let cost = |modes: &[Vec<f64>]| table.rows().map(|row| nearest(modes, row).0).sum::<usize>();
    let mut members: Vec<usize> = table.rows().map(|row| nearest(&modes, row).1).collect();
    for (cluster, mode) in modes.iter_mut().enumerate() {
        members.contains(&cluster).then_some(())?;
        mode.iter_mut().enumerate().for_each(|(at, mode)| elect(&members, cluster, at, mode));
    }
    loop {
        let before = (members.clone(), cost(&modes));
        for (index, row) in table.rows().enumerate() {
            let (from, to) = (members[index], nearest(&modes, row).1);
            members[index] = to;
            members.contains(&from).then_some(())?;
            for (at, &cell) in row.iter().enumerate().filter(|_| from != to) {
                if count(&members, to, at, cell) > count(&members, to, at, modes[to][at]) {
                    modes[to][at] = cell;
                }
                if modes[from][at] == cell {
                    elect(&members, from, at, &mut modes[from][at]);
                }
            }
        }
        if members == before.0 || cost(&modes) >= before.1 {
            return Some((
                table.rows().map(|row| nearest(&modes, row).1 as i32).collect(),
                cost(&modes) as f64,
            ));
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn modes_agree_with_naive_with_ties_and_gaps(n in 30..90_usize, k in 1..12_usize, seed: u64) {
        let mut random = Random::new(seed);
        let mut rows: Vec<Vec<f64>> = Matrix::grid(n, 6, 3, seed).rows().map(<[f64]>::to_vec).collect();
        (0..n).for_each(|_| rows[k + random.below(n - k)][1 + random.below(5)] = f64::NAN);
        let table = mixed(&rows, 0);
        let expected = naive_modes(&table, table.rows().take(k).map(<[f64]>::to_vec).collect());
        prop_assume!(expected.is_some());
        let model = KModes::new(k).init(first_rows(&table, k)).fit(&table).unwrap();
        prop_assert_eq!(Some((model.labels().to_vec(), model.cost())), expected);
    }
}

#[test]
fn few_distinct_rows_cost_nothing_and_end_at_once() {
    let values = [0.1, 0.1, 0.1, 0.7, 0.3, 0.3].repeat(40);
    let points = Points::new(&values, 2).unwrap();
    for init in STARTS {
        let model = KModes::new(3).init(init.clone()).fit(points).unwrap();
        assert_eq!((model.cost(), model.warnings()), (0.0, &[][..]));
        for model in [
            KModes::new(6).init(init.clone()).fit(points),
            KPrototypes::new(6).init(init).fit(points),
        ] {
            let model = model.unwrap();
            assert_eq!((model.cost(), model.n_iter()), (0.0, 1));
            assert_eq!(model.warnings(), [Warning::FewerClusters { k: 6, found: 3 }]);
        }
    }
}

#[test]
fn two_categories_do_not_limit_the_clusters_of_a_mixed_table() {
    let table =
        mixed(&(0..40).map(|row| vec![f64::from(row), f64::from(row % 2)]).collect::<Vec<_>>(), 1);
    for init in STARTS {
        assert_eq!(n_distinct(KPrototypes::new(4).init(init).fit(&table).unwrap().labels()), 4);
    }
}

#[test]
fn an_empty_cluster_takes_the_costliest_row() {
    let method = KPrototypes::new(3).init(Prototypes(vec![5.0, 500.0, 900.0]));
    let model = method.fit(Points::new(&[0.0, 1.0, 10.0, 11.0], 1).unwrap()).unwrap();
    assert_eq!((n_distinct(model.labels()), model.cost()), (3, 0.5));
}

#[test]
fn neither_labels_nor_categories_wrap() {
    let values: Vec<f64> = (0..600).map(|row| f64::from(row % 300)).collect();
    let model = KModes::new(300).fit(Points::new(&values, 1).unwrap()).unwrap();
    assert_eq!((n_distinct(model.labels()), model.cost()), (300, 0.0));
    let values: Vec<f64> = (0..70_000).map(f64::from).collect();
    assert_eq!(KModes::new(2).fit(Points::new(&values, 1).unwrap()).unwrap().cost(), 69_998.0);
}

#[test]
fn the_default_gamma_ignores_an_offset() {
    let row = |offset: f64, i: i32| {
        vec![offset + f64::from(i % 2 * 2), f64::from(i / 2 % 2 * 2), f64::from(i % 3)]
    };
    let [plain, shifted] = [0.0, 1000.0].map(|offset| {
        let table = mixed(&(0..48).map(|i| row(offset, i)).collect::<Vec<_>>(), 2);
        KPrototypes::new(4).fit(&table).unwrap()
    });
    assert_eq!((plain.gamma(), shifted.gamma()), (0.5, 0.5));
    assert_eq!((plain.labels(), plain.cost()), (shifted.labels(), shifted.cost()));
}

#[test]
fn new_rows_are_matched_by_name_and_may_have_gaps_or_unseen_categories() {
    let table = |a: [Option<&str>; 4], b: [Option<&str>; 4]| {
        Table::builder().categories("a", a).categories("b", b).build().unwrap()
    };
    let known = table(["x", "x", "y", "y"].map(Some), [Some("p"), None, Some("q"), Some("q")]);
    let model = KModes::new(2).fit(&known).unwrap();
    let (x, y) = (model.labels()[0], model.labels()[2]);
    assert_eq!((model.cost(), model.labels()), (0.0, &[x, x, y, y][..]));
    let new = table([Some("y"), Some("new"), None, None], [None, Some("p"), Some("q"), None]);
    assert_eq!(model.predict(&new.select(&[1, 0]).unwrap()).unwrap(), [y, x, y, NOISE]);
}

#[test]
fn threads_do_not_change_a_mixed_fit() {
    let table =
        mixed(&Matrix::grid(6000, 5, 7, 0).rows().map(<[f64]>::to_vec).collect::<Vec<_>>(), 2);
    let [one, three] = [1, 3]
        .map(|threads| on_threads(threads, || KPrototypes::new(9).n_init(3).fit(&table).unwrap()));
    assert!(one == three);
}
