use clust::choose_k::{Choice, Clusterer, Clustering, Index};
use clust::distance::Dissimilarity;
use clust::metrics::{self, Direction, Internal};
use clust::{ChooseK, Control, Data, Error, KMeans, KMeansMetric, Method, NOISE, choose_k};
use clust_testkit::{Matrix, assert_close, fixture_json, on_threads};

fn kmeans() -> Method {
    KMeans::default().into()
}

fn quick() -> ChooseK<'static> {
    ChooseK::new().references(10)
}

fn pick(choice: &Choice, name: &str) -> usize {
    choice.criterion(name).unwrap().pick.unwrap()
}

/// Three far-apart groups; row i is in group i mod 3.
fn three_groups(n_rows: usize) -> Matrix {
    let mut data = Matrix::grid(n_rows, 3, 1_000, 0);
    (0..n_rows).for_each(|row| data.values[3 * row + row % 3] += 9_000.0);
    data
}

#[test]
fn irises_match_the_references() {
    #[derive(serde::Deserialize)]
    struct Answers {
        gap: Vec<f64>,
        gap_errors: Vec<f64>,
    }
    let choice = choose_k(&kmeans(), Matrix::iris().points()).unwrap();
    assert_eq!(choice.ks, (1..=10).collect::<Vec<_>>());
    assert_eq!(
        ["elbow", "silhouette", "calinski_harabasz"].map(|name| pick(&choice, name)),
        [3, 2, 3]
    );
    assert_eq!(choice.k, 3);
    assert_close(metrics::sse(Matrix::iris().points(), &choice.labels).unwrap(), 78.851441, 1e-8);
    let silhouettes = &choice.criterion("silhouette").unwrap().values;
    assert_eq!(silhouettes[0], None);
    assert_close(silhouettes[2].unwrap(), 0.552819, 1e-6);

    // Both draw their own reference sets, so they agree only on average.
    let (gap, r) = (choice.criterion("gap").unwrap(), fixture_json::<Answers>("indices_r.json"));
    for at in 0..r.gap.len() {
        assert!((gap.values[at].unwrap() - r.gap[at]).abs() < 0.03, "{gap:?}");
        assert!((gap.errors.as_ref().unwrap()[at] - r.gap_errors[at]).abs() < 0.02);
    }
}

#[test]
fn stdi_sees_nine_blobs_where_its_rivals_see_three() {
    let data =
        Matrix { values: fixture_json::<Vec<Vec<f64>>>("nine_blobs.json").concat(), n_columns: 2 };
    let choice = ChooseK::new().ks(2..=12).references(0).run(&kmeans(), data.points()).unwrap();
    assert_eq!(["stdi", "calinski_harabasz"].map(|name| pick(&choice, name)), [9; 2]);
    let rivals = ["davies_bouldin", "xie_beni", "silhouette", "bwp"];
    assert_eq!(rivals.map(|name| pick(&choice, name)), [3; 4]);
    // IGP is perfect until a cut runs between two nearest rows, and takes the largest such k.
    let igp = &choice.criterion("igp").unwrap().values;
    assert_eq!(igp[..2], [Some(1.0); 2]);
    assert_eq!(Some(pick(&choice, "igp") - 2), igp.iter().rposition(|&value| value == Some(1.0)));
    assert!(pick(&choice, "igp") < 9);
    assert!(choice.criterion("gap").is_none());
}

#[test]
fn structureless_data_has_one_cluster() {
    for data in
        [Matrix::blobs(300, 2, 1, 0), Matrix::grid(300, 6, 1_000, 0), Matrix::blobs(30, 50, 1, 0)]
    {
        assert_eq!(quick().run(&kmeans(), data.points()).unwrap().k, 1);
    }
}

#[test]
fn large_data_is_sampled_and_marked_so() {
    let data = three_groups(1_500);
    let run = || quick().ks(1..=5).sample_size(300).run(&kmeans(), data.points()).unwrap();
    let choice = on_threads(1, run);
    assert_eq!(choice.k, 3);
    let sizes =
        ["silhouette", "gap", "elbow"].map(|name| choice.criterion(name).unwrap().sample_size);
    assert_eq!(sizes, [Some(300), Some(1_000), None]);
    assert_eq!(on_threads(3, run), choice);
}

