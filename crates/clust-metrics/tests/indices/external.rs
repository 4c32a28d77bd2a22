use clust_core::{Control, Error};
use clust_metrics::External::{self, *};
use clust_metrics::{Contingency, Noise, ari};
use clust_testkit::{assert_close, seeded};
use proptest::prelude::*;

use crate::{naive, oracle, random_labels};

/// From counts, with a line for each class.
fn table(counts: &[&[usize]]) -> Contingency {
    let (mut truth, mut labels) = (Vec::new(), Vec::new());
    for (class, line) in (0..).zip(counts) {
        for (cluster, &count) in (0..).zip(*line) {
            truth.extend(vec![class; count]);
            labels.extend(vec![cluster; count]);
        }
    }
    Contingency::new(&truth, &labels).unwrap()
}

fn score(truth: &[i32], labels: &[i32], index: External) -> f64 {
    Contingency::new(truth, labels).unwrap().score(index).unwrap()
}

#[test]
fn worked_example() {
    let table = table(&[&[4, 1, 0], &[1, 2, 0], &[0, 1, 1]]);
    let expected = [
        (Purity, 0.7),
        (Entropy, 0.960964),
        (SetPrecision, 0.75),
        (SetRecall, 0.7),
        (SetF, 0.704762),
        (Accuracy, 0.7),
        (PairPrecision, 0.4375),
        (PairRecall, 0.5),
        (PairF, 0.466667),
        (Rand, 0.644444),
        (Ari, 0.201774),
        (Jaccard, 0.304348),
        (FowlkesMallows, 0.467707),
        (Nmi, 0.368539),
        (Ami, 0.143492),
        (VMeasure, 0.368539),
        (BCubedPrecision, 0.59),
        (BCubedRecall, 0.606667),
        (BCubedF, 0.598217),
        (S2, 0.718774),
        (Ps2, 0.586667),
    ];
    for (index, value) in expected {
        assert_close(table.score(index).unwrap(), value, 5e-7);
    }
}

#[test]
fn two_equal_classes_in_one_cluster() {
    let table = table(&[&[5], &[5]]);
    assert_eq!([SetF, S2, Ps2].map(|index| table.score(index).unwrap()), [2.0 / 3.0, 0.0, 0.0]);
}

#[test]
fn agrees_with_the_oracles() {
    for case in oracle().external {
        for (name, expected) in case.scores {
            assert_close(score(&case.truth, &case.labels, name.parse().unwrap()), expected, 1e-11);
        }
    }
}

/// Exactly `passing` and BCubed F prefer `better`; the other indices tie.
fn assert_constraint(worse: &[&[usize]], better: &[&[usize]], passing: &[&[External]]) {
    let (worse, better) = (table(worse), table(better));
    for &index in [PAIR, INFO, &[Purity, Entropy, SetF, S2, Accuracy, BCubedF]].concat().iter() {
        let (worse, better) = (worse.score(index).unwrap(), better.score(index).unwrap());
        if index == BCubedF || passing.concat().contains(&index) {
            assert!(index.direction().prefers(better, worse), "{index}");
            assert!((better - worse).abs() > 1e-6, "{index}");
        } else {
            assert!((better - worse).abs() < 1e-12, "{index}: {worse} and {better}");
        }
    }
}

const PAIR: &[External] = &[PairF, Rand, Ari, Jaccard, FowlkesMallows, Ps2];
const INFO: &[External] = &[Nmi, Ami, VMeasure];

#[test]
fn amigo_homogeneity() {
    let passing = [PAIR, INFO, &[Purity, Entropy]];
    assert_constraint(&[&[3, 2, 0], &[0, 2, 3]], &[&[3, 2, 0, 0], &[0, 0, 2, 3]], &passing);
}

#[test]
fn amigo_completeness() {
    assert_constraint(&[&[3, 1, 1, 0], &[0, 0, 0, 3]], &[&[3, 2, 0], &[0, 0, 3]], &[PAIR, INFO]);
}

#[test]
fn amigo_rag_bag() {
    let (clean, stray, bag): (&[usize], &[usize], &[usize]) = (&[4, 0], &[1, 0], &[0, 1]);
    let (worse, better) = ([clean, stray, bag, bag, bag, bag], [clean, bag, bag, bag, bag, bag]);
    assert_constraint(&worse, &better, &[&[SetF, S2]]);
}

