//! Who looks at a game, and what they see happen.

use serde::Serialize;

use crate::{Game, Move, Rng, Seat};

/// A game that can keep track of what each seat sees.
pub trait Watch: Game {
    /// What each seat has seen. It lies beside the state, so that playouts do not pay for it.
    type Knowledge: Clone + Send + Sync + 'static;

    /// [`Game::start`], with the same draws and the same state, for a game that someone watches.
    fn start_watched(&self, chance: &mut Rng) -> (Self::State, Self::Knowledge);

    /// [`Watch::start_watched`], into the memory of an earlier game.
    fn restart_watched(
        &self,
        state: &mut Self::State,
        knowledge: &mut Self::Knowledge,
        chance: &mut Rng,
    ) {
        (*state, *knowledge) = self.start_watched(chance);
    }

    /// [`Game::apply`], with the same draws and the same state, noting what each viewer sees.
    fn apply_watched(
        &self,
        state: &mut Self::State,
        knowledge: &mut Self::Knowledge,
        mv: Move,
        chance: &mut Rng,
    );

    /// Whether a watched move takes many times the steps of an interpreter, and not about as long as any.
    fn is_slow_to_watch(&self) -> bool {
        false
    }

    /// About the nanoseconds that it took to find what the last move gave away. It is the same on every machine.
    fn deduction_cost(&self, _knowledge: &Self::Knowledge) -> u64 {
        0
    }

    /// What `viewer` saw of the last move, or of the setup before the first.
    fn events(&self, knowledge: &Self::Knowledge, viewer: Viewer) -> Vec<Event>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Viewer {
    Seat(Seat),
    /// Sees what every seat sees, and no more.
    Spectator,
    /// Sees every secret.
    Referee,
}

/// Something that happened, as one viewer saw it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Event {
    pub kind: EventKind,
    /// One sentence. It may hold any text from the rules.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Choice,
    Roll,
    /// A piece or a card came, went or moved.
    Move,
    Shuffle,
    Message,
    Reveal,
    /// A variable or an attribute changed.
    Change,
    /// A player's score did.
    Score,
    /// All that was done before the first decision.
    Setup,
    /// A player won or lost, and so left the game.
    Out,
    /// Whose decision is next. A log may leave these out.
    Turn,
}
