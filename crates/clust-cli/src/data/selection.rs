//! Choosing the features among a file's columns.

use std::collections::HashSet;

use anyhow::{Result, bail};
use clust::table::{ColumnType, Table};
use clust_io::Input;

use super::args::ColumnArgs;
use super::reading::{Extras, merge_spellings};
use crate::console::{Console, list};

/// A column's position, from its name or else its number from 1.
pub(super) fn position(input: &Input, name: &str) -> Result<usize> {
    let numbered = name.parse().ok().filter(|number| (1..=input.columns().len()).contains(number));
    Ok(input.find(name).or_else(|error| numbered.map(|number: usize| number - 1).ok_or(error))?)
}

/// Each entry is a column, or else a list of them with commas.
pub(super) fn positions(input: &Input, entries: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for entry in entries.iter().map(AsRef::as_ref) {
        let names =
            if input.find(entry).is_ok() { vec![entry] } else { entry.split(',').collect() };
        for name in names {
            found.push(position(input, name)?);
        }
    }
    Ok(found)
}

/// The columns worth reading, and what is known so far of those that are not.
pub(super) struct Selection {
    pub(super) candidates: Vec<usize>,
    /// For each candidate, whether the user gave its type.
    is_typed: Vec<bool>,
    /// Whether the user listed the candidates.
    is_listed: bool,
    takes_text: bool,
    text: Vec<String>,
}

impl Selection {
    pub(super) fn new(
        input: &mut Input,
        args: &ColumnArgs,
        extras: &Extras,
        takes_text: bool,
    ) -> Result<Self> {
        let mut excluded: HashSet<usize> = extras.positions().collect();
        let mut typed = HashSet::new();
        for (names, kind, levels) in &args.types {
            for at in positions(input, &[names])?.into_iter().filter(|at| !excluded.contains(at)) {
                input.set_type(at, *kind, levels);
                typed.insert(at);
            }
        }
        excluded.extend(positions(input, &args.ignore)?);
        let is_listed = !args.columns.is_empty();
        let mut candidates = match is_listed {
            true => positions(input, &args.columns)?,
            false => (0..input.columns().len()).collect(),
        };
        candidates.retain(|&at| excluded.insert(at));
        let mut selection = Self {
            candidates: Vec::new(),
            is_typed: Vec::new(),
            is_listed,
            takes_text,
            text: Vec::new(),
        };
        for at in candidates {
            let column = &input.columns()[at];
            if selection.admits(column.name(), column.kind())? {
                selection.candidates.push(at);
                selection.is_typed.push(typed.contains(&at));
            }
        }
        selection.check_any(selection.candidates.len())?;
        Ok(selection)
    }

    /// Keeps only the latitude and then the longitude, if their names tell which they are.
    pub(super) fn narrow_to_place(&mut self, input: &Input) -> Result<()> {
        if let Some(place) = super::places::find(input, &self.candidates)? {
            (self.candidates, self.is_typed, self.is_listed) =
                (place.to_vec(), vec![true; 2], true);
            self.text.clear();
        }
        Ok(())
    }

    fn admits(&mut self, name: &str, kind: ColumnType) -> Result<bool> {
        if self.takes_text || kind != ColumnType::Nominal {
            return Ok(true);
        }
        if self.is_listed {
            bail!(
                "column {name:?} holds text, and numbers are needed; take it out of --columns, \
                 or order its values with --type COLUMN=ordinal:LOW,HIGH"
            );
        }
        self.text.push(format!("{name:?}"));
        Ok(false)
    }

    fn check_any(&self, n_features: usize) -> Result<()> {
        match (n_features, &self.text[..]) {
            (0, []) => bail!("no column with values is left to use"),
            (0, text) => bail!(
                "numbers are needed, and there is only text, in {}; if that is a misreading, \
                 give --delimiter, --decimal or --type",
                list(text)
            ),
            _ => Ok(()),
        }
    }

    /// With the candidates read, picks those that are features and says what was left out.
    pub(super) fn finish(
        mut self,
        table: &mut Table,
        sampled: Option<&[usize]>,
        console: &Console,
    ) -> Result<Vec<usize>> {
        let (mut features, mut empty, mut identifiers) = (Vec::new(), Vec::new(), Vec::new());
        for at in 0..self.candidates.len() {
            let column = &table.columns()[at];
            if table.gaps()[at] == table.n_rows() {
                empty.push(at);
            } else if !self.admits(column.name(), column.kind())? {
            } else if !self.is_listed
                && !self.is_typed[at]
                && (table.is_identifier(at)
                    || sampled.is_some_and(|rows| counts_rows(table, at, rows)))
            {
                identifiers.push(at);
            } else {
                features.push(at);
            }
        }
        if features.is_empty() && table.columns().len() == 1 {
            // One column on its own is the data, whatever it looks like.
            features = std::mem::take(&mut identifiers);
        }
        let names = |columns: &[usize]| {
            list(columns.iter().map(|&at| format!("{:?}", table.columns()[at].name())))
        };
        if features.is_empty() && !identifiers.is_empty() {
            bail!(
                "only row counters or identifiers are left, {}; to use them, name them in --columns",
                names(&identifiers)
            );
        }
        self.check_any(features.len())?;
        let left_out = [
            ("as text", list(&self.text)),
            ("as empty", names(&empty)),
            ("as counting or naming the rows", names(&identifiers)),
        ];
        for (reason, names) in left_out.iter().filter(|(_, names)| !names.is_empty()) {
            console.note(format!("left out {names}, {reason}"));
        }
        features
            .iter()
            .filter(|&&at| !self.is_typed[at])
            .for_each(|&at| merge_spellings(table, at, console));
        Ok(features)
    }
}

/// Whether a column of a sample rises by one with each row of the file.
fn counts_rows(table: &Table, at: usize, rows: &[usize]) -> bool {
    let offset = table.row(0)[at] - rows[0] as f64;
    rows.len() > 2
        && offset.fract() == 0.0
        && table.cells(at).zip(rows).all(|(cell, &row)| cell - row as f64 == offset)
}
