//! A long job, and whoever follows it.

use ruleplay_search::threads::run_in_pool;

use crate::Example;

/// Follows a long job. All its methods are called on the thread that started the job.
pub trait Watcher {
    /// This many units of work are done: games of a playtest, or depths of a count.
    fn progress(&mut self, _done: u64) {}

    /// A job of several parts, whose length is not known, has begun this one.
    fn stage(&mut self, _name: &str) {}

    /// Called once, as soon as any game faults. Which game that is depends on the threads.
    fn first_fault(&mut self, _example: &Example) {}

    /// Whether the job should stop and report what it has.
    fn wants_to_stop(&mut self) -> bool {
        false
    }
}

/// For a job that nobody follows.
pub struct Unwatched;

impl Watcher for Unwatched {}

/// What `work` returns on each of so many threads, which must share it out among themselves. If the
/// system refuses them, it runs once on this one, and `tick` is never called.
pub(crate) fn on_each_thread<T: Send>(
    threads: usize,
    work: impl Fn() -> T + Sync,
    tick: impl FnMut(),
) -> Vec<T> {
    run_in_pool(threads, || rayon::broadcast(|_| work()), tick).unwrap_or_else(|_| vec![work()])
}
