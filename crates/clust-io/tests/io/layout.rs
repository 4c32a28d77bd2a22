//! A table is found however it was saved.

use std::io::Write;

use clust_core::Random;
use clust_testkit::{on_threads, seeded};
use flate2::write::GzEncoder;
use proptest::prelude::*;

use crate::{assert_refused, cells, options, read, read_with, shown};

const CLEAN: &str = "size,price,town\n1.5,20,Bath\n2.25,-3,York\n4,7.5,Bath\n";

#[test]
fn each_usual_way_of_saving_gives_the_clean_table() {
    let semicolons = CLEAN.replace(',', ";").replace('.', ",");
    let texts = [
        semicolons.clone(),
        format!("Sales, by town\n\n{semicolons}"),
        format!("sep=;\n{semicolons}"),
        format!("Sales,,\n,,\n{CLEAN},,\n\n"),
        format!("# exported 2024-01-31, 3 rows\n{CLEAN}"),
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n\n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
    ];
    let excel = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    let utf16 = |order: fn(u16) -> [u8; 2]| excel.encode_utf16().flat_map(order).collect();
    let mut gzip = GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let binary = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gzip.finish().unwrap()];

    let expected =
        ["size interval: 1.5|2.25|4", "price interval: 20|-3|7.5", "town nominal: Bath|York|Bath"];
    for bytes in texts.map(String::into_bytes).into_iter().chain(binary) {
        assert_eq!(shown(&read(&bytes)), expected, "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn rows_with_no_header_are_all_data() {
    let expected = ["column_1 interval: 1.5|3.25", "column_2 interval: 2.5|4"];
    for text in ["1.5,2.5\n3.25,4\n", "1,5;2,5\n3,25;4\n", " 1.5e+00  2.5\n 3.25\t4\n"] {
        assert_eq!(shown(&read(text)), expected, "{text:?}");
    }
    let words = read_with("a,b\nc,d\n", &options(|options| options.header = Some(false)));
    assert_eq!(words.unwrap().n_rows(), 2);
}

#[test]
fn headers_of_other_shapes_are_understood() {
    let names = |text| -> Vec<String> {
        read(text).columns().iter().map(|column| column.name().to_owned()).collect()
    };
    assert_eq!(names("x,x,,x_2\n1,2,3,4\n"), ["x", "x_3", "column_3", "x_2"]);
    assert_eq!(names("\"x\" \"y\"\n\"a\" 1 2\n\"b\" 3 4\n"), ["column_1", "x", "y"]);
    assert_eq!(names("# x y\n1 2\n3 4\n"), ["x", "y"]);
    assert_eq!(names("town,2023,2024\nBath,1.5,2\nYork,3,4\n"), ["town", "2023", "2024"]);
    assert_eq!(names("0,1\n0.5,1.5\n2.5,3.5\n"), ["0", "1"]);
}

#[test]
fn a_row_of_units_or_totals_is_no_data() {
    let table = read("town,a,b\n,kg,cm\nBath,1,2\nYork,3,4\nLeeds,5,6\nTotal,9,12\n");
    assert_eq!(cells(&table, 1), ["1", "3", "5"]);
    assert_eq!(read("brand,a\nShell,1\nEsso,3\nTotal,9\n").n_rows(), 3);
    assert_eq!(read("id,a\n1,1\n2,3\n3,5\nTotal,9\n,\n").n_rows(), 3);
    assert_refused("id,a\n1,1\n2,3\nTotal,4\n3,5\n", &["line 4", "\"Total\""]);
}

#[test]
fn a_tie_between_delimiters_names_the_option() {
    let text = "a;b|c\nd;e|f\ng;h|i\n";
    assert_refused(text, &["--delimiter"]);
    let table = read_with(text, &options(|options| options.delimiter = "|".parse().ok()));
    assert_eq!(cells(&table.unwrap(), 0), ["d;e", "g;h"]);
}

#[test]
fn a_short_row_does_not_turn_two_columns_into_one_of_decimals() {
    assert_refused("x,y\n1,2\n3,4\n5\n7,8\n", &["line 4", "expected 2 cells"]);
    assert_refused("1,2\n3,4\n5\n7,8\n", &["row 3", "--delimiter"]);
    assert_eq!(cells(&read("x\n1,5\n2\n3,25\n"), 0), ["1.5", "2", "3.25"]);
}

#[test]
fn a_word_after_a_number_is_a_unit_only_if_it_never_changes() {
    assert_eq!(read("1.5 red\n2 blue\n3 red\n").columns().len(), 2);
    assert_eq!(shown(&read("net weight\n1.5 kg\n2 kg\n")), ["net weight interval: 1.5|2"]);
}

#[test]
fn a_long_file_keeps_its_order_and_its_places() {
    let row = |i: usize| format!("{i}.5,\"line\nbreak {}\"\r\n", i % 7);
    let text = "x,note\r\n".to_owned() + &(0..60_000).map(row).collect::<String>();
    let table = on_threads(3, || read(&text));
    assert!(table.cells(0).eq((0..60_000).map(|i| f64::from(i) + 0.5)));
    assert!(table.cells(1).eq((0..60_000).map(|i| f64::from(i % 7))));
    let damaged = text.replace("\n55000.5,", "\nsoon,");
    assert_refused(damaged, &["row 55001 (line 110002), column \"x\"", "\"soon\""]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn what_the_csv_crate_writes_is_read_back(seed: u64, n_rows in 6..30_usize, width in 2..6_usize) {
        let words = ["red", "dark blue", "a, b", "semi;colon", "say \"hi\"", "two\nlines", "é|ü"];
        let mut random = Random::new(seed);
        let delimiter = b",;\t"[random.below(3)];
        let mark = if delimiter != b',' && random.below(2) == 0 { "," } else { "." };
        let is_text: Vec<bool> = (0..width).map(|at| at > 0 && random.below(3) == 0).collect();
        let mut cell = |at: usize| match is_text[at] {
            true => words[random.below(words.len())].to_owned(),
            false => (random.below(4000) as f64 / 4.0 - 100.0).to_string(),
        };
        let rows: Vec<Vec<String>> = (0..n_rows).map(|_| (0..width).map(&mut cell).collect()).collect();

        let title = ["", "Monthly report\n", "Monthly report\n\n"][random.below(3)];
        let mut writer = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .quote_style([csv::QuoteStyle::Necessary, csv::QuoteStyle::Always][random.below(2)])
            .terminator([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][random.below(2)])
            .from_writer(title.as_bytes().to_vec());
        if !title.is_empty() || random.below(2) == 0 {
            writer.write_record((0..width).map(|at| format!("field {at}"))).unwrap();
        }
        for row in &rows {
            writer.write_record(row.iter().map(|cell| cell.replace('.', mark))).unwrap();
        }
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        let table = read_with(&text, &Default::default());
        let table = table.map_err(|error| TestCaseError::fail(format!("{error} in {text:?}")))?;
        prop_assert_eq!(table.columns().len(), width, "{:?}", text);
        for at in 0..width {
            prop_assert!(cells(&table, at).iter().eq(rows.iter().map(|row| &row[at])), "{:?}", text);
        }
    }
}
