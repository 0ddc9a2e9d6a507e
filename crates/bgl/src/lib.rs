//! The compiler and the reference interpreter of Board Game Language.
//!
//! Internal: only the `ruleplay` crate is a stable API. The public modules are for the native
//! back end.

pub mod bits;
pub mod fault;
mod front;
mod game;
mod infer;
mod interpret;
pub mod ir;
pub mod kinds;
pub mod layout;
pub mod limits;
mod liveness;
pub mod optimise;
mod rules;
mod scene;
mod script;
pub mod sight;
mod stack;
mod start;
pub mod state;
pub mod value;
pub mod world;

pub use front::{lint, own_names, share_choices};
pub use game::{BglGame, Engine};
pub use rules::{Compiled, Rules, Settings, compile};
pub use stack::with_large_stack;
