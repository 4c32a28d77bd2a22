//! Loading a table to fit on, or to be labelled by a saved model.

use anyhow::{Result, anyhow, bail, ensure};
use clust::distance::Metric;
use clust::table::{ColumnType, Preparation, Scaling, Table, Treatment};
use clust::{DataKind, SavedModel};
use clust_io::{DistanceMatrix, Input};

use super::args::{ColumnArgs, Missing};
use super::reading::{Extras, Reading};
use super::selection::{Selection, positions};
use super::{DataArgs, Dataset, FileArgs, Measure, Needs, Numbers};
use crate::console::{Console, count};

const EUCLIDEAN: Measure = Measure::Metric(Metric::Euclidean);
const HAVERSINE: Measure = Measure::Metric(Metric::Haversine);

impl Dataset {
    /// Reads a file, chooses its features and rows, and prepares them.
    pub fn load(args: &DataArgs, needs: &Needs, console: &Console) -> Result<Self> {
        if needs.measure == Some(Measure::Precomputed) {
            return Self::load_matrix(&args.file, console);
        }
        let (mut input, args) = (args.file.open(console)?, &args.columns);
        let mut extras = Extras::find(
            &mut input,
            args.truth.as_deref(),
            needs.weights.as_deref(),
            &needs.labels,
        )?;
        extras.sampling = needs.sampling;
        ensure!(
            needs.weights.is_none() || needs.kind != DataKind::Table,
            "this method takes no --weights"
        );
        for at in
            (0..input.columns().len()).filter(|_| needs.numbers == Some(Numbers::AsCategories))
        {
            if !input.columns()[at].kind().has_categories() {
                input.set_type(at, ColumnType::Nominal, &[]);
            }
        }
        let is_on_earth = needs.measure == Some(HAVERSINE);
        ensure!(
            !is_on_earth || args.scale.is_empty(),
            "--scale does not go with haversine, which takes degrees"
        );
        let reading = read_features(input, args, &extras, needs.measure, console)?;

        let table = &reading.table;
        let is_mixed = table.columns().iter().any(|column| column.kind().has_categories())
            || (args.missing.is_none() && table.gaps().iter().any(|&gaps| gaps > 0));
        let measure = needs.measure.unwrap_or(if is_mixed { Measure::Gower } else { EUCLIDEAN });
        ensure!(
            needs.weights.is_none()
                || needs.kind != DataKind::Distances
                || measure != Measure::Gower,
            "--weights does not go with Gower's dissimilarity; choose a --metric for numbers"
        );
        let n_needed = match args.missing {
            Some(Missing::Impute) => 0,
            None if measure == Measure::Gower => 0,
            _ => table.columns().len(),
        };
        let (needed, impute): (Vec<usize>, _) =
            ((0..n_needed).collect(), args.missing == Some(Missing::Impute));
        let reading = reading.skip_gaps(&needed, impute, args.missing.is_some(), console)?;

        let mut weights = vec![1.0; reading.table.columns().len()];
        for (names, weight) in &args.column_weight {
            features(&reading, names, "--column-weight")?
                .into_iter()
                .for_each(|at| weights[at] = *weight);
        }
        ensure!(
            weights.iter().any(|&weight| weight > 0.0),
            "--column-weight leaves every column at 0"
        );
        for (column, _) in
            reading.table.columns().iter().zip(&weights).filter(|(_, weight)| **weight != 1.0)
        {
            ensure!(
                needs.numbers.is_none() || is_scalable(column.kind(), measure),
                "this method counts all categories alike, so --column-weight cannot name {:?}; \
                 use --gamma with kprototypes, or kmedoids",
                column.name()
            );
        }
        let is_standardised = needs.numbers == Some(Numbers::Standardised);
        let treatment = |(scaling, &weight)| {
            let stretch = if is_standardised { EUCLIDEAN } else { measure }
                .stretch(weight)
                .ok_or_else(|| anyhow!("--column-weight does not apply to {measure}"))?;
            Ok(Treatment::default().impute(impute).scaling(scaling).stretch(stretch))
        };
        let usual = if is_standardised { Scaling::Z } else { Scaling::None };
        let treatments =
            scalings(&reading, args, measure, usual)?.into_iter().zip(&weights).map(treatment);
        let preparation =
            Preparation::fit(&reading.table, &treatments.collect::<Result<Vec<_>>>()?)?;
        note_filled(&reading, &preparation, console);
        Self::new(reading, preparation, measure, needs.kind, weights)
    }

