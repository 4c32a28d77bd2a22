//! Working on a file's blocks on many threads, in bounded memory.

use clust_core::parallel;

use crate::Error;

/// The blocks in flight at each stage.
const ROUND: usize = 16;

/// Runs `work` on every item in parallel, and hands the results to `commit` in order.
///
/// Reading and committing are serial, so each round runs them beside the work:
/// the next items are read while the last results are committed.
pub(crate) fn run<T: Send, R: Send>(
    mut items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut commit: impl FnMut(R) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let mut ready: Vec<T> = items.by_ref().take(ROUND).collect();
    let cost = if ready.len() > 1 { usize::MAX } else { 0 };
    let work = &work;
    parallel::enter(cost, move || {
        let mut finished: Vec<R> = Vec::new();
        while !(ready.is_empty() && finished.is_empty()) {
            let (mut next, mut outcome) = (Vec::new(), Ok(()));
            let mut results: Vec<Option<R>> = ready.iter().map(|_| None).collect();
            let mut tasks: Vec<Box<dyn FnOnce() + Send>> = vec![
                Box::new(|| outcome = finished.into_iter().try_for_each(&mut commit)),
                Box::new(|| next.extend(items.by_ref().take(ROUND))),
            ];
            for (item, result) in ready.into_iter().zip(&mut results) {
                tasks.push(Box::new(|| *result = Some(work(item))));
            }
            // Threads take the tasks one by one, the long serial ones first, and so end together.
            let n_tasks = tasks.len();
            let queue = std::sync::Mutex::new(tasks.into_iter());
            let take = || queue.lock().ok()?.next();
            parallel::map(0..n_tasks, |_| std::iter::from_fn(take).for_each(|task| task()));
            drop(queue);
            outcome?;
            (ready, finished) = (next, results.into_iter().flatten().collect());
        }
        Ok(())
    })
}
