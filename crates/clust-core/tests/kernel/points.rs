use clust_core::{Error, Points};

#[test]
fn faults_are_placed() {
    let message =
        |values: &[f64], n_columns| Points::new(values, n_columns).unwrap_err().to_string();
    assert!(message(&[0.0, 1.0, 2.0, f64::NAN], 2).starts_with("row 1, column 1 (from 0) is NaN"));
    assert!(message(&[-f64::INFINITY], 1).starts_with("row 0, column 0 (from 0) is -inf"));
    assert!(message(&[0.0, 1e101], 1).starts_with("row 1, column 0 (from 0) is 1e101"));
    assert_eq!(message(&[0.0; 5], 2), "5 values do not make whole rows of 2 columns");
    assert_eq!(Points::<f32>::new(&[], 2).unwrap_err(), Error::Empty);

    let mut long = vec![0.0_f32; 1 << 20];
    long[999_999] = f32::NAN;
    assert!(matches!(Points::new(&long, 4), Err(Error::NotFinite { row: 249_999, column: 3, .. })));
}

#[test]
fn weights_are_checked() {
    let points = Points::new(&[0.0, 1.0], 1).unwrap();
    assert!(matches!(points.weighted(&[1.0]), Err(Error::Mismatch { .. })));
    assert!(matches!(points.weighted(&[1.0, -1.0]), Err(Error::Row { row: 1, .. })));
    assert!(matches!(points.weighted(&[f64::NAN, 1.0]), Err(Error::Row { row: 0, .. })));
    assert!(matches!(points.weighted(&[0.0, 0.0]), Err(Error::Parameter { .. })));
}

#[cfg(feature = "ndarray")]
#[test]
fn ndarray_is_borrowed_only_in_row_order() {
    let array = ndarray::array![[1.0, 2.0], [3.0, 4.0]];
    assert_eq!(Points::try_from(array.view()).unwrap().row(1), [3.0, 4.0]);
    assert!(Points::try_from(array.t()).is_err());
}
