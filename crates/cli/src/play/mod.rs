//! People at a terminal, playing. A [`LocalGame`] runs the game; the screen or the lines show it.

mod cursor;
mod display;
mod hint;
mod lines;
mod local_game;
mod occupant;
mod screen;
mod terminal;

pub use lines::by_lines;
pub use local_game::{LocalGame, Setup};
pub use occupant::Occupant;
pub use screen::on_screen;
pub use terminal::has_terminal;
