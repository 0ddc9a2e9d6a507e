//! Many games at once: move counts, playtests and contests, for any [`ruleplay_core::Game`].
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod contest;
mod crew;
mod example;
mod lengths;
mod perft;
mod playtest;
mod share;

pub use crew::{Unwatched, Watcher, all_cores};
pub use example::Example;
pub use lengths::Lengths;
pub use perft::{MAX_DEPTH, Perft, perft};
pub use playtest::{
    Counts, DEFAULT_CAP, DEFAULT_GAMES, MAX_CAP, Plan, Playtest, Problem, Stop, Trouble, playtest,
};
pub use share::Share;
