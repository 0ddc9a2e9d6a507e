//! What a game may offer to bots, beyond its rules.

use crate::{Move, Seat};

/// A game's own opinion of its positions, for bots that stop looking before the end.
pub trait Evaluator<State>: Sync {
    /// How good an unfinished position is for `seat`: more is better, 0 is even, and the size is
    /// at most [`MAX_SCORE`].
    fn score(&self, state: &State, seat: Seat) -> i32;

    /// Replaces `moves` with the legal moves, less any that does just what a listed one does.
    fn distinct_moves(&self, state: &State, moves: &mut Vec<Move>);

    /// The legal move that ends the turn, where a turn lasts for as long as the mover likes.
    fn end_of_turn(&self, _state: &State) -> Option<Move> {
        None
    }
}

/// The bound on [`Evaluator::score`], which leaves room above it for a won game.
pub const MAX_SCORE: i32 = 1 << 24;
