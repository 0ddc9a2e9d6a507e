//! What a game gives to bots.

use crate::{Game, Move, Rng, Seat, Watch};

/// A game that a bot can search without seeing more than its seat does.
pub trait Guess: Watch {
    /// A maker of guesses: copies of `state` in which all that `seat` cannot see is drawn afresh.
    ///
    /// Two games that showed `seat` the same must give the same guess from the same generator. A
    /// guess has the [`Guess::seen_moves`] of the state, one for one.
    fn guesser<'a>(
        &'a self,
        state: &'a Self::State,
        knowledge: &Self::Knowledge,
        seat: Seat,
    ) -> impl FnMut(&mut Rng, &mut Self::State);

    /// [`Game::legal_moves`], in an order that depends only on what the mover sees. A move's place
    /// in it is the move as the mover sees it.
    fn seen_moves(&self, state: &Self::State, moves: &mut Vec<Move>) {
        self.legal_moves(state, moves);
    }

    /// Replaces `key` with bytes for what the mover sees of a position that is being played.
    fn seen_key(&self, state: &Self::State, key: &mut Vec<u8>);

    /// This game as one that evaluates, if it does, for a bot that is chosen at run time.
    fn as_evaluate(&self) -> Option<&(impl Evaluate<State = Self::State> + ?Sized)> {
        None::<&dyn Evaluate<State = Self::State>>
    }
}

/// A game with an opinion of its positions, for bots that stop looking before the end.
pub trait Evaluate: Game {
    /// How good an unfinished position is for `seat`: more is better, 0 is even, and the size is
    /// at most [`MAX_SCORE`].
    fn score(&self, state: &Self::State, seat: Seat) -> i32;

    /// Replaces `moves` with the legal moves, less any that does just what a listed one does.
    fn distinct_moves(&self, state: &Self::State, moves: &mut Vec<Move>);

    /// The legal move that ends the turn, where a turn lasts for as long as the mover likes.
    fn end_of_turn(&self, state: &Self::State) -> Option<Move>;
}

/// The bound on [`Evaluate::score`], which leaves room above it for a won game.
pub const MAX_SCORE: i32 = 1 << 24;
