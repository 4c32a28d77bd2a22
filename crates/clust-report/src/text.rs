//! Words and numbers for a page.

/// The user's text as plain text in HTML or SVG, without what would break or reorder either.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                escaped.push('\u{fffd}')
            }
            _ if letter.is_control() => escaped.push(' '),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Cut to about `width` narrow letters; those of East Asian scripts count twice.
pub(crate) fn shortened(text: &str, width: usize) -> String {
    let mut used = 0;
    let is_beyond = |&(_, letter): &(usize, char)| {
        used += if letter >= '\u{2e80}' { 2 } else { 1 };
        used > width
    };
    text.char_indices()
        .find(is_beyond)
        .map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// With the digits to show differences of `step`.
pub(crate) fn number(value: f64, step: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return if value == 0.0 { "0".into() } else { value.to_string() };
    }
    let last = (if step > 0.0 { step } else { value.abs() / 1e3 } * 1.001).log10().floor();
    let first = value.abs().log10().floor();
    if last.abs() > 6.0 || first > 14.0 {
        return format!("{value:.*e}", (first - last).clamp(0.0, 12.0) as usize);
    }
    format!("{value:.*}", (-last).max(0.0) as usize)
}

/// With commas between thousands.
pub(crate) fn whole(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", whole(thousands), count % 1000),
    }
}

/// "1 row" or "2,000 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", whole(number), if number == 1 { "" } else { "s" })
}

/// Days since 1970 as year, month and day.
pub(crate) fn date(days: f64) -> String {
    let is_leap = |year: i64| year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    // The calendar repeats every 400 years, and one such cycle starts in 2000.
    let days = days.floor().clamp(-1e12, 1e12) as i64 - 10_957;
    let (mut year, mut month, mut day) =
        (2000 + 400 * days.div_euclid(146_097), 0, days.rem_euclid(146_097));
    loop {
        let length =
            [31, 28 + i64::from(is_leap(year)), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if day < length {
            return format!("{year:04}-{:02}-{:02}", month + 1, day + 1);
        }
        (year, month, day) = (year + i64::from(month == 11), (month + 1) % 12, day - length);
    }
}
