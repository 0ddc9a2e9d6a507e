//! Asks a bot for a move, and shows it nothing but guesses.

use std::ops::Deref;
use std::sync::Arc;

use ruleplay_core::{Fit, Guess, Match, Move, Rng, Status, random_move};
use ruleplay_learn::{Mind, Skill};

use super::alpha_beta::AlphaBeta;
use super::guided::Guided;
use super::mcts::{Effort, Mcts};
use super::{Bot, Brain, Halt, Level, Trained};

/// The room that bots think in. A move depends on nothing that was asked before it.
pub struct Searcher<G: Guess> {
    alpha_beta: AlphaBeta<G::State>,
    mcts: Option<Mcts<G::State>>,
    /// For each skill that has played.
    minds: Vec<(Arc<Skill>, Mind<G::State>)>,
    guided: Guided,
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
            minds: Vec::new(),
            guided: Guided::default(),
            moves: Vec::new(),
            halt,
            guessing: Guessing::default(),
        }
    }

    /// The move of a bot that fits the game, or `None` if the game has ended.
    pub fn choose(
        &mut self,
        play: &Match<impl Deref<Target = G>>,
        bot: &Bot,
        rng: &mut Rng,
    ) -> Option<Move> {
        if let (
            Bot::Trained(Trained { brain: Some(Brain::Strategy(strategy)), .. }),
            Status::Playing(seat),
        ) = (bot, play.status())
        {
            let mut unplanned = |rng: &mut Rng| {
                play.game().seen_moves(play.state(), &mut self.moves);
                self.moves[rng.below(self.moves.len() as u32) as usize]
            };
            return strategy.choose(play, seat, rng).or_else(|| Some(unplanned(rng)));
        }
        // Only a bot among secrets needs the match to be watched.
        let is_needed = *bot != Bot::Random && play.game().facts().hidden_information;
        let knowledge = is_needed.then(|| play.watch());
        self.choose_in(play.game(), (play.state(), knowledge), (bot, play.moves().len()), rng)
    }

    /// [`Searcher::choose`], in any position after so many moves. Without knowledge, the bot sees all of it.
    pub fn choose_in(
        &mut self,
        game: &G,
        (state, knowledge): (&G::State, Option<&G::Knowledge>),
        (bot, played): (&Bot, usize),
        rng: &mut Rng,
    ) -> Option<Move> {
        let Status::Playing(seat) = game.status(state) else { return None };
        // A search plays out with its generator, and native code takes no keyed one.
        let mut forked;
        let rng = if !rng.is_plain() && *bot != Bot::Random {
            forked = rng.fork();
            &mut forked
        } else {
            rng
        };
        if *bot == Bot::Random {
            return Some(random_move(game, state, rng, &mut self.moves));
        }
        let guessed = knowledge.filter(|_| !matches!(bot, Bot::Guest(_)));
        let (mut guesser, mut fit) = (guessed.map(|it| game.guesser(state, it, seat)), None);
        let mut guess = |rng: &mut Rng, guess: &mut G::State| {
            let Some(guesser) = &mut guesser else {
                guess.clone_from(state);
                return true;
            };
            *fit.insert(guesser(rng, guess)) != Fit::None
        };
        game.seen_moves(state, &mut self.moves);
        let chosen = match *bot {
            Bot::Mcts(_) | Bot::Trained(_) | Bot::Guest(_) if self.moves.len() == 1 => {
                Some(self.moves[0])
            }
            Bot::Guest(ref guest) => {
                Some(self.moves[guest.choose::<G>((state, knowledge), &self.moves, rng)])
            }
            Bot::Trained(Trained { level, ref brain, .. }) => {
                let Some(Brain::Skill(skill)) = brain else {
                    unreachable!("the bot is ready, and needs no match")
                };
                let known =
                    self.minds.iter().position(|it| Arc::ptr_eq(&it.0, skill)).unwrap_or_else(
                        || {
                            self.minds.push((Arc::clone(skill), Mind::default()));
                            self.minds.len() - 1
                        },
                    );
                let (mind, subject) = (&mut self.minds[known].1, (game, &**skill));
                let choice = (&self.moves[..], level.temperature() + skill.temperature(played));
                let searched = match level {
                    Level::Search(budget) => self.guided.search(
                        subject,
                        (state, knowledge),
                        choice,
                        (mind, &mut guess),
                        (budget, &self.halt),
                        rng,
                    ),
                    _ => None,
                };
                Some(
                    self.moves[searched
                        .unwrap_or_else(|| mind.choose(subject, (state, knowledge), choice, rng))],
                )
            }
            Bot::Mcts(budget) => {
                let mcts = self.mcts.get_or_insert_with(|| Mcts::new(state.clone()));
                mcts.search(game, seat, &mut guess, (budget, &self.halt), rng)
                    .map(|it| self.moves[it])
            }
            _ => {
                let depth = if let Bot::Search(depth) = *bot { depth } else { 1 };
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
