//! Excel and OpenDocument workbooks.

use std::io::{Cursor, Read};

use calamine::{Data, Range, Reader, SheetType, SheetVisible};

use crate::error::{Problem, quoted};
use crate::output::push_cell;
use crate::source::Source;
use crate::text::Text;
use crate::{Decimal, Delimiter, ReadOptions};

/// The sheet that `options` names, or else the one that holds a table.
pub(super) fn open(
    source: Source,
    options: &ReadOptions,
    notes: &mut Vec<String>,
) -> Result<Text, Problem> {
    let unreadable = |error| Problem::new(format!("this is not a readable workbook: {error}"));
    let mut bytes = Vec::new();
    source.at(0).read_to_end(&mut bytes)?;
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(&bytes)).map_err(unreadable)?;
    let sheets = book.sheets_metadata().to_vec();
    let listed = |names: &mut dyn Iterator<Item = &String>| {
        names.map(|name| quoted(name)).collect::<Vec<_>>().join(", ")
    };
    let candidates: Vec<&String> = match &options.sheet {
        Some(wanted) => {
            let named =
                sheets.iter().find(|sheet| sheet.name.to_lowercase() == wanted.to_lowercase());
            let numbered = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let sheet = named.or_else(numbered).ok_or_else(|| {
                let names = listed(&mut sheets.iter().map(|sheet| &sheet.name));
                Problem::new(format!("there is no sheet {wanted:?}; it has {names}"))
            })?;
            vec![&sheet.name]
        }
        None => (sheets.iter())
            .filter(|sheet| {
                sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
            })
            .map(|sheet| &sheet.name)
            .collect(),
    };
    let mut filled = Vec::new();
    for name in candidates {
        let cells = book.worksheet_range(name).map_err(unreadable)?;
        filled.extend((!cells.is_empty()).then_some((name, cells)));
    }
    let n_filled = filled.len();
    if filled.iter().any(|(_, cells)| is_table(cells)) {
        filled.retain(|(_, cells)| is_table(cells));
    }
    match &filled[..] {
        [] => Err(Problem::new("the sheet is empty")),
        [(name, cells)] => {
            notes.extend((n_filled > 1).then(|| format!("read the sheet {}", quoted(name))));
            Text::from_sheet(&as_csv(cells, options.decimal), options.header)
        }
        _ => Err(Problem::new(format!(
            "several sheets hold tables ({}); choose one with --sheet",
            listed(&mut filled.iter().map(|(name, _)| *name))
        ))),
    }
}

/// Whether a sheet is more than a few lines of notes.
fn is_table(cells: &Range<Data>) -> bool {
    let has_numbers =
        cells.used_cells().any(|cell| matches!(cell.2, Data::Float(_) | Data::Int(_)));
    cells.height() > 2 && (cells.width() > 1 || has_numbers)
}

fn as_csv(cells: &Range<Data>, decimal: Option<Decimal>) -> String {
    // Empty lines stand for the rows above, so that lines are numbered as the sheet's rows.
    let mut csv = vec![b'\n'; cells.start().map_or(0, |(row, _)| row as usize)];
    for row in cells.rows() {
        for (at, cell) in row.iter().enumerate() {
            csv.extend((at > 0).then_some(b','));
            push_cell(&mut csv, &text(cell, decimal), Delimiter::COMMA);
        }
        csv.push(b'\n');
    }
    String::from_utf8_lossy(&csv).into_owned()
}

fn text(cell: &Data, decimal: Option<Decimal>) -> String {
    match cell {
        // The stated mark is for numbers stored as text, and must not spoil the others.
        Data::Float(value) if decimal == Some(Decimal::Comma) => {
            value.to_string().replace('.', ",")
        }
        // A time of day, or a duration, is a number of days.
        Data::DateTime(moment) if moment.is_datetime() && moment.as_f64() >= 1.0 => {
            match moment.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, 0) => format!("{year:04}-{month:02}-{day:02}"),
                (year, month, day, hour, minute, second, milli) => {
                    let fraction = if milli > 0 { format!(".{milli:03}") } else { String::new() };
                    format!(
                        "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}{fraction}"
                    )
                }
            }
        }
        Data::DateTime(span) => text(&Data::Float(span.as_f64()), decimal),
        _ => cell.to_string(),
    }
}
