//! Files that other programs wrote.

use clust_core::Control;
use clust_io::{Input, ReadOptions};
use clust_testkit::fixture_path;

use crate::{assert_refused, file, options, read, read_path, shown};

const CUSTOMERS: [&str; 5] = [
    "age interval: 31|45|-|27",
    "spend interval: 1234.5|-0.25|80|-",
    "plan nominal: basic|plus, annual|-|basic",
    "active binary: yes|no|yes|-",
    "joined date: 2024-01-31|-|1969-12-31|2020-02-29",
];

pub const ARFF: &str = "% Made up\n@RELATION customers\n@attribute age INTEGER\n\
    @attribute 'spend' real\n@attribute plan {basic, 'plus, annual'}\n@attribute active {y,n}\n\
    @attribute joined date \"yyyy-MM-dd\"\n\n@data\n31,1234.5,basic,y,2024-01-31\n\
    45, -0.25, 'plus, annual', n, ? % late\n?,80,?,y,\"1969-12-31\"\n{0 27, 1 ?, 3 ?, 4 2020-02-29}\n";

fn fixture(name: &str, options: &ReadOptions) -> Result<Vec<String>, String> {
    let read = read_path(fixture_path("tables").join(name), options);
    read.map(|(_, table)| shown(&table)).map_err(|error| error.to_string())
}

#[test]
fn every_format_gives_the_same_table() {
    for name in ["customers.xlsx", "customers.parquet"] {
        assert_eq!(fixture(name, &Default::default()).unwrap(), CUSTOMERS, "{name}");
    }
    assert_eq!(shown(&read(ARFF)), CUSTOMERS);
}

#[test]
fn a_sheet_must_be_chosen_among_several_tables() {
    assert!(fixture("two_tables.xlsx", &Default::default()).unwrap_err().contains("--sheet"));
    let sheet = |name: &str| fixture("two_tables.xlsx", &options(|o| o.sheet = Some(name.into())));
    assert_eq!(sheet("year 2").unwrap(), CUSTOMERS);
    assert_eq!(sheet("2").unwrap(), CUSTOMERS);
    assert!(sheet("Year 3").unwrap_err().contains("\"Year 1\""));
}

#[test]
fn a_stray_cell_in_the_far_corner_does_not_exhaust_memory() {
    assert!(fixture("far_cell.xlsx", &Default::default()).unwrap_err().contains("cells"));
}

#[test]
fn parquet_types_keep_their_meaning() {
    let expected = [
        "nanos date: 1970-01-02 12:00|-",
        "millis date: 1970-01-02 12:00|-",
        "price interval: -0.05|12.3",
        "unsigned interval: 4294967295|0",
        "vector_1 interval: 0.5|2.5",
        "vector_2 interval: 1.5|3.5",
    ];
    assert_eq!(fixture("types.parquet", &Default::default()).unwrap(), expected);
}

#[test]
fn arrays_are_read_in_any_order_and_type() {
    for name in ["doubles.npy", "fortran_singles.npy", "big_endian_shorts.npy"] {
        let expected = ["column_1 interval: 0|2|4", "column_2 interval: 1|3|5"];
        assert_eq!(fixture(name, &Default::default()).unwrap(), expected, "{name}");
    }
}

#[test]
fn a_faulty_arff_file_is_refused_at_its_line() {
    assert_refused(ARFF.replace("31,1234.5,", "31,"), &["line 10", "expected 5 values"]);
    assert_refused(ARFF.replace(",basic,y", ",gold,y"), &["line 10", "\"gold\""]);
    assert_refused(ARFF.replace("{y,n}", "{y,n"), &["line 6", "brace"]);
    assert_refused(ARFF.replace("{0 27", "{9 27"), &["line 13", "\"9\""]);
}

#[test]
fn a_scan_gives_the_rows_of_a_read_in_bounded_batches() {
    let file = file((0..100_000).map(|i| format!("{i}.5,{}\n", i % 3)).collect::<String>());
    let (mut input, mut batches) = (Input::open(&file, &Default::default()).unwrap(), Vec::new());
    let keep = |batch| {
        batches.push(batch);
        Ok(())
    };
    input.scan(&[1, 0], &Control::new(), keep).unwrap();
    assert!(batches.len() > 2);
    let table = input.read(&[1, 0], &Control::new()).unwrap();
    assert!(batches.iter().flat_map(|batch| batch.rows()).eq(table.rows()));
}

#[test]
fn a_sample_is_even_and_in_order() {
    let file = file((0..200_000).map(|i| format!("{i},0.5\n")).collect::<String>());
    let mut input = Input::open(&file, &Default::default()).unwrap();
    let sample = input.sample(&[0], 4000, 0, &Control::new()).unwrap();
    let rows = sample.rows.unwrap();
    assert!(sample.table.cells(0).eq(rows.iter().map(|&row| row as f64)) && rows.is_sorted());
    assert_eq!((rows.len(), sample.n_rows), (4000, 200_000));
    for tenth in 0..10 {
        assert!((330..470).contains(&rows.iter().filter(|&row| row / 20_000 == tenth).count()));
    }
    assert_eq!(input.sample(&[0], 200_000, 0, &Control::new()).unwrap().rows, None);
}
