use std::f64::consts::TAU;

use clust_core::simd::Level;
use clust_core::{Control, Error, Points, Random, Warning};
use clust_prob::{Covariance, GaussianMixture, MixtureInit, MixtureModel};
use clust_testkit::{Matrix, assert_close, nearest_centre};
use nalgebra::{DMatrix, DVector};

use crate::{ari_with_cycle, assert_all_close, column, weights_and_repeats};

const KINDS: [Covariance; 4] =
    [Covariance::Full, Covariance::Tied, Covariance::Diagonal, Covariance::Spherical];

type Component = (f64, DVector<f64>, DMatrix<f64>);

fn naive_m_step(rows: &[DVector<f64>], shares: &[Vec<f64>], kind: Covariance) -> Vec<Component> {
    let eye = DMatrix::identity(rows[0].len(), rows[0].len());
    let component = |at: usize| {
        let pairs = || rows.iter().zip(shares.iter().map(|own| own[at]));
        let total: f64 = pairs().map(|(_, share)| share).sum();
        let mean = pairs().map(|(row, share)| row * share).sum::<DVector<f64>>() / total;
        let products =
            pairs().map(|(row, share)| (row - &mean) * (row - &mean).transpose() * share);
        let covariance = products.sum::<DMatrix<f64>>() / total + &eye * 0.01;
        (total / rows.len() as f64, mean, covariance)
    };
    let mut all: Vec<Component> = (0..shares[0].len()).map(component).collect();
    let pooled: DMatrix<f64> = all.iter().map(|(weight, _, own)| own * *weight).sum();
    for (_, _, own) in &mut all {
        *own = match kind {
            Covariance::Full => own.clone(),
            Covariance::Tied => pooled.clone(),
            Covariance::Diagonal => own.component_mul(&eye),
            Covariance::Spherical => &eye * own.diagonal().mean(),
        };
    }
    all
}

/// The definition, from the nearest of `start`: the mean log-likelihoods of three iterations.
fn naive(data: &Matrix, start: &[f64], kind: Covariance) -> Vec<f64> {
    let (k, rows): (_, Vec<_>) =
        (start.len() / data.n_columns, data.rows().map(DVector::from_row_slice).collect());
    let crisp = |row| (0..k).map(|at| f64::from(at == nearest_centre(row, start).0)).collect();
    let mut shares: Vec<Vec<f64>> = data.rows().map(crisp).collect();
    let iterate = |_| {
        let components = naive_m_step(&rows, &shares, kind);
        for (at, (weight, mean, covariance)) in components.iter().enumerate() {
            let height = weight / (covariance * TAU).determinant().sqrt();
            let precision = covariance.clone().try_inverse().unwrap();
            for (row, shares) in rows.iter().zip(&mut shares) {
                shares[at] = height * (-0.5 * (row - mean).dot(&(&precision * (row - mean)))).exp();
            }
        }
        let normalise = |shares: &mut Vec<f64>| {
            let density: f64 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= density);
            density.ln()
        };
        shares.iter_mut().map(normalise).sum::<f64>() / rows.len() as f64
    };
    (0..3).map(iterate).collect()
}

