//! How much each move would tell the mover of the secrets.
//!
//! Random playouts make no use of what they learn, so a search of a few hundred cannot see that it
//! pays to ask well. Where results and scores leave the choice open, the best question is played:
//! the one whose answer leaves the fewest guesses alike.

use foldhash::HashMap;
use ruleplay_core::{Guess, Move};
use web_time::Instant;

/// A move is given up if its answer has been the same for so many guesses.
const PATIENCE: u32 = 12;
/// The moves that may be tried for each iteration of the search, and the guesses.
pub(super) const TRIES_PER_ITERATION: u32 = 8;
const MOST_GUESSES: u32 = 256;

#[derive(Default)]
pub(super) struct Questions {
    /// The places among the seen moves that are still in the running.
    open: Vec<u32>,
    /// By place and answer.
    counts: HashMap<(u32, u64), u32>,
    /// By place: the pairs of guesses that it gave the same answer for.
    pairs_alike: Vec<u32>,
    guesses: u32,
}

impl Questions {
    pub fn begin(&mut self, places: &[u32], moves: usize) {
        self.open.clear();
        self.open.extend(places);
        self.counts.clear();
        self.pairs_alike.clear();
        self.pairs_alike.resize(moves, 0);
        self.guesses = 0;
    }

    /// The moves that another guess would try, or `None` if it is not needed.
    pub fn next_cost(&self) -> Option<u32> {
        (!self.open.is_empty() && self.guesses < MOST_GUESSES).then_some(self.open.len() as u32)
    }

    /// Puts each question to one more guess. `moves` are its seen moves.
    pub fn ask<G: Guess>(
        &mut self,
        game: &G,
        guess: &G::State,
        moves: &[Move],
        room: &mut G::State,
        until: Option<Instant>,
    ) {
        self.guesses += 1;
        self.open.retain(|&place| {
            // In a slow game, there may not be time to ask even once.
            if self.guesses == 1 && until.is_some_and(|until| Instant::now() >= until) {
                return false;
            }
            room.clone_from(guess);
            let Some(answer) = game.answer(room, moves[place as usize]) else { return false };
            let alike = self.counts.entry((place, answer)).or_default();
            self.pairs_alike[place as usize] += *alike;
            *alike += 1;
            *alike < self.guesses || self.guesses < PATIENCE
        });
    }

    /// The pairs of guesses that a move has told apart.
    pub fn told_apart(&self, place: u32) -> u32 {
        let pairs = self.guesses * self.guesses.saturating_sub(1) / 2;
        self.open.binary_search(&place).map_or(0, |_| pairs - self.pairs_alike[place as usize])
    }
}
