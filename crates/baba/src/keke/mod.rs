//! The rules of the Keke AI Competition: things overlap, and there are eleven kinds and nine
//! properties.
//!
//! Play is step for step that of the competition's simulator, so that a solution found here is
//! valid there. Each oddity that this takes is marked "Quirk".

mod bearing;
mod destroy;
mod encoding;
mod game;
mod key;
mod level;
mod reading;
mod scene;
mod set;
mod state;
mod symbol;
mod turn;

pub use level::{Level, MAX_SIDE};
pub use scene::View;
pub use set::{Entry, Set};
pub use state::State;
