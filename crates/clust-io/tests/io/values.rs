//! What cells mean, and so what type their column has.

use clust_core::Control;
use clust_core::table::ColumnType;
use clust_io::{Decimal, Input};

use crate::{assert_refused, cells, file, options, read, read_with, shown};

/// A file whose second column, "x", holds these cells.
fn column(cells: &str) -> String {
    "n\tx\n".to_owned() + &cells.split('|').map(|cell| format!("7\t{cell}\n")).collect::<String>()
}

#[test]
fn each_way_of_writing_a_value_gives_its_type() {
    for (written, expected) in [
        ("1|NA|?|null||N/A|#N/A|NaN|None|2", "interval: 1|-|-|-|-|-|-|-|-|2"),
        ("a|NA|?|NULL||None|b", "nominal: a|-|-|-|-|None|b"),
        ("Yes|NO|yes| no ", "binary: yes|no|yes|no"),
        ("TRUE|false|True", "binary: yes|no|yes"),
        ("F|M|F", "nominal: F|M|F"),
        ("1,234.5|+2|\u{2212}3|(4)|1e3", "interval: 1234.5|2|-3|-4|1000"),
        ("1.234,5|2,5|1 000", "interval: 1234.5|2.5|1000"),
        ("$5|-$1,200.50|$0.5", "interval: 5|-1200.5|0.5"),
        ("5%|12.5%", "interval: 5|12.5"),
        ("12A|7B|3C", "nominal: 12A|7B|3C"),
        (
            "2024-01-31|2024/2/1|3 Feb 2024|Feb 4, 2024",
            "date: 2024-01-31|2024-02-01|2024-02-03|2024-02-04",
        ),
        ("01/02/2024|13/02/2024", "date: 2024-02-01|2024-02-13"),
        ("01/02/2024|01/13/2024", "date: 2024-01-02|2024-01-13"),
        ("01.02.2024|03.04.2024", "date: 2024-02-01|2024-04-03"),
        ("2024-01-31T09:30:00+02:00|2024-01-31 9:15 PM", "date: 2024-01-31 07:30|2024-01-31 21:15"),
        ("caf\u{e9}|cafe\u{301}", "nominal: caf\u{e9}|caf\u{e9}"),
    ] {
        assert_eq!(shown(&read(column(written))).pop(), Some(format!("x {expected}")), "{written}");
    }
}

#[test]
fn a_value_that_could_be_misread_is_refused() {
    assert_refused(column("01/02/2024|03/04/2024"), &["\"x\"", "--date-order"]);
    assert_refused(column("13/02/2024|14/02/2024|02/15/2024"), &["row 3", "other way round"]);
    assert_refused(column("1,234|2,345"), &["\"x\"", "--decimal"]);
    assert_refused(column("1.5|2.5|3,5"), &["row 3", "--decimal"]);
    assert_refused(column("1|2|3|5 million|4"), &["row 4", "\"5 million\""]);
    assert_refused(column("1 kg|2 kg|3 g|4 kg"), &["row 3", "\"3 g\""]);
}

#[test]
fn a_stated_mark_or_order_settles_the_doubt() {
    for (mark, expected) in [(Decimal::Point, "1234"), (Decimal::Comma, "1.234")] {
        let table = read_with(column("1,234"), &options(|options| options.decimal = Some(mark)));
        assert_eq!(cells(&table.unwrap(), 1), [expected]);
    }
    let month_first = options(|options| options.date_order = "mdy".parse().ok());
    assert_eq!(cells(&read_with(column("01/02/2024"), &month_first).unwrap(), 1), ["2024-01-02"]);
}

#[test]
fn a_column_is_judged_where_its_values_start() {
    let table = read(column(&("|".repeat(150_000) + "01/02/2024|25/02/2024")));
    assert_eq!(cells(&table, 1)[150_000..], ["2024-02-01", "2024-02-25"]);
}

#[test]
fn a_stated_type_overrules_the_inferred_one() {
    let file = file(column("01234|1234|01234"));
    let mut input = Input::open(&file, &Default::default()).unwrap();
    input.set_type(1, ColumnType::Nominal, &[]);
    assert_eq!(shown(&input.read(&[1], &Control::new()).unwrap()), ["x nominal: 01234|1234|01234"]);
}
