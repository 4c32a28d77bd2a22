//! `clust distance`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clust::distance::Dissimilarity;
use clust_io::{DistanceMatrix, MatrixShape};

use crate::console::{Console, count};
use crate::data::{DataArgs, Dataset, Measure, Needs};
use crate::outputs::{check_apart, is_stream, note_guarded, stage};
use crate::summary::columns_table;

#[derive(Args)]
pub struct Distance {
    /// gower, euclidean, sqeuclidean, manhattan, chebyshev, minkowski:Q, cosine, correlation,
    /// haversine, hamming or jaccard [default: gower for categories or gaps, else euclidean]
    #[arg(long, value_name = "NAME")]
    metric: Option<Measure>,

    /// FILE is a square or condensed matrix already; check it and write it again
    #[arg(long, conflicts_with_all = ["metric", "names", "ColumnArgs"])]
    precomputed: bool,

    /// Write only the upper triangle, row by row, in one column
    #[arg(long)]
    condensed: bool,

    /// Put this column's values along the top and left
    #[arg(long, value_name = "COLUMN", conflicts_with = "condensed")]
    names: Option<String>,

    /// Where to write: .csv, .tsv, .npy, or - for standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// Leave names that a spreadsheet would run as formulas as they are
    #[arg(long)]
    verbatim: bool,

    #[command(flatten)]
    data: DataArgs,
}

impl Distance {
    pub fn run(self, console: &Console) -> Result<()> {
        let file = &self.data.file;
        check_apart(&[&self.output], &[&file.file])?;
        if self.precomputed {
            let matrix = DistanceMatrix::read(&file.file, &file.options(), console.control())?;
            return Ok(self.write(&matrix.distances()?, matrix.names(), console)?);
        }
        let needs = Needs::measure(self.metric).labels(self.names.clone());
        let data = Dataset::load(&self.data, &needs, console)?;
        let names: Option<Vec<String>> = match data.labelings().first() {
            Some(names) => Some((0..data.n_rows()).map(|row| names.text(row).to_owned()).collect()),
            // Without them nothing would show which rows the matrix lacks.
            None if data.n_skipped() > 0 => Some(
                (0..data.n_rows()).map(|row| format!("row {}", data.file_row(row) + 1)).collect(),
            ),
            None => None,
        };
        self.write(&*data.distances()?, names.as_deref(), console).map_err(
            |error| match error {
                clust_io::Error::Core(error) => data.explain(error),
                other => other.into(),
            },
        )?;
        let (measure, rows) = (data.measure(), count(data.n_rows(), "row"));
        let table = columns_table(&data, data.shares()?.as_deref());
        let summary = format!("{measure} dissimilarities between {rows}\n\n{table}");
        if is_stream(&self.output) {
            console.print_aside(&summary)
        } else {
            console.print(&summary)
        }
    }

    fn write(
        &self,
        source: &dyn Dissimilarity,
        names: Option<&[String]>,
        console: &Console,
    ) -> Result<(), clust_io::Error> {
        let shape =
            if self.condensed { MatrixShape::Condensed } else { MatrixShape::Square(names) };
        let mut output = stage(&self.output, console)?.verbatim(self.verbatim);
        let written = output.write_distances(source, shape, console.control())?;
        output.commit()?;
        note_guarded(&written, console);
        Ok(())
    }
}
