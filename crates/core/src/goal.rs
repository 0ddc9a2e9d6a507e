//! What a solver of puzzles is asked to reach.

use crate::{Game, Results, SeatResult, Sharing};

/// An ending in which every player has the same result.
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
        let is_met = |results: Results| {
            let mut fits = (0..game.facts().players).map(|seat| results.of(seat) == self.result);
            // A team can still win after one of it has run out of time, and so lost.
            match (self.result, game.sharing()) {
                (SeatResult::Win, Sharing::Always) => fits.any(|fits| fits),
                _ => fits.all(|fits| fits),
            }
        };
        game.results(state).is_some_and(is_met)
            && self.required.iter().all(holds)
            && !self.forbidden.iter().any(holds)
    }
}
