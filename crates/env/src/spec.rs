//! A game with its actions and the layout of its observations.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use ruleplay_core::{Encode, Feature, Move, Seat, Section, Spaces, Status};

use crate::rewards::Rewards;

/// The most numbers in an observation. Only rules that link thousands of fields come near it.
pub const MAX_OBSERVATION: usize = 1 << 24;

pub struct Spec<G: Encode> {
    game: Arc<G>,
    book: G::Codebook,
    spaces: Spaces,
    actions: HashMap<String, u32>,
    size: usize,
    /// How many each of the sections `seat` and `to_move` has.
    seat_flags: usize,
    usual_rewards: OnceLock<Rewards>,
}

impl<G: Encode> Spec<G> {
    pub fn new(game: G) -> Spec<G> {
        let (mut spaces, book) = game.codebook();
        let (players, mut sections) = (game.facts().players, Vec::new());
        // A lone player needs none, but learners cannot take an observation with no numbers.
        let seat_flags = if players > 1 || spaces.sections.is_empty() { players } else { 0 };
        if seat_flags > 0 {
            let seats = || Section::seats(players).into_iter().map(Feature::flag).collect();
            sections.extend(["seat", "to_move"].map(|it| Section::new(it, seats(), Vec::new())));
        }
        spaces.sections.splice(0..0, sections);
        let size = spaces.sections.iter().map(Section::size).sum();
        let actions = spaces.actions.iter().cloned().zip(0..).collect();
        Spec {
            game: Arc::new(game),
            book,
            spaces,
            actions,
            size,
            seat_flags,
            usual_rewards: OnceLock::new(),
        }
    }

    pub fn game(&self) -> &Arc<G> {
        &self.game
    }

    pub fn spaces(&self) -> &Spaces {
        &self.spaces
    }

    pub fn usual_rewards(&self) -> Rewards {
        *self.usual_rewards.get_or_init(|| Rewards::usual(&*self.game))
    }

    /// At least one, so that even a game without decisions has a space.
    pub fn action_count(&self) -> usize {
        (self.spaces.actions.len() + self.spaces.spare_actions).max(1)
    }

    pub fn observation_size(&self) -> usize {
        self.size
    }

    #[inline]
    pub fn action_named(&self, name: &str) -> Option<u32> {
        self.actions.get(name).copied()
    }

    /// Replaces `legal` with the legal moves, by rising action.
    #[inline]
    pub fn list(&self, state: &G::State, legal: &mut Vec<Legal>) {
        let is_rising = |legal: &[Legal]| legal.is_sorted_by(|a, b| a.0 < b.0);
        legal.clear();
        if !self.game.add_actions(&self.book, state, legal) {
            self.list_by_name(state, legal);
        } else if !is_rising(legal) {
            legal.sort_unstable();
            if !is_rising(legal) {
                self.list_by_name(state, legal);
            }
        }
    }

    /// The definition of an action: the place of its move's name, or else the next spare one.
    #[cold]
    fn list_by_name(&self, state: &G::State, legal: &mut Vec<Legal>) {
        let mut spare = self.spaces.actions.len() as u32..self.action_count() as u32;
        legal.clear();
        for named in self.game.named_moves(state) {
            let action = self.action_named(&named.name).or_else(|| spare.next());
            legal.push((action.expect("there is a spare action for each other name"), named.mv));
        }
        legal.sort_unstable();
    }

    /// The name of a move in this position. `legal` is room for a list.
    pub(crate) fn name_of(&self, state: &G::State, mv: Move, legal: &mut Vec<Legal>) -> String {
        self.list(state, legal);
        let action = legal.iter().find(|legal| legal.1 == mv).map(|legal| legal.0 as usize);
        let known = action.and_then(|action| self.spaces.actions.get(action));
        known.cloned().unwrap_or_else(|| self.game.name_of(state, mv))
    }

    #[inline]
    pub fn observe(
        &self,
        position: (&G::State, Option<&G::Knowledge>),
        (seat, status): (Seat, Status),
        mut numbers: &mut [f32],
    ) {
        if self.seat_flags > 0 {
            numbers[seat] = 1.0;
            if let Status::Playing(mover) = status {
                numbers[self.seat_flags + mover] = 1.0;
            }
            numbers = &mut numbers[2 * self.seat_flags..];
        }
        self.game.observe(&self.book, position, seat, numbers);
    }
}

/// A legal move, after its action.
pub type Legal = (u32, Move);
