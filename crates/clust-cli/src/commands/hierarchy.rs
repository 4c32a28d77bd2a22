//! `clust agnes`, `clust diana` and `clust genie`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use clust::hierarchy::Dendrogram;
use clust::{Agnes, Diana, Genie, Linkage, Method, Model};

use crate::console::Console;
use crate::data::{Dataset, MeasureArgs, Needs};
use crate::fit::MethodOptions;
use crate::summary::Findings;

/// The cophenetic correlation takes every pair of rows, so beyond this many it is on request.
const COPHENETIC_ROWS: usize = 3000;

/// What the three commands share.
#[derive(Args)]
#[group(skip)]
pub struct Options<M: Builder> {
    /// Number of clusters [default: 2]
    #[arg(short, long = "clusters", value_name = "N")]
    k: Option<usize>,

    /// Cut the tree at this height instead; a merge exactly there is made
    #[arg(long, value_name = "X", conflicts_with = "k", allow_negative_numbers = true)]
    height: Option<f64>,

    #[command(flatten)]
    own: M,

    #[command(flatten)]
    measure: MeasureArgs,

    /// Write the whole tree: .csv is SciPy's linkage matrix, and .nwk or - is Newick
    #[arg(long, value_name = "FILE", value_parser = tree_file)]
    tree: Option<PathBuf>,

    /// Name the tree's leaves by this column [default: the row's number, from 1]
    #[arg(long, value_name = "COLUMN", conflicts_with = "precomputed")]
    names: Option<String>,

    /// Take the cophenetic correlation even beyond 3,000 rows
    #[arg(long)]
    cophenetic: bool,
}

/// One method's own options.
pub trait Builder: Args {
    const NAME: &str;
    const COEFFICIENT: &str = "agglomerative coefficient";

    fn method(&self, k: usize, height: Option<f64>) -> Method;
}

#[derive(Args)]
pub struct AgnesOptions {
    /// single, complete, average, weighted, centroid, median or ward [default: ward for
    /// Euclidean rows, else average]
    #[arg(long, value_name = "NAME")]
    linkage: Option<Linkage>,
}

impl Builder for AgnesOptions {
    const NAME: &str = "AGNES";

    fn method(&self, k: usize, height: Option<f64>) -> Method {
        let method = self.linkage.map_or_else(Agnes::default, Agnes::new).k(k);
        height.into_iter().fold(method, Agnes::height).into()
    }
}

#[derive(Args)]
pub struct DianaOptions {
    /// Stop splitting at the cut, which is quicker but leaves no tree
    #[arg(long, conflicts_with_all = ["tree", "cophenetic"])]
    stop: bool,
}

impl Builder for DianaOptions {
    const NAME: &str = "DIANA";
    const COEFFICIENT: &str = "divisive coefficient";

    fn method(&self, k: usize, height: Option<f64>) -> Method {
        height.into_iter().fold(Diana::new(k).stop(self.stop), Diana::height).into()
    }
}

#[derive(Args)]
pub struct GenieOptions {
    /// How unequal the clusters' sizes may be, from 0 to 1 [default: 0.3]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    gini_threshold: Option<f64>,
}

impl Builder for GenieOptions {
    const NAME: &str = "Genie";

    fn method(&self, k: usize, height: Option<f64>) -> Method {
        let method = self.gini_threshold.into_iter().fold(Genie::new(k), Genie::gini_threshold);
        height.into_iter().fold(method, Genie::height).into()
    }
}

impl<M: Builder> MethodOptions for Options<M> {
    const NAME: &str = M::NAME;

    fn needs(&self) -> Needs {
        self.measure.needs().labels(self.names.clone())
    }

    fn method(&self, _: u64) -> Method {
        self.own.method(self.k.unwrap_or(2), self.height)
    }

    fn describe(model: &Model, findings: &mut Findings) {
        let Model::Hierarchy(model) = model else { return };
        if let Some(linkage) = model.linkage() {
            findings.detail("linkage", linkage);
        }
        if let Some(tree) = model.dendrogram() {
            findings.score("coefficient", M::COEFFICIENT, tree.coefficient());
        }
    }

    fn side_file(&self) -> Option<&Path> {
        self.tree.as_deref()
    }

    fn conclude(
        &self,
        model: &Model,
        data: &Dataset,
        findings: &mut Findings,
        console: &Console,
    ) -> Result<Option<String>> {
        let Model::Hierarchy(model) = model else { return Ok(None) };
        if let Some(linkage) = model.linkage().filter(|&linkage| linkage != Linkage::Ward) {
            console.note(format!("used {linkage} linkage on {} dissimilarities", data.measure()));
        }
        let Some(tree) = model.dendrogram() else { return Ok(None) };
        if self.cophenetic || tree.n_rows() <= COPHENETIC_ROWS {
            match tree.cophenetic_correlation(&*data.distances()?, console.control()) {
                Ok(value) => findings.score("cophenetic", "cophenetic correlation", value),
                Err(clust::Error::Undefined { .. }) => {}
                Err(error) => return Err(data.explain(error)),
            }
        }
        let Some(path) = &self.tree else { return Ok(None) };
        if !has_ending(path, "csv") {
            let names: Vec<String> = (0..tree.n_rows()).map(|row| data.row_name(row)).collect();
            return Ok(Some(tree.to_named_newick(&names)? + "\n"));
        }
        ensure!(self.names.is_none(), "SciPy's matrix has no names; give --tree a .nwk file");
        if data.n_skipped() > 0 {
            console.note("the linkage matrix numbers only the rows that were used");
        }
        Ok(Some(linkage_csv(tree)))
    }
}

fn linkage_csv(tree: &Dendrogram) -> String {
    let lines =
        tree.merges().iter().map(|m| format!("{},{},{:?},{}\n", m.left, m.right, m.height, m.size));
    ["left,right,height,size\n".to_owned()].into_iter().chain(lines).collect()
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}

fn tree_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let endings = ["csv", "nwk", "newick", "tre", "tree"];
    let is_known = text == "-" || endings.iter().any(|ending| has_ending(&path, ending));
    is_known.then_some(path).ok_or("end the name in .csv for SciPy's matrix, or .nwk for Newick")
}
