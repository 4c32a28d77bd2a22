//! What the text of one cell means.

pub(crate) mod date;
pub(crate) mod number;

/// Whether trimmed text stands for a missing value in any column.
pub(crate) fn is_gap(text: &str) -> bool {
    // Na and Nan are an element and a name.
    matches!(text, "" | "?" | "NA" | "na" | "NaN" | "nan" | "NAN" | "NaT" | "<NA>" | "\\N")
        || ["n/a", "#n/a", "null"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether trimmed text stands for a missing number or date, where no word is a value.
pub(crate) fn is_missing_number(text: &str) -> bool {
    is_gap(text) || ["none", "na", "nan", "."].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether a spreadsheet would run this text as a formula.
#[inline]
pub(crate) fn is_formula(text: &str) -> bool {
    if text.as_bytes().first().is_none_or(|first| first.is_ascii_alphanumeric()) {
        return false;
    }
    let text = text.trim();
    match text.as_bytes() {
        [b'=' | b'@', _, ..] => true,
        [b'+' | b'-', _, ..] => !number::is_number(number::split_unit(text).0),
        _ => false,
    }
}
