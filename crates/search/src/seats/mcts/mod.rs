//! Monte Carlo tree search, for any game.
//!
//! Each iteration starts from a fresh guess, goes down the tree, and ends in a random playout.
//! Every mover plays for themselves. Three cases share the tree:
//!
//! - A move that draws no chance, in a game with no secrets, has one child, and can be proven.
//! - A move that draws on chance has a child for each position that it has led to.
//! - With secrets, a node is an information set: the mover's own last edge, and what they now see.
//!   Its edges are the moves as that seat sees them, so nobody's plan rests on another's secret.

mod aim;
mod payoff;
mod questions;
mod timer;
mod tree;

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use ruleplay_core::{Guess, Move, Results, Rng, Seat, Status};
use web_time::Instant;

use super::{Budget, Halt};
use aim::Aim;
use payoff::Payoff;
use questions::{Questions, TRIES_PER_ITERATION};
use timer::Timer;
use tree::{EdgeId, NodeId, Tree};

/// A playout that lasts this many decisions counts as even.
const HORIZON: u32 = 2_000;
/// If the first playouts all last that long, the rest look no further than [`NEAR_HORIZON`].
const ENDLESS_PLAYOUTS: u32 = 8;
const NEAR_HORIZON: u32 = 50;
/// A run of forced moves would otherwise make each iteration longer than the one before.
const DEEPEST: usize = 256;

/// The memory of a search, which later ones use again.
pub(super) struct Mcts<State> {
    state: State,
    tree: Tree,
    aim: Aim,
    questions: Questions,
    /// For the questions to be played in.
    spare: State,
    path: Vec<(NodeId, EdgeId)>,
    /// By seat, in this iteration.
    last_edges: Vec<Option<EdgeId>>,
    moves: Vec<Move>,
    places: Vec<u32>,
    key: Vec<u8>,
    /// The positions that the first moves of this search are sure to lead to.
    reached: HashSet<u64>,
    /// Of this search, or `None` once one has come to an end.
    endless_playouts: Option<u32>,
    /// Whether a move of this iteration's path has drawn on chance.
    has_drawn: bool,
    /// Of this search, if it has a deadline.
    timer: Option<Timer>,
    pub effort: Effort,
}

enum Descent {
    /// With the decisions that the end lies beyond the path.
    Ended(Option<Results>, u32),
    AtEdge,
    /// Its one move does what another has done.
    Repeated,
}

/// What searches have cost so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    pub iterations: u64,
    /// In the tree and in playouts.
    pub decisions: u64,
}

impl<State: Clone> Mcts<State> {
    pub fn new(any_state: State) -> Mcts<State> {
        Mcts {
            spare: any_state.clone(),
            questions: Questions::default(),
            state: any_state,
            tree: Tree::default(),
            aim: Aim::default(),
            places: Vec::new(),
            reached: HashSet::default(),
            path: Vec::new(),
            last_edges: Vec::new(),
            moves: Vec::new(),
            key: Vec::new(),
            endless_playouts: None,
            has_drawn: false,
            timer: None,
            effort: Effort::default(),
        }
    }

    /// The best move for `seat`, as an index into [`Guess::seen_moves`]. `None` if there is no guess.
    pub fn search<G: Guess<State = State>>(
        &mut self,
        game: &G,
        seat: Seat,
        guess: &mut impl FnMut(&mut Rng, &mut State) -> bool,
        (budget, halt): (Budget, &Halt),
        rng: &mut Rng,
    ) -> Option<usize> {
        let started = Instant::now();
        guess(rng, &mut self.state).then_some(())?;
        game.seen_moves(&self.state, &mut self.moves);
        self.tree.clear();
        self.aim.begin(game.facts());
        self.reached.clear();
        self.endless_playouts = Some(0);
        let root_moves = self.moves.clone();
        self.add_node(game, seat);
        let (mut wanted, own_deadline) = match budget {
            Budget::Iterations(iterations) => (iterations, None),
            Budget::Time(time) => (Budget::MOST_ITERATIONS, Some(started + time)),
        };
        let deadline = own_deadline.into_iter().chain(halt.deadline()).min();
        self.questions.begin(&self.places, root_moves.len());
        if game.facts().hidden_information {
            let until = deadline.map(|it| started + it.saturating_duration_since(started) / 8);
            self.ask_questions(
                game,
                guess,
                (wanted.saturating_mul(TRIES_PER_ITERATION), until),
                rng,
            );
        }
        self.timer = deadline.map(|it| Timer::new(it, self.places.len() as u32, wanted));
        loop {
            wanted -= u32::from(self.iterate(game, seat, rng));
            let is_spent = wanted == 0 || self.timer.as_ref().is_some_and(Timer::is_up);
            if is_spent || halt.is_raised() || self.tree.is_settled(Tree::ROOT) {
                break;
            }
            guess(rng, &mut self.state);
        }
        let choice = self.tree.choice(
            self.tree.best(Tree::ROOT, &self.aim, |place| self.questions.told_apart(place)),
        );
        match has_fixed_moves(game) {
            true => root_moves.iter().position(|mv| mv.0 == choice),
            false => Some(choice as usize),
        }
    }

