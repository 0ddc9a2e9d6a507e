//! Moves by name.

use crate::{Diagnostic, Game, Move, closest};

/// The move of a seat whose time ran out. It is the one move that a game may take and not list.
pub const TIMEOUT: &str = "timeout";

/// A game whose moves have names, which parse back.
pub trait Notation: Game {
    /// The legal moves with their names as the mover sees them, in the order that people read.
    fn named_moves(&self, state: &Self::State) -> Vec<NamedMove>;

    /// The name of a move that was listed or parsed in this position.
    fn name_of(&self, state: &Self::State, mv: Move) -> String {
        let listed = self.named_moves(state).into_iter().find(|legal| legal.mv == mv);
        listed.map_or_else(|| TIMEOUT.to_owned(), |legal| legal.name)
    }

    /// The checked path from a name to a move. An engine may accept more than it lists.
    fn parse_move(&self, state: &Self::State, name: &str) -> Result<Move, IllegalMove> {
        IllegalMove::unless_among(name, &self.named_moves(state))
    }

    /// Cuts a line of moves, as people type it, into names.
    fn split_moves<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let separator = |c: char| c.is_whitespace() || c == ',';
        text.split(separator).filter(|name| !name.is_empty()).collect()
    }

    /// Writes names as a line that [`Notation::split_moves`] cuts apart again.
    fn join_moves(&self, names: &[String]) -> String {
        names.join(" ")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedMove {
    pub mv: Move,
    pub name: String,
}

/// Why a name is no move in this position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IllegalMove {
    pub message: String,
    pub suggestion: Option<String>,
}

impl IllegalMove {
    /// Finds `name` among `legal`, or says that it is not there.
    pub fn unless_among(name: &str, legal: &[NamedMove]) -> Result<Move, IllegalMove> {
        let found = legal.iter().find(|legal| legal.name == name);
        found.map(|legal| legal.mv).ok_or_else(|| IllegalMove {
            message: format!("`{name}` is not a legal move here"),
            suggestion: closest(name, legal.iter().map(|legal| legal.name.as_str()))
                .map(str::to_owned),
        })
    }
}

impl From<IllegalMove> for Diagnostic {
    fn from(illegal: IllegalMove) -> Diagnostic {
        Diagnostic::error(None, illegal.message).suggest(illegal.suggestion.as_deref())
    }
}
