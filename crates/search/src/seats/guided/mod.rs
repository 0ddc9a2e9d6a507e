//! Tree search that is led by a skill: the actor says which moves to try, and the critic what the
//! position at the tree's edge is worth.
//!
//! Each iteration starts from a fresh guess. A move whose outcome is open has a child for each
//! thing that the next mover has seen after it.

mod tree;

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use ruleplay_core::{Guess, MAX_SEATS, Move, Rng, Seat, SeatResult, Sharing, Status};
use ruleplay_learn::{Mind, Skill, draw, soften};
use web_time::Instant;

use super::{Budget, Halt};
use tree::{Edge, Tree};

/// How much a little-tried move is favoured, and the noise on the first moves' ratings. Both are in
/// units of what usually hangs on a move.
const EXPLORATION: f32 = 14.0;
const NOISE: f32 = 0.3;
/// The say of a random playout, where the skill heeds one.
const PLAYOUT: f32 = 0.3;
/// With secrets: the most say that the search has, and the visits at which it has half of that.
const SAY: f32 = 0.7;
const DOUBT: f32 = 10.0;
/// A choice is drawn, and not just the most visited, from this temperature on.
const LOOSE: f32 = 0.2;
/// A run of forced moves would otherwise make each iteration longer than the one before.
const DEEPEST: usize = 128;

/// The memory of a search, which later ones use again.
#[derive(Default)]
pub(super) struct Guided {
    tree: Tree,
    path: Vec<(usize, usize)>,
    moves: Vec<Move>,
    places: Vec<u32>,
    key: Vec<u8>,
}

type Guesser<'a, State> = &'a mut dyn FnMut(&mut Rng, &mut State) -> bool;

impl Guided {
    /// The place of the best of `moves`, or `None` if there is no guess.
    pub fn search<G: Guess>(
        &mut self,
        (game, skill): (&G, &Skill),
        (state, knowledge): (&G::State, Option<&G::Knowledge>),
        (moves, temperature): (&[Move], f32),
        (mind, guess): (&mut Mind<G::State>, Guesser<G::State>),
        (budget, halt): (Budget, &Halt),
        rng: &mut Rng,
    ) -> Option<usize> {
        let (started, mut now) = (Instant::now(), state.clone());
        let Status::Playing(seat) = game.status(state) else { return None };
        let (iterations, deadline) = match budget {
            Budget::Iterations(iterations) => (iterations, None),
            Budget::Time(time) => (Budget::MOST_ITERATIONS, Some(started + time)),
        };
        guess(rng, &mut now).then_some(())?;
        self.tree.clear();
        mind.rate((game, skill), (state, knowledge), moves);
        // A little noise, or a game without chance would always be the same.
        mind.ratings.iter_mut().for_each(|it| *it += NOISE * rng.below(1_000) as f32 / 1_000.0);
        game.seen_moves(&now, &mut self.moves);
        self.add_node(game, (&now, seat), &mind.ratings, skill);
        for iteration in 0..iterations {
            let is_due = halt.is_due() || deadline.is_some_and(|it| Instant::now() >= it);
            if is_due || self.tree.edges_of(Tree::ROOT).len() == 1 {
                break;
            } else if iteration > 0 {
                guess(rng, &mut now);
            }
            if self.iterate((game, skill), mind, &mut now, rng) {
                return Some(
                    self.tree.proven_best(Tree::ROOT, takes_any_win(game))?.place as usize,
                );
            }
        }
        Some(self.conclude(game, (skill, seat, temperature), rng))
    }

    fn conclude<G: Guess>(
        &self,
        game: &G,
        (skill, seat, temperature): (&Skill, Seat, f32),
        rng: &mut Rng,
    ) -> usize {
        let edges = self.tree.edges_of(Tree::ROOT);
        let is_lost =
            |edge: &Edge| edge.proof.is_some_and(|it| it.results.of(seat) == SeatResult::Loss);
        let rank = |edge: &&Edge| (!is_lost(edge), edge.visits, edge.hope);
        let commonest = edges
            .iter()
            .max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        let commonest = commonest.expect("a game that is being played has a move");
        if !game.facts().hidden_information && temperature < LOOSE {
            return commonest.place as usize;
        }
        // Guesses read nothing into how the others have played, and the actor does, so it keeps a say.
        let mean = |edge: &Edge| edge.total / edge.visits.max(1.0);
        let worth = |edge: &Edge| {
            let trust = SAY * edge.visits / (edge.visits + DOUBT);
            (edge.hope + trust * (mean(edge) - mean(commonest) + commonest.hope - edge.hope))
                / skill.stakes()
        };
        let mut chances: Vec<_> = edges.iter().map(worth).collect();
        soften(&mut chances, temperature);
        edges[draw(&chances, rng)].place as usize
    }

