//! Numbers as people and spreadsheets write them.

use crate::Decimal;

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];

/// Whether `text` is a number under either decimal mark.
pub(crate) fn is_number(text: &str) -> bool {
    parse(text, Decimal::Point).or_else(|| parse(text, Decimal::Comma)).is_some()
}

/// Reads trimmed text, which may have thousands marks, and a minus in any usual form.
pub(crate) fn parse(text: &str, mark: Decimal) -> Option<f64> {
    if mark == Decimal::Point
        && let Ok(value) = fast_float2::parse(text)
    {
        return Some(value);
    }
    let digits = (text.strip_prefix(['-', '\u{2212}']).or(text.strip_suffix('-')))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let sign = if digits.is_some() { -1.0 } else { 1.0 };
    let digits = digits.or(text.strip_prefix('+')).unwrap_or(text);
    let (point, thousands) = if mark == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    let is_separator = |c: char| c == thousands || " '\u{a0}\u{202f}\u{2019}".contains(c);
    if digits.starts_with(['-', '+'])
        || (whole.contains(is_separator) && !is_grouped(whole, is_separator))
    {
        return None;
    }
    let has_point = whole.len() < digits.len();
    let plain = whole.chars().filter(|&c| !is_separator(c)).chain(has_point.then_some('.'));
    let (mut buffer, mut len) = ([0; 64], 0);
    for letter in plain.chain(fraction.chars()) {
        *buffer.get_mut(len)? = u8::try_from(letter).ok()?;
        len += 1;
    }
    fast_float2::parse(&buffer[..len]).ok().map(|value: f64| sign * value)
}

/// Whether digits come in threes, or in the Indian way of 12,34,567.
fn is_grouped(whole: &str, is_separator: impl Fn(char) -> bool) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = whole.split(is_separator);
    let (first, last) = (groups.next().unwrap_or(""), groups.next_back().unwrap_or(""));
    let is_indian = whole.contains(',') && first.len() <= 2;
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && is_digits(first)
        && is_digits(last)
        && groups
            .all(|group| is_digits(group) && (group.len() == 3 || (is_indian && group.len() == 2)))
}

/// Parts trimmed text into what may be a number and its unit, as in $5, 5% and 5 kg.
pub(crate) fn split_unit(text: &str) -> (&str, &str) {
    let number = text.trim_start_matches(CURRENCIES);
    if number.len() < text.len() {
        return (number.trim_start(), &text[..text.len() - number.len()]);
    }
    let is_unit = |c: char| c.is_alphabetic() || CURRENCIES.contains(&c) || "%°/".contains(c);
    let (number, unit) = text.split_at(text.trim_end_matches(is_unit).len());
    // One letter straight after digits makes a code, such as seat 12A.
    let is_code = unit.len() == 1 && unit != "%" && !number.ends_with(char::is_whitespace);
    if number.is_empty() || is_code { (text, "") } else { (number.trim_end(), unit) }
}

/// The value and unit of trimmed text, with a sign allowed before a currency, as in -$5 and ($5).
pub(crate) fn parse_with_unit(text: &str, mark: Decimal) -> Option<(f64, &str)> {
    let negated = text.strip_prefix('-').or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let (sign, text) = match negated {
        Some(rest) if rest.starts_with(CURRENCIES) => (-1.0, rest),
        _ => (1.0, text),
    };
    let (number, unit) = split_unit(text);
    parse(number, mark).map(|value| (sign * value, unit))
}
