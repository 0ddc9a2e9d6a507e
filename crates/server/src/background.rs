//! Heavy work, on threads that give way to people's moves.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use ruleplay_lab::Watcher;
use ruleplay_search::STACK_BYTES;
use tokio::sync::{Semaphore, oneshot};

use crate::protocol::{Code, Refusal};

/// Runs up to a number of jobs at a time. The others wait their turn.
pub struct Lane(Arc<Semaphore>);

impl Lane {
    pub fn new(width: usize) -> Lane {
        Lane(Arc::new(Semaphore::new(width)))
    }

    pub fn is_full(&self) -> bool {
        self.0.available_permits() == 0
    }

    /// A job that has begun runs to its end, whether or not anyone still waits for it.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let permit = Arc::clone(&self.0).acquire_owned().await.expect("a lane is never closed");
        let (done, result) = oneshot::channel();
        let work = move || {
            give_way();
            let result = job();
            drop(permit);
            done.send(result).ok();
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map_err(|error| {
            Code::Busy.because(format!("the system would not start a thread: {error}"))
        })?;
        result.await.unwrap_or_else(|_| Err(Refusal::of_panic()))
    }
}

/// Only Linux keeps a priority for each thread. The threads that this one starts inherit it.
fn give_way() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(10).ok();
}

/// Stops a job when its time is up.
pub struct TimeLimit(Instant);

impl TimeLimit {
    pub fn new(time: Duration) -> TimeLimit {
        TimeLimit(Instant::now() + time)
    }
}

impl Watcher for TimeLimit {
    fn wants_to_stop(&mut self) -> bool {
        Instant::now() >= self.0
    }
}

/// Runs code that waits for the disk or an engine, off the network's threads.
pub async fn blocking<T: Send + 'static>(
    job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(job).await.unwrap_or_else(|_| Err(Refusal::of_panic()))
}
