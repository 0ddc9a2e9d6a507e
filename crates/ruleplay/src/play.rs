use std::fmt;

use ruleplay_core::{self as core, printable};
use ruleplay_search::AnyMatch;

use crate::Error;

/// One game in progress, from [`Game::start`](crate::Game::start).
///
/// It displays the whole position for people to read, secrets included. A clone goes on with the
/// same rolls and shuffles as the original would.
pub struct Play(pub(crate) Box<dyn AnyMatch>);

/// How a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// This seat must decide.
    Playing(usize),
    /// The rules ended the game.
    Over,
    /// A decision had nothing to choose from. The game has results all the same.
    Stuck,
    /// The rules did something impossible. The game has no results.
    Fault,
}

/// How a game ended for one seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SeatResult {
    /// First alone, or on the winning side.
    Win,
    /// In a shared first place.
    Draw,
    /// Anything else.
    Loss,
}

impl Play {
    /// Whose decision it is, or how the game ended.
    pub fn status(&self) -> Status {
        match self.0.status() {
            core::Status::Playing(seat) => Status::Playing(seat),
            core::Status::Over => Status::Over,
            core::Status::Stuck => Status::Stuck,
            core::Status::Fault => Status::Fault,
        }
    }

    /// The names of the legal moves: none once the game has ended.
    pub fn legal_moves(&self) -> Vec<String> {
        self.0.legal_names()
    }

    /// Plays one move, and all that follows up to the next decision. An illegal move is an error,
    /// and changes nothing.
    pub fn apply(&mut self, name: &str) -> Result<(), Error> {
        self.0.apply(name).map_err(|illegal| Error::of(illegal.into()))
    }

    /// By seat, once the game is over or stuck.
    pub fn results(&self) -> Option<Vec<SeatResult>> {
        let public = |result| match result {
            core::SeatResult::Win => SeatResult::Win,
            core::SeatResult::Draw => SeatResult::Draw,
            core::SeatResult::Loss => SeatResult::Loss,
        };
        let results = self.0.outcome()?.results;
        Some((0..self.0.facts().players).map(|seat| public(results.of(seat))).collect())
    }

    /// Where and why a stuck or faulty game stopped, for people to read.
    pub fn problem(&self) -> Option<String> {
        let message = self.0.trouble()?.0.message;
        Some(match self.0.site().line {
            Some(line) => format!("line {line}: {message}"),
            None => message,
        })
    }
}

impl Clone for Play {
    fn clone(&self) -> Play {
        Play(self.0.copy())
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.0.describe()))
    }
}

impl fmt::Debug for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Play").field("status", &self.status()).finish_non_exhaustive()
    }
}
