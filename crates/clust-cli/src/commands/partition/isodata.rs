//! `clust isodata`.

use clap::Args;
use clust::isodata::Round;
use clust::{Isodata, Method, Model};

use crate::commands::kmeans::{Geometry, describe_centres};
use crate::data::Needs;
use crate::fit::MethodOptions;
use crate::summary::{Findings, grid, score_text};

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Target number of clusters; the result may have more or fewer [default: 8]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// Discard clusters of fewer rows [default: 1]
    #[arg(long, value_name = "N")]
    min_size: Option<usize>,

    /// Split clusters with a greater standard deviation in some column [default: half the widest column's]
    #[arg(long, value_name = "X")]
    max_sd: Option<f64>,

    /// Merge centres that are closer [default: --max-sd]
    #[arg(long, value_name = "X")]
    min_dist: Option<f64>,

    /// Most pairs that merge in a round [default: 2]
    #[arg(long, value_name = "N")]
    max_merges: Option<usize>,

    /// Most rounds [default: 20]
    #[arg(long, value_name = "N")]
    max_iter: Option<usize>,
}

impl MethodOptions for Options {
    const NAME: &str = "ISODATA";

    fn needs(&self) -> Needs {
        Geometry::Euclidean.needs()
    }

    fn method(&self, seed: u64) -> Method {
        let mut method = self.k.map_or_else(Isodata::default, Isodata::new).seed(seed);
        method = self.min_size.into_iter().fold(method, Isodata::min_size);
        method = self.max_sd.into_iter().fold(method, Isodata::max_sd);
        method = self.min_dist.into_iter().fold(method, Isodata::min_dist);
        method = self.max_merges.into_iter().fold(method, Isodata::max_merges);
        self.max_iter.into_iter().fold(method, Isodata::max_iter).into()
    }

    fn describe(model: &Model, findings: &mut Findings) {
        describe_centres(model, findings);
        let Model::Isodata(model) = model else { return };
        findings.detail("max_sd", model.max_sd());
        findings.detail("min_dist", model.min_dist());
        findings.detail("rounds", model.rounds());
        let line = |(round, number): (&Round, usize)| {
            let changes = [round.discarded.len(), round.split.len(), round.merged.len()];
            let cells = [number].into_iter().chain(changes).chain([round.n_clusters]);
            (changes != [0; 3]).then(|| cells.map(|cell| cell.to_string()).collect())
        };
        let lines: Vec<Vec<String>> = model.rounds().iter().zip(1..).filter_map(line).collect();
        let header = ["round", "discarded", "split", "merged", "clusters"].map(String::from);
        let record = match lines.is_empty() {
            true => "no cluster was discarded, split or merged\n".to_owned(),
            false => grid([header.to_vec()].into_iter().chain(lines), &[0, 1, 2, 3, 4]),
        };
        let [max_sd, min_dist] = [model.max_sd(), model.min_dist()].map(score_text);
        findings.table(format!("with --max-sd {max_sd} and --min-dist {min_dist}:\n{record}"));
    }
}
