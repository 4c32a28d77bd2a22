//! A damaged file gives a table or an error. A table that was read can be copied, row for row.

use clust_core::Random;
use clust_testkit::{fixture_path, seeded};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::formats::ARFF;
use crate::writing::copy;
use crate::{file, options, read_path};

const TEXTS: [&str; 5] = [
    "Sales\n\nsize,price,town,day\n1.5,20,\"Bath, UK\",2024-01-31\n2,-3,York,\n4,$7,é,1 Feb 2024 9:30\n",
    "a;b\r\n1,5;2\r\n# note\r\n3;4,25\r\nTotal;6,25\r\n",
    "# x y\n 1.0  2\n 3e1\t4\n 5 6\n",
    "x\n1\n2\n",
    ARFF,
];

/// Cuts, repeats and overwrites a few places, often with bytes that mean something.
fn damage(mut bytes: Vec<u8>, seed: u64) -> Vec<u8> {
    const MARKS: &[u8] = b"\n\r\"',;\t #%{}@?-.:/09e\xc3";
    let mut random = Random::new(seed);
    for _ in 0..=random.below(4) {
        let start = random.below(bytes.len() + 1);
        let end = bytes.len().min(start + random.below(12));
        let mark = MARKS[random.below(MARKS.len())];
        match random.below(8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            3 | 4 => bytes.insert(start, mark),
            _ => bytes.iter_mut().skip(start).take(1).for_each(|byte| *byte = mark),
        }
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn text(sample in 0..TEXTS.len(), seed: u64) {
        let bytes = damage(TEXTS[sample].into(), seed);
        let source = file(&bytes);
        let Ok((mut input, table)) = read_path(&source, &Default::default()) else { return Ok(()) };
        let has_totals = input.take_notes().iter().any(|note| note.contains("totals"));
        let folder = TempDir::new().unwrap();
        copy(&input, &folder.path().join("out.parquet")).unwrap();
        copy(&input, &folder.path().join("out.tsv")).unwrap();
        let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.path().join("out.tsv")).unwrap();
        let rows: Vec<_> = reader.byte_records().collect::<Result<_, _>>().unwrap();
        let shape = (table.n_rows() + usize::from(has_totals), table.columns().len() + 1);
        prop_assert_eq!((rows.len(), rows[0].len()), shape, "{:?}", String::from_utf8_lossy(&bytes));
    }

    #[test]
    fn binary(name in prop::sample::select(&["customers.parquet", "types.parquet", "customers.xlsx", "doubles.npy"]), seed: u64) {
        let mut bytes = std::fs::read(fixture_path("tables").join(name)).unwrap();
        let mut random = Random::new(seed);
        let at = random.below(bytes.len());
        bytes[at] ^= 1 << random.below(8);
        let source = file(bytes);
        if let Err(error) = read_path(&source, &options(|_| ())) {
            prop_assert!(error.to_string().contains(source.path().to_str().unwrap()), "{}", error);
        }
    }
}
