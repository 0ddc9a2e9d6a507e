//! The database. A call returns once what it wrote is on the disk.
//!
//! One thread owns the connection. It puts all the calls that are waiting into one transaction, so
//! a busy server pays for one flush and not for one each.

mod leaving;
mod open;
mod tables;

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use ruleplay_core::Diagnostic;
use rusqlite::Connection;

pub use leaving::Absence;
pub use tables::{Occupant, Saved};

use crate::protocol::{Code, Refusal};

pub struct Store {
    /// `None` ends the thread.
    calls: Sender<Option<Call>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

type Work = Box<dyn FnOnce(&Connection) -> rusqlite::Result<()> + Send>;

struct Call {
    work: Work,
    committed: Sender<Result<(), String>>,
}

impl Store {
    pub fn open(path: &Path) -> Result<Store, Diagnostic> {
        let (connection, (calls, waiting)) = (open::open(path)?, mpsc::channel());
        let thread = thread::spawn(move || serve(connection, &waiting));
        Ok(Store { calls, thread: Mutex::new(Some(thread)) })
    }

    /// Finishes the calls that were made, and lets go of the file.
    pub fn close(&self) {
        self.calls.send(None).ok();
        let thread = self.thread.lock().unwrap_or_else(PoisonError::into_inner).take();
        thread.map(JoinHandle::join);
    }

    fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let ((committed, commit), (made, result)) = (mpsc::channel(), mpsc::channel());
        let work = Box::new(move |it: &Connection| work(it).map(|value| drop(made.send(value))));
        self.calls.send(Some(Call { work, committed })).ok();
        match commit.recv().unwrap_or_else(|_| Err("the server is stopping".to_owned())) {
            Ok(()) => Ok(result.recv().expect("work that was committed has run")),
            Err(why) => Err(Code::Storage.because(format!("the database failed: {why}"))),
        }
    }
}

fn serve(mut connection: Connection, waiting: &Receiver<Option<Call>>) {
    while let Ok(first) = waiting.recv() {
        let batch: Vec<_> = std::iter::once(first).chain(waiting.try_iter()).collect();
        let is_last = batch.iter().any(Option::is_none);
        let (works, callers): (Vec<_>, Vec<_>) =
            batch.into_iter().flatten().map(|call| (call.work, call.committed)).unzip();
        let outcome = connection.transaction().and_then(|transaction| {
            works.into_iter().try_for_each(|work| work(&transaction))?;
            transaction.commit()
        });
        let outcome = outcome.map_err(|error| error.to_string());
        callers.iter().for_each(|caller| drop(caller.send(outcome.clone())));
        if is_last {
            return;
        }
    }
}
