//! Reads users' files, and opens games by path or name.
//!
//! [`find`] turns what a user typed into an [`Input`], [`Input::open`] turns that into an
//! [`AnyGame`], and [`with_game!`] hands the game inside to a generic tool.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod baba;
mod bgl;
mod bundled;
mod game;
mod input;
mod message;
mod text;

pub use bundled::{Bundled, bundled};
pub use game::{AnyGame, Engine, Opened, Options};
pub use input::{Format, Input, find};
pub use message::{Message, Messages};
pub use text::{MAX_FILE_BYTES, read_text};
