//! Reading the features together with the columns that go beside them, and dropping rows from all.

use anyhow::{Result, bail, ensure};
use clust::table::{ColumnType, Table};
use clust_io::{Input, Sample};

use super::measure::Sampling;
use super::selection::position;
use crate::console::{Console, count, list};

/// A column of classes, labels or names.
pub struct Labeling {
    pub name: String,
    pub categories: Vec<String>,
    /// Each row's index into `categories`, or -1 for a gap.
    pub codes: Vec<i32>,
}

impl Labeling {
    fn new(table: &Table, at: usize) -> Self {
        let column = &table.columns()[at];
        let codes =
            table.cells(at).map(|code| if code.is_nan() { -1 } else { code as i32 }).collect();
        Self { name: column.name().to_owned(), categories: column.categories().to_vec(), codes }
    }

    /// Empty for a gap.
    pub fn text(&self, row: usize) -> &str {
        usize::try_from(self.codes[row]).map_or("", |code| &self.categories[code])
    }
}

/// Which of the file's rows are in use.
pub(super) struct Rows {
    pub(super) n_in_file: usize,
    pub(super) is_sample: bool,
    /// `None` while all are.
    kept: Option<Vec<usize>>,
}

impl Rows {
    pub(super) fn file_row(&self, row: usize) -> usize {
        self.kept.as_ref().map_or(row, |kept| kept[row])
    }

    pub(super) fn explain(&self, input: &Input, mut error: clust::Error) -> anyhow::Error {
        match &mut error {
            clust::Error::Row { row, .. } | clust::Error::Cell { row, .. } => {
                *row = self.file_row(*row)
            }
            clust::Error::Pair { row, other, .. } => {
                (*row, *other) = (self.file_row(*row), self.file_row(*other))
            }
            _ => {}
        }
        input.explain(error).into()
    }
}

/// The positions in the file of the columns that are not features.
pub(super) struct Extras {
    truth: Option<usize>,
    weights: Option<usize>,
    labels: Vec<usize>,
    pub(super) sampling: Option<Sampling>,
}

impl Extras {
    pub(super) fn find(
        input: &mut Input,
        truth: Option<&str>,
        weights: Option<&str>,
        labels: &[String],
    ) -> Result<Self> {
        let mut find = |name: &str, kind| -> Result<usize> {
            let at = position(input, name)?;
            input.set_type(at, kind, &[]);
            Ok(at)
        };
        let extras = Self {
            sampling: None,
            truth: truth.map(|name| find(name, ColumnType::Nominal)).transpose()?,
            weights: weights.map(|name| find(name, ColumnType::Interval)).transpose()?,
            labels: labels
                .iter()
                .map(|name| find(name, ColumnType::Nominal))
                .collect::<Result<_>>()?,
        };
        let is_shared = extras.positions().filter(|&at| Some(at) == extras.weights).count() > 1;
        ensure!(!is_shared, "the column of --weights cannot also hold classes");
        Ok(extras)
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        self.truth.iter().chain(&self.weights).chain(&self.labels).copied()
    }
}

pub(super) struct Reading {
    pub(super) input: Input,
    /// Only the features.
    pub(super) table: Table,
    pub(super) rows: Rows,
    pub(super) truth: Option<Labeling>,
    pub(super) weights: Option<Vec<f64>>,
    /// Where the weights are in the file.
    pub(super) weights_column: Option<usize>,
    pub(super) labelings: Vec<Labeling>,
}

impl Reading {
    /// `choose` sees the table that starts with `candidates`, and picks the features among them.
    /// For a sample, it also sees the rows' numbers.
    pub(super) fn new(
        mut input: Input,
        candidates: &[usize],
        extras: &Extras,
        console: &Console,
        choose: impl FnOnce(&mut Table, Option<&[usize]>) -> Result<Vec<usize>>,
    ) -> Result<Self> {
        let mut positions = candidates.to_vec();
        let mut include = |position: usize| {
            positions.iter().position(|&known| known == position).unwrap_or_else(|| {
                positions.push(position);
                positions.len() - 1
            })
        };
        let (truth, weights) = (extras.truth.map(&mut include), extras.weights.map(&mut include));
        let labels: Vec<usize> = extras.labels.iter().copied().map(include).collect();
        let (size, seed) =
            extras.sampling.map_or((usize::MAX, 0), |how| (how.size(positions.len()), how.seed));
        let Sample { mut table, rows: kept, n_rows: n_in_file, .. } =
            input.sample(&positions, size, seed, console.control())?;
        input.take_notes().into_iter().for_each(|note| console.note(note));
        let features = choose(&mut table, kept.as_deref())?;
        let labelings = labels.iter().map(|&at| Labeling::new(&table, at)).collect();
        truth.into_iter().for_each(|at| merge_spellings(&mut table, at, console));
        Ok(Self {
            input,
            rows: Rows { n_in_file, is_sample: kept.is_some(), kept },
            weights_column: extras.weights,
            truth: truth.map(|at| Labeling::new(&table, at)),
            weights: weights.map(|at| table.cells(at).collect()),
            labelings,
            table: table.select(&features)?,
        })
    }

