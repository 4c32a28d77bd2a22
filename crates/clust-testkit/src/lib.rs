//! Test support shared by clust's crates. Use it from integration tests.

pub mod conformance;

mod data;

pub use data::{Matrix, fixture_json, fixture_path};

use proptest::test_runner::{Config, RngSeed};

/// Settings for a property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

/// Runs `job` on a pool of exactly `threads` threads.
pub fn on_threads<R: Send>(threads: usize, job: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("a thread pool").install(job)
}

/// Asserts agreement to `tolerance`, relative for values above 1.
#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64) {
    let allowed = tolerance * expected.abs().max(1.0);
    let close = found == expected || (expected.is_finite() && (found - expected).abs() <= allowed);
    assert!(close, "found {found}, expected {expected} within {allowed}");
}

/// The squared distance by its definition: plain differences, added in column order.
pub fn plain_squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + (a - b) * (a - b))
}

/// The lowest of the nearest of `centres`, given row by row, and its squared distance.
pub fn nearest_centre(row: &[f64], centres: &[f64]) -> (usize, f64) {
    let distances =
        centres.chunks_exact(row.len()).map(|centre| plain_squared_distance(row, centre));
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a centre")
}
