//! The indices of a comparison.

use super::Task;
use crate::metrics::{Contingency, Direction, External, Internal, Scorer};
use crate::{Control, Error};

/// Indices that take all pairs of rows take them among at most this many.
pub(super) const SAMPLE_SIZE: usize = 10_000;

/// A score of a clustering. [`External`] and [`Internal`] indices are judges.
pub trait Judge: Sync {
    /// What to call it.
    fn name(&self) -> &str;

    /// Which values are better.
    fn direction(&self) -> Direction;

    /// Whether it scores against the true classes.
    ///
    /// If not, it is charged for noise: it sees each noise row in its nearest cluster, and its
    /// score is then made worse in proportion to the noise.
    fn needs_truth(&self) -> bool;

    /// The score of `labels`, or [`Error::Undefined`] where there is none.
    ///
    /// `truth` is empty unless it is needed, and negative where a row's class is unknown.
    fn score(
        &self,
        task: &Task<'_>,
        truth: &[i32],
        labels: &[i32],
        control: &Control,
    ) -> Result<f64, Error>;
}

/// The external or internal index of this name.
pub fn built_in_index(name: &str) -> Result<Box<dyn Judge>, Error> {
    match (name.parse::<External>(), name.parse::<Internal>()) {
        (Ok(index), _) => Ok(Box::new(index)),
        (_, Ok(index)) => Ok(Box::new(index)),
        _ => {
            let external = External::ALL.iter().map(|index| index.name());
            let names: Vec<_> =
                external.chain(Internal::ALL.iter().map(|index| index.name())).collect();
            Err(Error::parameter(
                "the index",
                format!("{name:?}"),
                format!("one of {}", names.join(", ")),
            ))
        }
    }
}

impl Judge for External {
    fn name(&self) -> &str {
        External::name(*self)
    }

    fn direction(&self) -> Direction {
        External::direction(*self)
    }

    fn needs_truth(&self) -> bool {
        true
    }

    fn score(
        &self,
        _: &Task<'_>,
        truth: &[i32],
        labels: &[i32],
        _: &Control,
    ) -> Result<f64, Error> {
        let known = truth.iter().zip(labels).filter(|(class, _)| **class >= 0);
        let (classes, labels): (Vec<i32>, Vec<i32>) = known.unzip();
        Contingency::new(&classes, &labels)?.score(*self)
    }
}

impl Judge for Internal {
    fn name(&self) -> &str {
        Internal::name(*self)
    }

    fn direction(&self) -> Direction {
        Internal::direction(*self)
    }

    fn needs_truth(&self) -> bool {
        false
    }

    fn score(
        &self,
        task: &Task<'_>,
        _: &[i32],
        labels: &[i32],
        control: &Control,
    ) -> Result<f64, Error> {
        Scorer::new(task.data).sample(SAMPLE_SIZE, 0).control(control).score(*self, labels)
    }
}

impl<J: Judge + ?Sized> Judge for Box<J> {
    fn name(&self) -> &str {
        J::name(self)
    }

    fn direction(&self) -> Direction {
        J::direction(self)
    }

    fn needs_truth(&self) -> bool {
        J::needs_truth(self)
    }

    fn score(
        &self,
        task: &Task<'_>,
        truth: &[i32],
        labels: &[i32],
        control: &Control,
    ) -> Result<f64, Error> {
        J::score(self, task, truth, labels, control)
    }
}
