//! Telling columns that name rows from columns that describe them.

use super::{ColumnType, Table};

/// With fewer rows, values run on or all differ by chance.
const ENOUGH_ROWS: usize = 10;

impl Table {
    /// Whether a column counts or names the rows, and so would only disturb a clustering:
    ///
    /// - whole numbers under a name such as `id`, `customer_id` or `CustomerID`;
    /// - distinct whole numbers under a name such as `index`, `row` or `order_no`;
    /// - from ten rows on, whole numbers that rise by one, or text that is over 90% distinct.
    ///
    /// Panics if there is no such column.
    pub fn is_identifier(&self, column: usize) -> bool {
        let n_values = self.n_rows() - self.gaps[column];
        let about = &self.columns[column];
        let (words, is_long) = (words(&about.name), n_values >= ENOUGH_ROWS);
        let is =
            |word: Option<&String>, known: &[&str]| word.is_some_and(|w| known.contains(&&**w));
        let says_id = is(words.last(), &["id", "uuid", "guid"]) || is(words.first(), &["id"]);
        let hints_id = is(words.first(), &["unnamed"])
            || (words.len() == 1 && is(words.first(), &["index", "idx", "row", "rownames"]))
            || (is_long && is(words.last(), &["no", "nr", "number", "key"]));
        let cells = || self.cells(column).filter(|cell| !cell.is_nan());
        match about.kind {
            _ if n_values == 0 => false,
            ColumnType::Nominal => {
                let distinct = self.category_counts(column).iter().filter(|&&n| n > 0).count();
                (is_long || says_id || hints_id) && distinct * 10 > n_values * 9
            }
            ColumnType::Interval => {
                let counts_up = || cells().zip(cells().skip(1)).all(|(a, b)| b - a == 1.0);
                let is_named = || says_id || (hints_id && self.distinct(column).len() == n_values);
                ((is_long && counts_up()) || is_named()) && cells().all(|x| x.fract() == 0.0)
            }
            _ => false,
        }
    }
}

/// The lower-case words of a name in snake case, camel case or plain writing.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
