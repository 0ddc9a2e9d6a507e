//! Reads and writes users' files, and opens games by path or name.
//!
//! [`find`] turns what a user typed into an [`Input`], [`Input::open`] turns that into an
//! [`AnyGame`], and [`with_game!`] hands the game inside to a generic tool.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod about;
mod baba;
mod beside;
mod bgl;
pub mod bots;
mod bundled;
mod decks;
mod field;
mod find;
mod formatting;
mod game;
mod input;
pub mod keke;
mod key;
mod kit;
mod lines;
mod message;
mod migrate;
mod name_clash;
mod naming;
pub mod numbers;
mod paste;
mod paths;
mod pictures;
mod problem;
mod record;
mod saved;
pub mod sheet;
pub mod starter;
mod text;
pub mod war;
mod write;

pub use about::{About, with_values};
pub use beside::Beside;
pub use bundled::{Bundled, bundled};
pub use decks::{DeckText, Entrant, bundled_decks, common_edition};
pub use field::Field;
pub use find::{check, find, find_duel, holds_rules, read_decks};
pub use formatting::format_bgl;
pub use game::{AnyGame, Engine, Holder, Opened, Options};
pub use input::{Format, Input, Record};
pub use key::fresh_key;
pub use kit::read_kit;
pub use lines::read_lines;
pub use message::{Message, Messages};
pub use migrate::Leg;
pub use name_clash::{as_typed_here, refuse_name_clash};
pub use paste::{MAX_JSON_VALUES, Syntax, normalise, normalise_moves};
pub use pictures::{Artwork, read_pictures};
pub use problem::Problem;
pub use saved::Saved;
pub use text::{MAX_FILE_BYTES, read_text};
pub use write::{Destination, Replace, Unwritten, rewrite, write_new};
