//! People at a terminal, playing. A [`Sitting`] runs the game; the screen or the lines show it.

mod advice;
mod cursor;
mod display;
mod lines;
mod occupant;
mod screen;
mod sitting;
mod terminal;

pub use lines::by_lines;
pub use occupant::Occupant;
pub use screen::on_screen;
pub use sitting::{Sitting, Terms};
pub use terminal::has_terminal;
