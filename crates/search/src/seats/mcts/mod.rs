//! Monte Carlo tree search, for any game.
//!
//! Each iteration starts from a fresh guess, goes down the tree, and ends in a random playout.
//! Every mover plays for themselves. Three cases share the tree:
//!
//! - A move that draws no chance, in a game with no secrets, has one child, and can be proven.
//! - A move that draws on chance has a child for each position that it has led to.
//! - With secrets, a node is an information set: the mover's own last edge, and what they now see.
//!   Its edges are the moves as that seat sees them, so nobody's plan rests on another's secret.

mod payoff;
mod timer;
mod tree;

use std::hash::BuildHasher;
use std::time::Instant;

use foldhash::quality::FixedState;
use ruleplay_core::{Guess, Move, Results, Rng, Seat, Status};

use super::{Budget, Halt};
use payoff::Payoff;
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
    path: Vec<(NodeId, EdgeId)>,
    /// By seat, in this iteration.
    last_edges: Vec<Option<EdgeId>>,
    moves: Vec<Move>,
    key: Vec<u8>,
    /// Of this search, or `None` once one has come to an end.
    endless_playouts: Option<u32>,
    /// Of this search, if it has a deadline.
    timer: Option<Timer>,
    pub effort: Effort,
}

/// What searches have cost so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    pub iterations: u64,
    /// In the tree and in playouts.
    pub decisions: u64,
}

impl<State> Mcts<State> {
    pub fn new(any_state: State) -> Mcts<State> {
        Mcts {
            state: any_state,
            tree: Tree::default(),
            path: Vec::new(),
            last_edges: Vec::new(),
            moves: Vec::new(),
            key: Vec::new(),
            endless_playouts: None,
            timer: None,
            effort: Effort::default(),
        }
    }

    /// The best move for `seat`, as an index into [`Guess::seen_moves`].
    pub fn search<G: Guess<State = State>>(
        &mut self,
        game: &G,
        seat: Seat,
        guess: &mut impl FnMut(&mut Rng, &mut State),
        (budget, halt): (Budget, &Halt),
        rng: &mut Rng,
    ) -> usize {
        let started = Instant::now();
        guess(rng, &mut self.state);
        game.seen_moves(&self.state, &mut self.moves);
        if self.moves.len() == 1 {
            return 0;
        }
        self.tree.clear();
        self.endless_playouts = Some(0);
        let root_moves = self.moves.clone();
        self.add_node(game, seat);
        let (mut wanted, own_deadline) = match budget {
            Budget::Iterations(iterations) => (iterations, None),
            Budget::Time(time) => (Budget::MOST_ITERATIONS, Some(started + time)),
        };
        let deadline = own_deadline.into_iter().chain(halt.deadline()).min();
        self.timer = deadline.map(|it| Timer::new(it, root_moves.len() as u32, wanted));
        loop {
            wanted -= u32::from(self.iterate(game, seat, rng));
            let is_spent = wanted == 0 || self.timer.as_ref().is_some_and(Timer::is_up);
            if is_spent || halt.is_raised() || self.tree.is_solved(Tree::ROOT) {
                break;
            }
            guess(rng, &mut self.state);
        }
        let choice = self.tree.choice(self.tree.best(Tree::ROOT));
        match has_fixed_moves(game) {
            true => root_moves.iter().position(|mv| mv.0 == choice).expect("it is a root move"),
            false => choice as usize,
        }
    }

    /// A node for the moves in `self.moves`.
    fn add_node<G: Guess>(&mut self, game: &G, mover: Seat) -> Option<NodeId> {
        match has_fixed_moves(game) {
            true => self.tree.add(mover, self.moves.iter().map(|mv| mv.0)),
            false => self.tree.add(mover, 0..self.moves.len() as u32),
        }
    }

    /// Returns whether it counts against the budget: one that the timer cut short does not.
    #[inline]
    fn iterate<G: Guess<State = State>>(&mut self, game: &G, seat: Seat, rng: &mut Rng) -> bool {
        let players = game.facts().players;
        self.timer.iter_mut().for_each(Timer::begin_iteration);
        let (results, beyond, is_whole) = match self.descend(game, seat, rng) {
            Some((results, beyond)) => {
                self.timer.iter_mut().for_each(Timer::look);
                (results, beyond, true)
            }
            None => self.play_out(game, rng),
        };
        let decisions = self.path.len() as u32 + beyond;
        self.tree.credit(&self.path, &Payoff::after(results, decisions, players));
        self.effort.iterations += 1;
        self.effort.decisions += u64::from(decisions);
        is_whole
    }

    /// Goes down to the tree's edge. Where that ends the game, it returns the results and the
    /// decisions that they lie beyond the path.
    #[inline]
    fn descend<G: Guess<State = State>>(
        &mut self,
        game: &G,
        mut mover: Seat,
        rng: &mut Rng,
    ) -> Option<(Option<Results>, u32)> {
        let (facts, mut node) = (game.facts(), Tree::ROOT);
        let has_fixed_moves = has_fixed_moves(game);
        self.path.clear();
        if !has_fixed_moves {
            self.last_edges.clear();
            self.last_edges.resize(facts.players, None);
            game.seen_moves(&self.state, &mut self.moves);
        }
        loop {
            let edge = self.tree.select(node, rng);
            self.path.push((node, edge));
            if let Some(proof) = self.tree.proof(edge) {
                return Some((Some(proof.results), proof.decisions - 1));
            }
            let (choice, before) = (self.tree.choice(edge), rng.clone());
            let mv = if has_fixed_moves { Move(choice) } else { self.moves[choice as usize] };
            game.apply(&mut self.state, mv, rng);
            let is_certain = !facts.hidden_information && *rng == before;
            let Status::Playing(next) = game.status(&self.state) else {
                let results = game.results(&self.state);
                if let Some(results) = results.filter(|_| is_certain) {
                    self.tree.prove(&self.path, results, facts.players);
                }
                return Some((results, 0));
            };
            if self.tree.is_new(edge) || self.path.len() == DEEPEST {
                return None;
            }
            let child = self.tree.child(edge);
            if !has_fixed_moves || child.is_none() {
                game.seen_moves(&self.state, &mut self.moves);
            }
            node = match child {
                Some(child) => child,
                None if is_certain => {
                    let child = self.add_node(game, next)?;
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
                    self.tree.sample((from, seen), next, count)?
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
        let Mcts { state, moves, .. } = self;
        let mut played = 0;
        match &mut self.timer {
            None => played = game.playout(state, rng, &mut choices, horizon, moves),
            Some(timer) => {
                timer.spend(self.path.len() as u32);
                while played < horizon && matches!(game.status(state), Status::Playing(_)) {
                    let Some(cap) = timer.allowance() else { return (None, played, false) };
                    let more =
                        game.playout(state, rng, &mut choices, cap.min(horizon - played), moves);
                    timer.spend(more);
                    played += more;
                }
            }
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
