//! What a caller can say about a file instead of having it found out.

use std::str::FromStr;

/// How to read a file. Whatever is `None` is found from the content.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What separates cells.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// A WHATWG label such as `windows-1252`. A byte-order mark overrules it; the default is UTF-8.
    pub encoding: Option<String>,
    /// Whether a row of names comes before the data.
    pub header: Option<bool>,
    /// A workbook's sheet, by name or by number from 1.
    pub sheet: Option<String>,
    /// How to read dates such as 01/02/2024.
    pub date_order: Option<DateOrder>,
}

/// What separates the cells of a row. Parsed from one ASCII character, `tab` or `space`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(crate) u8);

impl Delimiter {
    pub(crate) const COMMA: Self = Self(b',');
    pub(crate) const SEMICOLON: Self = Self(b';');
    pub(crate) const TAB: Self = Self(b'\t');
    /// Any run of spaces and tabs.
    pub(crate) const SPACE: Self = Self(b' ');
}

impl FromStr for Delimiter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok(Self::TAB),
            b"space" | b" " => Ok(Self::SPACE),
            // The characters of numbers and quoting cannot also separate.
            &[byte] if !byte.is_ascii_alphanumeric() && !b"\"\r\n.+-".contains(&byte) => {
                Ok(Self(byte))
            }
            _ => Err("give one character such as ';', or tab, or space".to_owned()),
        }
    }
}

/// The mark between a number's whole part and its fraction. Parsed from `.` or `,`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl FromStr for Decimal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "." | "point" => Ok(Self::Point),
            "," | "comma" => Ok(Self::Comma),
            _ => Err("give '.' or ','".to_owned()),
        }
    }
}

/// Which comes first in a date that ends with the year. Parsed from `dmy` or `mdy`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// 31/01/2024
    DayFirst,
    /// 01/31/2024
    MonthFirst,
}

impl FromStr for DateOrder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "dmy" => Ok(Self::DayFirst),
            "mdy" => Ok(Self::MonthFirst),
            _ => Err("give dmy or mdy".to_owned()),
        }
    }
}
