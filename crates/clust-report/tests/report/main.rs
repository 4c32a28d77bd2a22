//! Pages are well formed, small and true to the data, and keep the user's text as text.

use clust::compare::{Comparison, DataSet, Entry};
use clust::distance::{FromFn, Source};
use clust::table::Table;
use clust::{ChooseK, Control, Data, KMeans, Method, Points, generate};
use clust_report::{Report, Subject};

const HOSTILE: &str = "<script>alert(1)</script>\"'&\u{0}\u{202e}";

/// The page's text. The page is also XML, so a parser shows that no markup leaked or broke.
#[track_caller]
fn text_of(report: &Report) -> String {
    let html = report.to_html();
    assert!(!html.contains("NaN") && !html.contains("inf "), "a number is missing");
    let document = roxmltree::Document::parse(html.trim_start_matches("<!DOCTYPE html>")).unwrap();
    assert_eq!(document.descendants().filter(|node| node.has_tag_name("script")).count(), 1);
    report.figures().for_each(|figure| drop(roxmltree::Document::parse(&figure.svg).unwrap()));
    document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect()
}

fn page(subject: &Subject<'_>) -> Report {
    Report::new("test").clustering(subject, &Control::new()).unwrap()
}

fn method(json: &str) -> Method {
    serde_json::from_str(&format!(r#"{{"method": {json}}}"#)).unwrap()
}

const PICTURES: [(&str, &str); 10] = [
    (r#""kmeans", "k": 2"#, "silhouettes"),
    (r#""agnes""#, "dendrogram"),
    (r#""dbscan", "eps": 1.5"#, "k-distances"),
    (r#""optics""#, "reachability"),
    (r#""hdbscan""#, "condensed-tree"),
    (r#""denclue""#, "attractors"),
    (r#""sting""#, "grid-cells"),
    (r#""gaussianmixture", "k": 2"#, "ellipses"),
    (r#""fuzzycmeans", "k": 2"#, "memberships"),
    (r#""cobweb""#, "concept-tree"),
];

/// The page of a fit, unless the method refuses the rows.
fn fitted_page(json: &str, points: Points<'_, f64>) -> Option<Report> {
    let table = Table::from_points(points.into()).unwrap();
    let data = if json.contains("cobweb") { Data::Table(&table) } else { points.into() };
    let model = method(json).fit(data).ok()?;
    Some(page(&Subject::new(data, model.labels()).model(&model).table(&table)))
}

#[test]
fn every_method_adds_its_picture_in_any_number_of_columns() {
    for n_columns in [1, 2, 3] {
        let sample = generate::blobs(150, n_columns, 3, 0.5, 1).unwrap();
        for (json, name) in PICTURES {
            let report = fitted_page(json, sample.points()).unwrap();
            assert!(report.figures().any(|figure| figure.name == name), "{name}");
            assert!(text_of(&report).contains("150 rows"));
        }
    }
}

#[test]
fn awkward_data_still_gives_a_page() {
    let scaled = |unit: f64| (0..90).map(|x| f64::from(x * x % 17) * unit).collect::<Vec<_>>();
    for values in [
        vec![1.0; 3],
        vec![5.0; 90],
        scaled(1e98),
        scaled(1e-98),
        vec![0.0, 1.0, 2.0, 3.0, 4.0, 9.0],
    ] {
        for n_columns in [1, 3] {
            let points = Points::new(&values, n_columns).unwrap();
            let pages: Vec<Report> =
                PICTURES.iter().filter_map(|(json, _)| fitted_page(json, points)).collect();
            assert!(
                !pages.is_empty() && pages.iter().all(|report| text_of(report).contains("row"))
            );
        }
    }
    let points = Points::new(&[0.0, 1.0], 1).unwrap();
    assert!(text_of(&page(&Subject::new(points, &[-1, -1]))).contains("0 clusters in 2 rows"));
    for labels in [&[0][..], &[0, i32::MAX]] {
        assert!(
            Report::new("").clustering(&Subject::new(points, labels), &Control::new()).is_err()
        );
    }
}

#[test]
fn clusters_are_described_in_their_own_names_and_units() {
    let table = Table::builder()
        .numbers("年龄", [20.0, 22.0, f64::NAN, 60.0, 62.0, 64.0])
        .categories(HOSTILE, ["<b>", "<b>", "<b>", "北京", "北京", "<b>"].map(Some))
        .build()
        .unwrap();
    let model = method(r#""agnes""#).fit(&table).unwrap();
    let subject =
        Subject::new(&table, &[0, 0, 0, 1, 1, 1]).model(&model).truth(&[5, 5, 5, 2, 2, -1]);
    let report = Report::new(HOSTILE).command(HOSTILE);
    let text = text_of(
        &report.clustering(&subject.row_names(&|_| HOSTILE.into()), &Control::new()).unwrap(),
    );
    for part in [
        "▼ 年龄 21.0 (overall 45.6)",
        "is 北京 in 67% (overall 33%)",
        "is <b> in 100%",
        "<script>alert(1)",
        "ARI1.000",
        "classical scaling",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn scaling_euclidean_distances_gives_the_principal_components() {
    let sample = generate::blobs(40, 5, 2, 1.0, 0).unwrap();
    let source = Source::from(sample.points());
    let closure = FromFn::new(40, |a, b| source.get(a, b).unwrap());
    // Each dot's distance in pixels from the first, which a mirror image leaves alone.
    let layout = |data: Data<'_>| {
        let svg = page(&Subject::new(data, &[0; 40])).figures().next().unwrap().svg.clone();
        let places = svg.split("h.01").filter_map(|part| part.rsplit_once('M')?.1.split_once(' '));
        let places: Vec<[f64; 2]> =
            places.filter_map(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?])).collect();
        places
            .iter()
            .map(|at| (at[0] - places[0][0]).hypot(at[1] - places[0][1]))
            .collect::<Vec<_>>()
    };
    let (principal, scaled) = (layout(sample.points().into()), layout((&closure).into()));
    assert_eq!((principal.len(), scaled.len()), (40, 40));
    assert!(
        principal.iter().zip(&scaled).all(|(a, b)| (a - b).abs() < 0.5) && principal[39] > 100.0
    );
}

#[test]
fn a_million_rows_in_200_clusters_or_each_its_own_make_a_small_page() {
    let sample = generate::blobs(1_000_000, 2, 200, 0.2, 0).unwrap();
    let singletons: Vec<i32> = (0..1_000_000).collect();
    for labels in [&sample.labels, &singletons] {
        let report = page(&Subject::new(sample.points(), labels));
        assert!(report.to_html().len() < 1_000_000);
        assert!(text_of(&report).contains("of the 1,000,000 rows"));
    }
}

#[test]
fn a_choice_and_a_comparison_have_their_pictures() {
    let sample = generate::skewed(&[30; 3], 0.3, 1).unwrap();
    let choice = ChooseK::new()
        .references(5)
        .run(&Method::from(KMeans::default()), sample.points())
        .unwrap();
    assert!(text_of(&Report::new("k").choice(&choice)).contains("silhouette picks 3"));
    let plan = Comparison::new().data(DataSet::new(HOSTILE, sample.points()).truth(&sample.labels));
    let results = plan.method(Entry::parse("genie").unwrap().named(HOSTILE)).run().unwrap();
    assert!(text_of(&Report::new("").comparison(&results)).contains("mean rank by ari"));
}
