//! Long calls: other Python threads run meanwhile, and Ctrl-C stops them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use ruleplay_lab::Watcher;
use ruleplay_search::STACK_BYTES;
use ruleplay_search::seats::Halt;

const TICK: Duration = Duration::from_millis(25);

/// Follows a job for the sake of its [`Halt`] alone.
pub struct Until<'a>(pub &'a Halt);

impl Watcher for Until<'_> {
    fn wants_to_stop(&mut self) -> bool {
        self.0.is_raised()
    }
}

/// Runs `work` on a thread of its own, while this one lets Python handle its signals. If a handler
/// raises, `work` is halted and waited for, so nothing runs on behind the exception.
pub fn run<T: Send>(py: Python, work: impl FnOnce(&Halt) -> PyResult<T> + Send) -> PyResult<T> {
    let halt = &Halt::default();
    py.detach(|| {
        thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                    let _alive = alive;
                    work(halt)
                })?;
            let mut signals = Ok(());
            while signals.is_ok() && ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                // There is no Python to attach to while it shuts down under a daemon thread.
                signals = Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()));
            }
            halt.raise();
            signals.and(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
