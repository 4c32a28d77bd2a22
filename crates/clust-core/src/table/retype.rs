//! Changing a column's type, and the categories with it.

use std::collections::HashMap;

use super::{Column, ColumnType, Table, yes_or_no};
use crate::Error;

impl Table {
    /// Gives a column another type; on an error the table is as it was.
    ///
    /// `levels` lists the categories: ascending for an ordinal column, and absent then present
    /// for an asymmetric one. With none, categories are sorted, by value if all are numbers, and
    /// yes and no in any spelling become a binary column's "no" and "yes".
    /// Panics if there is no such column.
    pub fn set_type(
        &mut self,
        column: usize,
        kind: ColumnType,
        levels: &[String],
    ) -> Result<(), Error> {
        let old = &self.columns[column];
        let mut new = Column::new(&old.name, kind).with_categories(levels);
        if levels.is_empty() && kind.has_categories() {
            let keeps_order = (old.kind == kind && kind != ColumnType::Nominal)
                || (old.kind == ColumnType::Ordinal && kind.is_binary());
            new.categories = match keeps_order {
                true => old.categories.clone(),
                false => natural_levels(&new, self.words(column))?,
            };
        }
        new.check()?;
        self.convert(column, new, false)
    }

    /// Merges the categories of a nominal column that differ only in lower, upper or title case,
    /// spacing, a final full stop, or typographic forms such as full-width letters. The commonest
    /// spelling stays. Returns one that went and the one that it became, if any did.
    ///
    /// Words under three letters stay apart, since case tells such codes apart (Aa, aa).
    pub fn merge_spellings(&mut self, column: usize) -> Option<[String; 2]> {
        let old = &self.columns[column];
        if old.kind != ColumnType::Nominal {
            return None;
        }
        let counts = self.category_counts(column);
        let mut commonest = HashMap::new();
        for (code, word) in old.categories.iter().enumerate() {
            let best: &mut usize = commonest.entry(spelling_key(word)).or_insert(code);
            *best = if counts[code] > counts[*best] { code } else { *best };
        }
        let kept = |word: &&String| &old.categories[commonest[&spelling_key(word)]];
        let merged = old.categories.iter().find(|word| kept(word) != *word)?;
        let example = [merged.clone(), kept(&merged).clone()];
        let new = Column::new(&old.name, old.kind)
            .with_categories(old.categories.iter().filter(|word| kept(word) == *word));
        self.convert(column, new, false).ok().map(|()| example)
    }

    /// How many rows hold each category.
    pub(super) fn category_counts(&self, column: usize) -> Vec<usize> {
        let mut counts = vec![0; self.columns[column].categories.len()];
        for code in self.cells(column).filter(|code| !code.is_nan()) {
            counts[code as usize] += 1;
        }
        counts
    }

    /// Rewrites a column's cells in the terms of `new`. With `admit_unseen`, unknown
    /// categories of a nominal or binary column are added after the known ones.
    pub(super) fn convert(
        &mut self,
        column: usize,
        mut new: Column,
        admit_unseen: bool,
    ) -> Result<(), Error> {
        let old = &self.columns[column];
        if *old == new {
            return Ok(());
        }
        let mut cells: Vec<f64> = self.cells(column).collect();
        if old.kind.has_categories() || new.kind.has_categories() {
            let words = self.words(column);
            if !old.kind.has_categories() {
                let numbers = self.distinct(column);
                for cell in cells.iter_mut().filter(|cell| !cell.is_nan()) {
                    *cell = numbers.partition_point(|number| number < cell) as f64;
                }
            }
            let mut meanings = meanings(&words, &new);
            let is_open = matches!(new.kind, ColumnType::Nominal | ColumnType::Binary);
            for (row, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| !cell.is_nan()) {
                let (word, meaning) = (&words[*cell as usize], &mut meanings[*cell as usize]);
                if meaning.is_none() && admit_unseen && is_open {
                    *meaning = Some(new.categories.len() as f64);
                    new.kind = ColumnType::Nominal;
                    new.categories.push(word.clone());
                }
                *cell = meaning.ok_or_else(|| new.cell_error(row, unknown(word, &new)))?;
            }
        }
        for (row, &cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_nan()) {
            new.objection(cell).map_or(Ok(()), |problem| Err(new.cell_error(row, problem)))?;
        }
        let rows = self.values.chunks_exact_mut(self.columns.len());
        rows.zip(cells).for_each(|(row, cell)| row[column] = cell);
        self.columns[column] = new;
        Ok(())
    }

