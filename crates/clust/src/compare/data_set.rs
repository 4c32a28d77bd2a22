//! The data that methods are compared on.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use clust_core::with_values;

use crate::{AnyPoints, Data, Error};

/// Named data, perhaps with its true classes.
#[derive(Clone, Debug)]
pub struct DataSet<'a> {
    pub(super) name: String,
    pub(super) data: Data<'a>,
    pub(super) truth: Option<&'a [i32]>,
}

impl<'a> DataSet<'a> {
    /// Data with no known classes.
    pub fn new(name: impl Into<String>, data: impl Into<Data<'a>>) -> Self {
        Self { name: name.into(), data: data.into(), truth: None }
    }

    /// Each row's class. A row whose class is negative is clustered, but not scored against.
    #[must_use]
    pub fn truth(self, truth: &'a [i32]) -> Self {
        Self { truth: Some(truth), ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let n_rows = self.data.n_rows();
        match self.truth {
            Some(truth) if truth.len() != n_rows || self.n_classes() == Some(0) => {
                let found = format!("{} classes for {:?}", truth.len(), self.name);
                let expected = format!("one for each of its {n_rows} rows, and not all unknown");
                Err(Error::parameter("the truth", found, expected))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn n_classes(&self) -> Option<usize> {
        let classes = self.truth?.iter().filter(|&&class| class >= 0);
        Some(classes.collect::<HashSet<_>>().len())
    }

    /// Changes with the data, so that a journal's runs on other data are not reused.
    pub(super) fn fingerprint(&self) -> u64 {
        fn add(hasher: &mut DefaultHasher, values: impl Iterator<Item = f64>) {
            values.for_each(|value| value.to_bits().hash(hasher));
        }
        fn add_points(hasher: &mut DefaultHasher, points: AnyPoints<'_>) {
            with_values!(points.values(), |values| add(hasher, values.iter().map(|&x| x.into())));
            add(hasher, points.weights().into_iter().flatten().copied());
        }
        let (hasher, n_rows) = (&mut DefaultHasher::new(), self.data.n_rows());
        (self.truth, n_rows).hash(hasher);
        match self.data {
            Data::Points(points) => add_points(hasher, points),
            Data::Table(table) => {
                format!("{:?}", table.columns()).hash(hasher);
                add(hasher, table.rows().flatten().copied());
            }
            _ => {
                // A changed row shows in its distances to a few others; a matrix is read whole.
                let source = crate::distance::Source::from(self.data);
                let mut line = vec![0.0; source.n_targets()];
                for row in (0..n_rows).step_by(if source.is_stored() { 1 } else { n_rows / 64 + 1 })
                {
                    source.fill(&[row], 0..line.len(), &mut line).is_ok().hash(hasher);
                    add(hasher, line.iter().copied());
                }
            }
        }
        hasher.finish()
    }
}
