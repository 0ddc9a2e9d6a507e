//! Long calls: other Python threads run meanwhile, and Ctrl-C stops them.

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use ruleplay_lab::Watcher;
use ruleplay_search::seats::Halt;
use ruleplay_search::threads::run_in_pool;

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
    let (halt, mut signals) = (&Halt::default(), Ok(()));
    let tick = || {
        // There is no Python to attach to while it shuts down under a daemon thread.
        if !halt.is_raised()
            && let Some(Err(raised)) = Python::try_attach(|py| py.check_signals())
        {
            signals = Err(raised);
            halt.raise();
        }
    };
    let result = py.detach(|| run_in_pool(1, || work(halt), tick));
    signals.and(result.map_err(no_threads)?)
}

pub fn no_threads(error: rayon::ThreadPoolBuildError) -> PyErr {
    PyOSError::new_err(format!("the system would not start the threads: {error}"))
}
