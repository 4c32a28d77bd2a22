//! Fits on rows in blocks equal those on all rows, with ties and duplicates.

use std::sync::Mutex;

use clust::blocks::{Memory, Statistics, Step};
use clust::dbscan::cells::{Cells, Piece, merge};
use clust::distance::{Metric, PointDistances};
use clust::metrics::{Contingency, External, Noise};
use clust::{AnyPoints, Control, Dbscan, Error, Init, KMeans, KMeansMetric, Method, Model, Points};
use clust_testkit::Matrix;

fn blocks(data: &Matrix, n_rows: usize) -> Vec<(usize, AnyPoints<'_>)> {
    let blocks = data.values.chunks(n_rows * data.n_columns);
    (0..)
        .step_by(n_rows)
        .zip(blocks.map(|block| Points::new(block, data.n_columns).unwrap().into()))
        .collect()
}

fn sent<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// At every third step, one block loses its memory.
fn fit(method: impl Into<Method>, data: &Matrix, n_rows: usize) -> Result<Model, Error> {
    let (blocks, control) = (blocks(data, n_rows), Control::new());
    let state = Mutex::new((0, blocks.iter().map(|_| Memory::default()).collect::<Vec<_>>()));
    let engine = |step: &Step| {
        let (n_steps, memories) = &mut *state.lock().unwrap();
        *n_steps += 1;
        if *n_steps % 3 == 0 {
            memories[*n_steps % blocks.len()] = Memory::default();
        }
        let step = sent(step);
        let parts = blocks.iter().zip(memories).map(|(&(first_row, points), memory)| {
            sent::<Statistics>(&step.statistics(points, first_row, memory, &control).unwrap())
        });
        Ok(parts.reduce(|mut total, part| total.merge(&part).map(|()| total).unwrap()).unwrap())
    };
    method.into().fit_blocks(&engine, &control)
}

#[test]
fn kmeans_from_given_centres_is_that_of_one_machine() {
    let sets = [
        Matrix::blobs(9000, 20, 12, 0),
        Matrix::grid(700, 2, 4, 1),
        Matrix::blobs(900, 3, 4, 2).map(|x| x + 1e9),
    ];
    for data in sets {
        let first = data.values[..20 * data.n_columns].to_vec();
        // Equal centres leave all clusters but one empty.
        for start in [first, data.values[..data.n_columns].repeat(7)] {
            let method = KMeans::new(start.len() / data.n_columns).init(Init::Centres(start));
            for method in [method.clone(), method.clone().max_iter(2), method.tol(0.0)] {
                let whole = method.fit(data.points()).unwrap();
                for n_rows in [97, 4500] {
                    let model = fit(method.clone(), &data, n_rows).unwrap();
                    let model = model.as_kmeans().unwrap();
                    assert_eq!(model.centres(), whole.centres());
                    assert_eq!(
                        (model.n_iter(), model.warnings()),
                        (whole.n_iter(), whole.warnings())
                    );
                    assert!((model.sse() - whole.sse()).abs() <= 1e-12 * whole.sse());
                }
            }
        }
    }
}

#[test]
fn seeding_finds_small_far_clusters_whatever_the_blocks() {
    let mut data = Matrix::blobs(6000, 4, 10, 3);
    data.values[..12].iter_mut().for_each(|value| *value += 1e3);
    for metric in [KMeansMetric::Euclidean, KMeansMetric::Cosine] {
        let method = KMeans::new(11).metric(metric);
        let [few, many] = [4000, 130].map(|n_rows| fit(method.clone(), &data, n_rows).unwrap());
        assert_eq!(few.as_kmeans().unwrap().centres(), many.as_kmeans().unwrap().centres());
        assert!(few.cost().unwrap() <= 1.01 * method.fit(data.points()).unwrap().sse());
    }
}

#[test]
fn what_cannot_be_fitted_is_refused() {
    let data = Matrix::blobs(30, 2, 2, 0);
    assert!(matches!(fit(KMeans::new(31), &data, 7), Err(Error::TooFewRows { n_rows: 30, .. })));
    assert!(matches!(fit(Dbscan::new(1.0), &data, 7), Err(Error::Parameter { .. })));
    assert!(fit(KMeans::new(2), &data.map(|value| value * 1e-120), 7).is_err());
}

#[test]
fn dbscan_by_cells_has_the_same_labels() {
    let control = Control::new();
    let cases = [
        (Matrix::grid(2500, 2, 70, 0), Metric::Euclidean, 1.0, 4),
        (Matrix::grid(2500, 2, 70, 1), Metric::Chebyshev, 1.0, 7),
        (Matrix::grid(3000, 3, 40, 2), Metric::SquaredEuclidean, 5.0, 4),
        (Matrix::grid(900, 1, 400, 3), Metric::Manhattan, 0.0, 3),
        (Matrix::grid(2500, 2, 70, 4).map(|value| value / 50.0), Metric::Kilometres, 150.0, 5),
        (Matrix::blobs(2000, 3, 9, 5), Metric::Cosine, 3e-4, 5),
    ];
    for (data, metric, eps, min_samples) in cases {
        let method = Dbscan::new(eps).min_samples(min_samples);
        let whole = method.fit(&PointDistances::new(data.points(), metric).unwrap()).unwrap();
        let cells = sent(&Cells::new(&method, metric, data.points().into(), 11).unwrap());
        assert!(whole.n_clusters() > 5 && cells.n_cells() > 5, "{metric}");

        let route = |(first_row, points)| cells.route(points, first_row).unwrap();
        let routed: Vec<Vec<Piece>> = blocks(&data, 333).into_iter().map(route).collect();
        let cluster = |cell: usize| {
            let pieces: Vec<Piece> = routed.iter().map(|pieces| sent(&pieces[cell])).collect();
            sent(&cells.cluster(&pieces, &control).unwrap())
        };
        let (outlines, members): (Vec<_>, Vec<_>) = (0..cells.n_cells()).map(cluster).unzip();
        let mut labels = vec![i32::MIN; whole.labels().len()];
        for (members, numbers) in members.iter().zip(merge(&outlines)) {
            let pairs = members.rows().iter().zip(members.labels(&numbers).unwrap());
            pairs.for_each(|(&row, label)| labels[row] = label);
        }
        assert_eq!(labels, whole.labels(), "{metric}");
    }
}

#[test]
fn counts_give_the_scores_of_labels() {
    let data = Matrix::grid(500, 2, 5, 0).map(|value| value - 1.0);
    let [truth, labels] =
        [0, 1].map(|at| data.rows().map(|row| row[at] as i32).collect::<Vec<_>>());
    let mut counts: Vec<_> =
        truth.iter().zip(&labels).map(|(&class, &label)| (class, label, 2)).collect();
    counts.push((77, 77, 0));
    for noise in [Noise::Omit, Noise::Singletons, Noise::Cluster] {
        let whole = Contingency::with_noise(&truth.repeat(2), &labels.repeat(2), noise).unwrap();
        let merged = Contingency::from_counts(&counts, noise).unwrap();
        for &index in External::ALL {
            assert!(
                (merged.score(index).unwrap() - whole.score(index).unwrap()).abs() < 1e-12,
                "{index:?}"
            );
        }
    }
}