    /// Tries so many moves at most, each on a guess.
    fn ask_questions<G: Guess<State = State>>(
        &mut self,
        game: &G,
        guess: &mut impl FnMut(&mut Rng, &mut State) -> bool,
        (mut tries, until): (u32, Option<Instant>),
        rng: &mut Rng,
    ) {
        while let Some(left) = self.questions.next_cost().and_then(|cost| tries.checked_sub(cost))
            && until.is_none_or(|until| Instant::now() < until)
        {
            self.questions.ask(game, &self.state, &self.moves, &mut self.spare, until);
            guess(rng, &mut self.state);
            game.seen_moves(&self.state, &mut self.moves);
            tries = left;
        }
    }

    /// A node for the moves in `self.moves`, less any that repeat another.
    fn add_node<G: Guess<State = State>>(&mut self, game: &G, mover: Seat) -> Option<NodeId> {
        self.places.clear();
        self.places.extend(0..self.moves.len() as u32);
        game.drop_repeats(&self.state, &self.moves, &mut self.places);
        let choice =
            |&place: &u32| if has_fixed_moves(game) { self.moves[place as usize].0 } else { place };
        self.tree.add(mover, self.places.iter().map(choice))
    }

    /// Whether another first move is sure to lead to the position that this one has.
    #[cold]
    fn is_reached<G: Guess<State = State>>(&mut self, game: &G, mover: Seat) -> bool {
        game.seen_key(&self.state, &mut self.key);
        !self.reached.insert(FixedState::default().hash_one((mover, &self.key)))
    }

    /// Returns whether it counts against the budget: one that the timer cut short does not, nor
    /// one whose move repeats another.
    #[inline]
    fn iterate<G: Guess<State = State>>(&mut self, game: &G, seat: Seat, rng: &mut Rng) -> bool {
        let players = game.facts().players;
        self.timer.iter_mut().for_each(Timer::begin_iteration);
        let (results, beyond, is_whole) = match self.descend(game, seat, rng) {
            Descent::Ended(results, beyond) => {
                self.timer.iter_mut().for_each(Timer::look);
                (results, beyond, true)
            }
            Descent::AtEdge => {
                let ending = self.play_out(game, rng);
                self.aim.read(game, &self.state);
                ending
            }
            Descent::Repeated => {
                self.timer.iter_mut().for_each(Timer::look);
                self.tree.drop_newest(Tree::ROOT);
                return false;
            }
        };
        self.aim.note(results);
        let decisions = self.path.len() as u32 + beyond;
        self.tree.credit(
            &self.path,
            &Payoff::after(results, decisions, players),
            self.aim.merits(),
        );
        self.effort.iterations += 1;
        self.effort.decisions += u64::from(decisions);
        is_whole
    }

