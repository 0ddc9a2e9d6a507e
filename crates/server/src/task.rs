//! A request that takes long, during which others are answered. It is itself answered once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::Value;

use crate::outbox::Outbox;
use crate::protocol::{Answer, Notice};

#[derive(Clone)]
pub struct Task {
    id: Value,
    outbox: Outbox,
    is_answered: Arc<AtomicBool>,
}

impl Task {
    pub fn new(id: Value, outbox: Outbox) -> Task {
        Task { id, outbox, is_answered: Arc::default() }
    }

    pub fn is_wanted(&self) -> bool {
        !self.is_answered.load(Relaxed) && !self.outbox.is_closed()
    }

    pub fn send_progress(&self, stage: &str, share: Option<f64>) {
        if self.is_wanted() {
            self.outbox.send(&Notice::Progress { id: &self.id, stage, share });
        }
    }

    pub fn finish(&self, answer: Answer) {
        if !self.is_answered.swap(true, Relaxed) {
            self.outbox.answer(&self.id, answer);
        }
    }
}
