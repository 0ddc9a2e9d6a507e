//! Keeps a job within a cap on the process's address space, such as `ulimit -v` sets.

/// A thread's stack, and the heap that the C library reserves for it. Few of these bytes are ever
/// used, but all count against a cap.
const BYTES_PER_THREAD: u64 = 96 << 20;

/// The program itself, and its main thread.
const BYTES_AT_START: u64 = 128 << 20;

/// As many of the `wanted` threads as take no more than half of the cap.
pub fn threads_under_cap(wanted: usize) -> usize {
    let most = address_space_cap().and_then(|cap| usize::try_from(cap / 2 / BYTES_PER_THREAD).ok());
    wanted.min(most.unwrap_or(wanted).max(1))
}

/// The memory that a job on so many threads can still get, if there is a cap.
pub fn memory_under_cap(threads: usize) -> Option<u64> {
    // One more thread may watch the job, or take its signals.
    let taken = BYTES_AT_START + (threads as u64 + 1) * BYTES_PER_THREAD;
    address_space_cap().map(|cap| cap.saturating_sub(taken))
}

/// In bytes, if there is one.
#[cfg(target_os = "linux")]
pub fn address_space_cap() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok().filter(|&bytes| bytes != rlimit::INFINITY)
}

#[cfg(not(target_os = "linux"))]
pub fn address_space_cap() -> Option<u64> {
    None
}
