//! Test support shared by clust's crates. Use it from integration tests.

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
