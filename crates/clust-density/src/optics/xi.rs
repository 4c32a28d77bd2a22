//! Valleys of the reachability plot, between a steep fall and a steep rise.

use std::ops::RangeInclusive;

use super::{Optics, Reachability};

/// A steep area that goes down, and the highest reachability since.
struct Fall {
    start: usize,
    end: usize,
    highest_since: f64,
}

struct Plot<'a> {
    /// The reachabilities in order, and then infinity.
    heights: Vec<f64>,
    /// The position of the predecessor of the row at each position.
    sources: Vec<Option<usize>>,
    /// One less xi.
    ratio: f64,
    settings: &'a Optics,
}

pub(super) fn valleys(
    settings: &Optics,
    reachability: &Reachability,
) -> Vec<RangeInclusive<usize>> {
    let plot = Plot::new(settings, reachability);
    let (heights, ratio) = (&plot.heights, plot.ratio);
    let (mut valleys, mut falls) = (Vec::new(), Vec::<Fall>::new());
    let (mut at, mut highest) = (0, 0.0_f64);
    while at < plot.sources.len() {
        highest = highest.max(heights[at]);
        let is_fall = plot.is_steep(at, true);
        if !is_fall && !plot.is_steep(at, false) {
            at += 1;
            continue;
        }
        falls.retain_mut(|fall| {
            fall.highest_since = fall.highest_since.max(highest);
            highest.is_finite() && highest <= ratio * heights[fall.start]
        });
        let end = plot.area_end(at, is_fall);
        if is_fall {
            falls.push(Fall { start: at, end, highest_since: 0.0 });
        } else {
            valleys.extend(falls.iter().rev().filter_map(|fall| plot.valley(fall, at, end)));
        }
        (at, highest) = (end + 1, 0.0);
    }
    valleys
}

impl<'a> Plot<'a> {
    fn new(settings: &'a Optics, reachability: &Reachability) -> Self {
        let rows = || reachability.ordering.iter().map(|&row| row as usize);
        let mut positions = vec![0; rows().len()];
        rows().enumerate().for_each(|(position, row)| positions[row] = position);
        let source = |row: usize| positions.get(reachability.predecessors[row] as usize).copied();
        Self {
            heights: rows().map(|row| reachability.distances[row]).chain([f64::INFINITY]).collect(),
            sources: rows().map(source).collect(),
            ratio: 1.0 - settings.xi,
            settings,
        }
    }

    /// NaN, between two zeros or two infinities, is flat.
    fn slope(&self, at: usize) -> f64 {
        self.heights[at] / self.heights[at + 1]
    }

    fn is_steep(&self, at: usize, is_fall: bool) -> bool {
        if is_fall { self.slope(at) >= 1.0 / self.ratio } else { self.slope(at) <= self.ratio }
    }

    /// The last steep position before the slope turns, or stays gentle for too long.
    fn area_end(&self, start: usize, is_fall: bool) -> usize {
        let mut end = start;
        for at in start + 1..self.sources.len() {
            let turns = if is_fall { self.slope(at) < 1.0 } else { self.slope(at) > 1.0 };
            if self.is_steep(at, is_fall) {
                end = at;
            } else if turns || at - end > self.settings.min_samples {
                break;
            }
        }
        end
    }

    /// The valley between `fall` and the rise from `foot` to `top`, if they make one.
    fn valley(&self, fall: &Fall, foot: usize, top: usize) -> Option<RangeInclusive<usize>> {
        let heights = &self.heights;
        let (left, right) = (heights[fall.start], heights[top + 1]);
        if self.ratio * right < fall.highest_since {
            return None;
        }
        // The higher side is cut down to the lower.
        let (mut start, mut end) = (fall.start, top);
        if self.ratio * left >= right {
            while start < fall.end && heights[start + 1] > right {
                start += 1;
            }
        } else if self.ratio * right >= left {
            while end > foot && heights[end - 1] > left {
                end -= 1;
            }
        }
        let is_stray = |end: usize| {
            heights[start] <= heights[end]
                && self.sources[end].is_none_or(|source| !(start..end).contains(&source))
        };
        while self.settings.predecessor_correction && end > start && is_stray(end) {
            end -= 1;
        }
        let least = self.settings.min_cluster_size.unwrap_or(self.settings.min_samples.max(2));
        (end >= foot && end + 1 - start >= least).then_some(start..=end)
    }
}
