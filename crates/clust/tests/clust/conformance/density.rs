use clust::denclue::Shape;
use clust::{Dbscan, Denclue, Hdbscan, Optics, Sting};
use clust_testkit::conforms;

use super::{Any, Traits};

/// A border row goes to the lowest cluster in the fit, but to the nearest core row later.
const BORDERS: Traits =
    Traits { rows: 12_000, needs_matrix: false, ignores_origin: true, agreement: 0.98 };

conforms!(dbscan, Any(|unit| Dbscan::new(0.75 * unit).into(), BORDERS));
conforms!(optics, Any(|_| Optics::new(10).into(), Traits::default()));
conforms!(hdbscan, Any(|_| Hdbscan::new(10).into(), Traits::default()));
conforms!(denclue, Any(|_| Denclue::new().into(), Traits { rows: 2400, ..Traits::default() }));
conforms!(
    denclue_shapes,
    Any(
        |unit| Denclue::new().bandwidth(0.5 * unit).shape(Shape::Arbitrary).into(),
        Traits { rows: 2100, ..Traits::default() }
    )
);
conforms!(sting, Any(|_| Sting::new(4).into(), Traits { rows: 70_000, ..Traits::default() }));
