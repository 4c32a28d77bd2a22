//! Finding out what each column holds, from as few rows as will tell.

use clust_core::table::{ColumnType, yes_or_no};

use crate::block::Cell;
use crate::error::quoted;
use crate::parse::Parser;
use crate::values::{date, is_gap, is_missing_number, number};
use crate::{DateOrder, Decimal, Delimiter, ReadOptions};

/// How the cells of a column can be read in one of two ways, such as two decimal marks.
#[derive(Clone, Debug, Default)]
struct Votes {
    /// Cells that can be read in either way.
    total: usize,
    /// Cells that can be read only in the first way, and only in the second.
    only: [usize; 2],
    /// Cells that the two ways read differently, and the first of them.
    n_contested: usize,
    contested: Option<String>,
}

impl Votes {
    fn add(&mut self, text: &str, readings: [Option<f64>; 2]) -> bool {
        match readings {
            [None, None] => return false,
            [Some(_), None] => self.only[0] += 1,
            [None, Some(_)] => self.only[1] += 1,
            [Some(first), Some(second)] if first != second => {
                self.n_contested += 1;
                self.contested.get_or_insert_with(|| text.to_owned());
            }
            _ => {}
        }
        self.total += 1;
        true
    }

    fn winner<T: Copy>(&self, ways: [T; 2]) -> Option<T> {
        (self.only != [0, 0]).then(|| ways[usize::from(self.only[1] > self.only[0])])
    }

    /// A cell that nothing in its column helps to read.
    fn doubt(&self) -> Option<&str> {
        self.contested.as_deref().filter(|_| self.only == [0, 0])
    }
}

const MARKS: [Decimal; 2] = [Decimal::Point, Decimal::Comma];
const ORDERS: [DateOrder; 2] = [DateOrder::DayFirst, DateOrder::MonthFirst];

/// What has been seen of one column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Evidence {
    numbers: Votes,
    /// The unit of the first number that has one.
    unit: String,
    n_with_unit: usize,
    dates: Votes,
    n_yes_or_no: usize,
    n_words: usize,
    /// The first few distinct words.
    words: Vec<String>,
    /// Words such as "none", which are gaps among numbers and values among words.
    n_nones: usize,
}

impl Evidence {
    pub(crate) fn add(&mut self, cell: &Cell<'_>) {
        if cell.number().is_some() {
            return self.numbers.total += 1;
        }
        let text = cell.text();
        let text = text.trim();
        if is_missing_number(text) {
            return self.n_nones += usize::from(!is_gap(text));
        }
        let (bare, numbers) = (MARKS.map(|mark| number::parse(text, mark)), &mut self.numbers);
        if numbers.add(text, bare) {
            return;
        }
        let with_unit = MARKS.map(|mark| number::parse_with_unit(text, mark));
        if let Some((_, unit)) = with_unit[0].or(with_unit[1])
            && (self.unit.is_empty() || self.unit == unit)
        {
            numbers.add(text, with_unit.map(|reading| Some(reading?.0)));
            unit.clone_into(&mut self.unit);
            self.n_with_unit += 1;
        } else if !self.dates.add(text, ORDERS.map(|order| date::parse(text, order))) {
            self.n_words += 1;
            self.n_yes_or_no += usize::from(yes_or_no(text).is_some());
            if self.words.len() < 4 && !self.words.iter().any(|word| word == text) {
                self.words.push(text.to_owned());
            }
        }
    }

    fn n_values(&self) -> usize {
        self.numbers.total + self.dates.total + self.n_words
    }

    /// A column that is mostly numbers or dates is of that type, so that a stray word in it is an error.
    pub(crate) fn kind(&self) -> ColumnType {
        let total = self.n_values();
        let has_few_words = self.words.len() < 4;
        let prevails = |count| count * 5 >= total * 4 || (count * 2 >= total && has_few_words);
        match () {
            () if total == 0 && self.n_nones > 0 => ColumnType::Nominal,
            () if prevails(self.numbers.total) => ColumnType::Interval,
            () if prevails(self.dates.total) => ColumnType::Date,
            () if self.n_yes_or_no == total => ColumnType::Binary,
            () => ColumnType::Nominal,
        }
    }

    /// Whether further rows are unlikely to change how the column is read.
    pub(crate) fn is_settled(&self, context: &Context) -> bool {
        self.n_values() + self.n_nones >= 5 && self.parser(self.kind(), context).is_ok()
    }

    /// How to read the column as `kind`, or why that is unclear.
    pub(crate) fn parser(&self, kind: ColumnType, context: &Context) -> Result<Parser, String> {
        match kind {
            ColumnType::Date => self.date_order(context).map(Parser::Date),
            _ if kind.has_categories() => Ok(Parser::Word),
            _ => {
                // A unit on a few cells only, as in "5 million", changes what they mean.
                let has_unit = self.n_with_unit * 2 > self.numbers.total;
                let unit = if has_unit { self.unit.clone() } else { String::new() };
                Ok(Parser::Number { mark: self.decimal(context)?, unit })
            }
        }
    }

    fn date_order(&self, context: &Context) -> Result<DateOrder, String> {
        let known = context.options.date_order.or(self.dates.winner(ORDERS)).or(context.order);
        match (known, self.dates.doubt()) {
            (Some(order), _) => Ok(order),
            // Nobody writes the month first with dots.
            (None, Some(text))
                if text.split([' ', 'T']).next().is_none_or(|day| !day.contains('.')) =>
            {
                Err(format!(
                    "{} may have the day or the month first; add --date-order dmy or --date-order mdy",
                    quoted(text)
                ))
            }
            _ => Ok(DateOrder::DayFirst),
        }
    }

    fn decimal(&self, context: &Context) -> Result<Option<Decimal>, String> {
        let usual = (context.delimiter == Delimiter::COMMA).then_some(Decimal::Point);
        let known =
            context.options.decimal.or(self.numbers.winner(MARKS)).or(usual).or(context.mark);
        let Some(text) = self.numbers.doubt().filter(|_| known.is_none()) else { return Ok(known) };
        // Where semicolons separate, 950 beside 1.234 may well be beside a thousand.
        let is_mixed = self.numbers.n_contested < self.numbers.total;
        if text.contains(',') || (is_mixed && context.delimiter == Delimiter::SEMICOLON) {
            return Err(format!(
                "{} may have a decimal mark or a thousands mark; add --decimal . or --decimal ,",
                quoted(text)
            ));
        }
        Ok(None)
    }
}

/// What the caller and the other columns say about how values are written.
pub(crate) struct Context {
    options: ReadOptions,
    delimiter: Delimiter,
    mark: Option<Decimal>,
    order: Option<DateOrder>,
}

impl Context {
    pub(crate) fn new(columns: &[Evidence], delimiter: Delimiter, options: &ReadOptions) -> Self {
        fn unanimous<T: Copy + PartialEq>(mut votes: impl Iterator<Item = T>) -> Option<T> {
            votes.next().filter(|&first| votes.all(|vote| vote == first))
        }
        let of_kind = |kind| columns.iter().filter(move |column| column.kind() == kind);
        let marks = of_kind(ColumnType::Interval).filter_map(|column| column.numbers.winner(MARKS));
        let orders = of_kind(ColumnType::Date).filter_map(|column| column.dates.winner(ORDERS));
        Self {
            options: options.clone(),
            delimiter,
            mark: unanimous(marks),
            order: unanimous(orders),
        }
    }
}
