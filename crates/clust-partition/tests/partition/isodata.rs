use clust_core::Points;
use clust_partition::{Init, Isodata, KMeans};
use clust_testkit::{Matrix, assert_close, nearest_centre, plain_squared_distance, seeded};
use proptest::prelude::*;

#[test]
fn without_splits_or_merges_it_is_lloyd() {
    let iris = Matrix::iris();
    let init = Init::Centres(iris.values[..12].to_vec());
    let method = Isodata::new(3).init(init.clone()).max_sd(f64::INFINITY).min_dist(0.0);
    let (model, lloyd) = (
        method.fit(iris.points()).unwrap(),
        KMeans::new(3).init(init).tol(0.0).fit(iris.points()).unwrap(),
    );
    assert_eq!(model.labels(), lloyd.labels());
    assert_close(model.sse(), lloyd.sse(), 1e-12);
}

#[test]
fn the_record_tells_what_each_round_did() {
    let points = Points::new(&[0.0, 0.0, 1.0, 1.0, 20.0, 20.0, 50.0], 1).unwrap();
    let method = Isodata::new(2).init(Init::Centres(vec![0.0, 50.0, 1.0, 20.0])).min_size(2);
    let model = method.max_sd(100.0).min_dist(2.0).fit(points).unwrap();
    let first = &model.rounds()[0];
    assert_eq!(
        (&first.discarded[..], &first.merged[..], first.n_clusters),
        (&[1][..], &[[0, 1]][..], 2)
    );
    assert_eq!(model.centres(), [0.5, 30.0]);
}

#[test]
fn the_default_limits_follow_the_widest_column() {
    let model = Isodata::new(1).fit(Points::new(&[0.0, 0.0, 1.0, 8.0], 2).unwrap()).unwrap();
    assert_eq!((model.max_sd(), model.min_dist()), (2.0, 2.0));
}

/// The definition, for rows of two columns.
fn naive(
    data: &Matrix,
    mut centres: Vec<[f64; 2]>,
    (target, min_size, max_sd, min_dist): (usize, usize, f64, f64),
) -> Vec<[f64; 2]> {
    for round in 1..=8 {
        let clusters = loop {
            let mut clusters = vec![Vec::new(); centres.len()];
            data.rows()
                .for_each(|row| clusters[nearest_centre(row, centres.as_flattened()).0].push(row));
            let (size, smallest) = clusters.iter().map(Vec::len).zip(0..).min().unwrap();
            if size >= min_size || centres.len() == 1 {
                break clusters;
            }
            centres.remove(smallest);
        };
        let mean = |rows: &[&[f64]], of: &dyn Fn(&[f64]) -> f64| {
            rows.iter().map(|row| of(row)).sum::<f64>() / rows.len() as f64
        };
        centres = clusters.iter().map(|rows| [0, 1].map(|at| mean(rows, &|row| row[at]))).collect();
        if round == 8 {
            break;
        }
        let (k, size) = (centres.len(), |at: usize| clusters[at].len());
        let width: Vec<f64> = (0..k)
            .map(|at| mean(&clusters[at], &|row| plain_squared_distance(row, &centres[at]).sqrt()))
            .collect();
        let usual =
            (0..k).map(|at| width[at] * size(at) as f64).sum::<f64>() / data.rows().len() as f64;
        for at in (0..k).filter(|_| 2 * k <= target || (round % 2 == 1 && k < 2 * target)) {
            let sds = [0, 1].map(|column| {
                mean(&clusters[at], &|row| (row[column] - centres[at][column]).powi(2)).sqrt()
            });
            let column = usize::from(sds[1] > sds[0]);
            let is_wide = k > 1 && width[at] > usual && size(at) > 2 * (min_size + 1);
            if sds[column] > max_sd && (2 * k <= target || is_wide) {
                let mut twin = centres[at];
                (centres[at][column], twin[column]) =
                    (twin[column] - sds[column] / 2.0, twin[column] + sds[column] / 2.0);
                centres.push(twin);
            }
        }
        if centres.len() > k {
            continue;
        }
        let apart = |a: usize, b: usize| plain_squared_distance(&centres[a], &centres[b]).sqrt();
        let mut pairs: Vec<_> = (0..k)
            .flat_map(|a| (a + 1..k).map(move |b| (a, b)))
            .filter(|&(a, b)| apart(a, b) < min_dist)
            .collect();
        pairs.sort_by(|x, y| apart(x.0, x.1).total_cmp(&apart(y.0, y.1)));
        let mut touched = Vec::new();
        for (a, b) in pairs.into_iter().take(2) {
            if !touched.contains(&a) && !touched.contains(&b) {
                centres[a] = [0, 1]
                    .map(|at| mean(&[&clusters[a][..], &clusters[b]].concat(), &|row| row[at]));
                centres[b] = [f64::NAN; 2];
                touched.extend([a, b]);
            }
        }
        centres.retain(|centre| !centre[0].is_nan());
    }
    centres
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn agrees_with_naive(n_starts in 1..14_usize, settings in (1..9_usize, 1..12_usize, 0.3..3.0_f64, 0.0..5.0_f64), seed: u64) {
        let mut data = Matrix::blobs(90, 2, 5, seed);
        data.values.extend_from_within(..40);
        let (start, (target, min_size, max_sd, min_dist)) = (&data.values[..2 * n_starts], settings);
        let method = Isodata::new(target).init(Init::Centres(start.to_vec())).max_iter(8);
        let model = method.min_size(min_size).max_sd(max_sd).min_dist(min_dist).fit(data.points()).unwrap();
        let expected = naive(&data, start.as_chunks().0.to_vec(), settings);
        prop_assert_eq!(model.n_clusters(), expected.len());
        model.centres().iter().zip(expected.as_flattened()).for_each(|(&a, &b)| assert_close(a, b, 1e-9));
    }
}
