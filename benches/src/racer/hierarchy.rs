//! Whole trees, by clust and by the peer kodama. The check is the sum of the heights.

use clust::{Control, Method};

use crate::case::{Case, Outcome};
use crate::measure::{Measurement, measure};

pub fn linkage(case: &Case) -> Outcome<Measurement> {
    let method: Method = serde_json::from_value(case.params.clone().into())?;
    let (matrix, control) = (case.matrix("X")?, Control::new());
    measure(
        || {
            Ok(match &method {
                Method::Agnes(method) => method.tree(matrix.points()?, &control)?,
                Method::Diana(method) => method.tree(matrix.points()?, &control)?,
                Method::Genie(method) => method.tree(matrix.points()?, &control)?,
                _ => return Err("not a hierarchical method".into()),
            })
        },
        |tree| tree.merges().iter().map(|merge| merge.height).sum(),
    )
}

/// It takes only a matrix, which is filled by the plain loop of its documentation.
pub fn kodama(case: &Case) -> Outcome<Measurement> {
    let name = case.params.get("linkage").and_then(|name| name.as_str()).ok_or("no linkage")?;
    let method: kodama::Method = name.parse()?;
    let (values, width) =
        (case.values::<f64>("X", "float64")?, case.matrix("X")?.points()?.n_columns());
    let rows: Vec<&[f64]> = values.chunks(width).collect();
    measure(
        || {
            let mut matrix = Vec::with_capacity(rows.len() * (rows.len() - 1) / 2);
            for (at, row) in rows.iter().enumerate() {
                let squares = |other: &[f64]| {
                    row.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum::<f64>()
                };
                matrix.extend(rows[at + 1..].iter().map(|other| squares(other).sqrt()));
            }
            Ok(kodama::linkage(&mut matrix, rows.len(), method))
        },
        |tree| tree.steps().iter().map(|step| step.dissimilarity).sum(),
    )
}
