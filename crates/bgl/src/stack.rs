//! A stack for work that goes deep.

use std::sync::Mutex;
use std::thread::Builder;

/// A cap on address space can refuse the first, of which even the deepest rules use a small part.
const SIZES: [usize; 2] = [64 << 20, 16 << 20];

/// The passes recurse as deep as [`limits::DEPTH`](crate::limits::DEPTH) lets rules nest, which is
/// more than the caller's stack can be trusted to hold.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // A thread that cannot start drops what it was given, so it is only lent the work.
    let work = Mutex::new(Some(work));
    let run = || work.lock().ok().and_then(|mut work| work.take()).expect("it runs once")();
    std::thread::scope(|scope| {
        let start = |bytes| Builder::new().stack_size(bytes).spawn_scoped(scope, run).ok();
        match SIZES.into_iter().find_map(start) {
            Some(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            // With no thread to be had, usual rules still fit here.
            None => run(),
        }
    })
}
