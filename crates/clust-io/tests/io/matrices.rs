//! Dissimilarities computed elsewhere.

use clust_core::Control;
use clust_core::distance::Dissimilarity;
use clust_io::{DistanceMatrix, Error};

use crate::file;

fn matrix(text: &str) -> Result<DistanceMatrix, Error> {
    DistanceMatrix::read(file(text), &Default::default(), &Control::new())
}

#[test]
fn square_and_condensed_forms_agree() {
    for text in [
        "0,1,2\n1,0,3\n2,3,0\n",
        "a,b,c\n0,1,2\n1,0,3\n2,3,0\n",
        ",a,b,c\na,0,1,2\nb,1,0,3\nc,2,3,0\n",
        ",0,1,2\n0,0,1,2\n1,1,0,3\n2,2,3,0\n",
        "\"1\" \"2\" \"3\"\n\"1\" 0 1 2\n\"2\" 1 0 3\n\"3\" 2 3 0\n",
        "1\n2\n3\n",
        "1 2 3\n",
    ] {
        let matrix = matrix(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let source = matrix.distances().unwrap();
        let found = [(0, 1), (0, 2), (2, 1)].map(|(row, other)| source.get(row, other).unwrap());
        assert_eq!((source.n_rows(), found), (3, [1.0, 2.0, 3.0]), "{text:?}");
    }
}

#[test]
fn what_is_no_matrix_of_distances_is_refused() {
    for text in
        ["0,1,2,4,5\n1,0,3,4,5\n", "1\n2\n3\n4\n5\n", "0,1\n,0\n", "0,-1\n-1,0\n", "0,1\n5,0\n"]
    {
        assert!(matrix(text).is_err(), "{text:?}");
    }
}
