//! Labelling new rows where clusters differ in density.

use clust_core::{Control, Data, Error, Exemplars, NOISE};

/// The label of each row's nearest exemplar, if it is within that cluster's reach.
pub(crate) fn predict(
    exemplars: &Exemplars,
    reaches: &[f64],
    data: Data<'_>,
    control: &Control,
) -> Result<Vec<i32>, Error> {
    let lists = exemplars.nearest(data, 1, control)?;
    let label = |row| {
        let label = exemplars.labels()[lists.targets(row)[0] as usize];
        let reach = usize::try_from(label).map(|cluster| reaches[cluster]);
        if reach.is_ok_and(|reach| lists.distances(row)[0] <= reach) { label } else { NOISE }
    };
    Ok((0..lists.n_rows()).map(label).collect())
}

/// Checks what a saved model holds.
pub(crate) fn check(exemplars: &Exemplars, reaches: &[f64]) -> Result<(), Error> {
    if exemplars.rows().is_some() || exemplars.labels().is_empty() {
        return Err(Error::parameter("the set of kept rows", "incomplete", "all training rows"));
    }
    Error::check_count("reaches, one for each cluster", exemplars.n_clusters(), reaches.len())?;
    reaches.iter().try_for_each(|&reach| crate::checks::not_negative("a cluster's reach", reach))
}
