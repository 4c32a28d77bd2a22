//! Reading an input's rows, all at once or a batch at a time.

use clust_core::Control;
use clust_core::table::{Column, ColumnType, Table, yes_or_no};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::error::Problem;
use crate::input::BlockIndex;
use crate::parse::{Dictionary, Parsed, Parser, Plan};
use crate::sample::{Reservoir, Sample};
use crate::{Error, Input, pipeline};

const TOTALS_NOTE: &str = "the last row holds totals, and was left out";

/// Parsed blocks, joined.
struct Rows {
    values: Vec<f64>,
    words: Vec<Dictionary>,
}

impl Rows {
    fn new(width: usize) -> Self {
        Self { values: Vec::new(), words: (0..width).map(|_| Dictionary::default()).collect() }
    }

    fn append(&mut self, mut parsed: Parsed) -> Result<(), clust_core::Error> {
        let width = self.words.len();
        for (at, (known, words)) in self.words.iter_mut().zip(parsed.words).enumerate() {
            // macOS stores an accent apart from its letter, and other systems joined to it.
            let code = |word: &String| match is_nfc(word) {
                true => known.code(word),
                false => known.code(&word.nfc().collect::<String>()),
            };
            let codes: Vec<f64> = words.into_words().iter().map(code).collect();
            if !codes.is_empty() {
                let cells = parsed.values[at..].iter_mut().step_by(width);
                cells.filter(|cell| !cell.is_nan()).for_each(|cell| *cell = codes[*cell as usize]);
            }
        }
        let (more, alternative) =
            (parsed.values.len(), "use fewer columns, or `clust minibatch`, which streams");
        // Doubling may be refused where the table itself still fits.
        self.values.try_reserve(more).or_else(|_| self.values.try_reserve_exact(more)).map_err(
            |_| {
                let bytes = size_of::<f64>() as u128 * (self.values.len() + more) as u128;
                clust_core::Error::TooLarge { what: "the rows read so far", bytes, alternative }
            },
        )?;
        self.values.extend_from_slice(&parsed.values);
        Ok(())
    }

    /// Whether the last row has, in some column of numbers, the sum of those above it.
    fn ends_with_sum(&self, parsers: &[Parser], dropped: &[f64]) -> bool {
        let width = parsers.len();
        let (above, last) = self.values.split_at(self.values.len() - width);
        let is_sum = |at: usize| {
            let cells = above.iter().skip(at).step_by(width).filter(|x| !x.is_nan());
            let sum = dropped[at] + cells.sum::<f64>();
            // The shown values may be rounded.
            sum != 0.0 && (sum - last[at]).abs() <= 0.005 * sum.abs()
        };
        let is_number = |&at: &usize| matches!(parsers[at], Parser::Number { .. });
        above.len() > width && (0..width).filter(is_number).any(is_sum)
    }
}

impl Input {
    /// Reads the columns at these distinct positions, in this order. Empty rows, and a last
    /// row of totals, are left out. Panics if there is no such column.
    pub fn read(&mut self, columns: &[usize], control: &Control) -> Result<Table, Error> {
        Ok(self.sample(columns, usize::MAX, 0, control)?.table)
    }

