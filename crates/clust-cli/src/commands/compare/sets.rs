//! The data files of a comparison, with the label files that go with them.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clust::distance::{Dissimilarity, Metric};
use clust::table::ColumnType;
use clust::{Data, DataKind, NOISE};
use clust_io::{Input, ReadOptions};

use super::plan::{DataFile, Plan};
use crate::console::Console;
use crate::data::{DataArgs, Dataset, Measure, Needs};

pub struct Set {
    /// Unique among the sets.
    pub name: String,
    pub data: Dataset,
    pub truth: Option<Vec<i32>>,
}

/// A file's name without its endings, such as .data.gz.
fn stem(file: &Path) -> String {
    let file = if file.extension().is_some_and(|end| end == "gz") {
        &file.with_extension("")
    } else {
        file
    };
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The file that `pattern` names for a data file.
pub fn beside(pattern: &str, file: &Path) -> PathBuf {
    let folder =
        file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    pattern.replace("{dir}", &folder.to_string_lossy()).replace("{name}", &stem(file)).into()
}

impl Set {
    /// `args` holds the options for all files, and is as it was afterwards.
    pub fn load(
        listed: &DataFile,
        plan: &Plan,
        args: &mut DataArgs,
        console: &Console,
    ) -> Result<Self> {
        let measure =
            plan.metric.as_deref().map(str::parse).transpose().map_err(anyhow::Error::msg)?;
        let (truth, n_ignored) = (args.columns.truth.clone(), args.columns.ignore.len());
        args.file.file.clone_from(&listed.file);
        args.columns.truth = listed.truth.clone().or(truth.clone()).or(plan.truth_column.clone());
        args.columns.ignore.extend_from_slice(&listed.ignore);
        let data = Dataset::load(args, &Needs::measure(measure).kind(DataKind::Distances), console);
        args.columns.truth = truth;
        args.columns.ignore.truncate(n_ignored);

        let data = data.map_err(|error| {
            match error.to_string().contains(&*listed.file.to_string_lossy()) {
                true => error,
                false => anyhow!("{}: {error}", listed.file.display()),
            }
        })?;
        let noise = plan.truth_noise.as_deref();
        let truth = match (data.truth(), &plan.truth_file) {
            (Some(truth), _) => {
                Some(without(noise, truth.codes.iter().copied(), &truth.categories))
            }
            (_, Some(pattern)) => {
                Some(read_labels(&beside(pattern, &listed.file), &data, noise, console)?)
            }
            _ => None,
        };
        let is_alone =
            plan.data.iter().filter(|other| stem(&other.file) == stem(&listed.file)).count() == 1;
        let name = if is_alone { stem(&listed.file) } else { listed.file.display().to_string() };
        Ok(Self { name, data, truth })
    }

    /// The rows in the plainest form that keeps their dissimilarities, so that most methods apply.
    pub fn rows<'a>(&'a self, distances: &'a dyn Dissimilarity) -> Result<Data<'a>> {
        let is_unweighted = self.data.column_weights().iter().all(|&weight| weight == 1.0);
        Ok(match self.data.measure() {
            Measure::Metric(Metric::Euclidean) => self.data.points()?.into(),
            Measure::Gower if is_unweighted => self.data.prepared().into(),
            _ => distances.into(),
        })
    }
}

fn without(
    noise: Option<&str>,
    codes: impl Iterator<Item = i32>,
    categories: &[String],
) -> Vec<i32> {
    let is_same = |a: &str, b: &str| a == b || a.parse::<f64>().is_ok_and(|a| Ok(a) == b.parse());
    let noise = categories.iter().position(|text| noise.is_some_and(|noise| is_same(text, noise)));
    codes.map(|code| if Some(code as usize) == noise { NOISE } else { code }).collect()
}

/// A label for each row in use, from a file's only or last column. A gap or `noise` is -1.
pub fn read_labels(
    path: &Path,
    data: &Dataset,
    noise: Option<&str>,
    console: &Console,
) -> Result<Vec<i32>> {
    let (n_rows, mut found) = (data.n_rows() + data.n_skipped(), 0);
    // Only the count tells a header from a first label.
    for header in [false, true] {
        let mut options = ReadOptions::default();
        options.header = Some(header);
        let mut input = Input::open(path, &options)?;
        let last = input.columns().len() - 1;
        input.set_type(last, ColumnType::Nominal, &[]);
        let table = input.read(&[last], console.control())?;
        if table.n_rows() == n_rows {
            let cells = (0..data.n_rows()).map(|row| table.row(data.file_row(row))[0]);
            let codes = cells.map(|code| if code.is_nan() { NOISE } else { code as i32 });
            return Ok(without(noise, codes, table.columns()[0].categories()));
        }
        found = found.max(table.n_rows());
        if found <= n_rows {
            break;
        }
    }
    bail!("{} has {found} lines, but its data has {n_rows} rows", path.display())
}