    /// Goes down to the tree's edge.
    #[inline]
    fn descend<G: Guess<State = State>>(
        &mut self,
        game: &G,
        mut mover: Seat,
        rng: &mut Rng,
    ) -> Descent {
        let (facts, mut node) = (game.facts(), Tree::ROOT);
        let has_fixed_moves = has_fixed_moves(game);
        self.path.clear();
        self.has_drawn = false;
        if !has_fixed_moves {
            self.last_edges.clear();
            self.last_edges.resize(facts.players, None);
            game.seen_moves(&self.state, &mut self.moves);
        }
        loop {
            let edge = self.tree.select(node, &self.aim, rng);
            self.path.push((node, edge));
            if let Some(proof) = self.tree.proof(edge) {
                self.aim.recall(self.tree.merits(proof));
                return Descent::Ended(Some(proof.results), proof.decisions - 1);
            }
            let (choice, before) = (self.tree.choice(edge), rng.clone());
            let mv = if has_fixed_moves { Move(choice) } else { self.moves[choice as usize] };
            game.apply(&mut self.state, mv, rng);
            let is_certain = !facts.hidden_information && *rng == before;
            self.has_drawn |= *rng != before;
            let Status::Playing(next) = game.status(&self.state) else {
                let results = game.results(&self.state);
                self.aim.read(game, &self.state);
                if let Some(results) = results.filter(|_| is_certain) {
                    self.tree.prove(&self.path, results, &self.aim, facts.players);
                }
                return Descent::Ended(results, 0);
            };
            if self.tree.is_new(edge) || self.path.len() == DEEPEST {
                let is_repeat = node == Tree::ROOT && is_certain && self.is_reached(game, next);
                return if is_repeat { Descent::Repeated } else { Descent::AtEdge };
            }
            let child = self.tree.child(edge);
            if !has_fixed_moves || child.is_none() {
                game.seen_moves(&self.state, &mut self.moves);
            }
            node = match child {
                Some(child) => child,
                None if is_certain => {
                    let Some(child) = self.add_node(game, next) else { return Descent::AtEdge };
                    self.tree.attach(edge, child);
                    child
                }
                None => {
                    self.last_edges[mover] = Some(edge);
                    let from =
                        if facts.hidden_information { self.last_edges[next] } else { Some(edge) };
                    game.seen_key(&self.state, &mut self.key);
                    let count = self.moves.len() as u32;
                    let seen = FixedState::default().hash_one((next, count, &self.key));
                    let known = self.tree.sampled((from, seen));
                    let Some(child) = known.or_else(|| self.add_node(game, next)) else {
                        return Descent::AtEdge;
                    };
                    if known.is_none() {
                        self.tree.file((from, seen), child);
                    }
                    child
                }
            };
            mover = next;
        }
    }

    /// Returns the results, the decisions made, and whether it was let run to its end.
    #[inline]
    fn play_out<G: Guess<State = State>>(
        &mut self,
        game: &G,
        rng: &mut Rng,
    ) -> (Option<Results>, u32, bool) {
        let looks_endless = self.endless_playouts.is_some_and(|count| count >= ENDLESS_PLAYOUTS);
        let horizon = if looks_endless { NEAR_HORIZON } else { HORIZON };
        let mut choices = Rng::choices(rng.next_u32().into());
        let Mcts { state, moves, timer, aim, .. } = self;
        timer.iter_mut().for_each(|timer| timer.spend(self.path.len() as u32));
        let (mut played, mut glance, before) = (0, aim.next_glance(0), rng.clone());
        while played < horizon && matches!(game.status(state), Status::Playing(_)) {
            if played == glance {
                if self.has_drawn || *rng != before {
                    aim.glance(game, state);
                }
                glance = aim.next_glance(played);
            }
            let Some(allowed) = timer.as_mut().map_or(Some(horizon), Timer::allowance) else {
                return (None, played, false);
            };
            let more = game.playout(
                state,
                rng,
                &mut choices,
                allowed.min(horizon.min(glance) - played),
                moves,
            );
            timer.iter_mut().for_each(|timer| timer.spend(more));
            played += more;
        }
        if !looks_endless {
            let endless = self.endless_playouts.filter(|_| played == horizon);
            self.endless_playouts = endless.map(|count| count + 1);
        }
        (game.results(&self.state), played, true)
    }
}

/// Whether a node always stands for one very state, so that its edges can hold moves. Otherwise
/// they hold places in [`Guess::seen_moves`].
#[inline]
fn has_fixed_moves<G: Guess>(game: &G) -> bool {
    !game.facts().chance && !game.facts().hidden_information
}
