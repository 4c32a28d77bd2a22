//! Times a job by the rules of `race/measure.py`.

use std::time::Instant;

use serde::Serialize;

use crate::case::Outcome;

#[derive(Serialize)]
pub struct Measurement {
    seconds: f64,
    bytes: Option<u64>,
    check: f64,
}

/// The best time of `job`, the memory that its first run adds, and `check` of its result.
pub fn measure<R>(
    mut job: impl FnMut() -> Outcome<R>,
    check: impl FnOnce(R) -> f64,
) -> Outcome<Measurement> {
    let before = std::fs::write("/proc/self/clear_refs", "5").ok().and_then(|()| peak_bytes());
    let began = Instant::now();
    let result = job()?;
    let mut seconds = began.elapsed().as_secs_f64();
    let bytes = peak_bytes().zip(before).map(|(after, before)| after.saturating_sub(before));
    let mut runs = 1;
    while seconds < 2.0 && (runs < 2 || began.elapsed().as_secs_f64() < 0.5) {
        let start = Instant::now();
        std::hint::black_box(job()?);
        seconds = seconds.min(start.elapsed().as_secs_f64());
        runs += 1;
    }
    Ok(Measurement { seconds, bytes, check: check(result) })
}

fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
    Some(kilobytes.parse::<u64>().ok()? * 1024)
}
