//! What a solver of puzzles is asked to reach.

use crate::{Game, SeatResult};

/// An ending of a one-player game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub result: SeatResult,
    /// Each of these must hold at the end.
    pub required: Vec<Condition>,
    /// None of these may hold at the end.
    pub forbidden: Vec<Condition>,
}

/// Something that is true of some positions. Only the game that parsed it knows what it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition(pub u32);

impl Goal {
    /// Any ending with this result.
    pub fn any(result: SeatResult) -> Goal {
        Goal { result, required: Vec::new(), forbidden: Vec::new() }
    }

    pub fn is_reached<G: Game + ?Sized>(&self, game: &G, state: &G::State) -> bool {
        let holds = |&condition| game.holds(state, condition);
        game.results(state).is_some_and(|results| results.of(0) == self.result)
            && self.required.iter().all(holds)
            && !self.forbidden.iter().any(holds)
    }
}