    /// For the moves in `self.moves`, less any that repeat another.
    fn add_node<G: Guess>(
        &mut self,
        game: &G,
        (state, mover): (&G::State, Seat),
        ratings: &[f32],
        skill: &Skill,
    ) -> usize {
        self.places.clear();
        self.places.extend(0..self.moves.len() as u32);
        game.drop_repeats(state, &self.moves, &mut self.places);
        self.tree.add(mover, &self.places, ratings, skill.stakes())
    }

    /// Returns whether the best move is now proven.
    fn iterate<G: Guess>(
        &mut self,
        (game, skill): (&G, &Skill),
        mind: &mut Mind<G::State>,
        state: &mut G::State,
        rng: &mut Rng,
    ) -> bool {
        let (players, has_secrets) = (skill.players(), game.facts().hidden_information);
        let (values, luck) = (&mut [0.0; MAX_SEATS][..players], &mut [0.0; MAX_SEATS][..players]);
        // How good the guess itself is says nothing of the moves.
        if has_secrets {
            mind.evaluate((game, skill), state, luck);
        }
        let (mut node, mut is_solved) = (Tree::ROOT, false);
        self.path.clear();
        game.seen_moves(state, &mut self.moves);
        loop {
            let edge = self.tree.select(node, EXPLORATION * skill.stakes());
            self.path.push((node, edge));
            if let Some(proof) = self.tree.edges[edge].proof {
                values.copy_from_slice(self.tree.values(proof, players));
                break;
            }
            let before = rng.clone();
            game.apply(state, self.moves[self.tree.edges[edge].place as usize], rng);
            let is_certain = !has_secrets && *rng == before;
            if let Some(child) = self.go_on((game, skill), mind, state, (edge, is_certain)) {
                node = child;
                continue;
            }
            mind.evaluate((game, skill), state, values);
            if let Some(results) = game.results(state).filter(|_| is_certain) {
                is_solved = self.tree.prove(&self.path, results, values, takes_any_win(game));
            } else if skill.heeds_playouts {
                let (mut choices, ended) = (rng.fork(), &mut [0.0; MAX_SEATS][..players]);
                game.playout(state, rng, &mut choices, 2_000, &mut self.moves);
                mind.evaluate((game, skill), state, ended);
                values
                    .iter_mut()
                    .zip(ended)
                    .for_each(|(value, ended)| *value += PLAYOUT * (*ended - *value));
            }
            break;
        }
        values.iter_mut().zip(luck.iter()).for_each(|(value, luck)| *value -= luck);
        self.tree.credit(&self.path, values);
        is_solved
    }

    /// The node that an edge has led to, unless the iteration ends here. A position gets one when it
    /// is come to a second time, or at once if its move is forced.
    fn go_on<G: Guess>(
        &mut self,
        (game, skill): (&G, &Skill),
        mind: &mut Mind<G::State>,
        state: &G::State,
        (edge, is_certain): (usize, bool),
    ) -> Option<usize> {
        const SEEN_ONCE: usize = usize::MAX;
        let Status::Playing(mover) = game.status(state) else { return None };
        (self.path.len() < DEEPEST).then_some(())?;
        game.seen_moves(state, &mut self.moves);
        let seen = (!is_certain).then(|| {
            game.seen_key(state, &mut self.key);
            (edge, FixedState::default().hash_one((mover, self.moves.len(), &self.key)))
        });
        let Edge { child, visits, .. } = self.tree.edges[edge];
        let known = match seen {
            Some(seen) => self.tree.sampled.get(&seen).copied(),
            None => child.map(|it| it as usize).or((visits > 0.0).then_some(SEEN_ONCE)),
        };
        if known.is_some_and(|it| it != SEEN_ONCE) {
            return known;
        } else if self.tree.is_full() || self.tree.sampled.len() >= 2 << 20 {
            return None;
        } else if known.is_none() && (self.moves.len() > 1 || !is_certain) {
            self.tree.sampled.extend(seen.map(|seen| (seen, SEEN_ONCE)));
            return None;
        }
        match self.moves.len() {
            1 => mind.ratings.resize(1, 0.0),
            _ => _ = mind.rate((game, skill), (state, None), &self.moves),
        }
        let node = self.add_node(game, (state, mover), &mind.ratings, skill);
        match seen {
            Some(seen) => _ = self.tree.sampled.insert(seen, node),
            None => self.tree.edges[edge].child = Some(node as u32),
        }
        Some(node)
    }
}

/// Where only one can win, a better score is not worth a search.
fn takes_any_win(game: &impl Guess) -> bool {
    game.sharing() == Sharing::Never && game.facts().players > 1
}
