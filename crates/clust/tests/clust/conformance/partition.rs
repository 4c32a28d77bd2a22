use clust::{Isodata, KMeansMetric, KMedoids, KModes, KPrototypes, MedoidAlgorithm, MiniBatch};
use clust_testkit::conforms;

use super::{Any, Traits};

fn rows(rows: usize) -> Traits {
    Traits { rows, ..Traits::default() }
}

conforms!(minibatch, Any(|_| MiniBatch::new(3).into(), rows(20_000)));
conforms!(
    minibatch_cosine,
    Any(
        |_| MiniBatch::new(3).metric(KMeansMetric::Cosine).into(),
        Traits { ignores_origin: false, ..rows(6000) }
    )
);
conforms!(isodata, Any(|_| Isodata::new(4).into(), rows(20_000)));
conforms!(fasterpam, Any(|_| KMedoids::new(3).into(), rows(2400)));
conforms!(pam, Any(|_| KMedoids::new(3).algorithm(MedoidAlgorithm::Pam).into(), rows(1200)));
conforms!(
    park_jun,
    Any(|_| KMedoids::new(3).algorithm(MedoidAlgorithm::ParkJun).into(), rows(1200))
);
conforms!(sd, Any(|_| KMedoids::new(3).algorithm(MedoidAlgorithm::Sd).into(), rows(1200)));
conforms!(clara, Any(|_| KMedoids::new(3).sample(100).into(), rows(20_000)));
conforms!(kmodes, Any(|_| KModes::new(3).into(), rows(3000)));
conforms!(kprototypes, Any(|_| KPrototypes::new(3).n_init(3).into(), rows(6000)));
