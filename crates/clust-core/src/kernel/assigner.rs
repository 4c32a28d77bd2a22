//! Keeps every row with its exact nearest centre while the centres move.

use std::ops::Range;

use super::nearest::{Scratch, Search};
use super::pack::row_ids;
use super::slack::{self, Gaps};
use super::{BLOCK, Move, Packed, Rows, first_lanes, lanes_of};
use crate::simd::{Kernel, Lanes};
use crate::{Error, parallel};

/// The blocks that are grouped on trial.
const TRIALS: usize = 8;
/// Rough cycles a pass to keep up a grouped block's slack.
const UPKEEP: f64 = 60.0;

/// Labels rows again and again, skipping the centres that cannot have become nearest.
///
/// Once it pays, rows are packed again in order of their labels, so that a
/// block lies in one place and few centres are near it.
///
/// `R` is a reference to the [`Rows`], or `()` while they are [put away](Self::with_rows).
pub struct Assigner<R> {
    rows: R,
    packed: Packed,
    /// The row at each packed position, once they differ.
    order: Option<Vec<u32>>,
    /// By packed position.
    labels: Vec<u32>,
    centres: Vec<f64>,
    /// For each group of blocks, each centre's slack. Empty until the rows are in order.
    slack: Vec<f32>,
    passes: usize,
    /// What the last pass did.
    effort: Effort,
}

#[derive(Clone, Copy, Default)]
struct Effort {
    /// The blocks that were searched.
    blocks: usize,
    /// Blocks times the centres that they met.
    tiles: usize,
    settled: usize,
}

impl<R> Assigner<R> {
    /// Lets go of the rows, or takes the same ones again.
    pub fn with_rows<Q>(self, rows: Q) -> Assigner<Q> {
        let Self { packed, order, labels, centres, slack, passes, effort, .. } = self;
        Assigner { rows, packed, order, labels, centres, slack, passes, effort }
    }
}