    /// A table that stands for `input`, with nothing beside it.
    pub(super) fn of_table(input: Input, table: Table) -> Self {
        let rows = Rows { n_in_file: table.n_rows(), is_sample: false, kept: None };
        Self {
            input,
            table,
            rows,
            truth: None,
            weights: None,
            weights_column: None,
            labelings: Vec::new(),
        }
    }

    /// Drops the rows with no weight, or a gap in any of the `needed` columns, or nothing but gaps
    /// unless `is_filled`. If that is over a fifth of them and not `is_allowed`, it fails instead.
    pub(super) fn skip_gaps(
        self,
        needed: &[usize],
        is_filled: bool,
        is_allowed: bool,
        console: &Console,
    ) -> Result<Self> {
        let (table, weights) = (&self.table, self.weights.as_deref().unwrap_or_default());
        let mut faulty: Vec<usize> =
            needed.iter().copied().filter(|&at| table.gaps()[at] > 0).collect();
        let n_unweighted = weights.iter().filter(|weight| weight.is_nan()).count();
        if faulty.is_empty() && n_unweighted == 0 && (is_filled || table.gaps().contains(&0)) {
            return Ok(self);
        }
        let is_usable = |(row, cells): (usize, &[f64])| {
            faulty.iter().all(|&at| !cells[at].is_nan())
                && (is_filled || cells.iter().any(|cell| !cell.is_nan()))
                && weights.get(row).is_none_or(|weight| !weight.is_nan())
        };
        let keep: Vec<bool> = table.rows().enumerate().map(is_usable).collect();
        let Some(first) = keep.iter().position(|kept| !kept) else { return Ok(self) };
        let n_skipped = keep.iter().filter(|&kept| !kept).count();
        let mut place = self.input.place(self.rows.file_row(first));
        let gap = faulty.iter().find(|&&at| table.row(first)[at].is_nan());
        place.column = gap.map(|&at| table.columns()[at].name().to_owned());
        faulty.sort_by_key(|&at| std::cmp::Reverse(table.gaps()[at]));
        let tally =
            |&at: &usize| format!("{} in {:?}", table.gaps()[at], table.columns()[at].name());
        let tallies = faulty
            .iter()
            .map(tally)
            .chain((n_unweighted > 0).then(|| format!("{n_unweighted} in the weights")));
        let tallies = Some(list(tallies))
            .filter(|text| !text.is_empty())
            .unwrap_or("in every column".to_owned());
        let found = format!(
            "gaps or NaN in {n_skipped} of {} ({tallies}), first at {place}",
            count(keep.len(), if self.rows.is_sample { "sampled row" } else { "row" })
        );
        if n_skipped == keep.len() {
            bail!("no row can be used: {found}; fill them in, or fit with --missing impute");
        } else if n_skipped * 5 > keep.len() && !is_allowed {
            bail!("{found}; add --missing impute or --missing skip, or --ignore those columns");
        }
        console.note(format!("left out the rows with {found}"));
        self.filter(&keep)
    }

    pub(super) fn filter(mut self, keep: &[bool]) -> Result<Self> {
        fn retain<T>(values: &mut Vec<T>, keep: &[bool]) {
            let mut marks = keep.iter();
            values.retain(|_| marks.next() == Some(&true));
        }
        retain(self.rows.kept.get_or_insert_with(|| (0..keep.len()).collect()), keep);
        self.weights.iter_mut().for_each(|weights| retain(weights, keep));
        self.truth
            .iter_mut()
            .chain(&mut self.labelings)
            .for_each(|labels| retain(&mut labels.codes, keep));
        self.table = self.table.filter(keep)?;
        Ok(self)
    }
}

pub(super) fn merge_spellings(table: &mut Table, column: usize, console: &Console) {
    if let Some([merged, kept]) = table.merge_spellings(column) {
        let name = table.columns()[column].name();
        console
            .note(format!("in {name:?}, spellings such as {merged:?} and {kept:?} count as one"));
    }
}
