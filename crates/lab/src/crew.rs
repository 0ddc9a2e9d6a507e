//! Worker threads, and the calling thread that watches them.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use ruleplay_search::STACK_BYTES;

use crate::Example;

/// How often the calling thread looks at the workers.
const TICK: Duration = Duration::from_millis(40);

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

/// The number of threads that can run at once.
pub fn all_cores() -> usize {
    crate::threads_under_cap(thread::available_parallelism().map_or(1, NonZero::get))
}

/// Runs `work` on each of `threads` threads and returns what they return. Meanwhile `watch` gets
/// each message that they send, and `None` at every tick.
///
/// The workers must share the work out among themselves: the system may grant fewer threads.
pub(crate) fn run<T: Send, M: Send>(
    threads: usize,
    work: impl Fn(Sender<M>) -> T + Sync,
    mut watch: impl FnMut(Option<M>),
) -> Vec<T> {
    let (sender, messages) = mpsc::channel();
    thread::scope(|scope| {
        let hire = |_| {
            let (sender, work) = (sender.clone(), &work);
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, move || work(sender)).ok()
        };
        let workers: Vec<_> = (0..threads).map_while(hire).collect();
        let mut results = Vec::new();
        if workers.is_empty() {
            results.push(work(sender));
        } else {
            drop(sender);
        }
        loop {
            match messages.recv_timeout(TICK) {
                Ok(message) => watch(Some(message)),
                Err(RecvTimeoutError::Timeout) => watch(None),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        for worker in workers {
            results.push(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}

/// What `work` makes of each item, in their order. A single thread is the caller's own.
pub fn spread<I: Send, T: Send>(
    threads: usize,
    items: Vec<I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let threads = threads.min(items.len());
    if threads <= 1 {
        return items.into_iter().map(work).collect();
    }
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().ok()?.next();
    let worker = |_: Sender<()>| -> Vec<_> {
        std::iter::from_fn(next).map(|(at, item)| (at, work(item))).collect()
    };
    let mut done: Vec<_> = run(threads, worker, drop).into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(at, _)| at);
    done.into_iter().map(|(_, result)| result).collect()
}
