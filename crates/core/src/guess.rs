//! What a game gives to bots.

use std::hash::{Hash, Hasher};

use crate::{Features, Game, Key, Move, Rng, Scoring, Seat, Status, Viewer, Watch};

/// A game that a bot can search without seeing more than its seat does.
pub trait Guess: Watch {
    /// A maker of guesses at a game that is being played: positions that the rules could have
    /// reached, by some chance and some hidden choices, while showing `seat` all that it has seen.
    ///
    /// Two games that showed `seat` the same must give the same guesses from the same generator.
    /// One guess may be much like the last; the whole run is spread as the true position would be
    /// if the other seats chose at random.
    fn guesser<'a>(
        &'a self,
        state: &'a Self::State,
        knowledge: &'a Self::Knowledge,
        seat: Seat,
    ) -> impl FnMut(&mut Rng, &mut Self::State) -> Fit;

    /// One guess that fits, as a game to go on with: each seat knows what it would have seen of it.
    /// By default, all seats have seen the same.
    fn redeal(
        &self,
        (state, knowledge): (&Self::State, &Self::Knowledge),
        seat: Seat,
        rng: &mut Rng,
    ) -> Option<(Self::State, Self::Knowledge)> {
        let mut guess = state.clone();
        let fit = self.guesser(state, knowledge, seat)(rng, &mut guess);
        (fit == Fit::Exact).then(|| (guess, knowledge.clone()))
    }

    /// How a watched game with secrets came about, if the engine keeps that.
    fn history(&self, _knowledge: &Self::Knowledge) -> Option<History> {
        None
    }

    /// Adds bytes for all that `seat` saw of the last move, or of the setup, and of the position
    /// after it. Those of a whole game so far are the seat's key, with perfect recall. By default,
    /// all seats see the same.
    fn add_seen(
        &self,
        (state, knowledge): (&Self::State, &Self::Knowledge),
        seat: Seat,
        key: &mut Vec<u8>,
    ) {
        let mut position = Vec::new();
        if let Status::Playing(_) = self.status(state) {
            self.seen_key(state, &mut position);
        }
        add_to_key(key, (self.events(knowledge, Viewer::Seat(seat)), position));
    }

    /// [`Game::legal_moves`], in an order that depends only on what the mover sees. A move's place
    /// in it is the move as the mover sees it.
    fn seen_moves(&self, state: &Self::State, moves: &mut Vec<Move>) {
        self.legal_moves(state, moves);
    }

    /// `places` has each place in `moves`, the [`Guess::seen_moves`]. This may take out any whose
    /// move is sure to do just what an earlier one does, as with two equal cards.
    fn drop_repeats(&self, _state: &Self::State, _moves: &[Move], _places: &mut Vec<u32>) {}

    /// For a move that only asks about the secrets, and leaves them as they are: plays it, and
    /// returns a hash of what the mover is shown. Any other move may spoil the state.
    fn answer(&self, _state: &mut Self::State, _mv: Move) -> Option<u64> {
        None
    }

    /// The [`Game::scores`] of a game that is being played, were it to end now, if they are quick to
    /// tell, and the steps that telling took. The position stays as it is.
    fn running_scores(
        &self,
        _state: &mut Self::State,
        _scores: &mut [i64],
    ) -> Option<(Scoring, u64)> {
        None
    }

    /// Replaces `key` with bytes for what the mover sees of a position that is being played.
    fn seen_key(&self, state: &Self::State, key: &mut Vec<u8>);

    /// Adds one input: a whole position that is being played, secrets included, from the mover's
    /// side. By default it is the bytes of [`Guess::seen_key`].
    fn position_features(&self, state: &Self::State, features: &mut Features) {
        let (mut bytes, Status::Playing(seat)) = (Vec::new(), self.status(state)) else { return };
        self.seen_key(state, &mut bytes);
        let side = Key::of("byte").at(seat);
        features.flag(side);
        for (at, &byte) in bytes.iter().enumerate() {
            features.number(side.at(at), byte.into());
        }
        features.end_input();
    }

    /// Adds an input for what the mover knows, and then one for each of these legal moves. Returns
    /// a name for the question that is asked. Without `knowledge`, secrets may show.
    ///
    /// Two games that showed the mover the same must give the same features, in any order.
    fn choice_features(
        &self,
        (state, _): (&Self::State, Option<&Self::Knowledge>),
        moves: &[Move],
        features: &mut Features,
    ) -> Key {
        self.position_features(state, features);
        for mv in moves {
            features.flag(Key::of("move").at(mv.0 as usize));
            features.end_input();
        }
        Key::default()
    }

    /// This game as one that evaluates, if it does, for a bot that is chosen at run time.
    fn as_evaluate(&self) -> Option<&(impl Evaluate<State = Self::State> + ?Sized)> {
        None::<&dyn Evaluate<State = Self::State>>
    }
}

/// A game from its start. The numbers are the outcomes of each step's chance events, for [`Rng::scripted`].
pub struct History {
    pub setup: Vec<i64>,
    pub moves: Vec<(Move, Vec<i64>)>,
}

/// How well a guess fits what its seat has seen. A maker's guesses never get worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// None that fits was found. This one has the same mover and, if that is the seat, its
    /// [`Guess::seen_moves`] one for one.
    Nearest,
    /// Not even such a one was found, and nothing was written.
    None,
}

/// Adds bytes that no other value of the type starts with. They may differ between machines.
pub fn add_to_key(key: &mut Vec<u8>, value: impl Hash) {
    struct Bytes<'a>(&'a mut Vec<u8>);

    impl Hasher for Bytes<'_> {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            unreachable!("the bytes themselves are wanted")
        }
    }

    value.hash(&mut Bytes(key));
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
