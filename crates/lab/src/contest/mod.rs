//! Contests between the entrants of a two-player game, such as Format War decks.
//!
//! Two entrants meet in rounds. A round is one seed played twice, with the seats exchanged, so
//! neither the seat nor the luck of the seed favours one of them. Round `r` has the same seed for
//! every pair, so what two entrants score against each other does not depend on who else plays.

mod evolve;
mod hill;
mod meetings;
mod standings;

pub use evolve::{Breeding, Evolved, evolve};
pub use hill::{Challenge, Fate, Hill, HillError, Member};
pub use meetings::{Contest, MAX_CONTEST_GAMES, Meetings, USUAL_SEAT, tournament};
pub use standings::{Record, Standing};
