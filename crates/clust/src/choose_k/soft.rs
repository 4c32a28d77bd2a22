//! The criteria that mixtures and fuzzy c-means bring.

use crate::metrics::{Direction, fuzzy_xie_beni};
use crate::{Control, Data, Error, Model, Points};

pub(super) fn scores(
    model: &Model,
    data: Data<'_>,
    control: &Control,
) -> Result<Vec<(&'static str, Direction, f64)>, Error> {
    Ok(match model {
        Model::GaussianMixture(model) => {
            let likelihood = model.likelihood(data.points()?, control)?;
            let bic = (super::picks::BIC, Direction::Lower, likelihood.bic);
            vec![bic, ("aic", Direction::Lower, likelihood.aic)]
        }
        // With one cluster, the partition coefficient is 1 on any data.
        Model::FuzzyCMeans(model) if model.n_clusters() > 1 => {
            let (points, centres) =
                (data.points()?, Points::new(model.centres(), model.n_columns())?);
            let xie_beni = fuzzy_xie_beni(points, centres, &model.memberships(points, control)?)?;
            let crispness =
                ("partition_coefficient", Direction::Higher, model.partition_coefficient());
            vec![("xie_beni", Direction::Lower, xie_beni), crispness]
        }
        _ => Vec::new(),
    })
}
