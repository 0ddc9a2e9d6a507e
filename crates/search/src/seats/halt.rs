//! A way to make bots stop thinking.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use web_time::Instant;

/// Once it is raised or its deadline has come, a bot that holds a clone plays the best move that it
/// has found.
#[derive(Clone, Debug, Default)]
pub struct Halt {
    is_raised: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Halt {
    /// A bot plans its search to fit a deadline, so that a seed no longer repeats its moves.
    pub fn at(deadline: Instant) -> Halt {
        Halt { deadline: Some(deadline), ..Halt::default() }
    }

    pub fn raise(&self) {
        self.is_raised.store(true, Relaxed);
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.is_raised.load(Relaxed)
    }

    pub(super) fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    #[inline]
    pub(super) fn is_due(&self) -> bool {
        self.is_raised() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
