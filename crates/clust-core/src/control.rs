//! The handle that carries progress and cancellation into long loops.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Error;
use crate::simd::Level;

/// How far one stage of a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What is being done, in a word or two.
    pub stage: &'static str,
    /// Steps finished in this stage.
    pub done: u64,
    /// The most steps that the stage can take; it may end sooner.
    pub total: u64,
}

/// Watches and steers a running job. Clones share one cancellation flag.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    level: Level,
}

impl Control {
    /// A handle that reports nothing and uses the machine's best instructions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `observer`, from any thread, as the job advances.
    #[must_use]
    pub fn on_progress(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Holds the job to one instruction set. Results do not depend on it.
    #[must_use]
    pub fn at_level(mut self, level: Level) -> Self {
        self.level = level;
        self
    }

    /// The instruction set to run on.
    pub fn level(&self) -> Level {
        self.level
    }

    /// A handle for an inner step: it is cancelled with this one, but reports nothing.
    #[must_use]
    pub fn silent(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    /// Makes the job end soon with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once the job has been cancelled.
    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Reports progress, then checks for cancellation.
    pub fn report(&self, stage: &'static str, done: usize, total: usize) -> Result<(), Error> {
        if let Some(observer) = &self.observer {
            observer(Progress { stage, done: done as u64, total: total as u64 });
        }
        self.check()
    }
}
