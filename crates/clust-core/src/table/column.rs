//! What a column is called and what its values mean.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// How the values of a column are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ColumnType {
    /// Numbers, compared by their difference.
    Interval,
    /// Positive numbers, compared by the difference of their logarithms.
    Ratio,
    /// Days since 1970-01-01, compared by their difference.
    Date,
    /// Ordered levels, evenly spaced from 0 to 1.
    Ordinal,
    /// Categories, which are equal or not.
    Nominal,
    /// Two categories of equal standing.
    Binary,
    /// Absent or present; two absences say nothing about a pair of rows.
    Asymmetric,
}

const TYPE_NAMES: [(ColumnType, &str); 7] = [
    (ColumnType::Interval, "interval"),
    (ColumnType::Ratio, "ratio"),
    (ColumnType::Date, "date"),
    (ColumnType::Ordinal, "ordinal"),
    (ColumnType::Nominal, "nominal"),
    (ColumnType::Binary, "binary"),
    (ColumnType::Asymmetric, "asymmetric"),
];

impl ColumnType {
    /// Whether values are indices into the column's categories.
    pub fn has_categories(self) -> bool {
        !matches!(self, Self::Interval | Self::Ratio | Self::Date)
    }

    /// Whether there are at most two categories.
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Binary | Self::Asymmetric)
    }
}

impl Display for ColumnType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(name_of(&TYPE_NAMES, *self))
    }
}

impl FromStr for ColumnType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        named(&TYPE_NAMES, "the column type", text)
    }
}

pub(super) fn name_of<T: PartialEq>(names: &[(T, &'static str)], value: T) -> &'static str {
    names.iter().find(|(known, _)| *known == value).map_or("", |(_, name)| name)
}

pub(super) fn named<T: Copy>(
    names: &[(T, &str)],
    what: &'static str,
    text: &str,
) -> Result<T, Error> {
    let found = names.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
    found.map(|(value, _)| *value).ok_or_else(|| {
        let names: Vec<&str> = names.iter().map(|(_, name)| *name).collect();
        Error::parameter(what, format!("{text:?}"), format!("one of {}", names.join(", ")))
    })
}

/// A column's name, type and categories.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) kind: ColumnType,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) categories: Vec<String>,
}

impl Column {
    /// A column with no categories yet.
    pub fn new(name: impl Into<String>, kind: ColumnType) -> Self {
        Self { name: name.into(), kind, categories: Vec::new() }
    }

    /// Names the values 0, 1, 2 and so on. Levels ascend, and absent comes before present.
    #[must_use]
    pub fn with_categories(self, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { categories: categories.into_iter().map(Into::into).collect(), ..self }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How its values are compared.
    pub fn kind(&self) -> ColumnType {
        self.kind
    }

    /// What its values stand for; empty for numbers and dates.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// The number that stands for `value` in differences.
    pub fn measure(&self, value: f64) -> f64 {
        match self.kind {
            ColumnType::Ratio => libm::log(value),
            ColumnType::Ordinal => value / (self.categories.len().max(2) - 1) as f64,
            _ => value,
        }
    }

    /// Why the column cannot hold `value`, which is not NaN.
    pub(super) fn objection(&self, value: f64) -> Option<String> {
        if self.kind.has_categories() {
            let count = self.categories.len();
            let is_index = value as usize as f64 == value && (value as usize) < count;
            (!is_index).then(|| format!("is {value}, not an index into {count} categories"))
        } else if value.abs() > crate::MAX_MAGNITUDE {
            Some(format!("is {value:e}, beyond the limit of 1e100; correct or empty the cell"))
        } else if self.kind == ColumnType::Ratio && value <= 0.0 {
            Some(format!("is {value}, but ratios are positive; the log scaling accepts any number"))
        } else {
            None
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let mut sorted: Vec<&String> = self.categories.iter().collect();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            Err(self.error(format!("lists the category {:?} twice", pair[0])))
        } else if self.kind.is_binary() && sorted.len() > 2 {
            Err(self.error(format!("has {} values, too many for a binary column", sorted.len())))
        } else if !self.kind.has_categories() && !sorted.is_empty() {
            Err(self.error(format!("is of type {}, which has no categories", self.kind)))
        } else {
            Ok(())
        }
    }

    pub(super) fn error(&self, problem: impl Into<String>) -> Error {
        Error::Column { column: self.name.clone(), problem: problem.into() }
    }

    pub(super) fn cell_error(&self, row: usize, problem: String) -> Error {
        Error::Cell { row, column: self.name.clone(), problem }
    }
}

/// The position of `wanted` among `names`, or else of the one name that differs
/// from it only in letter case, spaces, underscores, dots and hyphens.
pub fn find_name<'a>(names: impl Iterator<Item = &'a str> + Clone, wanted: &str) -> Option<usize> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !" _.-".contains(*c)).flat_map(char::to_lowercase)
    }
    names.clone().position(|name| name == wanted).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| letters(name).eq(letters(wanted)));
        alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| position)
    })
}

/// What yes, no, true, false or their initials mean, in any letter case.
pub fn yes_or_no(word: &str) -> Option<bool> {
    let is_any = |words: [&str; 4]| words.iter().any(|known| known.eq_ignore_ascii_case(word));
    if is_any(["yes", "true", "y", "t"]) {
        Some(true)
    } else {
        is_any(["no", "false", "n", "f"]).then_some(false)
    }
}
