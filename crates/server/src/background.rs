//! Heavy work, on threads that give way to people's moves.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use ruleplay_lab::Watcher;
use ruleplay_search::threads::STACK_BYTES;
use tokio::sync::{Semaphore, oneshot};

use crate::guests::Queue;
use crate::protocol::Refusal;

type Job = Box<dyn FnOnce() + Send>;

/// Runs a job on each of its threads. The others wait their turn.
///
/// The threads are started once and end with the pool, so no job is ever refused one.
pub struct WorkerPool {
    idle: Arc<Semaphore>,
    jobs: mpsc::Sender<Job>,
}

impl WorkerPool {
    /// With as many of `width` threads as the system grants. It fails if that is none.
    pub fn new(width: usize) -> io::Result<WorkerPool> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let queue = Arc::new(Mutex::new(queue));
        let start = || {
            let queue = Arc::clone(&queue);
            thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
                lower_priority();
                std::iter::from_fn(|| queue.lock().ok()?.recv().ok()).for_each(|job| job());
            })
        };
        start()?;
        let width = 1 + (1..width).map_while(|_| start().ok()).count();
        Ok(WorkerPool { idle: Arc::new(Semaphore::new(width)), jobs })
    }

    pub fn is_full(&self) -> bool {
        self.idle.available_permits() == 0
    }

    /// [`WorkerPool::run`], once it is at the front of a guest's own queue.
    pub async fn run_for<T: Send + 'static>(
        &self,
        queue: &Queue,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let turn = queue.turn().await;
        self.run(move || job().inspect(|_| drop(turn))).await
    }

    /// A job that has begun runs to its end, whether or not anyone still waits for it.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let permit = Arc::clone(&self.idle).acquire_owned().await.expect("a pool is never closed");
        let (done, result) = oneshot::channel();
        let work = move || {
            let result = panic::catch_unwind(AssertUnwindSafe(job));
            drop(permit);
            done.send(result).ok();
        };
        self.jobs.send(Box::new(work)).expect("its threads last as long as the pool");
        result.await.ok().and_then(Result::ok).unwrap_or_else(|| Err(Refusal::of_panic()))
    }
}

/// Only Linux keeps a priority for each thread. The threads that this one starts inherit it.
fn lower_priority() {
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
