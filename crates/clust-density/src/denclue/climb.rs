//! Climbing the density from many places.

use std::sync::atomic::{AtomicUsize, Ordering};

use clust_core::{Control, Error, parallel};

use super::field::{CUTOFF, Field, Probe};

/// A climb ends at a step this short, in bandwidths.
const LEAST_STEP: f64 = 1e-6;

/// A climb that is cut off at a longer step than this may still have had far to go.
const TELLING_STEP: f64 = 1e-4;

/// The places that a thread takes at a time.
const CHUNK: usize = 32;

/// The sums of kernels at the two ends of a climb.
#[derive(Clone, Copy, Default)]
pub(super) struct Climb {
    pub(super) start: f64,
    /// 0 if no row was near enough to climb towards.
    pub(super) end: f64,
    pub(super) n_steps: usize,
    pub(super) was_cut_short: bool,
}

/// Moves each of `places` to the end of its climb.
pub(super) fn climb_all(
    field: &Field,
    places: &mut [f64],
    max_iter: usize,
    control: &Control,
) -> Result<Vec<Climb>, Error> {
    let width = field.rows.n_columns;
    let (n_places, done) = (places.len() / width, AtomicUsize::new(0));
    let probe = || field.probe(control.level());
    let chunks = parallel::map_with(places.chunks_mut(CHUNK * width), probe, |probe, places| {
        control.report("climbing", done.fetch_add(CHUNK, Ordering::Relaxed), n_places)?;
        places.chunks_mut(width).map(|place| climb(probe, place, max_iter, control)).collect()
    });
    Ok(chunks.into_iter().collect::<Result<Vec<Vec<Climb>>, Error>>()?.concat())
}

fn climb(
    probe: &mut Probe<'_>,
    place: &mut [f64],
    max_iter: usize,
    control: &Control,
) -> Result<Climb, Error> {
    let start = probe.measure(place);
    if start < 1.0 && start < libm::exp(-CUTOFF * CUTOFF / 2.0) {
        return Ok(Climb { start, ..Climb::default() });
    }
    let (mut sum, mut step, mut n_steps) = (start, 0.0, 0);
    while n_steps < max_iter {
        control.check()?;
        (step, n_steps) = (0.0, n_steps + 1);
        for (x, slope) in place.iter_mut().zip(&probe.gradient) {
            *x += slope / sum;
            step += (slope / sum).powi(2);
        }
        if step <= LEAST_STEP * LEAST_STEP {
            break;
        }
        sum = probe.measure(place);
    }
    Ok(Climb { start, end: sum, n_steps, was_cut_short: step > TELLING_STEP * TELLING_STEP })
}
