//! Who looks at a game, and what they see happen.

use std::ops::Deref;

use serde::Serialize;

use crate::{Game, Move, Rng, Seat, Seed, Status};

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
    /// A player won or lost, and so left the game.
    Out,
    /// Whose decision is next. A log may leave these out.
    Turn,
}

impl EventKind {
    pub fn as_str(self) -> &'static str {
        match self {
            EventKind::Choice => "choice",
            EventKind::Roll => "roll",
            EventKind::Move => "move",
            EventKind::Shuffle => "shuffle",
            EventKind::Message => "message",
            EventKind::Reveal => "reveal",
            EventKind::Out => "out",
            EventKind::Turn => "turn",
        }
    }
}

/// A game that is watched as it is played: its state, its chance, and what each seat has seen.
///
/// `R` is a pointer to the rules, such as `&G` or `Arc<G>`.
pub struct Session<R: Deref<Target: Game>> {
    game: R,
    state: <R::Target as Game>::State,
    knowledge: <R::Target as Game>::Knowledge,
    chance: Rng,
}

impl<G: Game, R: Deref<Target = G>> Session<R> {
    /// The start of the game with this seed.
    pub fn new(game: R, seed: impl Into<Seed>) -> Session<R> {
        let mut chance = seed.into().chance();
        let (state, knowledge) = game.start_watched(&mut chance);
        Session { game, state, knowledge, chance }
    }

    pub fn game(&self) -> &G {
        &self.game
    }

    /// Secrets included: it is for the referee.
    pub fn state(&self) -> &G::State {
        &self.state
    }

    pub fn knowledge(&self) -> &G::Knowledge {
        &self.knowledge
    }

    pub fn status(&self) -> Status {
        self.game.status(&self.state)
    }

    /// Plays a move that [`Game::apply`] would take.
    pub fn play(&mut self, mv: Move) {
        self.game.apply_watched(&mut self.state, &mut self.knowledge, mv, &mut self.chance);
    }

    /// Draws all later chance from another seed.
    pub fn reseed(&mut self, seed: impl Into<Seed>) {
        self.chance = seed.into().chance();
    }

    pub fn view(&self, viewer: Viewer) -> G::View {
        self.game.view(&self.state, &self.knowledge, viewer)
    }

    /// What `viewer` saw of the last move, or of the setup before the first.
    pub fn events(&self, viewer: Viewer) -> Vec<Event> {
        self.game.events(&self.knowledge, viewer)
    }
}

impl<G: Game, R: Deref<Target = G> + Clone> Clone for Session<R> {
    fn clone(&self) -> Session<R> {
        Session {
            game: self.game.clone(),
            state: self.state.clone(),
            knowledge: self.knowledge.clone(),
            chance: self.chance.clone(),
        }
    }
}
