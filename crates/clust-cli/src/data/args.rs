//! The options that say how to read a table and what to make of its columns.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use clust::table::{ColumnType, Scaling};
use clust_io::{DateOrder, Decimal, Delimiter, Input, ReadOptions};

use crate::console::Console;

#[derive(Args)]
pub struct DataArgs {
    #[command(flatten)]
    pub columns: ColumnArgs,

    #[command(flatten)]
    pub file: FileArgs,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Columns")]
pub struct ColumnArgs {
    /// Use only these columns
    #[arg(long, value_name = "A,B")]
    pub columns: Vec<String>,

    /// Leave out these columns
    #[arg(long, value_name = "A,B")]
    pub ignore: Vec<String>,

    /// Known classes: left out of the features, and scored against
    #[arg(long, value_name = "COLUMN")]
    pub truth: Option<String>,

    /// interval, ratio, date, nominal, binary, asymmetric or ordinal; levels may follow, as in
    /// size=ordinal:small,medium,large
    #[arg(long = "type", value_name = "COLUMN=TYPE", value_parser = typed)]
    pub types: Vec<(String, ColumnType, Vec<String>)>,

    /// none, z, mad, range, log or rank, for all columns or for one
    #[arg(long, value_name = "[COLUMN=]HOW", value_parser = scaled)]
    pub scale: Vec<(Option<String>, Scaling)>,

    /// Multiply a column's part in the dissimilarity
    #[arg(long, value_name = "COLUMN=W", value_parser = weighted)]
    pub column_weight: Vec<(String, f64)>,

    /// What to do about gaps [default: skip, if at most a fifth of the rows]
    #[arg(long, value_name = "HOW")]
    pub missing: Option<Missing>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Missing {
    /// Give those rows no cluster
    Skip,
    /// Fill in the median, or the commonest category
    Impute,
}

#[derive(Args)]
#[command(next_help_heading = "Reading (all found from the file if not given)")]
pub struct FileArgs {
    /// A table: CSV, TSV, xlsx, Parquet, .npy, ARFF or a plain matrix; - is standard input
    #[arg(help_heading = None)]
    pub file: PathBuf,

    /// What separates cells: one character, tab or space
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<Delimiter>,

    /// The decimal mark: . or ,
    #[arg(long, value_name = "CHAR")]
    decimal: Option<Decimal>,

    /// The text's encoding if not UTF-8 or marked UTF-16, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// The first row holds the columns' names
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// The first row is data; columns are named column_1, column_2 and so on
    #[arg(long)]
    no_header: bool,

    /// A workbook's sheet, by name or number
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// dmy or mdy, for dates such as 01/02/2024
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
}

impl FileArgs {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.delimiter = self.delimiter;
        options.decimal = self.decimal;
        options.encoding.clone_from(&self.encoding);
        options.header = (self.header || self.no_header).then_some(self.header);
        options.sheet.clone_from(&self.sheet);
        options.date_order = self.date_order;
        options
    }

    pub fn open(&self, console: &Console) -> Result<Input> {
        let mut input = Input::open(&self.file, &self.options())?;
        input.take_notes().into_iter().for_each(|note| console.note(note));
        Ok(input)
    }
}

fn typed(text: &str) -> Result<(String, ColumnType, Vec<String>), String> {
    // Both names and levels may hold an equals sign, so each one is tried.
    let mut outcome = Err("write COLUMN=TYPE, as in zip=nominal".to_owned());
    for (at, _) in text.match_indices('=') {
        let (kind, levels) = text[at + 1..].split_once(':').unwrap_or((&text[at + 1..], ""));
        let levels = levels.split(',').map(str::trim).filter(|level| !level.is_empty());
        let typed = |kind| (text[..at].to_owned(), kind, levels.map(str::to_owned).collect());
        outcome = outcome
            .or_else(|_| kind.parse().map(typed).map_err(|error: clust::Error| error.to_string()));
    }
    outcome
}

fn scaled(text: &str) -> Result<(Option<String>, Scaling), clust::Error> {
    let (column, how) =
        text.rsplit_once('=').map_or((None, text), |(column, how)| (Some(column), how));
    Ok((column.map(str::to_owned), how.parse()?))
}

fn weighted(text: &str) -> Result<(String, f64), &'static str> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(column, weight)| Some((column.to_owned(), weight.parse().ok()?)));
    parsed
        .filter(|(_, weight)| (0.0..=1e100).contains(weight))
        .ok_or("write COLUMN=W, with a weight of 0 or more")
}
