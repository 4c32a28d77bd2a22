//! A copy keeps every row and cell, and appears whole or not at all.

use std::fs;
use std::path::Path;

use clust_core::Control;
use clust_io::{Error, Input, NewCells, NewColumn, Output};
use clust_testkit::fixture_path;
use tempfile::TempDir;

use crate::{file, read_path, shown};

/// Copies with a column of row numbers, which is empty in the second row.
pub fn copy(input: &Input, target: &Path) -> Result<(), Error> {
    let mut output = Output::create(target)?;
    let cells = NewCells::Integers(&|row| (row != 1).then_some(row as i64));
    input.write(&mut output, &[NewColumn { name: "row", cells }], &Control::new())?;
    output.commit()
}

fn copied(text: &str, name: &str) -> String {
    let (source, folder) = (file(text), TempDir::new().unwrap());
    let input = read_path(&source, &Default::default()).unwrap().0;
    copy(&input, &folder.path().join(name)).unwrap();
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn text_is_copied_as_it_was_written() {
    let text = "Title\n\nzip,note\r\n007,\"a,\n\"\"b\"\"\"\r\n\r\n1.50,NA\r\n+3, c \r\n";
    let expected = "zip,note,row\n007,\"a,\n\"\"b\"\"\",0\n1.50,NA,\n+3, c ,2\n";
    assert_eq!(copied(text, "out.csv"), expected);
    assert_eq!(copied("a;b\n1,5;2\n", "out.csv"), "a;b;row\n1,5;2;0\n");
    assert_eq!(copied("1 2\n3 4\n", "out.tsv"), "column_1\tcolumn_2\trow\n1\t2\t0\n3\t4\t\n");
}

#[test]
fn only_formulas_get_an_apostrophe() {
    let text = "=x,note\n-1,=A1\n2,-2+3\n3,-5%\n4,-\n5,a;=A1\n";
    let expected = "'=x,note,row\n-1,'=A1,0\n2,'-2+3,\n3,-5%,2\n4,-,3\n5,\"a;=A1\",4\n";
    assert_eq!(copied(text, "out.csv"), expected);
}

#[test]
fn every_input_reads_back_from_every_output() {
    let folder = TempDir::new().unwrap();
    for name in ["customers.xlsx", "customers.parquet", "fortran_singles.npy"] {
        let source = fixture_path("tables").join(name);
        let (input, table) = read_path(source, &Default::default()).unwrap();
        for target in ["out.csv", "out.tsv.gz", "out.parquet"].map(|end| folder.path().join(end)) {
            copy(&input, &target).unwrap();
            let mut found = shown(&read_path(&target, &Default::default()).unwrap().1);
            assert!(found.pop().unwrap().starts_with("row interval: 0|-|2"));
            assert_eq!(found, shown(&table), "{name} to {target:?}");
        }
    }
}

#[test]
fn a_failed_copy_leaves_the_old_file_and_nothing_else() {
    let (source, folder) = (file("x\n1\n2\n"), TempDir::new().unwrap());
    let (input, _) = read_path(&source, &Default::default()).unwrap();
    let target = folder.path().join("out.csv");
    fs::write(&target, "old").unwrap();
    fs::write(&source, "x\n1\n2\n3\n").unwrap();
    assert!(copy(&input, &target).unwrap_err().to_string().contains("changed"));
    assert_eq!(fs::read_to_string(&target).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
