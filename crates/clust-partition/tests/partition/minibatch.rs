use std::collections::HashSet;

use clust_core::sparse::SparseRows;
use clust_core::{Data, Points, Warning};
use clust_partition::{Init, KMeans, KMeansMetric, MiniBatch, MiniBatchModel};
use clust_testkit::{Matrix, assert_close, fixture_json, nearest_centre};

#[test]
fn the_sse_is_no_higher_than_scikit_learns() {
    let (iris, limit) = (Matrix::iris(), fixture_json::<f64>("minibatch.json"));
    let fit = |seed| MiniBatch::new(6).batch_size(32).seed(seed).fit(iris.points()).unwrap().sse();
    assert!((0..10).map(fit).filter(|&sse| sse <= limit).count() >= 5);
}

#[test]
fn labels_and_sse_belong_to_centres_that_are_near_those_of_kmeans() {
    let data = Matrix::blobs(40_000, 3, 12, 0);
    let model = MiniBatch::new(12).fit(data.points()).unwrap();
    let nearest: Vec<_> = data.rows().map(|row| nearest_centre(row, model.centres())).collect();
    assert!(nearest.iter().map(|found| found.0 as i32).eq(model.labels().iter().copied()));
    assert_close(model.sse(), nearest.iter().map(|found| found.1).sum(), 1e-12);
    assert!(model.sse() < 1.01 * KMeans::new(12).fit(data.points()).unwrap().sse());
}

#[test]
fn a_centre_is_the_running_mean_of_its_rows() {
    let data = Matrix::grid(300, 4, 5, 0);
    let (mut centres, mut counts) = (Matrix::blobs(3, 4, 3, 0).map(|x| x / 5.0).values, [0.0; 3]);
    let method = MiniBatch::new(3).init(Init::Centres(centres.clone())).reassignment_ratio(0.0);
    let weights: Vec<f64> = (0..60).map(|row| f64::from(row % 3)).collect();
    let mut models: [Option<MiniBatchModel>; 2] = [None, None];
    for batch in data.values.chunks(240) {
        let labels: Vec<usize> =
            batch.chunks(4).map(|row| nearest_centre(row, &centres).0).collect();
        for ((row, label), &weight) in
            batch.chunks(4).zip(labels).zip(&weights).filter(|(_, weight)| **weight > 0.0)
        {
            counts[label] += weight;
            centres[4 * label..]
                .iter_mut()
                .zip(row)
                .for_each(|(c, x)| *c += weight * (x - *c) / counts[label]);
        }
        let dense = Points::new(batch, 4).unwrap().weighted(&weights).unwrap();
        for (model, rows) in
            models.iter_mut().zip([Data::from(dense), (&SparseRows::from_points(dense)).into()])
        {
            let next = method.partial_fit(model.as_ref(), rows).unwrap();
            next.centres().iter().zip(&centres).for_each(|(&a, &b)| assert_close(a, b, 1e-12));
            // Learning goes on from a saved model.
            *model = Some(serde_json::from_str(&serde_json::to_string(&next).unwrap()).unwrap());
        }
    }
}

#[test]
fn no_cluster_is_lost() {
    for copies in [1, 300] {
        let data =
            Matrix { values: Matrix::blobs(20, 2, 3, 0).values.repeat(copies), n_columns: 2 };
        for (k, init) in
            (8..=20).flat_map(|k| [(k, Init::PlusPlus), (k, Init::Centres(vec![900.0; 2 * k]))])
        {
            let model = MiniBatch::new(k).init(init).batch_size(10).fit(data.points()).unwrap();
            assert_eq!(model.labels().iter().collect::<HashSet<_>>().len(), k);
        }
    }
}

#[test]
fn a_small_far_group_keeps_its_centre() {
    let mut data = Matrix::blobs(20_000, 2, 2, 0);
    data.values[..80].iter_mut().for_each(|value| *value += 1000.0);
    let model = MiniBatch::new(3).fit(data.points()).unwrap();
    assert_eq!(model.labels().iter().filter(|&&label| label == model.labels()[0]).count(), 40);
}

#[test]
fn too_few_distinct_rows_give_a_warning() {
    let values = [0.1, 0.7].repeat(5000);
    let dense = Points::new(&values, 1).unwrap();
    for rows in [Data::from(dense), (&SparseRows::from_points(dense)).into()] {
        let model = MiniBatch::new(3).fit(rows).unwrap();
        assert_eq!(
            (model.sse(), model.warnings()),
            (0.0, &[Warning::FewerClusters { k: 3, found: 2 }][..])
        );
    }
}

#[test]
fn rows_are_drawn_by_their_weights() {
    let (values, weights) = ([0.0, 10.0, 500.0].repeat(3000), [9e-9, 1e-9, 0.0].repeat(3000));
    let points = Points::new(&values, 1).unwrap().weighted(&weights).unwrap();
    assert_close(MiniBatch::new(1).fit(points).unwrap().centres()[0], 1.0, 0.1);
}

#[test]
fn under_cosine_centres_have_unit_length_and_zero_rows_no_cluster() {
    let values = [1.0, 0.0, 9.0, 1.0, 0.0, 3.0, 0.0, 0.0].repeat(2000);
    let dense = Points::new(&values, 2).unwrap();
    for rows in [Data::from(dense), (&SparseRows::from_points(dense)).into()] {
        let model = MiniBatch::new(2).metric(KMeansMetric::Cosine).fit(rows).unwrap();
        let first = model.labels()[0];
        assert_eq!(model.labels()[..4], [first, first, 1 - first, -1]);
        assert_eq!(model.warnings(), [Warning::ZeroRows { count: 2000 }]);
        model
            .centres()
            .chunks(2)
            .for_each(|centre| assert_close(centre[0].hypot(centre[1]), 1.0, 1e-12));
    }
}