    /// As [`Input::read`], but keeps only `size` random rows, and never holds many more than twice that.
    pub fn sample(
        &mut self,
        columns: &[usize],
        size: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Sample, Error> {
        let plan = self.plan(columns)?;
        let mut reservoir = Reservoir::new(size, seed, columns.len());
        let (mut rows, mut ends_with_total) = (Rows::new(columns.len()), false);
        let mut left_out_total = false;
        self.index = self.parse_blocks(&plan, control, |parsed, _| {
            left_out_total |= parsed.left_out_total;
            if !parsed.values.is_empty() {
                ends_with_total = parsed.ends_with_total;
                reservoir.thin(&mut rows.values, 2);
            }
            rows.append(parsed).map_err(Error::Core)
        })?;
        if ends_with_total && rows.ends_with_sum(&plan.parsers, &reservoir.dropped) {
            rows.values.truncate(rows.values.len() - columns.len());
            left_out_total = true;
        }
        self.notes.extend(left_out_total.then(|| TOTALS_NOTE.to_owned()));
        reservoir.thin(&mut rows.values, 1);
        rows.values.shrink_to_fit();
        let n_held = rows.values.len() / columns.len();
        let drawn = reservoir.rows(n_held);
        let table = self.table(columns, &plan, rows).map_err(|mut error| {
            if let (clust_core::Error::Cell { row, .. }, Some(drawn)) = (&mut error, &drawn) {
                *row = drawn[*row];
            }
            self.explain(error)
        })?;
        Ok(Sample { table, rows: drawn, n_rows: n_held + reservoir.n_dropped })
    }

    /// As [`Input::read`], but hands the rows to `take` in order, a few thousand at a time, in
    /// memory that does not grow with the file. A row of totals is not looked for.
    ///
    /// Each batch lists only its own categories;
    /// [`Preparation::align`](clust_core::table::Preparation::align) makes batches agree.
    /// Rows in an error from `take` count from the start of its batch.
    pub fn scan(
        &mut self,
        columns: &[usize],
        control: &Control,
        mut take: impl FnMut(Table) -> Result<(), clust_core::Error> + Send,
    ) -> Result<(), Error> {
        use clust_core::Error::{Cell, Row};
        let (plan, mut failure) = (self.plan(columns)?, None);
        self.index = self
            .parse_blocks(&plan, control, |parsed, first_row| {
                let mut rows = Rows::new(columns.len());
                rows.append(parsed).map_err(Error::Core)?;
                if rows.values.is_empty() {
                    return Ok(());
                }
                self.table(columns, &plan, rows).and_then(&mut take).map_err(|mut error| {
                    if let Row { row, .. } | Cell { row, .. } = &mut error {
                        *row += first_row;
                    }
                    Error::Core(failure.insert(error).clone())
                })
            })
            .map_err(|error| failure.take().map_or(error, |failure| self.explain(failure)))?;
        Ok(())
    }

    fn plan(&self, columns: &[usize]) -> Result<Plan, Error> {
        if columns.is_empty() {
            return Err(self.error(Problem::new("no column is left to read")));
        }
        let mut plan = Plan { targets: vec![None; self.columns.len()], parsers: Vec::new() };
        for (at, &column) in columns.iter().enumerate() {
            let fail =
                |problem| self.error(Problem::in_column(self.columns[column].name(), problem));
            if plan.targets[column].replace(at).is_some() {
                return Err(fail("it is asked for twice".to_owned()));
            }
            plan.parsers.push(self.parser(column).map_err(fail)?);
        }
        Ok(plan)
    }

    pub(crate) fn parser(&self, column: usize) -> Result<Parser, String> {
        let (about, evidence) = (&self.columns[column], &self.evidence[column]);
        let has_declared = self.body.declared(column).is_some_and(|(_, words)| !words.is_empty());
        match about.kind() {
            kind if kind.has_categories() && has_declared => Ok(Parser::DeclaredWord),
            // Their order is that of the numbers, however those are written.
            ColumnType::Ordinal
                if about.categories().is_empty() && evidence.kind() == ColumnType::Interval =>
            {
                evidence.parser(ColumnType::Interval, &self.context)
            }
            kind => evidence.parser(kind, &self.context),
        }
    }

    /// Shows `take` each block and the number of its first row.
    fn parse_blocks(
        &self,
        plan: &Plan,
        control: &Control,
        mut take: impl FnMut(Parsed, usize) -> Result<(), Error> + Send,
    ) -> Result<Vec<BlockIndex>, Error> {
        let (mut index, mut first_row) = (Vec::new(), 0);
        let wanted: Vec<bool> = plan.targets.iter().map(Option::is_some).collect();
        let blocks = self.body.blocks(Some(&wanted)).map_err(|problem| self.error(problem))?;
        let n_blocks = self.body.n_blocks();
        let parse = |block: Result<_, Problem>| block.map(|block| plan.parse(&block));
        pipeline::run(blocks, parse, |parsed| {
            let parsed = parsed.map_err(|problem| self.error(problem))?;
            let parsed = parsed.map_err(|fault| self.locate(fault, first_row))?;
            index.push(BlockIndex { first_row, is_plain: parsed.is_plain });
            let n_rows = parsed.values.len() / plan.parsers.len();
            take(parsed, first_row)?;
            first_row += n_rows;
            Ok(control.report("reading", index.len(), n_blocks.max(index.len()))?)
        })?;
        Ok(index)
    }

    fn table(
        &self,
        columns: &[usize],
        plan: &Plan,
        rows: Rows,
    ) -> Result<Table, clust_core::Error> {
        let as_read = |((&column, parser), words): ((&usize, &Parser), Dictionary)| {
            let kind = match parser {
                Parser::Number { .. } => ColumnType::Interval,
                Parser::Date(_) => ColumnType::Date,
                Parser::Word | Parser::DeclaredWord => ColumnType::Nominal,
            };
            Column::new(self.columns[column].name(), kind).with_categories(words.into_words())
        };
        let read = columns.iter().zip(&plan.parsers).zip(rows.words).map(as_read).collect();
        let mut table = Table::new(read, rows.values)?;
        for (at, &column) in columns.iter().enumerate() {
            let (wanted, words) = (&self.columns[column], table.columns()[at].categories());
            let is_guess = wanted.kind() == ColumnType::Binary && !self.is_stated[column];
            match is_guess && !are_yes_and_no(words) {
                true => table.set_type(at, ColumnType::Nominal, &[])?,
                false => table.set_type(at, wanted.kind(), wanted.categories())?,
            }
        }
        Ok(table)
    }
}

/// Initials count only as the pairs y and n, or t and f: alone, F and N mean other things.
pub(crate) fn are_yes_and_no(words: &[String]) -> bool {
    let mut initials: Vec<String> =
        words.iter().filter(|word| word.len() == 1).map(|word| word.to_lowercase()).collect();
    initials.sort_unstable();
    initials.dedup();
    let has_words = words.iter().any(|word| word.len() > 1);
    words.iter().all(|word| yes_or_no(word).is_some())
        && (has_words || ["ny", "ft"].contains(&initials.concat().as_str()))
}
