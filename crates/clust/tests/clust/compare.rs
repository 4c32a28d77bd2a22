//! Comparisons, through the public interface alone, as a researcher's own crate would use it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clust::compare::{
    Comparison, Contender, DataSet, Entry, Judge, Ranking, Reduce, Results, Task,
};
use clust::generate::{self, Sample};
use clust::metrics::{Direction, External, Internal};
use clust::{Control, Error};
use clust_testkit::{assert_close, fixture_json};
use serde_json::Value;

fn set<'a>(name: &str, sample: &'a Sample) -> DataSet<'a> {
    DataSet::new(name, sample.points()).truth(&sample.labels)
}

fn mean(results: &Results, data: &str, method: &str, index: usize) -> f64 {
    results.cell(data, method).unwrap().scores[index].unwrap().mean
}

/// Splits rows by the sign of their first value, and counts its fits.
struct BySign<'a>(&'a AtomicUsize);

impl Contender for BySign<'_> {
    fn cluster(&self, task: &Task<'_>, _: &Control) -> Result<Vec<i32>, Error> {
        self.0.fetch_add(1, Relaxed);
        let points = task.data.points()?;
        Ok((0..points.n_rows()).map(|row| i32::from(points.gather([row])[0] < 0.0)).collect())
    }
}

struct ClusterCount;

impl Judge for ClusterCount {
    fn name(&self) -> &str {
        "count"
    }

    fn direction(&self) -> Direction {
        Direction::Lower
    }

    fn needs_truth(&self) -> bool {
        false
    }

    fn score(&self, _: &Task<'_>, _: &[i32], labels: &[i32], _: &Control) -> Result<f64, Error> {
        Ok(f64::from(labels.iter().max().unwrap() + 1))
    }
}

#[test]
fn own_methods_labels_and_indices_join_and_failures_are_rows() {
    let (pair, rings) =
        (generate::skewed(&[60, 20], 0.2, 0).unwrap(), generate::rings(600, 3, 0.02, 0).unwrap());
    let n_fits = AtomicUsize::new(0);
    let panics = |_: &Task<'_>, _: &Control| -> Result<Vec<i32>, Error> { panic!("not yet") };
    let results = Comparison::new()
        .data(set("pair", &pair))
        .data(set("rings", &rings))
        .method(Entry::parse("kmeans").unwrap())
        .method(Entry::parse("agnes linkage=single").unwrap())
        .method(Entry::new("sign", BySign(&n_fits)))
        .method(Entry::labels("file", BTreeMap::from([("pair".into(), pair.labels.clone())])))
        .method(Entry::new("draft", panics))
        .index(External::Ari)
        .index(ClusterCount)
        .run()
        .unwrap();
    assert_eq!(n_fits.into_inner(), 6);
    assert_eq!(
        ["kmeans", "sign", "file"].map(|method| mean(&results, "pair", method, 0)),
        [1.0; 3]
    );
    assert_eq!(mean(&results, "rings", "agnes linkage=single", 0), 1.0);
    assert!(mean(&results, "rings", "kmeans", 0) < 0.1);
    assert_eq!(results.runs.iter().filter(|run| run.method.starts_with("agnes")).count(), 2);
    assert_eq!(results.cell("pair", "draft").unwrap().error.as_deref(), Some("panicked: not yet"));
    assert!(results.cell("rings", "file").unwrap().error.as_ref().unwrap().contains("no labels"));
    assert_eq!(results.rankings[1].mean_ranks, [2.5, 2.5, 1.75, 3.5, 4.75]);
}

#[test]
fn a_grid_is_reduced_as_asked_and_tuning_on_the_truth_is_marked() {
    let nine = generate::nine_blobs(0);
    let run = |reduce| {
        let plan = Comparison::new()
            .data(set("nine", &nine))
            .method(Entry::parse("agnes k=2..3,9").unwrap());
        plan.index(External::Ari).index(Internal::Silhouette).reduce(reduce).run().unwrap()
    };
    let [tuned, fair, all] =
        [Reduce::Best("ari".into()), Reduce::Best("silhouette".into()), Reduce::Mean].map(run);
    assert_eq!((&*tuned.cells[0].setting, tuned.cells[0].is_tuned_on_truth), ("k=9", true));
    assert_eq!((&*fair.cells[0].setting, fair.cells[0].is_tuned_on_truth), ("k=3", false));
    assert!(
        tuned.to_markdown().contains("tuned on the truth") && !fair.to_markdown().contains("tuned")
    );
    let sum: f64 = all.runs.iter().map(|run| run.scores[0].unwrap()).sum();
    assert_close(mean(&all, "nine", "agnes", 0), sum / 3.0, 1e-15);
}

#[test]
fn discarding_the_hard_rows_does_not_win_by_an_internal_index() {
    let blobs = generate::skewed(&[100, 100], 1.0, 1).unwrap();
    let is_core = |row: usize| {
        (blobs.points().row(row)[0].abs() - 2.0).hypot(blobs.points().row(row)[1]) < 0.4
    };
    let cores: Vec<i32> =
        (0..200).map(|row| if is_core(row) { blobs.labels[row] } else { -1 }).collect();
    assert!(clust::metrics::silhouette(blobs.points(), &cores).unwrap() > 0.8);
    let plan = Comparison::new().data(DataSet::new("blobs", blobs.points()));
    let plan = plan.method(Entry::labels("cores", BTreeMap::from([("blobs".into(), cores)])));
    let results = plan.method(Entry::parse("kmeans k=2").unwrap()).run().unwrap();
    assert_eq!(results.rankings[0].mean_ranks, [2.0, 1.0]);
}

