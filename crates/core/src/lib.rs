//! The contract between Ruleplay's engines and its tools.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod aids;
mod diagnostic;
mod encoding;
mod game;
mod goal;
pub mod mark;
mod outcome;
mod parts;
mod rng;
pub mod scene;
mod seed;
mod sight;
mod source;
mod species;
mod suggest;

pub use aids::{Bearing, Evaluator, Guide, MAX_SCORE};
pub use diagnostic::{Diagnostic, Edit, Fix, Label, Severity, edited};
pub use encoding::{Encode, Feature, Section, Spaces};
pub use game::{
    Facts, Game, IllegalMove, Move, NamedMove, Sharing, Site, SlowMotion, Status, play_randomly,
    random_move,
};
pub use goal::{Condition, Goal};
pub use outcome::{MAX_SEATS, Outcome, Results, Seat, SeatResult, SeatSet};
pub use parts::{Choice, Parts, Passage, PassageKind, Plot, PlotShape, Spot, Traffic};
pub use rng::{Rng, game_seed};
pub use seed::Seed;
pub use sight::{Event, EventKind, Session, Viewer};
pub use source::{Source, Span, printable};
pub use species::Species;
pub use suggest::closest;
