//! Dates and times, as days since 1970-01-01 in UTC.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, date};
use jiff::fmt::strtime;

use crate::DateOrder;

const DAY: f64 = 86_400.0;
const EPOCH: Date = date(1970, 1, 1);
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Writes a value of a date column as `2024-01-31`, or with `with_time` as `2024-01-31 09:30`.
pub fn format_date(days: f64, with_time: bool) -> String {
    let minutes = SignedDuration::try_from_secs_f64((days * 1440.0).round() * 60.0);
    let moment = minutes.and_then(|minutes| EPOCH.to_datetime(Time::MIN).checked_add(minutes));
    let pattern = if with_time { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d" };
    moment.map_or_else(|_| days.to_string(), |moment| moment.strftime(pattern).to_string())
}

/// The ISO text of a moment, with no time if `is_date`.
pub(crate) fn iso(since_epoch: SignedDuration, is_date: bool) -> Option<String> {
    let moment = EPOCH.to_datetime(Time::MIN).checked_add(since_epoch).ok()?;
    Some(if is_date { moment.date().to_string() } else { moment.to_string() })
}

/// Reads trimmed text. `order` matters only where the day and month are numbers before the year.
pub(crate) fn parse(text: &str, order: DateOrder) -> Option<f64> {
    let (day, time) = match text.find(':') {
        Some(colon) => {
            let end = text[..colon].rfind(['T', ' '])?;
            (text[..end].trim_end_matches([' ', ',']), seconds(&text[end + 1..])?)
        }
        None => (text, 0.0),
    };
    Some(calendar_day(day, order)?.duration_since(EPOCH).as_secs_f64() / DAY + time / DAY)
}

fn calendar_day(text: &str, order: DateOrder) -> Option<Date> {
    let mut parts = text.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let (a, b, c) = (parts.next()?, parts.next()?, parts.next()?);
    let named = |part: &str| {
        let is_start =
            |name: &&str| name.get(..part.len()).is_some_and(|s| s.eq_ignore_ascii_case(part));
        MONTHS.iter().position(is_start).filter(|_| part.len() >= 3).map(|at| at as i8 + 1)
    };
    // Else 1.2.10 and 10-11-12, which are more often versions and codes, would be dates.
    let is_clear = text.contains('/') || named(a).or(named(b)).is_some();
    let is_listed = text.contains([' ', ',']) && !is_clear;
    let (year, month, day) = match order {
        _ if parts.next().is_some() || is_listed => return None,
        _ if a.len() == 4 && named(a).is_none() => (a, b, c),
        _ if named(a).is_some() => (c, a, b),
        _ if named(b).is_some() => (c, b, a),
        DateOrder::DayFirst => (c, b, a),
        DateOrder::MonthFirst => (c, a, b),
    };
    let is_padded = text.contains('.') && a.len() == 2 && b.len() == 2;
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (4, year) => year,
        // As POSIX reads them.
        (2, year) if is_clear || is_padded => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    Date::new(year, named(month).or(month.parse().ok())?, day.parse().ok()?).ok()
}

/// Seconds after midnight in UTC, from a time with an optional offset.
fn seconds(text: &str) -> Option<f64> {
    let text = text.trim_end_matches("UTC").trim_end_matches('Z');
    let (clock, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let offset = match offset.len() {
        0 => 0,
        3 => i32::from(offset.parse::<i8>().ok()?) * 3600,
        _ => strtime::parse("%z", offset.replace(':', "")).ok()?.offset()?.seconds(),
    };
    let clock = clock.trim_end();
    let twelve_hours = || {
        let patterns = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
        patterns.iter().find_map(|pattern| Time::strptime(pattern, clock).ok())
    };
    let time = clock.parse::<Time>().ok().or_else(twelve_hours)?;
    Some(time.duration_since(Time::MIN).as_secs_f64() - f64::from(offset))
}