impl<'a> Assigner<&'a Rows<'a>> {
    /// `packed` holds all of `rows` in their own order.
    pub fn new(rows: &'a Rows<'a>, packed: Packed) -> Self {
        let labels = vec![0; rows.n_rows()];
        let (centres, slack, effort) = Default::default();
        Self { rows, packed, order: None, labels, centres, slack, passes: 0, effort }
    }

    /// Labels the rows by a new set of `centres`, given row by row.
    pub fn start(&mut self, centres: &[f64]) -> Result<(), Error> {
        self.slack.clear();
        self.pass(centres, false).map(drop)
    }

    /// Labels the rows by the same centres in new places, and returns the rows that moved, in runs.
    ///
    /// `remaining` is the most passes to come, this one included; it only guides the layout.
    pub fn follow(&mut self, centres: &[f64], remaining: usize) -> Result<Vec<Vec<Move>>, Error> {
        // A run that has lasted tends to go on as long again.
        let horizon = remaining.min(self.passes.max(12)) as f64;
        let refine = self.is_too_coarse(horizon);
        if self.is_time_to_regroup(centres, horizon, refine)? {
            self.regroup();
        } else if !refine {
            return self.pass(centres, true);
        }
        self.slack.clear();
        match refine {
            true => self.packed.refine(self.rows, self.order.as_deref())?,
            false => self.packed.repack(self.rows, self.order.as_deref())?,
        }
        self.pass(centres, true)
    }

    /// Each row's nearest centre.
    pub fn labels(&self) -> std::borrow::Cow<'_, [u32]> {
        match self.order {
            Some(_) => self.by_row(&self.labels).into(),
            None => self.labels.as_slice().into(),
        }
    }

    /// Each row's nearest centre, releasing all else.
    pub fn into_labels(self) -> Vec<u32> {
        drop(self.packed);
        match &self.order {
            Some(order) => scatter(order, &self.labels),
            None => self.labels,
        }
    }

    /// Each row's second nearest centre. There must be two centres or more.
    pub fn runners_up(&self) -> Result<Vec<u32>, Error> {
        let search = Search::new(self.rows, &self.packed.frame, &self.centres);
        let mut seconds = vec![0; self.labels.len()];
        let per_chunk = parallel::chunk_len(search.block_cost());
        let results = parallel::map_with(
            (0..).step_by(per_chunk).zip(seconds.chunks_mut(per_chunk * BLOCK)),
            || search.scratch(),
            |scratch, (first, seconds)| {
                for (block, seconds) in (first..).zip(seconds.chunks_mut(BLOCK)) {
                    let range = block * BLOCK..block * BLOCK + seconds.len();
                    let own_ids = row_ids(block, usize::MAX);
                    let ids = ids_of(self.order.as_deref(), &own_ids, range.clone());
                    search.run(self.packed.block(block), ids, Some(&self.labels[range]), scratch);
                    seconds.copy_from_slice(&scratch.labels[..seconds.len()]);
                }
                self.rows.control().check()
            },
        );
        results.into_iter().collect::<Result<(), Error>>()?;
        Ok(self.by_row(&seconds))
    }

    fn by_row(&self, by_position: &[u32]) -> Vec<u32> {
        self.order
            .as_ref()
            .map_or_else(|| by_position.to_vec(), |order| scatter(order, by_position))
    }

    fn k(&self) -> usize {
        self.centres.len() / self.rows.n_columns()
    }

    /// Rough cycles for a block to meet so many centres; one is known to be nearest without a look.
    fn block_cycles(&self, n_centres: f64) -> f64 {
        let width = self.packed.frame.width() as f64;
        let looking = 150.0 + (n_centres * (2.0 * width + 14.0)).max(30.0 * width);
        looking * (n_centres - 1.0).clamp(0.0, 1.0)
    }

    /// The same for the average block of the last pass.
    fn last_cycles(&self) -> f64 {
        let Effort { tiles, blocks, .. } = self.effort;
        let share = blocks as f64 / self.packed.n_blocks() as f64;
        share * self.block_cycles(tiles as f64 / blocks.max(1) as f64)
    }

    fn packing_cycles(&self) -> f64 {
        (BLOCK * (2 * self.rows.n_columns() + 30)) as f64
    }

    /// Whether 16-bit scores left so many calls open that `f32` would be faster.
    fn is_too_coarse(&self, horizon: f64) -> bool {
        let settled = self.effort.settled as f64 / self.packed.n_blocks() as f64;
        let settling = settled * (self.rows.n_columns() / 2 + 80) as f64;
        let saving = settling - self.last_cycles();
        self.packed.frame.pairs && horizon * saving > 2.0 * self.packing_cycles()
    }

    /// Whether grouping the rows by label would repay packing them again, if that is not `free`.
    fn is_time_to_regroup(&self, centres: &[f64], horizon: f64, free: bool) -> Result<bool, Error> {
        let now = self.last_cycles();
        let packing = if free { 0.0 } else { self.packing_cycles() };
        let cost = packing + self.block_cycles(self.k() as f64);
        let is_due = self.passes.is_power_of_two() && (self.order.is_none() || self.passes >= 8);
        if !(is_due || free)
            || self.packed.n_blocks() < 4 * TRIALS
            || horizon * (now - 2.0 * UPKEEP) < 2.0 * cost
        {
            return Ok(false);
        }
        let then = self.trial(centres)?;
        Ok(horizon * (now - then) > cost
            && then < now * if self.order.is_some() { 0.5 } else { 0.8 })
    }

    /// The cycles that a block would take once grouped, judged by grouping a few.
    fn trial(&self, centres: &[f64]) -> Result<f64, Error> {
        let (len, mut sample) = (self.labels.len(), Vec::new());
        let row =
            |position: usize| self.order.as_ref().map_or(position as u32, |order| order[position]);
        for start in (0..TRIALS).map(|trial| (2 * trial + 1) * len / (2 * TRIALS)) {
            let positions = (start..len).chain(0..start);
            let members = positions.filter(|&position| self.labels[position] == self.labels[start]);
            let members: Vec<u32> = members.take(BLOCK).map(row).collect();
            sample.extend(members.iter().cycle().take(BLOCK));
        }
        let packed = Packed::new(self.rows, self.packed.frame.clone(), Some(&sample))?;
        let search = Search::new(self.rows, &packed.frame, centres);
        let k = search.all.len();
        let mut slack = vec![0.0; TRIALS * k];
        let pass = Pass {
            search: &search,
            packed: &packed,
            order: Some(&sample),
            drifts: &vec![0.0; k],
            group: 1,
            renew_all: true,
            report_moves: false,
        };
        let (labels, scratch) = (&mut vec![0; sample.len()], &mut search.scratch());
        self.rows.level().run(Chunk {
            pass: &pass,
            first: 0,
            labels,
            slack: Some(&mut slack),
            scratch,
        });
        // A centre is met again whenever the steps have used up its slack. The first step is long.
        let drift = slack::drifts(&search, &self.centres).iter().sum::<f32>() / k as f32;
        let step = drift * if self.passes == 1 { 0.3 } else { 1.0 };
        let share = |&slack: &f32| if slack <= step { 1.0 } else { f64::from(step / slack) };
        let cycles = |slack: &[f32]| self.block_cycles(slack.iter().map(share).sum());
        Ok(UPKEEP + slack.chunks_exact(k).map(cycles).sum::<f64>() / TRIALS as f64)
    }

    /// Orders the rows by label.
    fn regroup(&mut self) {
        let mut next = vec![0; self.k() + 1];
        self.labels.iter().for_each(|&label| next[label as usize + 1] += 1);
        (0..self.k()).for_each(|label| next[label + 1] += next[label]);
        let mut order = vec![0; self.labels.len()];
        for (position, &label) in self.labels.iter().enumerate() {
            order[next[label as usize]] =
                self.order.as_ref().map_or(position as u32, |old| old[position]);
            next[label as usize] += 1;
        }
        let mut start = 0;
        for (label, &end) in next.iter().enumerate() {
            self.labels[start..end].fill(label as u32);
            start = end;
        }
        self.order = Some(order);
    }

    fn pass(&mut self, centres: &[f64], report_moves: bool) -> Result<Vec<Vec<Move>>, Error> {
        let search = Search::new(self.rows, &self.packed.frame, centres);
        let k = search.all.len();
        // Groups are large enough for their slack to take an eighth of their rows' room at most.
        let group = (8 * k).div_ceil(BLOCK * (self.packed.frame.width() + 1));
        let is_fresh = self.slack.is_empty();
        let drifts = if is_fresh { vec![0.0; k] } else { slack::drifts(&search, &self.centres) };
        if is_fresh && self.order.is_some() {
            self.slack.resize(self.packed.n_blocks().div_ceil(group) * k, 0.0);
        }
        let pass = Pass {
            search: &search,
            packed: &self.packed,
            order: self.order.as_deref(),
            drifts: &drifts,
            group,
            renew_all: is_fresh || self.passes.is_multiple_of(4),
            report_moves,
        };
        let groups = parallel::chunk_len(group * search.block_cost())
            .max(self.packed.n_blocks() / group / 64);
        let slack =
            self.slack.chunks_mut(groups * k).map(Some).chain(std::iter::repeat_with(|| None));
        let labels = self.labels.chunks_mut(groups * group * BLOCK);
        let results = parallel::map_with(
            (0..).step_by(groups * group).zip(labels).zip(slack),
            || search.scratch(),
            |scratch, ((first, labels), slack)| {
                self.rows.level().run(Chunk { pass: &pass, first, labels, slack, scratch })
            },
        );
        self.rows.control().check()?;
        self.effort.blocks = results.iter().map(|(_, effort)| effort.blocks).sum();
        self.effort.tiles = results.iter().map(|(_, effort)| effort.tiles).sum();
        self.effort.settled = results.iter().map(|(_, effort)| effort.settled).sum();
        let moves: Vec<_> =
            results.into_iter().map(|(moves, _)| moves).filter(|moves| !moves.is_empty()).collect();
        self.centres.clear();
        self.centres.extend(centres);
        self.passes += 1;
        Ok(moves)
    }
}

