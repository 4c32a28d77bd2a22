//! Driving a fit from outside, as another machine would.

use clust_core::{Control, Points};
use clust_prob::blocks::{Statistics, Step};
use clust_prob::{Covariance, FuzzyCMeans, FuzzyInit, GaussianMixture};
use clust_testkit::Matrix;

use crate::assert_all_close;

/// Sends the step to blocks of `n_rows` as text, and adds the numbers that come back.
fn gather(step: &Step, data: &Matrix, n_rows: usize) -> Statistics {
    let sent: Step = serde_json::from_str(&serde_json::to_string(step).unwrap()).unwrap();
    let parts = data.values.chunks(n_rows * data.n_columns).map(|block| {
        let part = sent.statistics(Points::new(block, data.n_columns).unwrap(), &Control::new());
        Statistics::from_values(part.unwrap().values().to_vec())
    });
    let merged = parts.reduce(|mut total, part| total.merge(&part).map(|()| total).unwrap());
    merged.unwrap()
}

#[test]
fn any_blocks_give_the_result_of_one() {
    let data = Matrix::blobs(600, 3, 4, 0).map(|value| value + 1e6);
    let start = &data.values[..15];
    for n_rows in [1, 77, 600] {
        let method = FuzzyCMeans::new(5).tol(0.01);
        let mut iteration = method.iteration(start, 3).unwrap();
        while let Some(step) = iteration.step() {
            iteration.update(&gather(step, &data, n_rows), &Control::new()).unwrap();
        }
        let whole = method.init(FuzzyInit::Centres(start.to_vec())).fit(data.points()).unwrap();
        assert_all_close(iteration.finish().unwrap().objectives(), whole.objectives(), 1e-9);

        for kind in [Covariance::Full, Covariance::Diagonal] {
            let method = GaussianMixture::new(5).covariance(kind).start_means(start.to_vec());
            let mut iteration = method.iteration(start, 3).unwrap();
            while let Some(step) = iteration.step() {
                iteration.update(&gather(step, &data, n_rows), &Control::new()).unwrap();
            }
            let whole = method.fit(data.points()).unwrap();
            assert_all_close(iteration.finish().unwrap().covariances(), whole.covariances(), 1e-8);
        }
    }
}

#[test]
fn what_does_not_belong_to_a_step_is_refused() {
    let mut iteration = GaussianMixture::new(1).iteration(&[0.0], 1).unwrap();
    let step = iteration.step().unwrap();
    assert!(step.statistics(Points::new(&[1.0, 2.0], 2).unwrap(), &Control::new()).is_err());
    let own = step.statistics(Points::new(&[1.0, 2.0], 1).unwrap(), &Control::new()).unwrap();
    assert!(own.clone().merge(&Statistics::from_values(vec![1.0])).is_err());
    assert!(iteration.update(&Statistics::from_values(vec![1.0]), &Control::new()).is_err());
    assert!(
        iteration
            .update(&Statistics::from_values(vec![0.0; own.values().len()]), &Control::new())
            .is_err()
    );
    assert!(iteration.finish().is_err());
}
