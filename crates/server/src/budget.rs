//! Every thread that the server may start, shared out once, so that no kind of work can take the
//! last from another.

use ruleplay_search::threads::{address_space_cap, thread_count};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub network: usize,
    /// For moves and all else that people ask of a table.
    pub tables: usize,
    pub bots: usize,
    /// For games that are being compiled or previewed.
    pub compilers: usize,
    /// For hints and GIFs.
    pub long_jobs: usize,
    /// For the search of each hint.
    pub hint_threads: usize,
    pub hint_memory: usize,
    /// For the games of the one report.
    pub report_threads: usize,
    /// For the one game that is being learned.
    pub training_threads: usize,
}

impl Budget {
    /// Call it before the server starts a thread.
    pub fn of_this_process() -> Budget {
        let cap = address_space_cap();
        if cap.is_some() {
            share_one_heap();
        }
        Budget::new(thread_count(None), cap)
    }

    /// The shares of one gigabyte take a third of it as stacks. The rest is for a bot's tree, a
    /// hint, the compiler and the tables.
    fn new(cores: usize, cap: Option<u64>) -> Budget {
        let gigabytes = cap.map_or(usize::MAX, |bytes| (bytes / 1_000_000_000).max(1) as usize);
        let share = |of_one: usize, most: usize| of_one.saturating_mul(gigabytes).min(most);
        Budget {
            network: share(1, cores),
            tables: share(2, 512),
            bots: share(1, 16),
            compilers: share(1, 8),
            long_jobs: share(1, 2),
            hint_threads: share(1, 2),
            hint_memory: share(100_000_000, 500_000_000),
            report_threads: share(1, cores),
            training_threads: share(1, cores),
        }
    }
}

/// glibc otherwise reserves 64 MB for each thread's own heap.
#[allow(unsafe_code)]
fn share_one_heap() {
    // SAFETY: it takes no pointers, and only sets a limit, under the allocator's own lock.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1)
    };
}
