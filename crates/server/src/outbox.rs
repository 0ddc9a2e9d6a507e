//! What a connection has yet to be sent. Putting something in never waits for the client.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use axum::extract::ws::Utf8Bytes;
use serde_json::Value;
use tokio::sync::{mpsc, watch};

use crate::protocol::{Answer, Notice};

#[derive(Clone)]
pub struct Outbox {
    queue: mpsc::UnboundedSender<Utf8Bytes>,
    backlog: Arc<AtomicUsize>,
    most_backlog: usize,
    is_dropped: watch::Sender<bool>,
}

pub struct Outgoing {
    queue: mpsc::UnboundedReceiver<Utf8Bytes>,
    backlog: Arc<AtomicUsize>,
}

impl Outbox {
    pub fn new(most_backlog: usize) -> (Outbox, Outgoing) {
        let ((sender, queue), backlog) = (mpsc::unbounded_channel(), Arc::default());
        let outgoing = Outgoing { queue, backlog: Arc::clone(&backlog) };
        let is_dropped = watch::Sender::new(false);
        (Outbox { queue: sender, backlog, most_backlog, is_dropped }, outgoing)
    }

    pub fn send(&self, notice: &Notice) {
        self.send_written(notice.written());
    }

    pub fn answer(&self, id: &Value, answer: Answer) {
        self.send(&match &answer {
            Ok(answer) => Notice::Ok { id, answer },
            Err(refusal) => Notice::Refused { id, refusal },
        });
    }

    /// A client that has fallen too far behind is dropped. It catches up by joining again.
    pub fn send_written(&self, text: Utf8Bytes) {
        if self.backlog.fetch_add(text.len(), Relaxed) > self.most_backlog {
            self.drop_client();
        }
        if !self.is_closed() {
            self.queue.send(text).ok();
        }
    }

    pub fn drop_client(&self) {
        self.is_dropped.send_replace(true);
    }

    pub fn is_closed(&self) -> bool {
        *self.is_dropped.borrow() || self.queue.is_closed()
    }

    pub async fn dropped(&self) {
        self.is_dropped.subscribe().wait_for(|&is_dropped| is_dropped).await.ok();
    }
}

impl Outgoing {
    pub async fn next(&mut self) -> Option<Utf8Bytes> {
        let text = self.queue.recv().await?;
        self.backlog.fetch_sub(text.len(), Relaxed);
        Some(text)
    }

    /// What is left when the connection ends.
    pub fn rest(&mut self) -> impl Iterator<Item = Utf8Bytes> {
        std::iter::from_fn(|| self.queue.try_recv().ok())
    }
}