    /// The categories, or the distinct numbers written out in ascending order.
    fn words(&self, column: usize) -> Vec<String> {
        match self.columns[column].kind.has_categories() {
            true => self.columns[column].categories.clone(),
            false => self.distinct(column).iter().map(f64::to_string).collect(),
        }
    }

    pub(super) fn distinct(&self, column: usize) -> Vec<f64> {
        let mut numbers = super::statistics::sorted(self.cells(column));
        numbers.dedup();
        numbers
    }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|value: &f64| value.is_finite())
}

/// The usual ways to write a binary value.
fn presence(word: &str) -> Option<bool> {
    yes_or_no(word).or_else(|| match word.to_lowercase().as_str() {
        "1" | "1.0" | "present" | "positive" => Some(true),
        "0" | "0.0" | "absent" | "negative" => Some(false),
        _ => None,
    })
}

fn natural_levels(column: &Column, mut words: Vec<String>) -> Result<Vec<String>, Error> {
    if column.kind != ColumnType::Nominal && words.iter().all(|word| presence(word).is_some()) {
        return Ok(vec!["no".to_owned(), "yes".to_owned()]);
    }
    words.sort_unstable();
    if words.iter().all(|word| number(word).is_some()) {
        words.sort_by(|a, b| number(a).partial_cmp(&number(b)).unwrap_or(a.cmp(b)));
        if column.kind == ColumnType::Ordinal {
            words.dedup_by_key(|word| number(word));
        }
    } else if matches!(column.kind, ColumnType::Ordinal | ColumnType::Asymmetric) {
        let (kind, example) = (column.kind, listed(&words));
        let order = if kind.is_binary() { "absent, then present" } else { "lowest to highest" };
        return Err(column.error(format!(
            "holds words with no known order; list them from {order}, as in {kind}:{example}"
        )));
    }
    Ok(words)
}

/// What each word is as a value of `column`.
fn meanings(words: &[String], column: &Column) -> Vec<Option<f64>> {
    if !column.kind.has_categories() {
        let value = |word: &String| number(word).or(yes_or_no(word).map(f64::from));
        return words.iter().map(value).collect();
    }
    let known = || column.categories.iter().enumerate().rev();
    let exact: HashMap<&String, usize> = known().map(|(code, word)| (word, code)).collect();
    let mut loose = None;
    let key = |word: &str| match (presence(word), number(word)) {
        (Some(present), _) if column.kind != ColumnType::Nominal => u8::from(present).to_string(),
        (_, Some(value)) if column.kind != ColumnType::Nominal => value.to_string(),
        _ => spelling_key(word),
    };
    let mut code = |word: &String| {
        exact.get(word).copied().or_else(|| {
            let keys = || known().map(|(code, word)| (key(word), code)).collect::<HashMap<_, _>>();
            loose.get_or_insert_with(keys).get(&key(word)).copied()
        })
    };
    words.iter().map(|word| code(word).map(|code| code as f64)).collect()
}

/// Equal for spellings of one category.
fn spelling_key(word: &str) -> String {
    // A column of whole numbers with a gap is often saved as 1.0, 2.0.
    if let Some(whole) = word.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()) {
        return whole.to_owned();
    }
    let narrow = |letter: char| match letter {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter),
        '\u{2019}' => '\'',
        '\u{2013}' => '-',
        _ => letter,
    };
    let plain = word.split_whitespace().collect::<Vec<_>>().join(" ");
    let plain: String = plain.strip_suffix('.').unwrap_or(&plain).chars().map(narrow).collect();
    let is_title = |part: &str| !part.chars().skip(1).any(char::is_uppercase);
    let is_regular = !plain.chars().any(char::is_lowercase)
        || plain.split(|c: char| !c.is_alphanumeric()).all(is_title);
    match plain.chars().filter(|c| c.is_alphabetic()).count() {
        0..3 => word.to_owned(),
        _ if is_regular => plain.to_lowercase(),
        _ => plain,
    }
}

fn unknown(word: &str, column: &Column) -> String {
    match column.kind.has_categories() {
        true => format!("is {word:?}, which is none of {}", listed(&column.categories)),
        false => format!("is {word:?}, which is not a number"),
    }
}

fn listed(words: &[String]) -> String {
    let shown: Vec<String> = words.iter().take(8).map(|w| w.escape_debug().to_string()).collect();
    shown.join(",") + if words.len() > shown.len() { ",..." } else { "" }
}
