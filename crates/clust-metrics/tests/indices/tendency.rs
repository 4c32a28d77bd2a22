use clust_core::Error;
use clust_metrics::Hopkins;
use clust_testkit::{Matrix, assert_close};

use crate::column;

fn mean_score(data: &Matrix, hopkins: &Hopkins) -> f64 {
    (0..200).map(|seed| hopkins.clone().seed(seed).score(data.points()).unwrap()).sum::<f64>()
        / 200.0
}

#[test]
fn irises_are_clustered() {
    assert_close(mean_score(&Matrix::iris(), &Hopkins::new()), 0.997, 0.002);
    assert_close(mean_score(&Matrix::iris(), &Hopkins::new().exponent(1.0)), 0.83, 0.01);
}

#[test]
fn uniform_data_scores_a_half_whatever_its_constant_columns() {
    let data = Matrix::grid(5_000, 2, 1 << 30, 1);
    let score = Hopkins::new().seed(9).score(data.points()).unwrap();
    assert_close(score, 0.5, 0.05);
    let values = data.rows().flat_map(|row| [row[0], 7.0, row[1]]).collect();
    let padded = Matrix { values, n_columns: 3 };
    assert_close(Hopkins::new().seed(9).score(padded.points()).unwrap(), 0.5, 0.05);
}

#[test]
fn many_columns_and_large_units_stay_finite() {
    let data = Matrix::blobs(60, 400, 3, 0).map(|x| x * 1e50);
    assert_close(Hopkins::new().score(data.points()).unwrap(), 1.0, 1e-9);
}

#[test]
fn equal_rows_and_bad_parameters_are_errors() {
    for values in [&[3.0][..], &[3.0; 20]] {
        assert!(matches!(
            Hopkins::new().score(column(values).points()),
            Err(Error::Undefined { .. })
        ));
    }
    for hopkins in [Hopkins::new().sample_size(151), Hopkins::new().exponent(f64::NAN)] {
        assert!(matches!(hopkins.score(Matrix::iris().points()), Err(Error::Parameter { .. })));
    }
}
