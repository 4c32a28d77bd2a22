use clust_core::simd::Level;
use clust_core::{Control, Error, Warning};
use clust_prob::{FuzzyCMeans, FuzzyInit, FuzzyModel};
use clust_testkit::{Matrix, assert_close, plain_squared_distance};

use crate::{ari_with_cycle, assert_all_close, column, weights_and_repeats};

fn naive_memberships(row: &[f64], centres: &[Vec<f64>], m: f64) -> Vec<f64> {
    let squares: Vec<f64> = centres.iter().map(|own| plain_squared_distance(row, own)).collect();
    let n_on = squares.iter().filter(|&&square| square == 0.0).count() as f64;
    let membership = |&own: &f64| match n_on {
        0.0 => 1.0 / squares.iter().map(|other| (own / other).powf(1.0 / (m - 1.0))).sum::<f64>(),
        _ => f64::from(own == 0.0) / n_on,
    };
    squares.iter().map(membership).collect()
}

/// The definition: the centres, the memberships and the objectives.
fn naive(data: &Matrix, mut centres: Vec<Vec<f64>>, m: f64, tol: f64) -> [Vec<f64>; 3] {
    let of = |centres: &[_]| data.rows().map(|row| naive_memberships(row, centres, m)).collect();
    let (mut old, mut objectives): (Vec<Vec<f64>>, _) = (of(&centres), Vec::new());
    loop {
        let mut objective = 0.0;
        for (at, centre) in centres.iter_mut().enumerate() {
            let weighted = || data.rows().zip(old.iter().map(|own| own[at].powf(m)));
            let total: f64 = weighted().map(|(_, weight)| weight).sum();
            for (column, value) in centre.iter_mut().enumerate() {
                *value = weighted().map(|(row, weight)| weight * row[column]).sum::<f64>() / total;
            }
            objective +=
                weighted().map(|(row, w)| w * plain_squared_distance(row, centre)).sum::<f64>();
        }
        objectives.push(objective);
        let new: Vec<Vec<f64>> = of(&centres);
        if plain_squared_distance(&new.concat(), &old.concat()).sqrt() < tol
            || objectives.len() == 12
        {
            return [centres.concat(), new.concat(), objectives];
        }
        old = new;
    }
}

fn memberships(model: &FuzzyModel, data: &Matrix) -> Vec<f64> {
    model.memberships(data.points(), &Control::new()).unwrap()
}

#[test]
fn agrees_with_the_definition_on_ties_and_duplicates() {
    for seed in 0..40 {
        let (n_columns, k, m) = (1 + seed % 7, 1 + seed % 4, [2.0, 1.5, 3.0, 1.17, 2.6][seed % 5]);
        let data = Matrix::grid(5 + 17 * seed, n_columns, 4, seed as u64);
        let start = data.values[..k * n_columns].to_vec();
        let [centres, expected, objectives] =
            naive(&data, start.chunks(n_columns).map(Vec::from).collect(), m, 0.3);
        let method = FuzzyCMeans::new(k).m(m).tol(0.3).max_iter(12).init(FuzzyInit::Centres(start));
        let model = method.fit(data.points()).unwrap();
        assert_all_close(model.objectives(), &objectives, 1e-10);
        assert_all_close(model.centres(), &centres, 1e-9);
        assert_all_close(&memberships(&model, &data), &expected, 1e-8);
        for level in Level::available() {
            let control = Control::new().at_level(level);
            assert_eq!(method.fit_with(data.points(), &control).unwrap(), model, "{level:?}");
        }
    }
}

#[test]
fn a_weight_repeats_a_row() {
    let data = Matrix::blobs(300, 3, 3, 0);
    let (weights, repeats) = weights_and_repeats(&data);
    let method = FuzzyCMeans::new(3).init(FuzzyInit::Centres(data.values[..9].to_vec()));
    let weighted = method.fit(data.points().weighted(&weights).unwrap()).unwrap();
    let repeated = method.fit(repeats.points()).unwrap();
    assert_all_close(weighted.objectives(), repeated.objectives(), 1e-12);
    assert_close(weighted.partition_coefficient(), repeated.partition_coefficient(), 1e-12);
}

