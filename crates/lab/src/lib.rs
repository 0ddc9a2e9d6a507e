//! Many games at once: move counts, playtests, reports and contests, for any [`ruleplay_core::Game`].
//!
//! Internal: only the `ruleplay` crate is a stable API.

pub mod contest;
mod crew;
mod example;
pub mod film;
mod lengths;
mod memory_cap;
mod perft;
mod playtest;
pub mod report;
mod share;
mod sweep;
pub mod words;

pub use crew::{Unwatched, Watcher, all_cores, spread};
pub use example::Example;
pub use lengths::Lengths;
pub use memory_cap::{address_space_cap, memory_under_cap, threads_under_cap};
pub use perft::{MAX_DEPTH, Perft, perft};
pub use playtest::{
    BotWins, Counts, DEFAULT_CAP, DEFAULT_GAMES, IDLE_HINT, IDLE_REASON, MAX_CAP, Plan, Playtest,
    Problem, Stop, Trouble, idle_in_words, idle_seats, playtest,
};
pub use share::Share;
pub use sweep::{SweepRow, settings_in_words};
