//! The exact nearest centre of each row of a block.

use super::buffer::Buffer;
use super::pack::{Block, Packer, row_ids};
use super::tile::{Strip, Tile, VECTORS, at_most, each, load, store, strips};
use super::{BLOCK, Frame, Line, Probes, Rows, first_lanes, lanes_of};
use crate::simd::{Kernel, Lanes};
use crate::{Error, parallel};

/// The number of each row's nearest centre; the lowest among equals.
///
/// `centres` holds at least one centre, row by row. No copy of the rows is made.
pub fn nearest(rows: &Rows<'_>, centres: &[f64]) -> Result<Vec<u32>, Error> {
    let frame = Frame::new(rows, centres.iter().fold(0.0, |top, value| value.abs().max(top)));
    let search = Search::new(rows, &frame, centres);
    let mut labels = vec![0; rows.n_rows()];
    let per_chunk = parallel::chunk_len(search.block_cost() + BLOCK * rows.n_columns());
    let results = parallel::map_with(
        (0..).step_by(per_chunk).zip(labels.chunks_mut(per_chunk * BLOCK)),
        || (Packer::new(&frame), Buffer::scratch(frame.width() + 1), search.scratch()),
        |(packer, lines, scratch), (first, labels)| {
            for (block, labels) in (first..).zip(labels.chunks_mut(BLOCK)) {
                let ids = row_ids(block, rows.n_rows() - 1);
                packer.pack(rows, &ids, lines.lines_mut());
                search.run(Block::new(lines.lines()), &ids[..labels.len()], None, scratch);
                labels.copy_from_slice(&scratch.labels[..labels.len()]);
            }
            rows.control().check()
        },
    );
    results.into_iter().collect::<Result<(), Error>>()?;
    Ok(labels)
}

/// Centres, ready to be searched.
pub(super) struct Search<'a> {
    pub rows: &'a Rows<'a>,
    pub frame: &'a Frame,
    pub centres: &'a [f64],
    pub all: Vec<u32>,
    probes: Probes,
    longest: f32,
    /// Two centres are no longer than this, so a row of length x has its nearest
    /// two among those no longer than 2x plus this. Only their errors matter.
    short: f32,
}

/// The work space of a search, and its findings on the last block.
#[repr(C, align(64))]
pub(super) struct Scratch {
    /// No nearest centre has a higher score than this, in truth or as computed.
    pub ceilings: Line<f32>,
    pub labels: Line<u32>,
    /// A line for each listed centre.
    pub scores: Buffer,
    /// Exact distances taken so far.
    pub settled: usize,
}

impl<'a> Search<'a> {
    pub fn new(rows: &'a Rows<'a>, frame: &'a Frame, centres: &'a [f64]) -> Self {
        let probes = Probes::new(rows, frame, centres);
        let (mut shortest, mut short, mut longest) = (f32::INFINITY, f32::INFINITY, 0.0_f32);
        for size in &probes.sizes {
            short = short.min(shortest.max(size.length));
            (shortest, longest) = (shortest.min(size.length), longest.max(size.length));
        }
        // With a huge number of columns, a long centre's error could outgrow its distance.
        let short = if frame.bound.growth() < 0.1 { short } else { longest };
        let all = (0..probes.sizes.len() as u32).collect();
        Self { rows, frame, centres, all, probes, longest, short }
    }

    pub fn scratch(&self) -> Scratch {
        let scores = Buffer::scratch(self.all.len());
        Scratch { scores, ceilings: [0.0; BLOCK], labels: [0; BLOCK], settled: 0 }
    }

    /// Simple operations in a search of one block.
    pub fn block_cost(&self) -> usize {
        (self.all.len() + 4) * (self.frame.width() + 4) * VECTORS
    }

