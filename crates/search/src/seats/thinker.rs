//! Asks a bot for a move, and shows it nothing but guesses.

use ruleplay_core::{Game, Move, Rng, Status, random_move};

use super::alpha_beta::AlphaBeta;
use super::mcts::{Effort, Mcts};
use super::{Bot, Halt};

/// The room that bots think in. A move depends on nothing that was asked before it.
pub struct Thinker<G: Game> {
    alpha_beta: AlphaBeta<G::State>,
    mcts: Option<Mcts<G::State>>,
    moves: Vec<Move>,
    halt: Halt,
}

impl<G: Game> Default for Thinker<G> {
    fn default() -> Thinker<G> {
        Thinker::halted_by(Halt::default())
    }
}

impl<G: Game> Thinker<G> {
    pub fn halted_by(halt: Halt) -> Thinker<G> {
        Thinker { alpha_beta: AlphaBeta::default(), mcts: None, moves: Vec::new(), halt }
    }

    /// The move of a bot that fits the game, or `None` if the game has ended.
    pub fn choose(
        &mut self,
        game: &G,
        (state, knowledge): (&G::State, &G::Knowledge),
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
        let depth = match bot {
            Bot::Random => return Some(random_move(game, state, rng, &mut self.moves)),
            Bot::Greedy => 1,
            Bot::Search(depth) => depth,
            Bot::Mcts(budget) => {
                let mcts = self.mcts.get_or_insert_with(|| Mcts::new(state.clone()));
                let mut guess = guesser(game, state, knowledge, seat);
                let place = mcts.search(game, seat, &mut guess, (budget, &self.halt), rng);
                game.seen_moves(state, &mut self.moves);
                return Some(self.moves[place]);
            }
        };
        guesser(game, state, knowledge, seat)(rng, self.alpha_beta.root(state, depth));
        Some(self.alpha_beta.best_move(game, seat, (depth, &self.halt), rng))
    }

    pub fn effort(&self) -> Effort {
        self.mcts.as_ref().map(|mcts| mcts.effort).unwrap_or_default()
    }
}

/// A game with no secrets needs no knowledge, which a table then does not keep up.
fn guesser<'a, G: Game>(
    game: &'a G,
    state: &'a G::State,
    knowledge: &G::Knowledge,
    seat: usize,
) -> impl FnMut(&mut Rng, &mut G::State) {
    let hides = game.facts().hidden_information;
    let mut guesser = hides.then(|| game.guesser(state, knowledge, seat));
    move |rng, guess| match &mut guesser {
        Some(guesser) => guesser(rng, guess),
        None => guess.clone_from(state),
    }
}
