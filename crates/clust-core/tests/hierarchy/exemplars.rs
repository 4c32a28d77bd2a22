use clust_core::distance::{Metric, PointDistances, Precomputed};
use clust_core::table::{Gower, Table};
use clust_core::{Control, Data, Exemplars, Points};

fn reloaded(known: &Exemplars) -> Exemplars {
    serde_json::from_str(&serde_json::to_string(known).unwrap()).unwrap()
}

#[test]
fn points_keep_their_metric() {
    let points = Points::new(&[1.0, 0.0, 50.0, 50.0], 2).unwrap();
    let source = PointDistances::new(points, Metric::Cosine).unwrap();
    let known = reloaded(&Exemplars::all(&source, vec![0, 1]));
    let new = Points::new(&[1.0, 1.1, 60.0, 1.0, -1.0, 0.0], 2).unwrap();
    assert_eq!(known.predict_within(new.into(), 0.5, &Control::new()).unwrap(), [1, 0, -1]);
}

#[test]
fn a_table_keeps_its_ranges_and_categories() {
    let table = |ages: &[f64], plans: &[Option<&str>]| {
        let builder = Table::builder().numbers("age", ages.to_vec());
        builder.categories("plan", plans.to_vec()).build().unwrap()
    };
    let training = table(&[20.0, 60.0, f64::NAN], &[Some("basic"), Some("plus"), Some("gold")]);
    let known = reloaded(&Exemplars::all(&Gower::new(&training), vec![0, 1, 2]));
    let new = table(&[50.0, 10.0, 21.0], &[Some("plus"), Some("unseen"), Some("gold")]);
    let lists = known.nearest(Data::Table(&new), 1, &Control::new()).unwrap();
    let found = [0, 1, 2].map(|row| (lists.targets(row)[0], lists.distances(row)[0]));
    assert_eq!(found, [(1, 0.125), (0, 0.625), (2, 0.0)]);
}

#[test]
fn a_matrix_predicts_from_distances_to_all_training_rows() {
    let matrix = Precomputed::condensed(&[1.0, 5.0, 4.0]).unwrap();
    let known = reloaded(&Exemplars::new(&matrix, vec![2, 0], vec![0, 1]));
    let predict = |data: Data| known.predict(data, &Control::new());
    let new = Precomputed::between(&[3.0, 0.0, 2.0, 1.0, 0.0, 2.0], 3).unwrap();
    assert_eq!(predict((&new).into()).unwrap(), [0, 1]);
    assert!(predict((&Precomputed::between(&[1.0, 2.0], 2).unwrap()).into()).is_err());
    assert!(predict(Points::new(&[1.0, 2.0, 3.0], 3).unwrap().into()).is_err());
}
