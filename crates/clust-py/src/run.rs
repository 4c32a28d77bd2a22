//! Running a job without the GIL, on the right threads, and stopping it on Ctrl-C.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use clust::{Control, Error, Progress};
use clust_core::parallel;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::raise;

/// How often signals are handled and progress is shown.
const POLL: Duration = Duration::from_millis(100);
const MAX_THREADS: i64 = 1024;

/// How to run jobs: on how many threads, and whom to tell of their progress.
#[pyclass(frozen, module = "clust._clust")]
pub struct Run {
    /// 0 leaves the number to rayon, which reads `RAYON_NUM_THREADS`.
    n_threads: usize,
    /// Whether jobs stay on the calling thread, however large.
    is_serial: bool,
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Run {
    #[new]
    #[pyo3(signature = (n_jobs=None, progress=None))]
    fn new(n_jobs: Option<Bound<'_, PyAny>>, progress: Option<Py<PyAny>>) -> PyResult<Self> {
        let Some(n_jobs) = n_jobs else {
            return Ok(Self { n_threads: 0, is_serial: false, progress });
        };
        let n_threads = match n_jobs.extract::<i64>() {
            Ok(count @ 1..=MAX_THREADS) => count,
            Ok(count @ ..=-1) => {
                let n_cores = std::thread::available_parallelism().map_or(1, usize::from);
                (n_cores as i64 + 1 + count).max(1)
            }
            _ => {
                let expected = "None, from 1 to 1024, or -1 for all cores, -2 for all but one";
                return Err(raise(Error::parameter("n_jobs", n_jobs.repr()?, expected)));
            }
        };
        Ok(Self { n_threads: n_threads as usize, is_serial: false, progress })
    }

    /// For a task of a scheduler that has a thread for each core already.
    #[staticmethod]
    fn serial() -> Self {
        Self { n_threads: 1, is_serial: true, progress: None }
    }
}

impl Run {
    /// Runs a `job` of about `cost` simple operations.
    ///
    /// All work that may use threads belongs inside, checking points too: outside, it
    /// would start rayon's global pool, which has no workers in a forked child.
    pub fn call<R: Send>(
        &self,
        py: Python<'_>,
        cost: usize,
        job: impl FnOnce(&Control) -> Result<R, Error> + Send,
    ) -> PyResult<R> {
        let mut result = None;
        self.execute(py, cost, Box::new(|control| result = Some(job(control))))?;
        result.expect("the job has run").map_err(raise)
    }

    fn execute(
        &self,
        py: Python<'_>,
        cost: usize,
        job: Box<dyn FnOnce(&Control) + Send + '_>,
    ) -> PyResult<()> {
        let reports = Reports::default();
        let control = if self.progress.is_some() { reports.observe() } else { Control::new() };
        if self.is_serial || parallel::is_small(cost) {
            py.detach(|| parallel::serially(|| job(&control)));
        } else {
            let pool = pool(py, self.n_threads)?;
            let attend = |py: Python<'_>| py.check_signals().and_then(|()| self.show(py, &reports));
            // A daemon thread may outlive the interpreter.
            let poll = || Python::try_attach(attend).unwrap_or(Ok(()));
            py.detach(|| supervise(pool, job, &control, &poll))?;
        }
        self.show(py, &reports)
    }

    fn show(&self, py: Python<'_>, reports: &Reports) -> PyResult<()> {
        let Some(progress) = &self.progress else { return Ok(()) };
        for Progress { stage, done, total } in reports.take() {
            progress.call1(py, (stage, done, total))?;
        }
        Ok(())
    }
}

/// Runs `job` in the pool while this thread polls, since only it receives Python's signals.
fn supervise(
    pool: &ThreadPool,
    job: Box<dyn FnOnce(&Control) + Send + '_>,
    control: &Control,
    poll: &dyn Fn() -> PyResult<()>,
) -> PyResult<()> {
    let (running, ended) = mpsc::channel::<()>();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| {
            job(control);
            drop(running);
        });
        while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            poll().inspect_err(|_| control.cancel())?;
        }
        Ok(())
    })
}

/// The latest report of each stage since the last were shown.
#[derive(Clone, Default)]
struct Reports(Arc<Mutex<Vec<Progress>>>);

impl Reports {
    fn observe(&self) -> Control {
        let reports = self.clone();
        Control::new().on_progress(move |progress| {
            let mut latest = reports.0.lock().unwrap_or_else(PoisonError::into_inner);
            latest.retain(|earlier| earlier.stage != progress.stage);
            latest.push(progress);
        })
    }

    fn take(&self) -> Vec<Progress> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// This process's pool of that size: a forked child inherits pools, but not their threads.
///
/// Holding the GIL means that Python cannot fork while the lock is taken.
fn pool(_gil: Python<'_>, n_threads: usize) -> PyResult<&'static ThreadPool> {
    static POOLS: Mutex<BTreeMap<(u32, usize), &ThreadPool>> = Mutex::new(BTreeMap::new());
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    // An ancestor's id may be given out again.
    pools.retain(|&(owner, _), _| owner == process);
    if let Some(pool) = pools.get(&(process, n_threads)) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().num_threads(n_threads).build().map_err(|error| {
        PyRuntimeError::new_err(format!("cannot start threads ({error}); lower n_jobs"))
    })?;
    Ok(pools.entry((process, n_threads)).or_insert(Box::leak(Box::new(pool))))
}
