//! Large allocations that fail with an error rather than ending the process.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::Error;

/// Below this, asking the system costs more than it could save.
const WORTH_ASKING: u128 = 64 << 20;

/// `len` zeros, or an [`Error::TooLarge`] that names `what` they are for and an `alternative`.
pub fn zeros(len: u128, what: &'static str, alternative: &'static str) -> Result<Vec<f64>, Error> {
    let bytes = len.saturating_mul(size_of::<f64>() as u128);
    // The allocator may promise memory that is not there, so that is checked first.
    let len = usize::try_from(len).ok().filter(|_| is_available(bytes));
    let zeros = len.and_then(|len| bytemuck::allocation::try_zeroed_vec(len).ok());
    zeros.ok_or(Error::TooLarge { what, bytes, alternative })
}

/// As [`zeros`], on huge pages where there are any, which makes first use and scattered
/// reads several times cheaper.
pub struct LargeZeros(Storage);

enum Storage {
    Heap(Vec<f64>),
    Mapped(MmapMut),
}

impl LargeZeros {
    /// Fails as [`Self::new`] would, but allocates nothing.
    pub fn check(len: u128, what: &'static str, alternative: &'static str) -> Result<(), Error> {
        let bytes = len.saturating_mul(size_of::<f64>() as u128);
        if is_available(bytes) { Ok(()) } else { Err(Error::TooLarge { what, bytes, alternative }) }
    }

    /// `len` zeros, or an [`Error::TooLarge`].
    pub fn new(len: u128, what: &'static str, alternative: &'static str) -> Result<Self, Error> {
        let bytes = len.saturating_mul(size_of::<f64>() as u128);
        if bytes < 4 << 20 {
            return zeros(len, what, alternative).map(|values| Self(Storage::Heap(values)));
        }
        Self::check(len, what, alternative)?;
        let map = usize::try_from(bytes).ok().and_then(|bytes| MmapMut::map_anon(bytes).ok());
        let map = map.ok_or(Error::TooLarge { what, bytes, alternative })?;
        // Only a hint, so a refusal does not matter.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(Storage::Mapped(map)))
    }
}

impl Deref for LargeZeros {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        match &self.0 {
            Storage::Heap(values) => values,
            Storage::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

impl DerefMut for LargeZeros {
    fn deref_mut(&mut self) -> &mut [f64] {
        match &mut self.0 {
            Storage::Heap(values) => values,
            Storage::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

/// Whether the machine has `bytes` to spare, within a container's limit if there is one.
pub fn is_available(bytes: u128) -> bool {
    if bytes < WORTH_ASKING {
        return true;
    }
    let Ok(mut system) = System::new() else { return true };
    system.refresh_memory_specifics(MemoryRefreshKind::everything());
    let own_limits = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only_us = ProcessesToUpdate::Some(&[pid]);
        system.refresh_processes_specifics(only_us, false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    // Cached files count against a container's limit, but give way.
    let limits = own_limits.into_iter().chain(system.cgroup_limits());
    let spare = limits.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    bytes <= spare.fold(system.available_memory() + system.free_swap(), u64::min).into()
}
