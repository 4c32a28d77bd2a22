use clust::{Agnes, Diana, Genie, Linkage};
use clust_testkit::conforms;

use super::{Any, Traits};

fn rows(rows: usize) -> Traits {
    Traits { rows, ..Traits::default() }
}

fn matrix() -> Traits {
    Traits { needs_matrix: true, ..rows(2400) }
}

conforms!(single, Any(|_| Agnes::new(Linkage::Single).k(3).into(), rows(6000)));
conforms!(complete, Any(|_| Agnes::new(Linkage::Complete).k(3).into(), matrix()));
conforms!(average, Any(|unit| Agnes::new(Linkage::Average).height(4.0 * unit).into(), matrix()));
conforms!(weighted, Any(|_| Agnes::new(Linkage::Weighted).k(3).into(), matrix()));
conforms!(centroid, Any(|_| Agnes::new(Linkage::Centroid).k(3).into(), rows(3000)));
conforms!(median, Any(|_| Agnes::new(Linkage::Median).k(3).into(), rows(3000)));
conforms!(ward, Any(|_| Agnes::new(Linkage::Ward).k(5).into(), rows(6000)));
conforms!(diana, Any(|_| Diana::new(4).into(), rows(1500)));
conforms!(genie, Any(|_| Genie::new(3).into(), rows(6000)));