#[test]
fn the_starting_memberships_repeat_the_fit() {
    let data = Matrix::blobs(700, 2, 3, 0);
    for init in [FuzzyInit::PlusPlus, FuzzyInit::Random] {
        let method = FuzzyCMeans::new(3).init(init).seed(4).max_iter(4);
        let start = method.starting_memberships(data.points(), &Control::new()).unwrap();
        start.chunks(3).for_each(|row| assert_close(row.iter().sum(), 1.0, 1e-15));
        let again = method.clone().init(FuzzyInit::Memberships(start)).fit(data.points()).unwrap();
        assert_all_close(
            again.objectives(),
            method.fit(data.points()).unwrap().objectives(),
            1e-11,
        );
    }
}

#[test]
fn tight_blobs_in_many_columns_are_found_or_coinciding_centres_are_warned_of() {
    let data = Matrix::blobs(1000, 30, 25, 0);
    let model = FuzzyCMeans::new(25).fit(data.points()).unwrap();
    assert_eq!((ari_with_cycle(model.labels(), 25), model.warnings()), (1.0, &[][..]));

    let noise = Matrix::grid(300, 30, 100, 0);
    let model = FuzzyCMeans::new(5).fit(noise.points()).unwrap();
    assert_eq!(model.warnings(), [Warning::CoincidingCentres { k: 5, found: 1 }]);
}

#[test]
fn a_row_on_a_centre_is_all_its_own() {
    let data = column(&[0.0, 0.0, 5.0, 5.0]);
    let method = FuzzyCMeans::new(2);
    let model = method.fit(data.points()).unwrap();
    assert!(memberships(&model, &data).iter().all(|u| [0.0, 1.0].contains(u)));
    assert_eq!((model.objective(), model.partition_coefficient()), (0.0, 1.0));

    let model =
        method.k(3).init(FuzzyInit::Centres(vec![0.0, 0.0, 5.0])).fit(data.points()).unwrap();
    assert_eq!(memberships(&model, &column(&[0.0])), [0.5, 0.5, 0.0]);
    assert_eq!(model.warnings(), [Warning::CoincidingCentres { k: 3, found: 2 }]);
}

#[test]
fn any_allowed_m_gives_finite_results() {
    let iris = Matrix::iris();
    for m in [1.0 + f64::EPSILON, 1.0001, 1.01, 100.0] {
        for init in [FuzzyInit::PlusPlus, FuzzyInit::Random] {
            let model =
                FuzzyCMeans::new(7).m(m).init(init).max_iter(50).fit(iris.points()).unwrap();
            assert!(model.objectives().iter().all(|objective| objective.is_finite()));
            memberships(&model, &iris)
                .chunks(7)
                .for_each(|row| assert_close(row.iter().sum(), 1.0, 1e-14));
        }
    }
    for m in [1.0, 0.5, -2.0, f64::NAN, 101.0] {
        let outcome = FuzzyCMeans::new(2).m(m).fit(iris.points());
        assert!(matches!(outcome, Err(Error::Parameter { name: "m", .. })));
    }
}

#[test]
fn a_far_start_costs_no_precision() {
    let data = column(&[1.0, 2.0, 6.0]);
    let method = FuzzyCMeans::new(1).init(FuzzyInit::Centres(vec![1e90])).max_iter(1);
    let model = method.fit(data.points()).unwrap();
    assert_all_close(&[model.centres()[0], model.objective()], &[3.0, 14.0], 1e-12);
}

#[test]
fn faulty_starts_are_refused() {
    let data = column(&[1.0, 2.0]);
    let fit = |init| FuzzyCMeans::new(2).init(init).fit(data.points());
    for faulty in [[0.0, 0.0], [2.0, -1.0], [1.0, f64::NAN]] {
        let outcome = fit(FuzzyInit::Memberships([[1.0, 0.0], faulty].concat()));
        assert!(matches!(outcome, Err(Error::Row { row: 1, .. })));
    }
    assert!(fit(FuzzyInit::Memberships(vec![1.0])).is_err());
    assert!(fit(FuzzyInit::Centres(vec![1.0, f64::INFINITY])).is_err());
}