    /// [`Self::find`] among all centres, or those but each row's `excluded` one.
    pub fn run(
        &self,
        block: Block<'_>,
        ids: &[u32],
        excluded: Option<&[u32]>,
        scratch: &mut Scratch,
    ) {
        struct Run<'a>(&'a Search<'a>, Block<'a>, &'a [u32], Option<&'a [u32]>, &'a mut Scratch);
        impl Kernel for Run<'_> {
            type Output = ();
            #[inline(always)]
            fn run<S: Lanes>(self, simd: S) {
                let Self(search, block, ids, excluded, scratch) = self;
                let mut open = search.find(simd, block, &search.all, scratch);
                if let Some(excluded) = excluded {
                    open = search.find_other(simd, block, excluded, scratch);
                }
                search.settle(simd, open, ids, &search.all, scratch);
            }
        }
        self.rows.level().run(Run(self, block, ids, excluded, scratch));
    }

    /// Labels each row with the listed centre of least score, and returns the rows
    /// where another one comes within the error. The list is in rising order.
    #[inline(always)]
    pub fn find<S: Lanes>(
        &self,
        simd: S,
        block: Block<'_>,
        list: &[u32],
        scratch: &mut Scratch,
    ) -> u64 {
        let mut open = 0;
        for strip in strips::<S>() {
            let mut least = LeastTwo::new(simd);
            let lines = &mut scratch.scores.lines_mut::<f32>()[..list.len()];
            Tile { block, strip, probes: &self.probes, pairs: self.frame.pairs }.sweep(
                simd,
                list,
                #[inline(always)]
                |slot, centre, scores| {
                    store(&mut lines[slot], strip, scores);
                    least.offer(simd, centre, scores);
                },
            );
            open |= self.conclude(simd, block, strip, &least, scratch);
        }
        open
    }

    /// After [`Self::find`] among all centres, finds again without each row's `excluded` one.
    #[inline(always)]
    fn find_other<S: Lanes>(
        &self,
        simd: S,
        block: Block<'_>,
        excluded: &[u32],
        scratch: &mut Scratch,
    ) -> u64 {
        for (lane, &centre) in excluded.iter().enumerate() {
            scratch.scores.lines_mut()[centre as usize][lane] = f32::INFINITY;
        }
        let mut open = 0;
        for strip in strips::<S>() {
            let mut least = LeastTwo::new(simd);
            for (centre, line) in scratch.scores.lines::<f32>().iter().enumerate() {
                least.offer(simd, centre as u32, load(line, strip));
            }
            open |= self.conclude(simd, block, strip, &least, scratch);
        }
        open
    }

    #[inline(always)]
    fn conclude<S: Lanes>(
        &self,
        simd: S,
        block: Block<'_>,
        strip: usize,
        least: &LeastTwo<S>,
        scratch: &mut Scratch,
    ) -> u64 {
        let lengths: Strip<S::f32s> = load(block.lengths, strip);
        let two = simd.splat_f32s(2.0);
        let ceilings = each!(|v| {
            let reach = simd.mul_add_e_f32s(two, lengths[v], simd.splat_f32s(self.short));
            let reach = simd.min_f32s(reach, simd.splat_f32s(self.longest));
            simd.mul_add_e_f32s(
                two,
                self.frame.bound.error(simd, lengths[v], reach),
                least.first[v],
            )
        });
        store(&mut scratch.ceilings, strip, ceilings);
        store(&mut scratch.labels, strip, least.centres);
        at_most(simd, strip, least.second, ceilings)
    }

    /// Decides the `open` rows of the block of rows `ids` by exact distances.
    #[inline(always)]
    pub fn settle<S: Lanes>(
        &self,
        simd: S,
        open: u64,
        ids: &[u32],
        list: &[u32],
        scratch: &mut Scratch,
    ) {
        let open = open & first_lanes(ids.len());
        if open == 0 {
            return;
        }
        let (rows, rounding) = (self.rows, 2.0 * self.rows.rounding());
        for lane in lanes_of(open) {
            rows.prefetch(ids[lane] as usize);
        }
        let centre =
            |label: u32| &self.centres[label as usize * rows.n_columns()..][..rows.n_columns()];
        let mut least = [f64::INFINITY; BLOCK];
        for (&label, line) in list.iter().zip(scratch.scores.lines::<f32>()) {
            let mut close = 0;
            for strip in strips::<S>() {
                close |= at_most(simd, strip, load(line, strip), load(&scratch.ceilings, strip));
            }
            for lane in lanes_of(close & open) {
                let row = ids[lane] as usize;
                let distance = rows.squared_distance(row, centre(label));
                let is_nearer = if (distance - least[lane]).abs() < rounding * distance {
                    let plain = |label| rows.plain_squared_distance(row, centre(label));
                    plain(label) < plain(scratch.labels[lane])
                } else {
                    distance < least[lane]
                };
                if is_nearer {
                    (least[lane], scratch.labels[lane]) = (distance, label);
                }
                scratch.settled += 1;
            }
        }
    }
}

/// The two least scores of each row of a strip, and the centre of the first.
struct LeastTwo<S: Lanes> {
    first: Strip<S::f32s>,
    second: Strip<S::f32s>,
    centres: Strip<S::u32s>,
}

impl<S: Lanes> LeastTwo<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let none = [simd.splat_f32s(f32::INFINITY); VECTORS];
        Self { first: none, second: none, centres: [simd.splat_u32s(0); VECTORS] }
    }

    #[inline(always)]
    fn offer(&mut self, simd: S, centre: u32, scores: Strip<S::f32s>) {
        let (Self { first, second, centres }, centre) = (&*self, simd.splat_u32s(centre));
        *self = Self {
            centres: each!(|v| simd.select_u32s(
                simd.less_than_f32s(scores[v], first[v]),
                centre,
                centres[v]
            )),
            second: each!(|v| simd.min_f32s(second[v], simd.max_f32s(first[v], scores[v]))),
            first: each!(|v| simd.min_f32s(first[v], scores[v])),
        };
    }
}
