//! Asks a bot for a move, and shows it nothing but guesses.

use std::ops::Deref;

use ruleplay_core::{Fit, Guess, Match, Move, Rng, Status, random_move};

use super::alpha_beta::AlphaBeta;
use super::mcts::{Effort, Mcts};
use super::{Bot, Halt};

/// The room that bots think in. A move depends on nothing that was asked before it.
pub struct Searcher<G: Guess> {
    alpha_beta: AlphaBeta<G::State>,
    mcts: Option<Mcts<G::State>>,
    moves: Vec<Move>,
    halt: Halt,
    guessing: Guessing,
}

/// The moves that bots have chosen among secrets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Guessing {
    pub moves: u64,
    /// Those for which no guess was found that fits all that the seat had seen.
    pub misfits: u64,
}

impl<G: Guess> Default for Searcher<G> {
    fn default() -> Searcher<G> {
        Searcher::halted_by(Halt::default())
    }
}

impl<G: Guess> Searcher<G> {
    pub fn halted_by(halt: Halt) -> Searcher<G> {
        Searcher {
            alpha_beta: AlphaBeta::default(),
            mcts: None,
            moves: Vec::new(),
            halt,
            guessing: Guessing::default(),
        }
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
        let rng = if !rng.is_plain() && bot != Bot::Random {
            forked = rng.fork();
            &mut forked
        } else {
            rng
        };
        if bot == Bot::Random {
            return Some(random_move(game, state, rng, &mut self.moves));
        }
        let (mut guesser, mut fit) = (knowledge.map(|it| game.guesser(state, it, seat)), None);
        let mut guess = |rng: &mut Rng, guess: &mut G::State| {
            let Some(guesser) = &mut guesser else {
                guess.clone_from(state);
                return true;
            };
            *fit.insert(guesser(rng, guess)) != Fit::None
        };
        game.seen_moves(state, &mut self.moves);
        let chosen = match bot {
            Bot::Mcts(_) if self.moves.len() == 1 => Some(self.moves[0]),
            Bot::Mcts(budget) => {
                let mcts = self.mcts.get_or_insert_with(|| Mcts::new(state.clone()));
                mcts.search(game, seat, &mut guess, (budget, &self.halt), rng)
                    .map(|it| self.moves[it])
            }
            _ => {
                let depth = if let Bot::Search(depth) = bot { depth } else { 1 };
                guess(rng, self.alpha_beta.root(state, depth)).then(|| {
                    let game = game.as_evaluate().expect("the bot fits the game");
                    self.alpha_beta.best_move(game, seat, (depth, &self.halt), rng)
                })
            }
        };
        self.guessing.moves += u64::from(fit.is_some());
        self.guessing.misfits += u64::from(fit.is_some_and(|it| it != Fit::Exact));
        chosen.or_else(|| Some(self.moves[rng.below(self.moves.len() as u32) as usize]))
    }

    pub fn guessing(&self) -> Guessing {
        self.guessing
    }

    pub fn effort(&self) -> Effort {
        self.mcts.as_ref().map(|mcts| mcts.effort).unwrap_or_default()
    }
}
