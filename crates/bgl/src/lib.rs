//! Compiled Board Game Language as a game: its moves, views, scenes and observations.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod deck_order;
mod encoding;
mod evidence;
mod examples;
mod features;
mod game;
mod moves;
mod scene;
pub mod sight;
mod titles;

pub use examples::{Verdict, run_examples};
pub use game::BglGame;
pub use ruleplay_bgl_front::{Compiled, Settings, compile, lint};
pub use ruleplay_bgl_ir::Rules;
pub use ruleplay_bgl_ir::state::State;
pub use titles::spaced;