    fn load_matrix(file: &FileArgs, console: &Console) -> Result<Self> {
        let (matrix, input) =
            DistanceMatrix::read_with_input(&file.file, &file.options(), console.control())?;
        let numbers = (1..=matrix.n_rows()).map(|number| number as f64);
        let table = Table::builder().numbers("row", numbers).build()?;
        let preparation = Preparation::fit(&table, &[Treatment::default()])?;
        let (reading, measure) = (Reading::of_table(input, table), Measure::Precomputed);
        let data = Self::new(reading, preparation, measure, DataKind::Distances, vec![1.0])?;
        Ok(Self { matrix: Some(matrix), ..data })
    }

    /// Reads a model's columns from a file, by name, and prepares them as they were for the fit.
    pub fn for_model(
        file: &FileArgs,
        saved: &SavedModel,
        truth: Option<&str>,
        console: &Console,
    ) -> Result<Self> {
        let mut input = file.open(console)?;
        let extras = Extras::find(&mut input, truth, None, &[])?;
        let kind = saved.model().takes();
        let (reading, preparation) = match saved.preparation() {
            Some(preparation) => {
                (read_known(input, preparation, &extras, kind, console)?, preparation.clone())
            }
            None => {
                let reading = if kind == DataKind::Distances {
                    read_numbers(input, &extras, console)?
                } else {
                    let measure = (kind != DataKind::Table).then_some(EUCLIDEAN);
                    read_features(input, &ColumnArgs::default(), &extras, measure, console)?
                };
                let untouched = vec![Treatment::default(); reading.table.columns().len()];
                let preparation = Preparation::fit(&reading.table, &untouched)?;
                (reading, preparation)
            }
        };
        let width = preparation.columns().len();
        let is_needed = |&at: &usize| kind != DataKind::Table && preparation.fill(at).is_none();
        let needed: Vec<usize> = (0..width).filter(is_needed).collect();
        let is_filled = (0..width).any(|at| preparation.fill(at).is_some());
        let reading = reading.skip_gaps(&needed, is_filled, true, console)?;
        note_filled(&reading, &preparation, console);
        let points =
            saved.preparation().and(saved.model().exemplars()).and_then(|kept| kept.points());
        let measure = match kind {
            DataKind::Points if points.is_some_and(|points| points.0 == Metric::Kilometres) => {
                HAVERSINE
            }
            DataKind::Points => EUCLIDEAN,
            DataKind::Table => Measure::Gower,
            _ => Measure::Precomputed,
        };
        Self::new(reading, preparation, measure, kind, vec![1.0; width])
    }
}

fn read_features(
    mut input: Input,
    args: &ColumnArgs,
    extras: &Extras,
    measure: Option<Measure>,
    console: &Console,
) -> Result<Reading> {
    let takes_text = !matches!(measure, Some(Measure::Metric(_)));
    let mut selection = Selection::new(&mut input, args, extras, takes_text)?;
    if measure == Some(HAVERSINE) {
        selection.narrow_to_place(&input)?;
    }
    let candidates = selection.candidates.clone();
    Reading::new(input, &candidates, extras, console, |table, rows| {
        selection.finish(table, rows, console)
    })
}

/// Every column of numbers, even one that looks like a row counter.
fn read_numbers(input: Input, extras: &Extras, console: &Console) -> Result<Reading> {
    let is_wanted = |&at: &usize| {
        input.columns()[at].kind() == ColumnType::Interval
            && extras.positions().all(|extra| extra != at)
    };
    let positions: Vec<usize> = (0..input.columns().len()).filter(is_wanted).collect();
    ensure!(!positions.is_empty(), "the model needs each row's distances to the training rows");
    Reading::new(input, &positions, extras, console, |_, _| Ok((0..positions.len()).collect()))
}

