//! Asks a bot for a move, and shows it nothing but guesses.

use std::ops::Deref;

use ruleplay_core::{Guess, Match, Move, Rng, Status, random_move};

use super::alpha_beta::AlphaBeta;
use super::mcts::{Effort, Mcts};
use super::{Bot, Halt};

/// The room that bots think in. A move depends on nothing that was asked before it.
pub struct Searcher<G: Guess> {
    alpha_beta: AlphaBeta<G::State>,
    mcts: Option<Mcts<G::State>>,
    moves: Vec<Move>,
    halt: Halt,
}

impl<G: Guess> Default for Searcher<G> {
    fn default() -> Searcher<G> {
        Searcher::halted_by(Halt::default())
    }
}

impl<G: Guess> Searcher<G> {
    pub fn halted_by(halt: Halt) -> Searcher<G> {
        Searcher { alpha_beta: AlphaBeta::default(), mcts: None, moves: Vec::new(), halt }
    }

    /// The move of a bot that fits the game, or `None` if the game has ended.
    pub fn choose(
        &mut self,
        play: &Match<impl Deref<Target = G>>,
        bot: Bot,
        rng: &mut Rng,
    ) -> Option<Move> {
        // Only a search among secrets needs the match to be watched.
        let is_needed = bot != Bot::Random && play.game().facts().hidden_information;
        let knowledge = is_needed.then(|| play.watch());
        self.choose_in(play.game(), (play.state(), knowledge), bot, rng)
    }

    /// [`Searcher::choose`], in any position. Without knowledge, the bot sees all of it.
    pub fn choose_in(
        &mut self,
        game: &G,
        (state, knowledge): (&G::State, Option<&G::Knowledge>),
        bot: Bot,
        rng: &mut Rng,
    ) -> Option<Move> {
        let Status::Playing(seat) = game.status(state) else { return None };
        // A search plays out with its generator, and native code takes no keyed one.
        let mut forked;
        let rng = if rng.is_keyed() && bot != Bot::Random {
            forked = rng.fork();
            &mut forked
        } else {
            rng
        };
        let mut guesser = knowledge.map(|knowledge| game.guesser(state, knowledge, seat));
        let mut guess = |rng: &mut Rng, guess: &mut G::State| match &mut guesser {
            Some(guesser) => guesser(rng, guess),
            None => guess.clone_from(state),
        };
        let depth = match bot {
            Bot::Random => return Some(random_move(game, state, rng, &mut self.moves)),
            Bot::Greedy => 1,
            Bot::Search(depth) => depth,
            Bot::Mcts(budget) => {
                let mcts = self.mcts.get_or_insert_with(|| Mcts::new(state.clone()));
                let place = mcts.search(game, seat, &mut guess, (budget, &self.halt), rng);
                game.seen_moves(state, &mut self.moves);
                return Some(self.moves[place]);
            }
        };
        guess(rng, self.alpha_beta.root(state, depth));
        let game = game.as_evaluate().expect("the bot fits the game");
        Some(self.alpha_beta.best_move(game, seat, (depth, &self.halt), rng))
    }

    pub fn effort(&self) -> Effort {
        self.mcts.as_ref().map(|mcts| mcts.effort).unwrap_or_default()
    }
}