#[test]
fn cosine_is_judged_by_cosine() {
    let mut data = three_groups(90);
    for (row, values) in data.values.chunks_mut(3).enumerate() {
        values.iter_mut().for_each(|value| *value *= if row < 45 { 1.0 } else { 1e3 });
    }
    let method = Method::from(KMeans::default().metric(KMeansMetric::Cosine));
    let choice = choose_k(&method, data.points()).unwrap();
    assert_eq!([choice.k, pick(&choice, "elbow"), pick(&choice, "silhouette")], [3; 3]);
    assert!(choice.criterion("davies_bouldin").is_none());
}

#[test]
fn few_distinct_rows_get_no_more_clusters() {
    for (n_distinct, n_rows) in [(1, 1), (1, 2), (1, 40), (2, 40), (4, 40)] {
        let values = (0..n_rows).map(|row| (row % n_distinct) as f64).collect();
        let choice = quick().run(&kmeans(), Matrix { values, n_columns: 1 }.points()).unwrap();
        assert_eq!(choice.k, n_distinct);
        assert!(choice.criteria.iter().all(|criterion| criterion.pick <= Some(n_distinct)));
    }
}

/// k-means, but with `at` clusters it calls all but the first `kept` rows noise.
struct Discarding {
    at: usize,
    kept: usize,
}

impl Clusterer for Discarding {
    fn cluster(&self, data: Data<'_>, k: usize, control: &Control) -> Result<Clustering, Error> {
        let mut found = kmeans().cluster(data, k, control)?;
        if k == self.at {
            found.labels[self.kept..].fill(NOISE);
        }
        Ok(found)
    }
}

#[test]
fn discarding_rows_is_never_rewarded() {
    // The rows that are kept are pairs of equals, which by themselves score perfectly.
    let mut data = three_groups(150);
    let pairs: Vec<f64> = data.rows().take(4).flat_map(|row| [row, row].concat()).collect();
    data.values.splice(..0, pairs);
    let honest = quick().ks(2..=7).run(&kmeans(), data.points()).unwrap();
    for kept in [0, 6, 8] {
        let choice = quick().ks(2..=7).run(&Discarding { at: 6, kept }, data.points()).unwrap();
        assert_eq!(choice.k, 3);
        assert_close(choice.noise_shares[4], 1.0 - kept as f64 / 158.0, 1e-15);
        for (criterion, honest) in choice.criteria.iter().zip(&honest.criteria) {
            assert_ne!(criterion.pick, Some(6), "{}", criterion.name);
            let best = honest.values[1].unwrap();
            assert!(
                criterion.values[4].is_none_or(|value| criterion.direction.prefers(best, value))
            );
        }
    }
    let error = quick().ks([6]).run(&Discarding { at: 6, kept: 0 }, data.points()).unwrap_err();
    assert!(matches!(error, Error::Undefined { .. }));
}

#[test]
fn an_index_of_your_own_gets_a_pick() {
    struct NearFive;
    impl Index for NearFive {
        fn name(&self) -> &str {
            "near_five"
        }
        fn direction(&self) -> Direction {
            Direction::Lower
        }
        fn score(&self, _: &dyn Dissimilarity, labels: &[i32], _: &Control) -> Result<f64, Error> {
            Ok(labels.iter().max().unwrap().abs_diff(4).into())
        }
    }
    let settings = quick().index(&NearFive).index(&Internal::StdiUnsquared);
    let choice = settings.run(&kmeans(), three_groups(90).points()).unwrap();
    assert_eq!([choice.k, pick(&choice, "near_five"), pick(&choice, "stdi_unsquared")], [3, 5, 3]);
}

#[test]
fn bad_settings_and_cancellation_are_errors() {
    let run = |settings: ChooseK| settings.run(&kmeans(), Matrix::iris().points()).unwrap_err();
    for settings in [quick().ks([]), quick().ks(0..3), quick().ks(1..), quick().references(1)] {
        assert!(matches!(run(settings), Error::Parameter { .. }));
    }
    assert_eq!(run(quick().ks([2, 151])), Error::TooFewRows { k: 151, n_rows: 150 });
    let control = Control::new();
    control.cancel();
    assert_eq!(run(quick().control(&control)), Error::Cancelled);
}
