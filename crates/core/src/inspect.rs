//! A position as a debugger shows it. It has every secret, so none of this is for a seat.

use crate::{Diagnostic, Game, Move, Source};

pub trait Inspect: Game {
    fn position(&self, state: &Self::State) -> serde_json::Value;

    /// The position as lines of plain text.
    fn describe(&self, state: &Self::State) -> String;

    /// Explains a game that is stuck or faulty, or points at the pending decision of one that is
    /// playing. Its spans lie in [`Inspect::source`].
    fn explain(&self, _state: &Self::State) -> Option<Diagnostic> {
        None
    }

    /// The text that lines and spans refer to, if the rules have one.
    fn source(&self) -> Option<&Source> {
        None
    }

    /// What the legal move `mv` would do, part by part, or `None` for a move that has no parts.
    fn slow_motion(&self, _state: &Self::State, _mv: Move) -> Option<SlowMotion> {
        None
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SlowMotion {
    /// Lines of plain text, which tell all that the move changes.
    pub text: String,
    /// For a trace in JSON.
    pub details: serde_json::Map<String, serde_json::Value>,
}
