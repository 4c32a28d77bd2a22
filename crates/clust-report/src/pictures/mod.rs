//! Each method's own picture.

mod density;
mod soft;
mod trees;

use clust::{Error, Model};

use crate::Figure;
use crate::scene::Scene;

/// A heading and a figure, if the method has one and the model still holds what it shows.
pub(crate) fn draw(scene: &Scene<'_>) -> Result<Option<(&'static str, Figure)>, Error> {
    let (title, figure) = match scene.subject.model {
        Some(Model::Hierarchy(model)) => ("Dendrogram", trees::dendrogram(scene, model)),
        Some(Model::Cobweb(model)) => ("Concept tree", Some(trees::concepts(scene, model))),
        Some(Model::Hdbscan(model)) => ("Condensed tree", trees::condensed(scene, model)),
        Some(Model::Dbscan(model)) => ("k-distances", density::k_distances(scene, model)?),
        Some(Model::Optics(model)) => ("Reachability", density::reachability(scene, model)),
        Some(Model::Denclue(model)) => ("Attractors", density::attractors(scene, model)),
        Some(Model::Sting(model)) => ("Grid cells", density::cells(scene, model)),
        Some(Model::GaussianMixture(model)) => ("Components", soft::ellipses(scene, model)),
        Some(Model::FuzzyCMeans(model)) => ("Memberships", Some(soft::memberships(scene, model)?)),
        _ => return Ok(None),
    };
    Ok(figure.map(|figure| (title, figure)))
}