#[test]
fn amigo_size_against_quantity() {
    let worse: [&[usize]; 5] =
        [&[5], &[0, 1, 1], &[0, 0, 0, 1, 1], &[0, 0, 0, 0, 0, 1, 1], &[0, 0, 0, 0, 0, 0, 0, 1, 1]];
    let better: [&[usize]; 5] =
        [&[4, 1], &[0, 0, 2], &[0, 0, 0, 2], &[0, 0, 0, 0, 2], &[0, 0, 0, 0, 0, 2]];
    assert_constraint(&worse, &better, &[INFO, &[SetF, S2, Accuracy]]);
}

#[test]
fn pair_counts_are_exact_on_millions_of_rows() {
    let cycle = |n_rows: i32, k: i32| -> Vec<i32> { (0..n_rows).map(|row| row % k).collect() };
    let (truth, labels) = (cycle(1_000_000, 2), cycle(1_000_000, 4));
    assert_close(score(&truth, &labels, Ari), 0.49999925, 1e-8);
    assert_close(score(&truth, &labels, FowlkesMallows), 0.70710607, 1e-8);
    // For n rows the index reduces to (n - 4) / (2n - 5).
    let found = ari(&cycle(10_000_000, 2), &cycle(10_000_000, 4)).unwrap();
    assert_close(found, 9_999_996.0 / 19_999_995.0, 2e-16);
}

#[test]
fn very_many_labels_need_no_dense_table() {
    let truth: Vec<i32> = (0..400_000).map(|row| row / 2 * 5_000).collect();
    let shifted: Vec<i32> = (1..=400_000).map(|row| row / 2).collect();
    let table = Contingency::new(&truth, &shifted).unwrap();
    assert!(External::ALL.iter().all(|&index| table.score(index).unwrap().is_finite()));
    assert_eq!(table.score(Accuracy), Ok(0.5));
}

#[test]
fn equal_partitions_score_best() {
    for labels in [&[4][..], &[3, 3, 3], &[i32::MIN, 0, i32::MAX], &[0, 1, 1, 2, 2, 2]] {
        for &index in External::ALL {
            let has_no_pair = index == FowlkesMallows && labels.windows(2).all(|w| w[0] != w[1]);
            let best = if index == Entropy || has_no_pair { 0.0 } else { 1.0 };
            assert_eq!(score(labels, labels, index), best, "{index} of {labels:?}");
        }
    }
}

#[test]
fn noise_cannot_win() {
    let (truth, labels) = ([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, -1, -1]);
    let with = |noise, labels| Contingency::with_noise(&truth, labels, noise)?.score(BCubedRecall);
    assert_eq!(with(Noise::Singletons, &labels), Ok(5.0 / 6.0));
    assert_eq!(with(Noise::Cluster, &labels), Ok(1.0));
    assert_eq!(Contingency::with_noise(&truth, &labels, Noise::Omit).unwrap().n_classes(), 2);
    assert!(matches!(with(Noise::Omit, &[-1; 6]), Err(Error::Undefined { .. })));
    for index in [Ari, Ami] {
        assert_eq!([score(&truth, &[-1; 6], index), score(&truth, &[0; 6], index)], [0.0; 2]);
    }
}

#[test]
fn bad_input_and_cancellation_are_errors() {
    let message = ari(&[0, 1, 1], &[0, 1]).unwrap_err().to_string();
    assert_eq!(message, "expected 3 labels, one for each true label, but found 2");
    assert_eq!(ari(&[], &[]), Err(Error::Empty));
    let control = Control::new();
    control.cancel();
    let table = table(&[&[2, 1], &[1, 2]]).control(&control);
    assert_eq!([table.score(Ami), table.score(S2)], [Err(Error::Cancelled), Err(Error::Cancelled)]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn matching_equals_a_search_of_all_matches(
        n_rows in 1..40_usize, n_classes in 1..6_usize, k in 1..6_usize, seed: u32,
    ) {
        let truth = random_labels(n_rows, n_classes, seed.into());
        let labels = random_labels(n_rows, k, u64::from(seed) + 1);
        let (accuracy, s2) = naive::accuracy_and_s2(&truth, &labels);
        assert_close(score(&truth, &labels, Accuracy), accuracy, 1e-12);
        assert_close(score(&truth, &labels, S2), s2, 1e-12);
    }

    #[test]
    fn label_numbering_changes_nothing(n_rows in 1..80_usize, k in 1..20_usize, seed: u32) {
        let truth = random_labels(n_rows, 7, seed.into());
        let labels = random_labels(n_rows, k, u64::from(seed) + 1);
        let renamed = |labels: &[i32]| -> Vec<i32> { labels.iter().map(|x| x * -9_999 - 2).collect() };
        for &index in External::ALL {
            let found = score(&renamed(&truth), &renamed(&labels), index);
            assert_close(found, score(&truth, &labels, index), 1e-12);
        }
    }
}
