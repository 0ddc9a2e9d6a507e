//! A position.

use ruleplay_core::Seat;

use crate::board::{Board, Physics};
use crate::pool::Pool;
use crate::rule::Rule;

/// The values of a byte at `scale=4`, each of which can have a rule.
const MAX_SLOTS: usize = 256;

#[derive(Debug)]
pub struct State {
    pub(crate) play: Play,
    /// By slot, then by seat, so that the slots in use lie together.
    pub(crate) rules: [[Option<Rule>; 2]; MAX_SLOTS],
    pub(crate) slots: u16,
    pub(crate) pool: Pool,
}

/// The part of a position that every pick changes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Play {
    pub board: Board,
    pub steps: [u32; 2],
    /// Finished turns.
    pub turn: u32,
    pub second_to_move: bool,
    pub picked: bool,
    pub passes: u8,
    pub ending: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub winner: Option<u8>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    NoSteps,
    NoStates,
    AllHigh,
    AllLow,
    TwoPasses,
    TurnLimit,
}

impl Reason {
    pub fn code(self) -> &'static str {
        match self {
            Reason::NoSteps => "no_steps",
            Reason::NoStates => "no_states",
            Reason::AllHigh => "all_high",
            Reason::AllLow => "all_low",
            Reason::TwoPasses => "two_passes",
            Reason::TurnLimit => "turn_limit",
        }
    }
}

impl Play {
    #[inline]
    pub fn mover(&self) -> Seat {
        self.second_to_move.into()
    }
}

impl State {
    pub(crate) fn empty(physics: Physics) -> State {
        let slots = physics.slots() as u16;
        State { play: Play::default(), rules: [[None; 2]; _], slots, pool: Pool::EMPTY }
    }

    /// The rule that a byte of this value picks.
    #[inline]
    pub(crate) fn rule(&self, physics: Physics, seat: Seat, value: u8) -> Option<Rule> {
        self.rules[physics.slot(value)][seat]
    }

    #[inline]
    pub(crate) fn has_live_byte(&self, physics: Physics, seat: Seat) -> bool {
        self.play.board.buffer(seat).iter().any(|&byte| self.rule(physics, seat, byte).is_some())
    }

    /// A seat's rules with their slots, by rising value.
    #[inline]
    pub(crate) fn table(&self, seat: Seat) -> impl Iterator<Item = (usize, Rule)> {
        let in_use = self.rules[..self.slots.into()].iter().enumerate();
        in_use.filter_map(move |(slot, rules)| Some((slot, rules[seat]?)))
    }
}

impl Clone for State {
    fn clone(&self) -> State {
        State { ..*self }
    }

    /// A search copies a state for every move that it tries, and most games use a small part.
    #[inline]
    fn clone_from(&mut self, source: &State) {
        let in_use = ..usize::from(source.slots);
        (self.play, self.slots) = (source.play, source.slots);
        self.rules[in_use].copy_from_slice(&source.rules[in_use]);
        if source.pool.is_empty() {
            self.pool.clear();
        } else {
            self.pool = source.pool;
        }
    }
}
