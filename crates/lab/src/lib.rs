//! Many games at once: move counts, playtests, reports and contests, for any [`ruleplay_core::Game`].
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod contest;
pub mod curve;
mod example;
pub mod experiment;
pub mod film;
mod job;
mod lengths;
mod pace;
mod perft;
mod playtest;
pub mod report;
mod share;
pub mod strengths;
mod sweep;
pub mod words;

pub use example::Example;
pub use job::{Unwatched, Watcher};
pub use lengths::Lengths;
pub use pace::{SECOND, affordable_games};
pub use perft::{Depth, MAX_DEPTH, Perft, perft};
pub use playtest::{
    BotWins, Counts, DEFAULT_CAP, DEFAULT_GAMES, IDLE_HINT, IDLE_REASON, MAX_CAP, PROBE_GAMES,
    Plan, Playtest, Problem, Scores, Stop, Trouble, idle_in_words, idle_seats, playtest,
};
pub use share::{Share, deviate_among};
pub use sweep::{SweepRow, settings_in_words, swept_cards, unmeasured_in_words};
