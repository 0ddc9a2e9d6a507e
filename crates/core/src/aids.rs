//! What a game may offer to bots and solvers, beyond its rules.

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

/// A puzzle's sense of direction, for a search that wants any win soon. A game that has one must
/// also [`unpack`](crate::Game::unpack) its keys.
pub trait Guide<State>: Sync {
    /// Whether the move that has just led here only walked about, and changed nothing else.
    fn is_a_walk(&self, after: &State) -> bool;

    /// `None` only if no play can win from here. `features` becomes a number for each thing that is
    /// not as it was at the start; a search favours positions that have new ones.
    fn bearing(&self, state: &State, features: &mut Vec<u32>) -> Option<Bearing>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bearing {
    /// A guess at the moves, other than walks, that a win is away.
    pub distance: u32,
    /// The same for positions that are alike in what matters most, such as the rules in force.
    pub situation: u64,
}
