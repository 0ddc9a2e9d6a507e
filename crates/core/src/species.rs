//! What an engine offers to an evolver.

use crate::{Guess, Rng};

/// Entrants of a two-player game that can be bred, such as decks. Every one made here is legal.
pub trait Species: Sync {
    type Genome: Clone + PartialEq + Sync;
    type Game: Guess;

    fn random(&self, rng: &mut Rng) -> Self::Genome;

    fn mutate(&self, parent: &Self::Genome, rng: &mut Rng) -> Self::Genome;

    fn cross(&self, first: &Self::Genome, second: &Self::Genome, rng: &mut Rng) -> Self::Genome;

    /// The genome less one part, for each part, in an order that changes little from cut to cut.
    fn simplifications(&self, genome: &Self::Genome) -> Vec<Self::Genome>;

    /// The game between two, by seat.
    fn duel(&self, seats: [&Self::Genome; 2]) -> Self::Game;
}
