//! Format War: two players, two buffers of bytes, and two decks of tiny programs.
//!
//! [`read_deck`] and [`read_author_files`] make a [`Deck`]. [`Duel::between`] makes a game of two
//! decks, and [`Duel::from_position`] one of a position.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod advice;
mod author_files;
mod board;
mod breed;
mod code;
mod deck;
mod deck_file;
mod display;
mod duel;
mod encoding;
mod evaluate;
mod fast;
mod library;
mod plain;
mod pool;
mod position;
mod rule;
mod scene;
mod settings;
mod setup;
mod state;
mod tell;
mod trace;
mod turn;
mod view;

pub use author_files::{AuthorReading, read_author_files};
pub use breed::Breeder;
use code::Code;
pub use deck::Deck;
pub use deck_file::{Reading, read_deck};
pub use duel::{Duel, Engine};
use settings::Opening;
pub use settings::{Edition, Settings};
pub use state::State;
pub use view::{Knowledge, View};
