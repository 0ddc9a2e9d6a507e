//! The messages of `docs/reference/protocol.md`. Every later release must understand and send them.

mod notice;
mod refusal;
mod request;

pub use notice::{BeatState, Clock, LogEntry, Notice, SeatState, TableState};
pub use refusal::{Code, Refusal};
pub use request::{DeckChoice, Request, Setup, read_request};
pub use ruleplay_catalog::Problem;

pub const VERSION: u32 = 1;

/// The keys of an `ok`, or else why not.
pub type Answer = Result<serde_json::Value, Refusal>;
