//! Check, play and playtest games whose rules are text.
//!
//! This is Ruleplay's one stable Rust API. Seats are numbered from 0.
//!
//! ```
//! use ruleplay::{Game, Options, SeatResult, Status};
//!
//! let game = Game::load("tic-tac-toe", &Options::new())?;
//!
//! let mut play = game.start(1);
//! assert_eq!(play.legal_moves().len(), 9);
//! for name in ["a1", "b1", "a2", "b2", "a3"] {
//!     play.apply(name)?;
//! }
//! assert_eq!(play.status(), Status::Over);
//! assert_eq!(play.results(), Some(vec![SeatResult::Win, SeatResult::Loss]));
//!
//! assert_eq!(game.perft(3, 1)?, [9, 72, 504]);
//!
//! let test = game.playtest(10_000, 1);
//! assert!(test.wins[0] > test.wins[1] && test.problems.is_empty());
//! # Ok::<(), ruleplay::Error>(())
//! ```

#![warn(missing_docs)]

mod error;
mod game;
mod play;
mod playtest;

pub use error::Error;
pub use game::{Game, Options};
pub use play::{Play, SeatResult, Status};
pub use playtest::{Playtest, Problem, ProblemKind};