fn read_known(
    mut input: Input,
    preparation: &Preparation,
    extras: &Extras,
    kind: DataKind,
    console: &Console,
) -> Result<Reading> {
    let mut positions = Vec::new();
    for column in preparation.columns() {
        let at = input
            .find(column.name())
            .map_err(|error| anyhow!("{error}; the model needs that column"))?;
        ensure!(
            extras.positions().all(|extra| extra != at),
            "--truth names {:?}, which the model uses",
            column.name()
        );
        input.set_type(
            at,
            if column.kind().has_categories() { ColumnType::Nominal } else { column.kind() },
            &[],
        );
        positions.push(at);
    }
    let mut reading =
        Reading::new(
            input,
            &positions,
            extras,
            console,
            |_, _| Ok((0..positions.len()).collect()),
        )?;
    reading = align(reading, preparation)?;
    // A third value in a binary column has no number, so its rows are like no cluster.
    let binary: Vec<_> = preparation
        .columns()
        .enumerate()
        .filter(|(_, column)| column.kind() == ColumnType::Binary && kind != DataKind::Table)
        .collect();
    let is_unseen = |row: &[f64]| {
        binary.iter().any(|(at, column)| row[*at] >= column.categories().len() as f64)
    };
    let Some(first) = reading.table.rows().position(is_unseen) else { return Ok(reading) };
    let keep: Vec<bool> = reading.table.rows().map(|row| !is_unseen(row)).collect();
    let rows = count(keep.iter().filter(|&kept| !kept).count(), "row");
    let found = format!(
        "{rows} with a category that the model has not seen, first at {}",
        reading.input.place(first)
    );
    ensure!(keep.contains(&true), "no row can be used: {found}");
    console.note(format!("left out {found}"));
    align(reading.filter(&keep)?, preparation)
}

fn align(mut reading: Reading, preparation: &Preparation) -> Result<Reading> {
    reading.table = preparation
        .align(reading.table)
        .map_err(|error| reading.rows.explain(&reading.input, error))?;
    Ok(reading)
}

/// The positions among the features of the columns that an `option` names.
pub(super) fn features(reading: &Reading, names: &str, option: &str) -> Result<Vec<usize>> {
    let feature = |at: usize| {
        let name = reading.input.columns()[at].name();
        reading
            .table
            .position(name)
            .ok_or_else(|| anyhow!("{option} names {name:?}, which is not among the columns used"))
    };
    positions(&reading.input, &[names])?.into_iter().map(feature).collect()
}

fn is_scalable(kind: ColumnType, measure: Measure) -> bool {
    kind != ColumnType::Nominal && !(kind.is_binary() && measure == Measure::Gower)
}

/// A scaling for one column overrules one for all, whatever their order.
fn scalings(
    reading: &Reading,
    args: &ColumnArgs,
    measure: Measure,
    usual: Scaling,
) -> Result<Vec<Scaling>> {
    let general =
        args.scale.iter().rfind(|(names, _)| names.is_none()).map_or(usual, |scale| scale.1);
    let columns = reading.table.columns();
    let mut scalings: Vec<Scaling> = columns
        .iter()
        .map(|column| if is_scalable(column.kind(), measure) { general } else { Scaling::None })
        .collect();
    for (names, scaling) in
        args.scale.iter().filter_map(|(names, how)| Some((names.as_ref()?, *how)))
    {
        for at in features(reading, names, "--scale")? {
            if scaling != Scaling::None && !is_scalable(columns[at].kind(), measure) {
                bail!("--scale names {:?}, which holds categories", columns[at].name());
            }
            scalings[at] = scaling;
        }
    }
    Ok(scalings)
}

fn note_filled(reading: &Reading, preparation: &Preparation, console: &Console) {
    let gaps = reading.table.gaps().iter().enumerate();
    let n_filled: usize =
        gaps.filter(|(at, _)| preparation.fill(*at).is_some()).map(|(_, gaps)| gaps).sum();
    if n_filled > 0 {
        console.note(format!(
            "filled {} with medians or commonest categories",
            if reading.rows.is_sample { "the gaps".to_owned() } else { count(n_filled, "gap") }
        ));
    }
}
