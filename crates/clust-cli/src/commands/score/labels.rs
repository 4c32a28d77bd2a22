//! The clusters that are scored, and the classes that they are scored against.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use clust::NOISE;
use clust::metrics::Noise;
use clust::table::{ColumnType, Table};
use clust_io::Input;

use crate::console::Console;
use crate::data::Labeling;

pub(super) struct Labels {
    pub(super) name: String,
    /// `None` for an empty cell.
    clusters: Vec<Option<i32>>,
    /// The column's name and each row's class, which is negative for an empty cell.
    pub(super) truth: Option<(String, Vec<i32>)>,
    /// Rows of the file that were dropped before these.
    n_dropped: usize,
}

impl Labels {
    pub(super) fn new(
        labels: &Labeling,
        truth: Option<&Labeling>,
        n_dropped: usize,
    ) -> Result<Self> {
        let meaning =
            |(code, text): (i32, &String)| if text.parse() == Ok(-1.0) { NOISE } else { code };
        let meanings: Vec<i32> = (0..).zip(&labels.categories).map(meaning).collect();
        let cluster = |&code: &i32| usize::try_from(code).ok().map(|code| meanings[code]);
        let clusters: Vec<Option<i32>> = labels.codes.iter().map(cluster).collect();
        ensure!(
            clusters.iter().any(Option::is_some),
            "--labels names {:?}, which is empty",
            labels.name
        );
        let truth = truth.map(|truth| (truth.name.clone(), truth.codes.clone()));
        Ok(Self { name: labels.name.clone(), clusters, truth, n_dropped })
    }

    /// Reads those columns alone.
    pub(super) fn read(
        mut input: Input,
        labels: &str,
        truth: Option<&str>,
        console: &Console,
    ) -> Result<Self> {
        let names = [labels].into_iter().chain(truth);
        let mut positions = names.map(|name| input.find(name)).collect::<Result<Vec<_>, _>>()?;
        positions.dedup();
        positions.iter().for_each(|&at| input.set_type(at, ColumnType::Nominal, &[]));
        let mut table = input.read(&positions, console.control())?;
        input.take_notes().into_iter().for_each(|note| console.note(note));
        let labels = labeling(&table, 0);
        let truth = truth.map(|_| {
            table.merge_spellings(positions.len() - 1);
            labeling(&table, positions.len() - 1)
        });
        Self::new(&labels, truth.as_ref(), 0)
    }

    pub(super) fn n_rows(&self) -> usize {
        self.clusters.len() + self.n_dropped
    }

    pub(super) fn n_skipped(&self) -> usize {
        self.n_rows() - self.clusters.iter().flatten().count()
    }

    pub(super) fn n_noise(&self) -> usize {
        self.clusters.iter().filter(|&&label| label == Some(NOISE)).count()
    }

    pub(super) fn n_clusters(&self) -> usize {
        self.clusters
            .iter()
            .flatten()
            .filter(|&&label| label != NOISE)
            .collect::<HashSet<_>>()
            .len()
    }

    /// Labels with `noise` applied, so that -1 marks just the rows to leave out.
    pub(super) fn treated(&self, noise: Noise) -> Vec<i32> {
        let treat = |(row, &label): (i32, &Option<i32>)| match (label, noise) {
            (Some(NOISE), Noise::Cluster) => NOISE - 1,
            (Some(NOISE), Noise::Singletons) => NOISE - 1 - row,
            _ => label.unwrap_or(NOISE),
        };
        (0..).zip(&self.clusters).map(treat).collect()
    }

    /// The classes and clusters of the rows that have both, if there are classes.
    pub(super) fn against_truth(&self) -> Result<Option<(Vec<i32>, Vec<i32>)>> {
        let Some((name, classes)) = &self.truth else { return Ok(None) };
        let pairs = classes.iter().zip(&self.clusters).filter(|(class, _)| **class >= 0);
        let pairs: (Vec<i32>, Vec<i32>) =
            pairs.filter_map(|(&class, &label)| Some((class, label?))).unzip();
        ensure!(
            !pairs.0.is_empty(),
            "--truth names {name:?}, which is empty in every labelled row"
        );
        Ok(Some(pairs))
    }
}

fn labeling(table: &Table, at: usize) -> Labeling {
    let column = &table.columns()[at];
    let codes = table.cells(at).map(|code| if code.is_nan() { -1 } else { code as i32 }).collect();
    Labeling { name: column.name().to_owned(), categories: column.categories().to_vec(), codes }
}
