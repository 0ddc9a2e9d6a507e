//! The `simple` rules: a cell holds at most one thing, so everything blocks.

mod cell;
mod game;
mod grid;
mod level;
mod rules;
mod shift;
mod state;

pub use cell::Cell;
pub use grid::MAX_SIDE;
pub use level::Level;
pub use rules::Rule;
pub use state::{Ending, State};
