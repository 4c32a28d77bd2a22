//! Weka's attribute-relation file format, dense and sparse.

use std::io::{self, BufRead, BufReader, Read};

use clust_core::table::{Column, ColumnType};

use crate::Delimiter;
use crate::error::{Problem, quoted};
use crate::output::push_cell;
use crate::read::are_yes_and_no;

/// Sparse rows are written out in full, so a small file can stand for a vast table.
const MAX_CELLS: usize = 1 << 30;

pub(super) struct Arff {
    pub(super) names: Vec<String>,
    /// `None` where the type is better inferred.
    pub(super) declared: Vec<Option<Column>>,
    /// The data, each row on the line that it has in the file.
    pub(super) csv: String,
}

/// Whether the first line that is no comment declares a relation.
pub(super) fn starts(text: impl Read) -> io::Result<bool> {
    for line in BufReader::new(text.take(1 << 20)).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if !is_void(&line) {
            return Ok(after_keyword(&line, "@relation").is_some());
        }
    }
    Ok(false)
}

pub(super) fn parse(text: &str) -> Result<Arff, Problem> {
    let (mut names, mut declared, mut csv) = (Vec::new(), Vec::new(), Vec::new());
    let mut lines = text.lines().zip(1..);
    loop {
        let (line, number) = lines.next().ok_or_else(|| Problem::new("there is no @data line"))?;
        csv.push(b'\n');
        if after_keyword(line, "@data").is_some() && !names.is_empty() {
            break;
        } else if let Some(rest) = after_keyword(line, "@attribute") {
            let (name, column) = attribute(rest).map_err(|p| Problem::on_line(number, p))?;
            names.push(name);
            declared.push(column);
        } else if !is_void(line) && after_keyword(line, "@relation").is_none() {
            let problem = format!("expected @attribute, but found {}", quoted(line.trim()));
            return Err(Problem::on_line(number, problem));
        }
    }
    if lines.clone().count().saturating_mul(names.len()) > MAX_CELLS {
        return Err(Problem::new("the table has over 2^30 cells, too many to hold in full"));
    }
    for (line, number) in lines {
        if !is_void(line) {
            let cells = row(line.trim(), &declared).map_err(|p| Problem::on_line(number, p))?;
            for (at, cell) in cells.iter().enumerate() {
                csv.extend((at > 0).then_some(b','));
                push_cell(&mut csv, cell, Delimiter::COMMA);
            }
        }
        csv.push(b'\n');
    }
    Ok(Arff { names, declared, csv: String::from_utf8_lossy(&csv).into_owned() })
}

fn is_void(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '%')
}

fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.trim_start().split_at_checked(keyword.len())?;
    (start.eq_ignore_ascii_case(keyword) && !rest.starts_with(char::is_alphanumeric))
        .then_some(rest)
}

fn attribute(mut rest: &str) -> Result<(String, Option<Column>), String> {
    let name = token(&mut rest, |c| c.is_whitespace() || c == '{')?;
    if let Some(mut list) = rest.strip_prefix('{') {
        let mut words = values(&mut list)?;
        if !list.starts_with('}') {
            return Err("the list of categories has no closing brace".to_owned());
        }
        let mut seen = std::collections::HashSet::new();
        words.retain(|word| seen.insert(word.clone()));
        let kind = if are_yes_and_no(&words) { ColumnType::Binary } else { ColumnType::Nominal };
        return Ok((name, Some(Column::new("", kind).with_categories(words))));
    }
    let kind = match token(&mut rest, |c| !c.is_alphabetic())?.to_lowercase().as_str() {
        "numeric" | "real" | "integer" => Some(ColumnType::Interval),
        "string" => Some(ColumnType::Nominal),
        "date" => None,
        other => return Err(format!("the attribute type {} cannot be read", quoted(other))),
    };
    Ok((name, kind.map(|kind| Column::new("", kind))))
}

fn row(mut rest: &str, declared: &[Option<Column>]) -> Result<Vec<String>, String> {
    let cells = match rest.strip_prefix('{') {
        Some(entries) => {
            rest = entries;
            sparse_row(&mut rest, declared)?
        }
        None => values(&mut rest)?,
    };
    if rest.contains('{')
        || cells.last().is_some_and(|last| last.starts_with('{') && !rest.is_empty())
    {
        Err("row weights in braces cannot be read; put them in a column and use --weights"
            .to_owned())
    } else if !is_void(rest) {
        Err(format!("expected a comma before {}", quoted(rest)))
    } else if cells.len() != declared.len() {
        Err(format!("expected {} values, but found {}", declared.len(), cells.len()))
    } else {
        Ok(cells)
    }
}

/// What is not listed is 0, or a nominal attribute's first category.
fn sparse_row(rest: &mut &str, declared: &[Option<Column>]) -> Result<Vec<String>, String> {
    let zero = |column: &Option<Column>| column.as_ref()?.categories().first().cloned();
    let mut cells: Vec<String> =
        declared.iter().map(|c| zero(c).unwrap_or("0".to_owned())).collect();
    loop {
        if let Some(after) = rest.trim_start().strip_prefix('}') {
            *rest = after;
            return Ok(cells);
        }
        let index = token(rest, char::is_whitespace)?;
        let cell = index.parse().ok().and_then(|index: usize| cells.get_mut(index));
        *cell.ok_or_else(|| format!("{} is not an attribute's number", quoted(&index)))? =
            token(rest, ends_value)?;
        *rest = rest.strip_prefix(',').unwrap_or(rest);
    }
}

fn ends_value(letter: char) -> bool {
    matches!(letter, ',' | '}' | '%' | '\t')
}

/// Takes values separated by commas or tabs.
fn values(rest: &mut &str) -> Result<Vec<String>, String> {
    let mut values = vec![token(rest, ends_value)?];
    while !(is_void(rest) || rest.starts_with('}')) {
        *rest = rest.strip_prefix(',').unwrap_or(rest);
        values.push(token(rest, ends_value)?);
    }
    Ok(values)
}

/// Takes a quoted text, or a bare one up to `is_end`, and the spaces around it.
fn token(rest: &mut &str, is_end: impl Fn(char) -> bool) -> Result<String, String> {
    let text = rest.trim_start();
    let Some(quote) = text.chars().next().filter(|first| matches!(first, '\'' | '"')) else {
        let (word, after) = text.split_at(text.find(is_end).unwrap_or(text.len()));
        *rest = after.trim_start();
        return Ok(word.trim_end().to_owned());
    };
    let (mut word, mut letters) = (String::new(), text[1..].chars());
    while let Some(letter) = letters.next() {
        if letter == quote {
            *rest = letters.as_str().trim_start();
            return Ok(word.trim().to_owned());
        }
        word.extend(match letter {
            '\\' => letters.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }),
            _ => Some(letter),
        });
    }
    Err("a quote is never closed".to_owned())
}
