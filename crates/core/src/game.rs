//! The [`Game`] contract: what it takes to play. All else is a capability, a trait of its own
//! that a tool names in its bounds.

use crate::{Outcome, Results, Rng, Scoring, Seat, SeatSet, Side};

/// The rules of one game, with its player count and options fixed.
///
/// Rules are immutable and shared between threads; all that changes is in a [`Game::State`].
/// Tools are generic over this trait, so they dispatch once per job and not per move. It is the hot
/// path: `start` and `outcome` aside, nothing here allocates.
pub trait Game: Send + Sync {
    /// A position. It is flat and of fixed size, and `clone_from` is a plain copy.
    type State: Clone + Send + Sync + 'static;

    /// What tools need to know to tell whether they fit this game.
    fn facts(&self) -> &Facts;

    /// Whether several players can win one game.
    fn sharing(&self) -> Sharing {
        Sharing::Never
    }

    /// Whether [`Game::start`] gives a position from the middle of a game, such as a record's last.
    fn starts_midway(&self) -> bool {
        false
    }

    /// Sets the game up and plays on to the first decision.
    fn start(&self, chance: &mut Rng) -> Self::State;

    /// [`Game::start`], into the memory of a state of this game.
    fn restart(&self, state: &mut Self::State, chance: &mut Rng);

    fn status(&self, state: &Self::State) -> Status;

    /// Replaces `moves` with the legal moves: at least one while the game is playing, else none.
    fn legal_moves(&self, state: &Self::State, moves: &mut Vec<Move>);

    /// Plays a move, and all that follows up to the next decision. This is the unchecked path: a
    /// move that was not listed or parsed in this position may panic or spoil the state.
    fn apply(&self, state: &mut Self::State, mv: Move, chance: &mut Rng);

    /// Who won and who drew, once the game is over or stuck. A faulty game has no results.
    fn results(&self, state: &Self::State) -> Option<Results>;

    /// Writes the scores of [`Game::outcome`], by seat, if there are any.
    fn scores(&self, _state: &Self::State, _scores: &mut [i64]) -> Option<Scoring> {
        None
    }

    /// Visits the team and the role of each seat that has one. They may be secrets.
    fn sides(&self, _state: &Self::State, _visit: &mut dyn FnMut(Seat, Side)) {}

    fn side_name(&self, side: Side) -> String {
        side.number.to_string()
    }

    /// At a decision that several seats make at once, unseen by each other: those that have made
    /// theirs. No such choice changes what another seat is asked.
    fn have_chosen(&self, _state: &Self::State) -> Option<SeatSet> {
        None
    }

    /// Whether the seat that must decide would lose by running out of time.
    fn timeout_loses(&self, _state: &Self::State) -> bool {
        true
    }

    /// The places, scores and reason behind [`Game::results`].
    fn outcome(&self, state: &Self::State) -> Option<Outcome>;

    /// Where in the rules the game stands: its pending decision, or what stopped it.
    fn site(&self, state: &Self::State) -> Site;

    /// Plays random moves until the game ends or `cap` were played, and returns how many were. An
    /// engine may do it faster, but must play the very moves that [`play_randomly`] does.
    fn playout(
        &self,
        state: &mut Self::State,
        chance: &mut Rng,
        choices: &mut Rng,
        cap: u32,
        scratch: &mut Vec<Move>,
    ) -> u32 {
        play_randomly(self, state, chance, choices, cap, scratch)
    }
}

/// What a game declares about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts {
    pub name: String,
    pub players: usize,
    /// Whether setup or play draws from the generator.
    pub chance: bool,
    /// Whether a seat can be kept from seeing part of the position.
    pub hidden_information: bool,
    /// Every [`Move`] is below this.
    pub move_bound: u32,
}

/// What the rules say of shared wins, time-outs aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// A game has one winner at most.
    Never,
    /// Only play can tell: there may be teams, or some endings that all share.
    Maybe,
    /// The game is co-operative: it has several players, who all have the same result.
    Always,
}

/// A move. It has meaning only in a position where it is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// This seat must decide.
    Playing(Seat),
    /// The rules ended the game.
    Over,
    /// A decision had nothing to choose from. The game has results all the same.
    Stuck,
    /// The rules did something impossible. The game has no results.
    Fault,
}

/// A place in the rules and why the game is there. A playtest groups its problems by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    /// From 1, in [`Inspect::source`](crate::Inspect::source).
    pub line: Option<u32>,
    /// A documented code: [`Site::DECISION`], a reason for the end, or the cause of a fault.
    pub reason: &'static str,
}

impl Site {
    /// The game waits for a move.
    pub const DECISION: &'static str = "decision";
    /// The rules ran on and on without a decision. Each such game is slow to play.
    pub const ENDLESS_LOOP: &'static str = "endless_loop";
}

/// The move of a random seat: one draw from `choices`, as an index into the legal moves.
pub fn random_move<G: Game + ?Sized>(
    game: &G,
    state: &G::State,
    choices: &mut Rng,
    scratch: &mut Vec<Move>,
) -> Move {
    game.legal_moves(state, scratch);
    scratch[choices.below(scratch.len() as u32) as usize]
}

/// The definition of [`Game::playout`], a move at a time. `scratch` is room for a move list.
pub fn play_randomly<G: Game + ?Sized>(
    game: &G,
    state: &mut G::State,
    chance: &mut Rng,
    choices: &mut Rng,
    cap: u32,
    scratch: &mut Vec<Move>,
) -> u32 {
    let mut played = 0;
    while played < cap && matches!(game.status(state), Status::Playing(_)) {
        let mv = random_move(game, state, choices, scratch);
        game.apply(state, mv, chance);
        played += 1;
    }
    played
}