fn scatter(order: &[u32], by_position: &[u32]) -> Vec<u32> {
    let mut by_row = vec![0; order.len()];
    order.iter().zip(by_position).for_each(|(&row, &value)| by_row[row as usize] = value);
    by_row
}

/// The rows at the packed positions `range`, which are `own_ids` unless there is an order.
#[inline(always)]
fn ids_of<'a>(order: Option<&'a [u32]>, own_ids: &'a [u32], range: Range<usize>) -> &'a [u32] {
    order.map_or(&own_ids[..range.len()], |order| &order[range])
}

/// What all chunks of one pass share.
struct Pass<'a> {
    search: &'a Search<'a>,
    packed: &'a Packed,
    order: Option<&'a [u32]>,
    drifts: &'a [f32],
    /// The blocks that share their slack.
    group: usize,
    /// Whether to renew the slack even of groups that it has not been helping.
    renew_all: bool,
    report_moves: bool,
}

struct Chunk<'a> {
    pass: &'a Pass<'a>,
    first: usize,
    labels: &'a mut [u32],
    slack: Option<&'a mut [f32]>,
    scratch: &'a mut Scratch,
}

impl Kernel for Chunk<'_> {
    type Output = (Vec<Move>, Effort);

    #[inline(always)]
    fn run<S: Lanes>(self, simd: S) -> Self::Output {
        let Self { pass, first, labels, slack, scratch } = self;
        let (search, k) = (pass.search, pass.drifts.len());
        let mut slack = slack.map(|slack| slack.chunks_exact_mut(k));
        let (mut moves, mut blocks, mut tiles) = (Vec::with_capacity(labels.len() / 32), 0, 0);
        let (mut candidates, mut gaps) = (Vec::new(), Gaps::new(simd));
        let groups = (first..).step_by(pass.group).zip(labels.chunks_mut(pass.group * BLOCK));
        for (first, labels) in groups {
            if search.rows.control().check().is_err() {
                break;
            }
            let (mut list, mut renewing) = (&search.all, None);
            if let Some(slack) = slack.as_mut().and_then(Iterator::next) {
                slack::candidates(simd, slack, pass.drifts, &mut candidates);
                list = &candidates;
                if list.len() == 1 && pass.report_moves {
                    // The one centre left must be the one that all rows had.
                    continue;
                }
                if pass.renew_all || 4 * list.len() < 3 * k {
                    gaps.start(simd, list);
                    renewing = Some(slack);
                }
            }
            for (index, labels) in (first..).zip(labels.chunks_mut(BLOCK)) {
                let block = pass.packed.block(index);
                let own_ids = row_ids(index, usize::MAX);
                let ids = ids_of(pass.order, &own_ids, index * BLOCK..index * BLOCK + labels.len());
                let open = search.find(simd, block, list, scratch);
                search.settle(simd, open, ids, list, scratch);
                if renewing.is_some() {
                    gaps.add(simd, block, scratch);
                }
                (blocks, tiles) = (blocks + 1, tiles + list.len());
                if pass.report_moves {
                    for lane in lanes_of(differences(simd, labels, &scratch.labels)) {
                        moves.push(Move {
                            row: ids[lane],
                            from: labels[lane],
                            to: scratch.labels[lane],
                        });
                        labels[lane] = scratch.labels[lane];
                    }
                } else {
                    labels.copy_from_slice(&scratch.labels[..labels.len()]);
                }
            }
            if let Some(slack) = renewing {
                gaps.finish(simd, search, list, slack);
            }
        }
        (moves, Effort { blocks, tiles, settled: std::mem::take(&mut scratch.settled) })
    }
}

/// The lanes in which the labels of a block differ.
#[inline(always)]
fn differences<S: Lanes>(simd: S, old: &[u32], new: &[u32; BLOCK]) -> u64 {
    use super::tile::{Strip, at_most, each, load, strips};
    let Some(old) = old.first_chunk::<BLOCK>() else {
        return old
            .iter()
            .zip(new)
            .rev()
            .fold(0, |mask, (old, new)| mask << 1 | u64::from(old != new));
    };
    let mut same = 0;
    for strip in strips::<S>() {
        let (old, new): (Strip<S::u32s>, Strip<S::u32s>) = (load(old, strip), load(new, strip));
        let apart = each!(|v| simd.signed_to_f32s(simd.xor_u32s(old[v], new[v])));
        same |= at_most(simd, strip, apart, [simd.splat_f32s(0.0); 4]);
    }
    !same & first_lanes(BLOCK)
}
