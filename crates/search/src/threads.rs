//! The threads of a long job, which the calling thread only follows.

use std::num::NonZero;
use std::sync::mpsc::{self, RecvTimeoutError};

use rayon::{ThreadBuilder, ThreadPoolBuildError, ThreadPoolBuilder};

pub use crate::pulse::pulse;
use crate::pulse::{HAS_THREADS, TICK};

/// For a thread that runs rules: an engine may recurse as deep as they nest.
pub const STACK_BYTES: usize = 32 << 20;

/// The address space of a thread: its stack, and the heap that glibc reserves for it.
pub const BYTES_PER_THREAD: u64 = STACK_BYTES as u64 + (64 << 20);

/// Runs `work` in a pool of so many threads. Meanwhile this one calls `tick`, many times a second.
pub fn run_in_pool<T: Send>(
    threads: usize,
    work: impl FnOnce() -> T + Send,
    mut tick: impl FnMut(),
) -> Result<T, ThreadPoolBuildError> {
    if !HAS_THREADS {
        return Ok(crate::pulse::during(work, &mut tick));
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).stack_size(STACK_BYTES);
    pool.build_scoped(ThreadBuilder::run, |pool| {
        let result = pool.in_place_scope(|scope| {
            let (done, result) = mpsc::channel();
            scope.spawn(move |_| drop(done.send(work())));
            loop {
                match result.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => tick(),
                    ended => break ended,
                }
            }
        });
        result.expect("the scope passes a panic on")
    })
}

/// Those that are `wanted`, or else one for each core, as far as they fit in half of the
/// [`address_space_cap`].
pub fn thread_count(wanted: Option<usize>) -> usize {
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let most = address_space_cap().map_or(usize::MAX, |cap| (cap / 2 / BYTES_PER_THREAD) as usize);
    wanted.unwrap_or_else(cores).min(most.max(1))
}

/// In bytes, if `ulimit -v` or the like has set one.
pub fn address_space_cap() -> Option<u64> {
    cfg_select! {
        target_os = "linux" => rlimit::Resource::AS.get_soft().ok().filter(|&it| it != rlimit::INFINITY),
        _ => None,
    }
}
