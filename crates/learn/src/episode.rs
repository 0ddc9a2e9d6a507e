//! One game after another, without the record that a `Match` keeps.

use ruleplay_core::{Guess, Move, Profile, Rng, Seat, Status};

/// A game is given up after so many decisions.
pub const CAP: u32 = 2_000;

/// A game in progress, watched if it has secrets.
pub struct Episode<G: Guess> {
    pub state: G::State,
    pub knowledge: Option<G::Knowledge>,
    pub chance: Rng,
    pub length: u32,
}

impl<G: Guess> Episode<G> {
    pub fn new(game: &G, mut chance: Rng) -> Episode<G> {
        if !game.facts().hidden_information {
            return Episode { state: game.start(&mut chance), knowledge: None, chance, length: 0 };
        }
        let (state, knowledge) = game.start_watched(&mut chance);
        Episode { state, knowledge: Some(knowledge), chance, length: 0 }
    }

    pub fn restart(&mut self, game: &G) {
        self.length = 0;
        match &mut self.knowledge {
            Some(knowledge) => game.restart_watched(&mut self.state, knowledge, &mut self.chance),
            None => game.restart(&mut self.state, &mut self.chance),
        }
    }

    /// `None` once it has ended, or is given up.
    #[inline]
    pub fn mover(&self, game: &G) -> Option<Seat> {
        let Status::Playing(seat) = game.status(&self.state) else { return None };
        (self.length < CAP).then_some(seat)
    }

    #[inline]
    pub fn apply(&mut self, game: &G, mv: Move) {
        self.length += 1;
        match &mut self.knowledge {
            Some(knowledge) => game.apply_watched(&mut self.state, knowledge, mv, &mut self.chance),
            None => game.apply(&mut self.state, mv, &mut self.chance),
        }
    }

    /// About the nanoseconds that a move would take on a copy, and what watching it adds. It is
    /// played in an interpreter, whose steps are the same on every machine.
    pub fn cost_of(&self, game: &G, mv: Move) -> [u64; 2]
    where
        G: Profile,
    {
        let cost = game.measure(&mut self.state.clone(), Some(mv), &mut self.chance.clone());
        let watching = match &self.knowledge {
            Some(knowledge) if game.is_slow_to_watch() => {
                let (mut state, mut knowledge) = (self.state.clone(), knowledge.clone());
                game.apply_watched(&mut state, &mut knowledge, mv, &mut self.chance.clone());
                game.deduction_cost(&knowledge).max(40 * cost.steps)
            }
            Some(_) => 500,
            None => 0,
        };
        [50 + cost.compiled() + cost.steps / 16, watching]
    }
}
