//! Scores, each with a line on how to read it.

use clust::Error;
use clust::compare::TextTable;
use clust::metrics::{Contingency, External, Internal, Scorer};

use crate::Report;
use crate::scene::Scene;
use crate::text::{escape, whole};

/// The silhouette takes every pair of rows, so beyond this many it is taken on a sample.
pub(crate) const SILHOUETTE_ROWS: usize = 3000;

/// A score that is already known.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// Its key, such as `silhouette`.
    pub key: String,
    /// What to call it.
    pub title: String,
    /// Its value.
    pub value: f64,
    /// The size of the sample, if it was taken on one.
    pub sample: Option<usize>,
}

/// How to read the score or criterion with this key.
pub(crate) fn reading(key: &str) -> &'static str {
    match key {
        "silhouette" => {
            "From -1 to 1, higher is better. Above 0.5, clusters are well apart; below 0.25 they overlap, or are not round."
        }
        "sse" | "elbow" => {
            "Squared distances to the centres, summed. It falls as k grows, so look for a bend."
        }
        "cost" | "objective" => {
            "What the method minimised. Compare it only between runs with the same data and k."
        }
        "gap" => {
            "How much tighter the clusters are than those of uniform noise. The pick is where it stops rising."
        }
        "davies_bouldin" => {
            "Spread over separation, lower is better. Below 1, clusters are mostly apart."
        }
        "calinski_harabasz" => {
            "Variance between clusters over that within, higher is better. Compare on the same data."
        }
        "dunn" => {
            "The narrowest gap over the widest cluster, higher is better. One outlier can sink it."
        }
        "xie_beni" => {
            "Mean squared error over the closest centres' squared distance, lower is better."
        }
        "igp" => "The share of rows whose nearest row is in their cluster, higher is better.",
        "bwp" => "Like the silhouette, on squared distances; higher is better.",
        "stdi" => {
            "Variance of the centres over the clusters' own, higher is better. It favours fine clusterings."
        }
        "dbcv" => {
            "Density within clusters against that between, from -1 to 1; higher is better, for any shape."
        }
        "ari" => "Agreement with the true classes: 1 is perfect, and 0 is chance.",
        "nmi" => {
            "Information shared with the true classes, from 0 to 1. More clusters tend to raise it."
        }
        "coefficient" => {
            "From 0 to 1: near 1, rows join their clusters long before those join each other. It grows with the rows."
        }
        "cophenetic" => {
            "How well the tree's heights keep the dissimilarities; above 0.75 is a faithful tree."
        }
        "bic" | "aic" => {
            "Misfit plus a charge for parameters, lower is better. Compare between models of the same data."
        }
        "log_likelihood" => {
            "How probable the data is under the model, higher is better. It grows with k."
        }
        "fpc" | "partition_coefficient" => {
            "From 1/k, where all memberships are alike, to 1, where they are crisp."
        }
        "category_utility" => {
            "How much knowing the cluster helps to guess a row's values, higher is better."
        }
        _ => "",
    }
}

pub(crate) fn add(report: &mut Report, scene: &Scene<'_>) -> Result<(), Error> {
    let (subject, control, mut scores) =
        (scene.subject, scene.control, scene.subject.scores.clone());
    let mut include = |key: &str, title: &str, sample, score: &dyn Fn() -> Result<f64, Error>| {
        match scores.iter().all(|score| score.key != key).then(score) {
            Some(Ok(value)) => {
                scores.push(Score { key: key.into(), title: title.into(), value, sample })
            }
            None | Some(Err(Error::Undefined { .. })) => {}
            Some(Err(error)) => return Err(error),
        }
        Ok(())
    };
    let scorer = Scorer::new(scene.source).sample(SILHOUETTE_ROWS, 0).control(control);
    let n_members: usize = scene.sizes.iter().sum();
    let sample = (n_members > SILHOUETTE_ROWS).then_some(SILHOUETTE_ROWS);
    include("silhouette", "silhouette", sample, &|| {
        scorer.score(Internal::Silhouette, subject.labels)
    })?;
    // These two take every pair of clusters, or nothing worth showing beyond that many.
    if scene.sizes.len() <= SILHOUETTE_ROWS {
        for (index, title) in [
            (Internal::DaviesBouldin, "Davies-Bouldin"),
            (Internal::CalinskiHarabasz, "Calinski-Harabasz"),
        ] {
            include(index.name(), title, None, &|| scorer.score(index, subject.labels))?;
        }
    }
    let known =
        subject.truth.unwrap_or_default().iter().zip(subject.labels).filter(|pair| *pair.0 >= 0);
    let (classes, labels): (Vec<i32>, Vec<i32>) = known.unzip();
    if !classes.is_empty() {
        for (index, title) in [(External::Ari, "ARI"), (External::Nmi, "NMI")] {
            include(index.name(), title, None, &|| {
                Contingency::new(&classes, &labels)?.score(index)
            })?;
        }
    }
    if scores.is_empty() {
        return Ok(());
    }
    let row = |score: &Score| {
        let sample = score.sample.map(|size| format!(" Taken on {} rows.", whole(size)));
        vec![
            escape(&score.title),
            TextTable::number(score.value),
            escape(reading(&score.key)) + &sample.unwrap_or_default(),
        ]
    };
    let header = ["score", "value", "how to read it"].map(String::from).to_vec();
    report.element("h2", "Scores");
    report.table(&[header].into_iter().chain(scores.iter().map(row)).collect::<Vec<_>>(), |at| {
        at == 1
    });
    if n_members < subject.labels.len() {
        report.aside("Scores of the clusters' shapes leave the noise out, which flatters them.");
    }
    Ok(())
}
