//! Zeroed memory that is aligned for vectors.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::{BLOCK, Line};
use crate::Error;

const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;

/// Lines of 32-bit words that start on a cache line.
pub(super) struct Buffer {
    storage: Storage,
    start: usize,
    len: usize,
}

enum Storage {
    Heap(Vec<u32>),
    Mapped(MmapMut),
}

impl Buffer {
    /// Scratch space, whose size does not grow with the rows.
    pub fn scratch(n_lines: usize) -> Self {
        let words = vec![0_u32; n_lines * BLOCK + CACHE_LINE / 4];
        let start = words.as_ptr().addr().wrapping_neg() % CACHE_LINE / 4;
        Self { storage: Storage::Heap(words), start, len: n_lines * BLOCK }
    }

    /// Space as large as the data. Huge pages make its first use several times cheaper.
    pub fn large(n_lines: usize) -> Result<Self, Error> {
        let bytes = n_lines * size_of::<Line<u32>>();
        if bytes < HUGE_PAGE {
            return Ok(Self::scratch(n_lines));
        }
        let map = MmapMut::map_anon(bytes + HUGE_PAGE).map_err(|_| Error::TooLarge {
            what: "a packed copy of the rows",
            bytes: bytes as u128,
            alternative: "fit on a sample, then predict the rest",
        })?;
        let offset = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        // Only a hint, so a refusal does not matter.
        #[cfg(target_os = "linux")]
        let _ = map.advise_range(memmap2::Advice::HugePage, offset, bytes);
        Ok(Self { storage: Storage::Mapped(map), start: offset / 4, len: n_lines * BLOCK })
    }

    #[inline(always)]
    pub fn lines<T: Pod>(&self) -> &[Line<T>] {
        let words: &[T] = match &self.storage {
            Storage::Heap(words) => cast_slice(words),
            Storage::Mapped(map) => cast_slice(map),
        };
        words[self.start..][..self.len].as_chunks().0
    }

    #[inline(always)]
    pub fn lines_mut<T: Pod>(&mut self) -> &mut [Line<T>] {
        let words: &mut [T] = match &mut self.storage {
            Storage::Heap(words) => cast_slice_mut(words),
            Storage::Mapped(map) => cast_slice_mut(map),
        };
        words[self.start..][..self.len].as_chunks_mut().0
    }
}
