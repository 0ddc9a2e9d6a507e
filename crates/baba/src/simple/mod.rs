//! The `simple` rules: a cell holds at most one thing, so everything blocks.

mod cell;
mod encoding;
mod game;
mod grid;
mod level;
mod rules;
mod scene;
mod shift;
mod sight;
mod state;

pub use cell::Cell;
pub use grid::MAX_SIDE;
pub use level::Level;
pub use rules::Rule;
pub use scene::View;
pub use sight::Knowledge;
pub use state::State;