#[test]
fn agrees_with_the_definition_on_ties_and_on_far_clusters() {
    for seed in 0..24 {
        // From 12 columns, the rows of far clusters are gathered.
        let (data, k) = match seed / 4 {
            ..4 => (Matrix::grid(40 + 31 * seed, 1 + seed % 7, 4, seed as u64), 1 + seed % 3),
            4 => (Matrix::blobs(1500, 13, 5, seed as u64), 6),
            _ => (Matrix::blobs(300, 18, 4, seed as u64), 4),
        };
        let mut distinct: Vec<&[f64]> = Vec::new();
        data.rows()
            .for_each(|row| distinct.extend(Some(row).filter(|row| !distinct.contains(row))));
        let (start, kind) = (distinct[..k].concat(), KINDS[seed % 4]);
        let method = GaussianMixture::new(k).covariance(kind).reg_covar(0.01).tol(0.0).max_iter(3);
        let method = method.start_means(start.clone());
        // Given means stand in for the first estimate's, so the run is driven from centres.
        let plain = GaussianMixture::new(k).covariance(kind).reg_covar(0.01).tol(0.0).max_iter(3);
        let mut iteration = plain.iteration(&start, data.n_columns).unwrap();
        while let Some(step) = iteration.step() {
            iteration
                .update(&step.statistics(data.points(), &Control::new()).unwrap(), &Control::new())
                .unwrap();
        }
        assert_all_close(
            iteration.finish().unwrap().lower_bounds(),
            &naive(&data, &start, kind),
            1e-10,
        );

        let model = method.fit(data.points()).unwrap();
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
    for kind in KINDS {
        let method =
            GaussianMixture::new(4).covariance(kind).start_means(data.values[..12].to_vec());
        let [weighted, repeated] = [data.points().weighted(&weights).unwrap(), repeats.points()]
            .map(|points| {
                let model = method.fit(points).unwrap();
                [model.covariances(), &[model.likelihood(points, &Control::new()).unwrap().bic]]
                    .concat()
            });
        assert_all_close(&weighted, &repeated, 1e-10);
    }
}

#[test]
fn a_collapsed_component_is_finite_or_an_error_that_names_the_remedy() {
    let blobs = Matrix::blobs(200, 2, 2, 1);
    let rows = blobs.rows().chain([&[90.1, 90.7][..]; 30]);
    let data =
        Matrix { values: rows.flat_map(|row| [row[0], row[1], 0.1]).collect(), n_columns: 3 };
    for kind in KINDS {
        let method = GaussianMixture::new(3).covariance(kind);
        let model = method.fit(data.points()).unwrap();
        assert!(model.likelihood(data.points(), &Control::new()).unwrap().total.is_finite());
        assert_eq!(ari_with_cycle(&model.labels()[..200], 2), 1.0);
        let error = method.reg_covar(0.0).n_init(2).fit(data.points()).unwrap_err();
        assert!(error.to_string().contains("raise reg_covar"), "{error}");
    }
    let dependent =
        Matrix { values: blobs.rows().flat_map(|row| [row[0], 0.3 * row[0]]).collect(), ..blobs };
    assert!(GaussianMixture::new(2).fit(dependent.points()).is_ok());
    assert!(GaussianMixture::new(2).reg_covar(0.0).fit(dependent.points()).is_err());
}

#[test]
fn a_failed_start_does_not_discard_the_good_ones() {
    let data = column(&[0.0, 1.0, 2.0, 3.0, 4.0, 10.0, 11.0, 12.0, 13.0]);
    let method = GaussianMixture::new(2).reg_covar(0.0).init(MixtureInit::RandomFromData);
    let fails = |&seed: &u64| method.clone().seed(seed).fit(data.points()).is_err();
    let seed = (0..200).find(fails).expect("some start has a cluster of one row");
    assert!(method.seed(seed).n_init(20).fit(data.points()).is_ok());
}

#[test]
fn the_default_regularisation_follows_each_column() {
    // The variances within the clusters are 1, 0 and 0, and over all rows 2501, 4 and 0.
    let values = vec![0.0, 1.0, 0.1, 2.0, 1.0, 0.1, 100.0, 5.0, 0.1, 102.0, 5.0, 0.1];
    let model = GaussianMixture::new(2).fit(Points::new(&values, 3).unwrap()).unwrap();
    let floors: Vec<f64> = model.regularisation().iter().map(|floor| floor * 1e6).collect();
    assert_all_close(&floors, &[1.0, 4.0, 2.5], 1e-12);
}

#[test]
fn densities_beyond_the_range_of_exp() {
    let data = Matrix::blobs(500, 200, 2, 0).map(|value| value * 1e-3);
    let far = [data.map(|value| value + 1e3), data.map(|value| value + 1e100)];
    for kind in KINDS {
        let model = GaussianMixture::new(2).covariance(kind).fit(data.points()).unwrap();
        for (rows, range) in [(&data, 1e3..1e4), (&far[0], -1e20..-1e10), (&far[1], -1e300..-1e200)]
        {
            let logs = model.log_densities(rows.points(), &Control::new()).unwrap();
            assert!(logs.iter().all(|log| range.contains(log)), "{kind:?}: {}", logs[0]);
            let probabilities = model.probabilities(rows.points(), &Control::new()).unwrap();
            probabilities.chunks(2).for_each(|row| assert_close(row[0] + row[1], 1.0, 1e-15));
        }
    }
}

#[test]
fn everything_comes_from_the_best_start() {
    let data = Matrix::grid(300, 3, 1000, 1);
    let method = GaussianMixture::new(5).init(MixtureInit::PlusPlus).max_iter(12);
    let mut seeds = Random::new(0);
    let singles = [0, seeds.seed(), seeds.seed(), seeds.seed(), seeds.seed()]
        .map(|seed| method.clone().seed(seed).fit(data.points()).unwrap());
    let best = singles.iter().max_by(|a, b| a.lower_bound().total_cmp(&b.lower_bound())).unwrap();
    assert!(*best != singles[0] && *best != singles[4], "neither the first nor the last is to win");
    assert_eq!(method.n_init(5).fit(data.points()).unwrap(), *best);
    assert_eq!(best.predict(data.points()).unwrap(), best.labels());
}

#[test]
fn resuming_goes_on_where_a_fit_stopped() {
    let (iris, method) = (Matrix::iris(), GaussianMixture::new(3).tol(0.0).max_iter(2));
    let earlier = method.fit(iris.points()).unwrap();
    let resumed = method.resume(&earlier, iris.points(), &Control::new()).unwrap();
    assert_eq!(resumed.covariances(), method.max_iter(4).fit(iris.points()).unwrap().covariances());
    assert!(GaussianMixture::new(2).resume(&earlier, iris.points(), &Control::new()).is_err());
}

#[test]
fn a_far_start_costs_no_precision() {
    let method = GaussianMixture::new(1).reg_covar(0.0).max_iter(1).start_weights(vec![1.0]);
    let method = method.start_means(vec![1e12]).start_precisions(vec![1.0]);
    let model = method.fit(column(&[1.0, 2.0, 6.0]).points()).unwrap();
    assert_all_close(&[model.means()[0], model.covariances()[0]], &[3.0, 14.0 / 3.0], 1e-12);
}

#[test]
fn too_few_distinct_rows_are_warned_of() {
    let model = GaussianMixture::new(3).fit(column(&[2.0, 7.0].repeat(50)).points()).unwrap();
    assert_eq!(model.warnings(), [Warning::FewerClusters { k: 3, found: 2 }]);
}

#[test]
fn samples_have_the_model_s_moments() {
    let (weights, means) = (vec![0.3, 0.7], vec![0.0, 0.0, 0.0, 50.0, 9.0, 1.0]);
    let matrix = vec![2.0, 0.9, -0.3, 0.9, 1.0, 0.1, -0.3, 0.1, 0.5];
    let full = [matrix.clone(), matrix.iter().rev().copied().collect()].concat();
    let all = [full, matrix, vec![1.0, 2.0, 3.0, 0.5, 1.0, 4.0], vec![0.5, 3.0]];
    for (kind, covariances) in KINDS.into_iter().zip(all) {
        let model =
            MixtureModel::from_parameters(kind, weights.clone(), means.clone(), covariances)
                .unwrap();
        let (values, labels) = model.sample(40_000, 1, &Control::new()).unwrap();
        let method = GaussianMixture::new(2).covariance(kind).start_means(means.clone());
        let again = method.fit(Points::new(&values, 3).unwrap()).unwrap();
        assert_eq!(again.labels(), labels);
        assert_all_close(again.weights(), &weights, 0.01);
        assert_all_close(again.means(), &means, 0.05);
        assert_all_close(again.covariances(), model.covariances(), 0.05);
    }
}

#[test]
fn faulty_settings_are_refused() {
    let (method, data) = (GaussianMixture::new(1), Matrix::blobs(10, 2, 1, 0));
    for (faulty, name) in [
        (method.clone().k(0), "k"),
        (method.clone().reg_covar(-1.0), "reg_covar"),
        (method.clone().tol(f64::NAN), "tol"),
        (method.clone().n_init(0), "n_init"),
        (method.clone().start_weights(vec![0.5]), "start_weights"),
        (method.clone().start_means(vec![0.5]), "start_means"),
        (method.clone().start_precisions(vec![1.0, 0.5, 0.0, 1.0]), "start_precisions"),
        (method.clone().start_precisions(vec![1.0, 2.0, 2.0, 1.0]), "start_precisions"),
    ] {
        assert!(faulty.fit(data.points()).unwrap_err().to_string().starts_with(name), "{name}");
    }
    let wide = Matrix::grid(1, 1_000_000, 2, 0);
    assert!(matches!(method.fit(wide.points()), Err(Error::TooLarge { .. })));
}