#[test]
fn an_interrupted_comparison_resumes_but_not_on_other_data() {
    let folder = tempfile::tempdir().unwrap();
    let (path, n_fits) = (folder.path().join("runs"), AtomicUsize::new(0));
    let run = |seed, stop_at| {
        let (moons, control) = (generate::moons(50, 0.1, seed).unwrap(), Control::new());
        let handle = control.clone();
        let control = control.on_progress(move |progress| {
            if progress.done == stop_at {
                handle.cancel()
            }
        });
        let plan = Comparison::new()
            .data(set("moons", &moons))
            .method(Entry::new("sign", BySign(&n_fits)));
        plan.seeds(0..5).journal(&path).control(&control).run()
    };
    assert_eq!(run(0, 2), Err(Error::Cancelled));
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + "[123,{\"cut sho").unwrap();
    let resumed = run(0, 99).unwrap();
    assert_eq!((resumed.n_resumed, n_fits.load(Relaxed)), (2, 5));
    assert_eq!(run(0, 99).unwrap().runs, resumed.runs);
    assert_eq!(run(1, 99).unwrap().n_resumed, 0);

    std::fs::write(&path, "a,b\n1,2\n").unwrap();
    assert!(run(0, 99).unwrap_err().to_string().contains("holds something else"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "a,b\n1,2\n");
}

#[test]
fn real_clusters_are_stable_and_forced_ones_are_not() {
    let (real, one) = (
        generate::skewed(&[80, 40, 40], 0.3, 0).unwrap(),
        generate::blobs(160, 6, 1, 1.0, 0).unwrap(),
    );
    let plan = Comparison::new().data(set("real", &real)).data(set("one", &one)).stability(20);
    let results = plan.method(Entry::parse("agnes k=3").unwrap()).run().unwrap();
    assert_eq!(results.cells[0].stability, [(0, 80, 1.0), (1, 40, 1.0), (2, 40, 1.0)]);
    assert!(results.cells[1].stability.iter().all(|cluster| cluster.2 < 0.7));
}

#[test]
fn ranks_and_tests_equal_scipys() {
    for case in fixture_json::<Vec<Value>>("ranking.json") {
        let scores: Vec<Vec<Option<f64>>> = serde_json::from_value(case["scores"].clone()).unwrap();
        let names: Vec<String> = (0..scores[0].len()).map(|at| at.to_string()).collect();
        let ranking = Ranking::new("x", Direction::Higher, &names, &scores.concat());
        assert_eq!(serde_json::json!(ranking.mean_ranks), case["mean_ranks"]);
        assert_close(
            ranking.friedman.unwrap().statistic,
            case["statistic"].as_f64().unwrap(),
            1e-12,
        );
        assert_close(ranking.friedman.unwrap().p, case["p"].as_f64().unwrap(), 1e-12);
        for pair in ranking.pairs {
            let expected = &case["pairs"][pair.methods.join("-")];
            assert_close(pair.p, expected[0].as_f64().unwrap(), 1e-12);
            assert_close(pair.p_holm, expected[1].as_f64().unwrap(), 1e-12);
        }
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let moons = generate::moons(20, 0.1, 0).unwrap();
    let entry = Entry::parse("genie").unwrap().named("=a|<b>_{c},\\");
    let results = Comparison::new().data(set("月", &moons)).method(entry).run().unwrap();
    assert!(results.to_csv().contains("cell,月,\"'=a|<b>_{c},\\\","));
    assert!(results.to_markdown().contains(r"| data | =a\|\<b\>\_{c},\\ |"));
    assert!(results.to_latex().contains(r"=a$|$$<$b$>$\_\{c\},\textbackslash{} \\"));
}

#[test]
fn faulty_plans_are_refused_before_any_run() {
    for (text, expected) in [
        ("kmean", "kmeans"),
        ("kmeans kk=2", "kk"),
        ("kmeans k", "NAME=VALUE"),
        ("kmeans k=1..99999999999", "10000"),
    ] {
        assert!(Entry::parse(text).err().unwrap().to_string().contains(expected), "{text}");
    }
    let moons = generate::moons(20, 0.1, 0).unwrap();
    let plan = |set| Comparison::new().data(set).method(Entry::parse("kmeans").unwrap());
    let outcomes = [
        (plan(DataSet::new("a", moons.points())).index(External::Ari).run(), "has none"),
        (plan(DataSet::new("a", moons.points()).truth(&[0, 1])).run(), "20 rows"),
        (plan(set("a", &moons)).data(set("a", &moons)).run(), "twice"),
        (plan(set("a", &moons)).reduce(Reduce::Best("nmi".into())).run(), "among"),
    ];
    outcomes
        .into_iter()
        .for_each(|(outcome, text)| assert!(outcome.unwrap_err().to_string().contains(text)));
}

#[test]
fn generators_repeat_and_have_the_stated_shape() {
    let sample = generate::skewed(&[4000, 10], 2.0, 3).unwrap();
    assert_eq!(sample, generate::skewed(&[4000, 10], 2.0, 3).unwrap());
    let squares: f64 = (0..4000).map(|row| (sample.points().row(row)[0] - 2.0).powi(2)).sum();
    assert_close((squares / 4000.0).sqrt(), 2.0, 0.03);
    let noisy = sample.with_noise(0.1, 0).unwrap();
    assert_eq!(noisy.labels.iter().filter(|&&label| label < 0).count(), 401);
    assert!(generate::blobs(3, 2, 4, 1.0, 0).is_err() && generate::moons(9, f64::NAN, 0).is_err());
}
