//! What to compare, from options or from a TOML file with the same names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Args;
use serde::Deserialize;

#[derive(Args, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Plan {
    /// A method and its grid, as in "dbscan eps=0.3,0.5 min_samples=5" or "kmeans k=2..8";
    /// without k, it is the truth's
    #[arg(short, long = "method", value_name = "SPEC")]
    pub methods: Vec<String>,

    /// Labels found elsewhere, one a line; {dir} and {name} stand for each data file's
    #[arg(long = "labels", value_name = "NAME=FILE", value_parser = named)]
    #[serde(deserialize_with = "pairs")]
    pub labels: Vec<(String, String)>,

    /// True classes, one a line, as in {dir}/{name}.labels
    #[arg(long, value_name = "FILE", conflicts_with = "truth")]
    pub truth_file: Option<String>,

    /// The class that marks true noise, whose rows are clustered but not scored
    #[arg(long, value_name = "CLASS", allow_negative_numbers = true)]
    pub truth_noise: Option<String>,

    /// The indices to score by [default: ari with a truth, else silhouette]
    #[arg(long = "index", value_name = "A,B", value_delimiter = ',')]
    pub indices: Vec<String>,

    /// Reduce a grid to its best setting by this index, or to its "mean" [default: the first index]
    #[arg(long, value_name = "INDEX")]
    pub select: Option<String>,

    /// Run random methods with this many seeds [default: 3]
    #[arg(long, value_name = "N")]
    pub seeds: Option<u64>,

    /// Also take each cluster's stability over this many bootstrap samples
    #[arg(long, value_name = "N")]
    pub stability: Option<usize>,

    /// How rows are compared [default: gower for categories or gaps, else euclidean]
    #[arg(long, value_name = "NAME")]
    pub metric: Option<String>,

    /// As --scale for all columns, and as --truth. Options of those names come from the reader.
    #[arg(skip)]
    pub scale: Option<String>,
    #[arg(skip)]
    #[serde(rename = "truth")]
    pub truth_column: Option<String>,

    #[arg(skip)]
    pub data: Vec<DataFile>,
}

/// A data file, alone or with what is particular to it.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Listed")]
pub struct DataFile {
    pub file: PathBuf,
    pub truth: Option<String>,
    pub ignore: Vec<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a file's name, or a table of file, truth and ignore"
)]
enum Listed {
    Name(PathBuf),
    Table {
        file: PathBuf,
        truth: Option<String>,
        #[serde(default)]
        ignore: Vec<String>,
    },
}

impl From<Listed> for DataFile {
    fn from(listed: Listed) -> Self {
        match listed {
            Listed::Name(file) => Self { file, ..Self::default() },
            Listed::Table { file, truth, ignore } => Self { file, truth, ignore },
        }
    }
}

impl Plan {
    /// Adds a TOML file's lists, and its values where no option gave one.
    pub fn include(&mut self, path: &Path) -> Result<()> {
        let faulty =
            |error: &dyn std::fmt::Display| anyhow!("cannot read {}: {error}", path.display());
        let text = std::fs::read_to_string(path).map_err(|error| faulty(&error))?;
        let plan: Self = toml::from_str(&text).map_err(|error| {
            let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
            faulty(&format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        })?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let beside = |pattern: String| match pattern.starts_with("{dir}") {
            true => pattern,
            false => folder.join(pattern).to_string_lossy().into_owned(),
        };
        self.methods.extend(plan.methods);
        self.labels.extend(plan.labels.into_iter().map(|(name, file)| (name, beside(file))));
        self.data.extend(
            plan.data.into_iter().map(|data| DataFile { file: folder.join(&data.file), ..data }),
        );
        if self.indices.is_empty() {
            self.indices = plan.indices;
        }
        self.seeds = self.seeds.or(plan.seeds);
        self.stability = self.stability.or(plan.stability);
        for (own, other) in [
            (&mut self.truth_file, plan.truth_file.map(beside)),
            (&mut self.truth_noise, plan.truth_noise),
            (&mut self.truth_column, plan.truth_column),
            (&mut self.select, plan.select),
            (&mut self.metric, plan.metric),
            (&mut self.scale, plan.scale),
        ] {
            *own = own.take().or(other);
        }
        Ok(())
    }
}

fn named(text: &str) -> Result<(String, String), &'static str> {
    let (name, file) =
        text.split_once('=').ok_or("write NAME=FILE, as in mine=results/{name}.txt")?;
    Ok((name.to_owned(), file.to_owned()))
}

fn pairs<'de, D: serde::Deserializer<'de>>(table: D) -> Result<Vec<(String, String)>, D::Error> {
    Ok(BTreeMap::deserialize(table)?.into_iter().collect())
}
