//! Large allocations that fail with an error rather than ending the process.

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

/// Whether the machine has `bytes` to spare, within a container's limit if there is one.
pub fn is_available(bytes: u128) -> bool {
    if bytes < WORTH_ASKING || !sysinfo::IS_SUPPORTED_SYSTEM {
        return true;
    }
    let mut system = System::new();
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
