//! Best play in a small game of one or two, with chance or secrets.
//!
//! Without secrets, every position gets its exact value. With them, counterfactual regret
//! minimisation finds a mixed strategy: on the whole tree if that can be walked, else on samples.

mod answer;
mod cfr;
mod exact;
mod job;
mod lines;
mod payoff;
mod position;
mod sampling;
mod strategy;
mod tree;

use ruleplay_core::{FullGame, Game, Sharing};

use job::Job;

pub use answer::{Equilibrium, Method};
pub use job::{Progress, Question, Unsolved};
pub use lines::{Lines, Row};
pub use ruleplay_core::Payoff;
pub use strategy::Strategy;

/// Whether a game is one for [`solve`], and not for a search of lines of play.
pub fn fits(game: &impl Game) -> bool {
    let facts = game.facts();
    let has_bluff =
        facts.hidden_information && facts.players == 2 && game.sharing() == Sharing::Never;
    facts.players <= 2 && (facts.chance || has_bluff)
}

/// `watch` returns whether to go on. It spreads some work over the threads of the pool that it is called in.
pub fn solve<G: FullGame>(
    game: &G,
    question: Question,
    watch: &mut dyn FnMut(Progress) -> bool,
) -> Result<Equilibrium, Unsolved> {
    let mut job = Job::new(question, watch);
    if !game.facts().hidden_information {
        return exact::solve(game, &mut job);
    }
    match tree::walk(game, &mut job) {
        Ok(tree) => Ok(cfr::solve(tree, &mut job)),
        Err(Unsolved::TooLarge) => sampling::solve(game, &mut job),
        Err(unsolved) => Err(unsolved),
    }
}
