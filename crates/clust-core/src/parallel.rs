//! Threads that never change a result.
//!
//! Work is cut into chunks by the size of the data alone, and the chunks'
//! results come back in order, so sums have the same bits on any number of
//! threads. Jobs run on the current rayon pool.

use std::cell::Cell;
use std::ops::Range;

use rayon::prelude::*;

/// Simple operations that make a chunk worth handing to another thread.
const CHUNK_COST: usize = 1 << 16;

thread_local! {
    static SERIAL: Cell<bool> = const { Cell::new(false) };
}

/// The length of chunks worth a thread, for items of about `item_cost` simple operations.
pub fn chunk_len(item_cost: usize) -> usize {
    CHUNK_COST.div_ceil(item_cost.max(1))
}

/// Cuts `0..len` into consecutive ranges of at most `chunk_len`.
pub fn ranges(len: usize, chunk_len: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    (0..len).step_by(chunk_len).map(move |start| start..len.min(start.saturating_add(chunk_len)))
}

/// Applies `job` to every item, on many threads, and returns the results in order.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_with(items, || (), |(), item| job(item))
}

/// As [`map`], with scratch space that is reused from item to item.
pub fn map_with<T: Send, S, R: Send>(
    items: impl IntoIterator<Item = T>,
    scratch: impl Fn() -> S + Sync,
    job: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    if items.len() <= 1 || SERIAL.get() {
        let mut scratch = scratch();
        items.into_iter().map(|item| job(&mut scratch, item)).collect()
    } else {
        items.into_par_iter().map_init(&scratch, &job).collect()
    }
}

/// Sorts `items`, on many threads if they are many. No two may have the same key.
pub fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    if is_small(items.len() * 32) || SERIAL.get() {
        items.sort_unstable_by_key(key);
    } else {
        items.par_sort_unstable_by_key(key);
    }
}

/// The threads that [`map`] would use. Only work whose result cannot depend on it may be cut by it.
pub fn threads() -> usize {
    if SERIAL.get() { 1 } else { rayon::current_num_threads() }
}

/// Runs `job` with this module's functions held to the calling thread, touching no pool.
pub fn serially<R>(job: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            SERIAL.set(self.0);
        }
    }
    let _restore = Restore(SERIAL.replace(true));
    job()
}

/// Runs a `job` of many parallel steps and about `cost` simple operations in all.
///
/// A small job stays on this thread. A large one moves into the pool once,
/// which saves a sleep and a wake-up for each step.
pub fn enter<R: Send>(cost: usize, job: impl FnOnce() -> R + Send) -> R {
    if is_small(cost) || SERIAL.get() { serially(job) } else { rayon::scope(|_| job()) }
}

/// Whether `cost` simple operations take less time than waking other threads.
pub fn is_small(cost: usize) -> bool {
    cost < 4 * CHUNK_COST
}
