use clust::{Init, KMeans, KMeansMetric};
use clust_testkit::conforms;

use super::{Any, Traits};

conforms!(refined, Any(|_| KMeans::new(5).into(), Traits { rows: 40_000, ..Traits::default() }));
conforms!(restarts, Any(|_| KMeans::new(3).init(Init::Random).n_init(4).into(), Traits::default()));
conforms!(
    cosine,
    Any(
        |_| KMeans::new(3).metric(KMeansMetric::Cosine).into(),
        Traits { ignores_origin: false, ..Traits::default() }
    )
);
