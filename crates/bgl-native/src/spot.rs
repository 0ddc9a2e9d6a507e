//! The text that timed code is working on, which another thread can look at.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use ruleplay_core::Span;

#[derive(Default)]
pub(crate) struct Spot(AtomicU64);

impl Spot {
    pub fn address(&self) -> u64 {
        self.0.as_ptr() as u64
    }

    pub fn bits(span: Span) -> u64 {
        u64::from(span.end) << 32 | u64::from(span.start)
    }

    pub fn clear(&self) {
        self.0.store(0, Relaxed);
    }

    pub fn span(&self) -> Span {
        let bits = self.0.load(Relaxed);
        Span { start: bits as u32, end: (bits >> 32) as u32 }
    }
}
