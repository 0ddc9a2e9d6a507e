//! The contract between Ruleplay's engines and its tools.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod cell;
mod chance;
mod coverage;
mod diagnostic;
mod dice;
mod encoding;
mod features;
mod game;
mod game_match;
mod guess;
mod inspect;
pub mod mark;
mod notation;
mod outcome;
mod parts;
mod payoff;
mod rng;
pub mod scene;
mod seed;
mod setting;
mod show;
mod sight;
mod solve;
mod source;
mod species;
mod story;
mod suggest;

pub use cell::{CELL_MARK, SHEET_COPY, SheetCell};
pub use chance::branches;
pub use coverage::{Counters, Coverage};
pub use diagnostic::{Diagnostic, Edit, Fix, Label, Severity, edited};
pub use dice::Dice;
pub use encoding::{Encode, Feature, Section, Spaces};
pub use features::{Features, Input, Key, Memo, Part, digest};
pub use game::{Facts, Game, Move, Sharing, Site, Status, play_randomly, random_move};
pub use game_match::{LastMove, Match};
pub use guess::{Evaluate, Fit, Guess, History, MAX_SCORE, add_to_key};
pub use inspect::{Inspect, SlowMotion};
pub use notation::{IllegalMove, NamedMove, Notation, TIMEOUT};
pub use outcome::{MAX_SEATS, Outcome, Results, Scoring, Seat, SeatResult, SeatSet, Side};
pub use parts::{
    CardKind, Choice, Cost, Deal, Earning, OfferedCard, Parts, Passage, PassageKind, Plot,
    PlotShape, Profile, Resource, Spot, Step, count_randomly,
};
pub use payoff::{Endings, Payoff};
pub use rng::{Rng, game_seed};
pub use seed::Seed;
pub use setting::{Setting, SettingKind};
pub use show::{Account, Moment, Show};
pub use sight::{Event, EventKind, Viewer, Watch};
pub use solve::{Bearing, Condition, Goal, Guide, Puzzle, Solve};
pub use source::{Source, Span, printable};
pub use species::Species;
pub use story::{Beat, Story};
pub use suggest::closest;

/// A game with all the capabilities that every engine has, for front ends that offer every tool.
pub trait FullGame: Encode + Guess + Inspect + Profile + Show + Solve + 'static {}

impl<G: Encode + Guess + Inspect + Profile + Show + Solve + 'static> FullGame for G {}
