//! Ctrl-C, and SIGTERM, by which a service manager or `timeout` asks for the same.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// While this is set, the signals end the program, as if they had never been caught.
static IS_RELEASED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

/// From now on either signal asks the job to stop, and a second Ctrl-C ends the program. A second
/// SIGTERM does not, since `timeout` sends two.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let flag = || Arc::clone(&IS_INTERRUPTED);
        // The status is what shells report for a program that Ctrl-C ended.
        flag::register_conditional_default(SIGINT, Arc::clone(&IS_RELEASED))
            .and_then(|_| flag::register_conditional_default(SIGTERM, Arc::clone(&IS_RELEASED)))
            .and_then(|_| flag::register_conditional_shutdown(SIGINT, 128 + SIGINT, flag()))
            .and_then(|_| flag::register(SIGINT, flag()))
            .and_then(|_| flag::register(SIGTERM, flag()))
            .expect("these signals can be caught");
    });
    IS_RELEASED.store(false, Relaxed);
}

/// For a job that calls [`catch`] on behalf of a command that may not look for interruptions itself.
pub fn caught_during<T>(job: impl FnOnce() -> T) -> T {
    let (was_released, result) = (IS_RELEASED.load(Relaxed), job());
    IS_RELEASED.store(was_released, Relaxed);
    result
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}
