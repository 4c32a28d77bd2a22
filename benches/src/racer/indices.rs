//! The indices, the choice of k and neighbour search.

use clust::metrics::{Contingency, External, Internal, Scorer};
use clust::{ChooseK, Control, KMeans, Method, neighbours};

use crate::case::{Case, Outcome};
use crate::measure::{Measurement, measure};

/// The index that the parameter `index` names, of `labels` against `truth` or on `X`.
pub fn index(case: &Case) -> Outcome<Measurement> {
    let name = case.params["index"].as_str().ok_or("the index has no name")?;
    let labels: Vec<i32> = case.values("labels", "int32")?;
    if case.has("truth") {
        let (index, truth): (External, Vec<i32>) = (name.parse()?, case.values("truth", "int32")?);
        return measure(|| Ok(Contingency::new(&truth, &labels)?.score(index)?), |score| score);
    }
    let (index, matrix): (Internal, _) = (name.parse()?, case.matrix("X")?);
    measure(|| Ok(Scorer::new(matrix.points()?).score(index, &labels)?), |score| score)
}

/// Every criterion but the gap, on all rows. The check is the silhouette's pick.
pub fn choose_k(case: &Case) -> Outcome<Measurement> {
    let (matrix, method) = (case.matrix("X")?, Method::from(KMeans::default()));
    let settings = ChooseK::new().ks(2..=10).references(0).sample_size(usize::MAX);
    measure(
        || Ok(settings.run(&method, matrix.points()?)?),
        |choice| choice.criterion("silhouette").and_then(|found| found.pick).unwrap_or(0) as f64,
    )
}

/// The check is the summed distance to the `k`-th nearest row.
pub fn nearest(case: &Case) -> Outcome<Measurement> {
    let (matrix, k) = (case.matrix("X")?, case.params["k"].as_u64().ok_or("no k")? as usize);
    measure(
        || Ok(neighbours::nearest(matrix.points()?, k, &Control::new())?),
        |lists| (0..lists.n_rows()).map(|row| lists.distances(row)[k - 1]).sum(),
    )
}
